.PHONY: bench benchmark-tokenization

# Whole articles: a folder of text files, or JSONL.
ARTICLES ?= build/articles

build/articles:
	mkdir -p $@
	tar -xf $(DATA)/text/sanad/sanad.tar.xz -C $@ --wildcards 'Politics/[56]*'

bench: $(READY) $(ARTICLES)
	$(BIN)/arie fetch accurate
	for part in models filters growth memory; do $(BIN)/python benchmarks/speed.py $(ARTICLES) $$part; done

# Needs a camel-tools database: camel_data's, or one named in ARIE_MORPHOLOGY_DB.
benchmark-tokenization: $(READY) corpus
	$(BIN)/python benchmarks/tokenization.py $(DATA)/morphology/ud-arabic-pud/ar_pud-ud-test.conllu $(CORPUS)/dev.jsonl
