.PHONY: benchmark-link benchmark-viewer viewer-picture

benchmark-link: $(READY)
	$(BIN)/python benchmarks/linking.py $(if $(DATA),--data $(DATA)) $(if $(MODEL),--model $(MODEL))

benchmark-viewer: $(READY)
	$(BIN)/python benchmarks/viewer.py

viewer-picture: $(READY)
	$(BIN)/python benchmarks/viewer.py --picture docs/viewer.png
