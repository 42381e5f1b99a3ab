.PHONY: benchmark-formats

benchmark-formats: $(READY)
	$(BIN)/python benchmarks/formats.py $(DATA)/graphs/dev.jsonl
