"""brat's standoff format out: a .txt and an .ann for each record, and the configuration to edit them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

from arie.errors import ArieError, RecordError
from arie.formats.brat_names import INDEX, brat_label, file_stem, plain_label
from arie.formats.label_sets import LabelSets
from arie.formats.output import Writer
from arie.formats.parts import FACT_KEYS, TOKENIZED, own_keys
from arie.formats.standoff import LABELLED
from arie.records import SAME_AS, Record, label_of
from arie.streams.jsonl import dump_json

# An annotation is one line with tabs in it, so a mention that holds either is written in fragments.
_FRAGMENT = re.compile(r"\S(?:[^\t-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


class BratWriter(Writer):
    def start(self) -> None:
        self.labels = LabelSets(self.options.schema)
        folder = self.output.need_folder()
        if not self.output.force and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise ArieError(
                f"{folder}: not empty, and its files may hold corrections; name another, or use --force"
            )
        self.index = self.output.file(INDEX)
        self.stems: dict[str, int] = {}
        self.renamed: dict[str, str] = {}
        self.attributes: dict[tuple[str, str], set[str]] = {}

    def write(self, record: Record) -> None:
        annotations = "".join(f"{line}\n" for line in self._lines(record))
        self.losses.drop_facts(
            record,
            entities=("kind", SAME_AS, "attributes", "note"),
            relations=(),
            events=("realis", "attributes", "note"),
            arguments=(),
        )
        self.labels.add(record)
        stem = file_stem(record["id"], self.stems)
        self.output.save(f"{stem}.txt", record["text"].encode())
        self.output.save(f"{stem}.ann", annotations.encode())
        own = own_keys(record) | {key: record[key] for key in ("sentences", TOKENIZED) if key in record}
        own[LABELLED] = [key for key in FACT_KEYS if key in record]
        self.index.write(dump_json({"file": stem, "record": own, "labels": self.renamed}))

    def _name(self, label: str) -> str:
        name = brat_label(label)
        if plain_label(name) != label:
            self.renamed[name] = label
        return name

    def _lines(self, record: Record) -> Iterator[str]:
        entities, counters = record.get("entities", ()), {prefix: count(1) for prefix in "RA#"}
        names = {entity["id"]: f"T{number}" for number, entity in enumerate(entities, 1)}

        def details(name: str, mention: Record, owner: str, field: str) -> Iterator[str]:
            given = mention.get("attributes")
            given = (given if isinstance(given, dict) else {}) | {field.title(): mention.get(field)}
            for key, value in given.items():
                if value not in (None, False):
                    values = [] if value is True else [self._name(str(value))]
                    self.attributes.setdefault((self._name(key), owner), set()).update(values)
                    yield f"A{next(counters['A'])}\t{' '.join([self._name(key), name, *values])}"
            if mention.get("note"):
                note = " ".join(str(mention["note"]).split())
                yield f"#{next(counters['#'])}\tAnnotatorNotes {name}\t{note}"

        for entity in entities:
            yield self._text_bound(names[entity["id"]], entity, record["text"])
            yield from details(names[entity["id"]], entity, "<ENTITY>", "kind")
        links = [(label_of(r), r["head"], r["tail"]) for r in record.get("relations", ())]
        links += [(SAME_AS, e["id"], e[SAME_AS]) for e in entities if e.get(SAME_AS) is not None]
        for label, head, tail in links:
            yield f"R{next(counters['R'])}\t{self._name(label)} Arg1:{names[head]} Arg2:{names[tail]}"
        for number, event in enumerate(record.get("events", ()), 1):
            trigger, uses = f"T{len(names) + number}", Counter[str]()
            parts = [f"{self._name(label_of(event))}:{trigger}"]
            for argument in event.get("arguments", ()):
                uses[role := self._name(argument["role"])] += 1
                parts.append(f"{role}{uses[role] if uses[role] > 1 else ''}:{names[argument['entity']]}")
            yield self._text_bound(trigger, event, record["text"])
            yield f"E{number}\t{' '.join(parts)}"
            yield from details(f"E{number}", event, "<EVENT>", "realis")

    def _text_bound(self, name: str, mention: Record, text: str) -> str:
        pieces = list(_FRAGMENT.finditer(text, mention["start"], mention["end"]))
        if not pieces:
            raise RecordError(f"the mention {mention['id']!r} is blank, which brat cannot show; remove it")
        trimmed = (pieces[0].start(), pieces[-1].end()) != (mention["start"], mention["end"])
        self.losses.add("mentions written without the blanks at their edges", trimmed)
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        return f"{name}\t{self._name(label_of(mention))} {offsets}\t{' '.join(piece[0] for piece in pieces)}"

    def finish(self) -> None:
        labels, name = self.labels, self._name
        self.attributes["Kind", "<ENTITY>"] = set(map(name, labels.kinds))
        self.attributes["Realis", "<EVENT>"] = set(map(name, labels.realis))
        lines = ["[entities]", *map(name, sorted(labels.entities)), "", "[relations]"]
        lines += [f"{name(label)}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(labels.relations)]
        lines += ["<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>", "", "[events]"]
        for label, roles in sorted(labels.events.items()):
            lines.append(
                f"{name(label)}\t{', '.join(f'{name(role)}*:<ENTITY>' for role in sorted(roles))}".strip()
            )
        lines += ["", "[attributes]"]
        for (key, owner), values in sorted(self.attributes.items()):
            lines.append(f"{key}\tArg:{owner}" + f", Value:{'|'.join(sorted(values))}" * bool(values))
        self.output.save("annotation.conf", "\n".join([*lines, ""]).encode())
        if self.renamed:
            shown = [
                f"{key} | {' '.join(label.replace('|', ' ').split())}" for key, label in self.renamed.items()
            ]
            self.output.save("visual.conf", "\n".join(["[labels]", *shown, "", "[drawing]", ""]).encode())
            self.index.write(dump_json({"file": "", "record": {}, "labels": self.renamed}))
