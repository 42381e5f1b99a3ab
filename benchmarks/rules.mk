.PHONY: benchmark-values benchmark-rules cldr

benchmark-values: $(READY)
	$(BIN)/python benchmarks/values/evaluate.py $(DATA)

benchmark-rules: $(READY)
	$(BIN)/python benchmarks/rules_speed.py $(DATA)

cldr: $(READY)
	table=$$($(BIN)/python -m arie.values.cldr); echo "$$table" > arie/values/data/cldr.txt
