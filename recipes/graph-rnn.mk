# The figures in docs/graph-rnn.md. CoNLL04 needs DATA.
CONLL04_FIGURES := $(addprefix graph-rnn-,conll04 beams orders exposure)
.PHONY: graph-rnn graph-rnn-graphs $(CONLL04_FIGURES)

graph-rnn: $(CONLL04_FIGURES) graph-rnn-graphs

build/conll04-pairwise/report.json: | names
	$(BIN)/arie train recipes/graph-rnn/conll04-encoder.toml --output $(@D)

$(CONLL04_FIGURES): graph-rnn-%: build/conll04-pairwise/report.json
	$(BIN)/python benchmarks/graph_rnn.py $*

build/graph-rnn/graph.train.jsonl: | corpus
	mkdir -p $(@D)
	awk 'NR % 8 == 0' $(CORPUS)/train.jsonl > $@

graph-rnn-graphs: build/graph-rnn/graph.train.jsonl build/fast-1/report.json
	$(BIN)/python benchmarks/graph_rnn.py graphs
