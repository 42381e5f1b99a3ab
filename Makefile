# `make` builds .venv; `make test` and `make lint` check the project.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: all test lint man example

all: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

example: $(READY)
	@$(BIN)/arie extract examples/news.txt

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

man: $(READY)
	$(BIN)/python -m arie.cli.manual man

include recipes/models.mk $(filter-out recipes/models.mk,$(wildcard recipes/*.mk benchmarks/*.mk))
