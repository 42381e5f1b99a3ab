# The hybrid's models and figures. They need DATA, and a morphology database: see docs/hybrid.md.
HYBRID_FIGURES := $(addprefix hybrid-,classifiers features patterns derived folds consistency test values)
.PHONY: hybrid-data hybrid-models hybrid-speed $(HYBRID_FIGURES)

HYBRID_DATA := build/hybrid-data
VALUE_SETS := $(wildcard benchmarks/values/*.jsonl)

hybrid-data: $(HYBRID_DATA)/.ready

$(HYBRID_DATA)/.ready: recipes/hybrid_lists.py $(VALUE_SETS) | $(READY) corpus names
	mkdir -p $(@D)
	cp build/names/{anercorp,wojood}.*.jsonl $(@D)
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
