.PHONY: benchmark-score

benchmark-score: $(READY)
	$(BIN)/python benchmarks/score_speed.py
