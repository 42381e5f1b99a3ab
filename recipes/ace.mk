# The thesis's tables, from your copy of ACE 2005: make ace ACE=path. docs/ace.md explains the variables.
ACE_TABLES := 3.2 3.8 3.9 5.2 5.3
.PHONY: ace $(ACE_TABLES:%=ace-%)

ACE_OUT := build/ace
SEEDS := 1 2 3

# A path or an address, in which % is train, dev or test.
GITHUB := https://raw.githubusercontent.com
SPLITS_AR := $(GITHUB)/niamaelkhbir/ArabIE/e556fd123ca3024e3b7fe66e5c0dbc4e613346b1/splits/%.txt
SPLITS_R := $(GITHUB)/dwadden/dygiepp/42ccfe835d80ccb8f1691debaf98c129290efbbe/scripts/data/ace05/preprocess/split/%
SPLITS_E := $(GITHUB)/dwadden/dygiepp/9f37e7995c1f220b6217bc4f38d0a9ccb7b9de6c/scripts/data/ace-event/event-split/%.filelist
SPLITS_CN := $(GITHUB)/GerlinGreen/OneIE/3769d03a2af5f6836f804234ad2ff6c93761d137/resource/splits/ACE05-CN/%.doc.txt
SPLITS_types = $(SPLITS_AR)
SPLITS_subtypes = $(SPLITS_AR)

ENCODER_AR = $(or $(ENCODER),aubmindlab/bert-large-arabertv2)
ENCODER_WORDPIECE = $(or $(ENCODER),aubmindlab/bert-large-arabertv02)
ENCODER_R = $(or $(ENCODER),google-bert/bert-large-cased)
ENCODER_E = $(ENCODER_R)
ENCODER_CN = $(or $(ENCODER),yechen/bert-large-chinese)

# A run is VIEW/SYSTEM.SEED. The views are those of prepare.py; a system is a scheme, or a way to train the RNN.
ACE_VIEWS := types subtypes R E CN AR
# morph is first, so that a missing database is found at once.
ACE_SCHEMES := morph concat wordpiece
ACE_TRAININGS := slbs sslbs
ACE_SCHEME_R := word
ACE_SCHEME_E := word
ACE_SCHEME_CN := wordpiece
ACE_SCHEME_AR := morph

ace_runs = $(foreach view,$(1),$(foreach system,$(2),$(SEEDS:%=$(ACE_OUT)/$(view)/$(system).%.jsonl)))
ace_splits = $(foreach view,$(1),$(patsubst %,$(ACE_OUT)/$(view)/%.jsonl,train dev test))
ACE_NEEDS_3.2 = $(call ace_splits,types)
ACE_NEEDS_3.8 = $(call ace_runs,types,$(ACE_SCHEMES))
ACE_NEEDS_3.9 = $(call ace_runs,subtypes,$(ACE_SCHEMES))
ACE_NEEDS_5.2 = $(call ace_runs,R E,$(ACE_TRAININGS))
ACE_NEEDS_5.3 = $(call ace_runs,CN AR,$(ACE_TRAININGS))
ACE_RUNS := $(foreach table,3.8 3.9 5.2 5.3,$(ACE_NEEDS_$(table)))

# In the rules below, the stem is VIEW/SPLIT or a run.
ace_view = $(*D)
ace_system = $(basename $(*F))
ace_scheme = $(or $(ACE_SCHEME_$(ace_view)),$(ace_system))
ace_encoder = $(or $(ENCODER_$(ace_view)),$(if $(filter wordpiece,$(ace_system)),$(ENCODER_WORDPIECE),$(ENCODER_AR)))
ace_recipe = $(if $(filter $(ACE_SCHEMES),$(ace_system)),cat recipes/ace/arabie.toml,cat recipes/ace/graph-rnn.toml; echo 'training = "$(ace_system)"')
ace_list = $(subst %,$(*F),$(SPLITS_$(ace_view)))
ace_tables = $(BIN)/python benchmarks/ace_tables.py $(ACE_OUT) --encoder '$(ENCODER_WORDPIECE)' $(SEEDS:%=--seed %)

.SECONDEXPANSION:

ace: $(foreach table,$(ACE_TABLES),$(ACE_NEEDS_$(table)))
	$(ace_tables) $(ACE_TABLES) | tee $(ACE_OUT)/tables.md

$(ACE_TABLES:%=ace-%): ace-%: $$(ACE_NEEDS_$$*)
	$(ace_tables) $*

# The trainer splits dev's text again, and would take a document's header for sentences.
$(call ace_splits,$(ACE_VIEWS)): $(ACE_OUT)/%.jsonl: | $(READY)
	$(if $(ACE),,$(error set ACE to the top folder of ACE 2005 (LDC2006T06)))
	mkdir -p $(@D)
	$(if $(filter http://% https://%,$(ace_list)),curl -fsSL,cat) '$(ace_list)' > $(@:.jsonl=.txt)
	$(BIN)/python recipes/ace/prepare.py '$(ACE)' $(ace_view) $(@:.jsonl=.txt) $(if $(filter dev,$(*F)),--by-sentence) > $@

$(ACE_RUNS:.jsonl=/report.json): $(ACE_OUT)/%/report.json: | $$(call ace_splits,$$(*D))
	{ echo 'scheme = "$(ace_scheme)"'; $(ace_recipe); } > $(@D).toml
	$(BIN)/arie train $(@D).toml $(ACE_OUT)/$(ace_view)/train.jsonl --dev $(ACE_OUT)/$(ace_view)/dev.jsonl \
	  --encoder '$(ace_encoder)' --seed $(subst .,,$(suffix $*)) $(EPOCHS:%=--epochs %) --output $(@D)

$(ACE_RUNS): $(ACE_OUT)/%.jsonl: $(ACE_OUT)/%/report.json
	$(BIN)/arie tokenize --scheme $(ace_scheme) --model $(<D) $(@D)/test.jsonl \
	  | $(BIN)/arie tag-nodes --model $(<D) | $(BIN)/arie classify-edges | $(BIN)/arie decode > $@
