# The figures of docs/entities.md. They need DATA, and entities-staged a morphology database.
ENTITY_TABLES := $(addprefix entities-,wojood staged spans conner)
.PHONY: entities $(ENTITY_TABLES)

ENTITIES := build/entities
DIALECTS := syrian egyptian moroccan
SPAN_MODELS := $(foreach encoder,minilm xlmr mbert,$(addprefix span-$(encoder).,standard $(DIALECTS)))
entity_models = $(patsubst %,$(ENTITIES)/%/report.json,$(1))

entities: $(ENTITY_TABLES)
entities-wojood: $(call entity_models,wojood-per-type wojood-by-depth)
entities-staged: $(call entity_models,wojood-by-depth staged staged-pos)
entities-spans: $(call entity_models,$(SPAN_MODELS))
entities-conner: $(call entity_models,$(addprefix conner-,neither dropout translation both one-way))
$(ENTITY_TABLES): entities-%:
	$(BIN)/python benchmarks/entities.py $*

$(ENTITIES)/.ready: | corpus names
	mkdir -p $(@D)
	$(BIN)/python recipes/entities/prepare.py $(@D)
	for dialect in $(DIALECTS); do \
	  $(BIN)/arie convert --from cross-dialect '$(DATA)/entities/cross-dialect/'$$dialect.json > $(@D)/$$dialect.jsonl; \
	done
	touch $@

# A name's suffix, as in span-xlmr.syrian, is the gold to train on.
$(ENTITIES)/%/report.json: | $(ENTITIES)/.ready
	$(BIN)/arie train recipes/entities/$(basename $*).toml $(patsubst .%,$(ENTITIES)/%.jsonl,$(suffix $*)) --output $(@D)
