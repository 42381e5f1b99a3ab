# F1 against speed, for fast, its teacher, and quicker students.
.PHONY: benchmark-students

STUDENTS := $(patsubst recipes/students/%.toml,build/students/%,$(wildcard recipes/students/*.toml))

build/students/text.jsonl: $(CORPUS)/unlabelled.jsonl
	mkdir -p $(@D)
	awk 'NR % 6 == 0' $< > $@

$(STUDENTS:=/report.json): | build/students/text.jsonl build/fast-2/report.json

benchmark-students: $(STUDENTS:=/report.json) build/fast-1/report.json
	$(BIN)/python benchmarks/students.py $(CORPUS)/dev.jsonl docs/students.svg accurate fast build/fast-1 build/fast-2 $(STUDENTS)
