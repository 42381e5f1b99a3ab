# DATA, where it is set, is a local folder of corpora; docs/corpus.md gives its layout.
.PHONY: corpus models scores

CORPUS := build/corpus
SCORED = $(or $(MODEL),fast)

corpus: $(CORPUS)/train.jsonl

$(CORPUS)/train.jsonl: $(wildcard recipes/corpus/labels/*/*.jsonl) | $(READY)
	$(BIN)/python recipes/corpus/build.py join $(CORPUS) $(if $(DATA),--data '$(DATA)')

# A killed run goes on from its checkpoint. To train again, delete its folder.
build/%/report.json: | recipes/%.toml corpus
	$(BIN)/arie train recipes/$*.toml --output build/$*

models: build/fast/report.json build/accurate/report.json
	rm -rf arie/models/fast arie/models/accurate
	cp -r build/fast arie/models/fast
	rm arie/models/fast/report.json
	cp -r build/accurate/deltas arie/models/accurate

# The model card's figures for MODEL. The cross-dialect sets are scored only where DATA has them.
EXTRACT = $(BIN)/arie extract --model $(SCORED)
SCORE := $(BIN)/arie score
scores: corpus
	for split in dev dialect-dev test; do \
	  echo "$$split" >&2; \
	  $(EXTRACT) $(CORPUS)/$$split.jsonl > build/scored.$$split.jsonl; \
	  $(SCORE) $(CORPUS)/$$split.jsonl build/scored.$$split.jsonl --per-label --by id-prefix; \
	done
	$(BIN)/python benchmarks/attributes.py $(CORPUS)/test.jsonl build/scored.test.jsonl
	echo "dev, facts that score 0.9 or more" >&2
	$(SCORE) $(CORPUS)/dev.jsonl build/scored.dev.jsonl --min-score 0.9
	for file in $(wildcard $(DATA)/entities/cross-dialect/*.json); do \
	  echo "$$file" >&2; \
	  $(BIN)/arie convert --from cross-dialect "$$file" > build/dialect.jsonl; \
	  $(EXTRACT) build/dialect.jsonl \
	    | $(SCORE) build/dialect.jsonl --task entity --words --ignore-kind pronoun,value --ignore-initial; \
	done
