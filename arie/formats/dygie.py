"""DyGIE++'s JSONL: a document on each line, with inclusive word offsets that count from its start."""

from collections import defaultdict
from typing import Any

from arie.formats.building import WordRecord
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.output import Writer
from arie.formats.parts import FACT_KEYS, UNTYPED, by_id, chain_same_as
from arie.formats.projection import Placed, Sentence, carried, project
from arie.formats.sources import expect, json_reader
from arie.records import SAME_AS, Record, Span, label_of
from arie.streams.jsonl import dump_json

# DyGIE++ allows other keys only after an underscore, and with one item for each sentence.
_CARRIER = "_arie"
_LISTS = {"entities": "ner", "relations": "relations", "events": "events"}


def _score(rest: list[Any]) -> Record:
    """A prediction ends with a logit and a probability."""
    return {"score": round(rest[1], 3)} if len(rest) == 2 else {}


def _choose_lists(source: Record, options: FormatOptions, losses: Losses) -> Record:
    keys = (*_LISTS.values(), "clusters")
    gold = {key: source.pop(key) for key in keys if key in source}
    predicted = {key: source.pop(f"predicted_{key}") for key in keys if f"predicted_{key}" in source}
    if options.labels == "predicted" or (options.labels == "any" and not gold):
        return predicted
    losses.add("records whose predictions were left out (--labels predicted reads them)", bool(predicted))
    return gold


def _convert(source: Record, options: FormatOptions, losses: Losses) -> Record:
    own = {"id": source.pop("doc_key")} if "doc_key" in source else {}
    own |= (source.pop(_CARRIER, None) or [{}])[0]
    built = WordRecord(expect(source.pop("sentences"), list), losses, own.pop("text", None))
    lists = _choose_lists(source, options, losses)
    built.labelled(*(key for key, theirs in _LISTS.items() if theirs in lists))
    names: dict[Span, Any] = {}

    def items(key: str) -> list[Any]:
        return [expect(item, list) for sentence in lists.get(key, ()) for item in expect(sentence, list)]

    def entity(first: int, last: int) -> Any:
        if (first, last) not in names:
            losses.add(f"entities with no type, given the type {UNTYPED}")
            names[first, last] = built.add_entity(first, last, UNTYPED)
        return names[first, last]

    for first, last, label, *rest in items("ner"):
        names.setdefault((first, last), built.add_entity(first, last, label, _score(rest)))
    for head_first, head_last, tail_first, tail_last, label, *rest in items("relations"):
        head, tail = entity(head_first, head_last), entity(tail_first, tail_last)
        built.add_relation(head, tail, label.replace(".", "/", 1), _score(rest))
    for trigger, *given in items("events"):
        # Some forks give a trigger's last word too.
        first, last, label, *rest = trigger if isinstance(trigger[1], int) else [trigger[0], *trigger]
        arguments = [{"entity": entity(*a[:2]), "role": a[2]} | _score(a[3:]) for a in given]
        built.add_event(first, last, label.replace(".", "/", 1), arguments, _score(rest))
    entities = by_id(built.record)
    for cluster in lists.get("clusters", ()):
        members = [
            entities[name] for first, last in cluster if (name := names.get((first, expect(last, int))))
        ]
        losses.add("members of clusters dropped for not being entities", len(cluster) - len(members))
        chain_same_as(members)
    if source.get("dataset") == "arie":
        del source["dataset"]
    return own | source | built.record


read_dygie = json_reader("DyGIE++'s JSON", _convert)


class DygieWriter(Writer):
    def start(self) -> None:
        self.stream = self.output.main("records.dygie.jsonl")

    def write(self, record: Record) -> None:
        self.losses.drop_facts(
            record, entities=(SAME_AS,), relations=(), events=(), arguments=(), clusters=None
        )
        sentences = project(record, FACT_KEYS, self.options, self.losses, fuse_triggers=True)
        spans = {
            name: (sentence.origin + at.first, sentence.origin + at.last)
            for sentence in sentences
            for name, at in sentence.entities.items()
        }
        self.losses.add("entities that share their words with another", len(spans) - len(set(spans.values())))
        rows = [self._lists(sentence, spans) for sentence in sentences]
        line = {
            "doc_key": str(record["id"]),
            "dataset": record.get("dataset", "arie"),
            "sentences": [sentence.words for sentence in sentences] or [[]],
            **{_LISTS[key]: [row[key] for row in rows] or [[]] for key in FACT_KEYS if key in record},
        }
        if groups := _groups(record):
            line["clusters"] = [sorted({spans[name] for name in group if name in spans}) for group in groups]
        line[_CARRIER] = [carried(record, sentences), *({} for _ in sentences[1:])]
        self.stream.write(dump_json(line))

    def _lists(self, sentence: Sentence, spans: dict[Any, Span]) -> dict[str, list[Any]]:
        def dotted(item: Record) -> str:
            return label_of(item).replace("/", ".", 1)

        def event(at: Placed) -> list[Any]:
            self.losses.add("triggers cut to their first word", at.first != at.last)
            arguments = [[*spans[argument["entity"]], argument["role"]] for argument in at.arguments]
            return [[sentence.origin + at.first, dotted(at.source)], *arguments]

        return {
            "entities": [[*spans[name], label_of(at.source)] for name, at in sentence.entities.items()],
            "relations": [[*spans[r["head"]], *spans[r["tail"]], dotted(r)] for r in sentence.relations],
            "events": [event(at) for at in sentence.events],
        }


def _groups(record: Record) -> list[list[Any]]:
    """The ids of entities that are one thing, by `clusters` or by `same_as`."""
    pairs = [(name, e[SAME_AS]) for name, e in by_id(record).items() if e.get(SAME_AS) is not None]
    pairs += [(c["mentions"][0], name) for c in record.get("clusters", ()) for name in c["mentions"][1:]]
    neighbours = defaultdict(list)
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)
    groups = []
    for name in list(neighbours):
        group, waiting = [], [name]
        while waiting:
            if (member := waiting.pop()) in neighbours:
                group.append(member)
                waiting += neighbours.pop(member)
        groups.append(group)
    return [group for group in groups if len(group) > 1]
