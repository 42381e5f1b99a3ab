# The training options one at a time, on the tokenization study's small model: see docs/training.md.
.PHONY: ablations

ABLATION_plain :=
ABLATION_augment := [augment]\nspelling = 0.15\nnames = 0.2\nname_types = ["PER"]
ABLATION_average := average = 0.99
ABLATION_predicted_nodes := predicted_nodes = true
ABLATION_consistency := consistency = 1.0
ABLATIONS := $(patsubst %,build/ablations/%.jsonl,plain augment average predicted_nodes consistency)

ablations: $(ABLATIONS)
	grep . $^

$(ABLATIONS): build/ablations/%.jsonl: | build/tokenization/train.jsonl
	mkdir -p $(@D)
	{ cat recipes/tokenization.toml; printf '$(ABLATION_$*)\n'; } > $(@D)/$*.toml
	$(BIN)/arie train $(@D)/$*.toml --output $(@D)/$* > $@
