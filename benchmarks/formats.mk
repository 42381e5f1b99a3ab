.PHONY: benchmark-formats

benchmark-formats: $(READY) corpus
	$(BIN)/python benchmarks/formats.py $(CORPUS)/dev.jsonl
