# DATA, where it is set, is a local folder of corpora; docs/corpus.md gives its layout.
.PHONY: corpus models scores

CORPUS := build/corpus
SCORED = $(or $(MODEL),fast)

corpus: $(CORPUS)/train.jsonl

$(CORPUS)/train.jsonl: $(wildcard recipes/corpus/labels/*/*.jsonl) | $(READY)
	$(BIN)/python recipes/corpus/assemble.py join $(CORPUS) $(if $(DATA),--data '$(DATA)')

$(CORPUS)/unlabelled.jsonl: WORDS := 170000
$(CORPUS)/unlabelled-more.jsonl: WORDS := 1000000
$(CORPUS)/unlabelled.jsonl $(CORPUS)/unlabelled-more.jsonl: recipes/corpus/unlabelled.py | $(READY)
	$(BIN)/python $< --words $(WORDS) $(if $(DATA),--data '$(DATA)') > $@

# Later stages see a part of what earlier ones have seen. ANERcorp's text costs nothing, as its own head reads it.
$(CORPUS)/train.quarter.jsonl: $(CORPUS)/train.jsonl
	awk '/^{"id":"anercorp/ || NR % 4 == 0' $< > $@
%.half.jsonl: %.jsonl
	awk 'NR % 2' $< > $@
PARTS := $(CORPUS)/train.quarter.jsonl $(CORPUS)/wojood-train.half.jsonl $(addprefix build/names/aqmar.,train.half.jsonl dev.half.jsonl)
$(CORPUS)/wojood-train.jsonl: | corpus
build/names/aqmar.train.jsonl build/names/aqmar.dev.jsonl: | names

# A killed run goes on from its checkpoint. To train again, delete its folder.
build/%/report.json: | recipes/%.toml corpus
	$(BIN)/arie train recipes/$*.toml --output build/$*

build/accurate-2/report.json: | build/accurate-1/report.json names
build/accurate-3/report.json: | build/accurate-2/report.json $(PARTS)
build/accurate-4/report.json: | build/accurate-3/report.json
build/fast-2/report.json: | build/fast-1/report.json build/accurate-3/report.json $(CORPUS)/unlabelled.jsonl
build/fast-3/report.json: | build/fast-2/report.json $(CORPUS)/unlabelled-more.jsonl
build/fast-4/report.json: | build/fast-3/report.json build/accurate-4/report.json

models: build/fast-4/report.json
	rm -rf arie/models/fast arie/models/accurate
	cp -r build/fast-4 arie/models/fast
	rm arie/models/fast/report.json
	cp -r build/accurate-4/deltas arie/models/accurate

# The model card's figures for MODEL. People's labels are scored only where DATA has them.
EXTRACT = $(BIN)/arie extract --model $(SCORED)
SCORE := $(BIN)/arie score
scores: corpus $(if $(DATA),names)
	for split in dev dialect-dev test; do \
	  echo "$$split" >&2; \
	  $(EXTRACT) $(CORPUS)/$$split.jsonl > build/scored.$$split.jsonl; \
	  $(SCORE) $(CORPUS)/$$split.jsonl build/scored.$$split.jsonl --per-label --by id-prefix; \
	done
	$(BIN)/python benchmarks/attributes.py $(CORPUS)/test.jsonl build/scored.test.jsonl
	echo "dev, facts that score 0.9 or more" >&2
	$(SCORE) $(CORPUS)/dev.jsonl build/scored.dev.jsonl --min-score 0.9
	for schema in $(if $(DATA),wojood anercorp aqmar); do \
	  echo "$$schema" >&2; \
	  $(EXTRACT) --schema $$schema build/names/$$schema.test.jsonl | $(SCORE) build/names/$$schema.test.jsonl --per-label; \
	done
	for file in $(wildcard $(DATA)/entities/cross-dialect/*.json); do \
	  echo "$$file" >&2; \
	  $(BIN)/arie convert --from cross-dialect "$$file" > build/dialect.jsonl; \
	  $(EXTRACT) build/dialect.jsonl \
	    | $(SCORE) build/dialect.jsonl --task entity --words --ignore-kind pronoun,value --ignore-initial; \
	done
