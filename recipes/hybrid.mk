# The hybrid's models and figures. They need DATA, and a morphology database: see docs/hybrid.md.
HYBRID_FIGURES := $(addprefix hybrid-,classifiers features patterns derived folds consistency test values)
.PHONY: hybrid-data hybrid-models hybrid-speed $(HYBRID_FIGURES)

HYBRID_DATA := build/hybrid-data
VALUE_SETS := $(wildcard benchmarks/values/*.jsonl)
ANERCORP = $(BIN)/arie convert --from conll '$(DATA)/entities/anercorp/ANERCorp_CamelLab_$(1).txt'

hybrid-data: $(HYBRID_DATA)/.ready

# Sentences 3300 to 3649 of ANERcorp's training split, counted from 0, are dev.
$(HYBRID_DATA)/.ready: recipes/hybrid_lists.py $(VALUE_SETS) | $(READY) corpus
	$(if $(DATA),,$(error set DATA to the folder of corpora))
	mkdir -p $(@D)
	$(call ANERCORP,train) | sed -e '3301,3650{w $(@D)/anercorp.dev.jsonl' -e 'd' -e '}' > $(@D)/anercorp.train.jsonl
	$(call ANERCORP,test) > $(@D)/anercorp.test.jsonl
	for split in train val test; do \
	  $(BIN)/arie convert --from wojood '$(DATA)/entities/wojood-sample/'$$split.txt > $(@D)/wojood.$$split.jsonl; \
	done
	for split in $(basename $(notdir $(VALUE_SETS))); do \
	  $(BIN)/python benchmarks/values/evaluate.py '$(DATA)' --records $$split > $(@D)/values.$$split.jsonl; \
	done
	$(BIN)/python recipes/hybrid_lists.py '$(DATA)' build/corpus/train.jsonl $(@D)
	touch $@

HYBRID_MODELS := $(patsubst recipes/%.toml,build/%/report.json,$(wildcard recipes/hybrid*.toml))
hybrid-models: $(HYBRID_MODELS)
$(HYBRID_MODELS): | hybrid-data

$(filter-out hybrid-patterns,$(HYBRID_FIGURES)): hybrid-%: hybrid-data
	$(BIN)/python benchmarks/hybrid.py $*

hybrid-patterns hybrid-speed: hybrid-%: build/hybrid/report.json
	$(BIN)/python benchmarks/hybrid.py $*
