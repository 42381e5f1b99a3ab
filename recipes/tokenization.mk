# The four schemes side by side: see docs/tokenization.md. `morph` needs a morphology database.
.PHONY: tokenization

STUDY := build/tokenization
STUDY_SCHEMES := morph concat wordpiece clitic
# The study trains on one sentence in so many.
STUDY_EVERY := 11

tokenization: $(STUDY_SCHEMES:%=$(STUDY)/%.test.jsonl)
	$(BIN)/python benchmarks/tokenization_study.py $(CORPUS)/test.jsonl $(STUDY) $(STUDY_SCHEMES)

$(STUDY)/train.jsonl: | corpus
	mkdir -p $(@D)
	awk 'NR % $(STUDY_EVERY) == 0' $(CORPUS)/train.jsonl > $@

$(STUDY_SCHEMES:%=$(STUDY)/%/report.json): $(STUDY)/%/report.json: | $(STUDY)/train.jsonl
	{ echo 'scheme = "$*"'; cat recipes/tokenization.toml; } > $(STUDY)/$*.toml
	$(BIN)/arie train $(STUDY)/$*.toml --output $(@D)

$(STUDY)/%.test.jsonl: $(STUDY)/%/report.json
	$(BIN)/arie extract --model $(<D) $(CORPUS)/test.jsonl > $@
