# Extract from every shard of a corpus, then gate on a score:
#   make -f corpus.mk -j8 SHARDS=shards GOLD=gold.jsonl
# Make shards with: split --lines 10000 --additional-suffix .txt corpus.txt shards/
SHARDS ?= shards
OUT ?= extracted
GOLD ?= gold.jsonl
MODEL ?= fast
MINIMUM ?= --min entity=80 --min trigger=70

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: all

inputs := $(sort $(wildcard $(SHARDS)/*.txt))
outputs := $(inputs:$(SHARDS)/%.txt=$(OUT)/shards/%.jsonl)
$(if $(inputs),,$(error no .txt files in $(SHARDS)))

all: $(OUT)/corpus.jsonl $(OUT)/scores.jsonl

$(OUT)/corpus.jsonl: $(outputs)
	cat $^ > $@

# --output keeps a killed run from leaving a file that looks finished.
$(OUT)/shards/%.jsonl: $(SHARDS)/%.txt | $(OUT)/shards
	arie extract --model '$(MODEL)' --output '$@' '$<'

$(OUT)/scores.jsonl: $(GOLD) | $(OUT)/shards
	arie extract --model '$(MODEL)' '$<' | arie score '$<' $(MINIMUM) > '$@'

$(OUT)/shards:
	mkdir -p '$@'
