# The corpora that people labelled, as records. They need DATA.
.PHONY: names

NAMES := build/names
ANERCORP = $(BIN)/arie convert --from conll '$(DATA)/entities/anercorp/ANERCorp_CamelLab_$(1).txt'

names: $(NAMES)/.ready

# Sentences 3300 to 3649 of ANERcorp's training split, counted from 0, are dev.
$(NAMES)/.ready: | $(READY)
	$(if $(DATA),,$(error set DATA to the folder of corpora))
	mkdir -p $(@D)
	$(call ANERCORP,train) | sed -e '3301,3650{w $(@D)/anercorp.dev.jsonl' -e 'd' -e '}' > $(@D)/anercorp.train.jsonl
	$(call ANERCORP,test) > $(@D)/anercorp.test.jsonl
	for split in train dev test; do \
	  $(BIN)/arie convert --from wojood '$(DATA)/entities/wojood-sample/'$${split/dev/val}.txt > $(@D)/wojood.$$split.jsonl; \
	  $(BIN)/arie convert --from conll '$(DATA)/entities/aqmar/'$$split.txt > $(@D)/aqmar.$$split.jsonl; \
	  $(BIN)/arie convert --from spert '$(DATA)/relations/conll04/'conll04_$$split.json > $(@D)/conll04.$$split.jsonl; \
	done
	touch $@
