"""OneIE's JSONL: a sentence on each line, with word offsets, end exclusive."""

from collections.abc import Callable
from typing import Any

from arie.errors import ArieError, RecordError, first_line
from arie.formats.building import WordRecord
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.output import Writer
from arie.formats.parts import ACE_KINDS, FACT_KEYS, UNTYPED, by_id, extra_fields
from arie.formats.projection import Placed, Sentence, project
from arie.formats.sentence_json import same_document, sentence_objects, start_record
from arie.formats.sources import expect, json_group_reader
from arie.records import SAME_AS, Record, label_of
from arie.streams.jsonl import dump_json

_LISTS = {"entities": "entity_mentions", "relations": "relation_mentions", "events": "event_mentions"}
_MENTION_TYPES = {kind: name for name, kind in ACE_KINDS.items()}
_OWN_FIELDS = frozenset(
    """entity_type entity_subtype mention_type relation_type relation_subtype event_type trigger entity_id
    """.split()
)


def _extras(item: Record) -> Record:
    return {key: value for key, value in extra_fields(item).items() if key not in _OWN_FIELDS}


def _label(main: str, subtype: Any = None) -> str:
    """A subtype may repeat its type, before a colon."""
    label = main.replace(":", "/", 1)
    return f"{label}/{subtype.removeprefix(f'{main}:')}" if subtype and subtype != main else label


def _convert(sources: list[Record], options: FormatOptions, losses: Losses) -> Record:
    read = (*_LISTS.values(), "pieces", "token_lens", "sentence_starts")
    own, built = start_record(sources, ("sent_id", "wnd_id"), read, options, losses)
    names: dict[Any, Any] = {}
    origin = 0
    for source in sources:
        built.labelled(*(key for key, theirs in _LISTS.items() if theirs in source))
        _read_sentence(source, built, range(origin, origin + len(source["tokens"])), names)
        origin += len(source["tokens"])
    for entity in built.record.get("entities", ()):
        if SAME_AS in entity and (other := names.get(entity.pop(SAME_AS))):
            entity[SAME_AS] = other
    return own | built.record


def _read_sentence(source: Record, built: WordRecord, words: range, names: dict[Any, Any]) -> None:
    def span(mention: Record) -> tuple[int, int]:
        first, last = (
            words.start + expect(mention["start"], int),
            words.start + expect(mention["end"], int) - 1,
        )
        return (first, last) if first in words and last in words else (-1, -1)

    def entity(argument: Record) -> Any:
        if argument["entity_id"] not in names:
            raise RecordError(
                f"an argument refers to {argument['entity_id']!r}, which is not in entity_mentions"
            )
        return names[argument["entity_id"]]

    for mention in expect(source.get("entity_mentions", []), list):
        built.losses.add(f"entities with no type, given the type {UNTYPED}", not mention.get("entity_type"))
        label = _label(mention.get("entity_type") or UNTYPED, mention.get("entity_subtype"))
        kind = (
            "value" if mention.get("mention_type") == "TIME" else ACE_KINDS.get(mention.get("mention_type"))
        )
        fields = ({"kind": kind} if kind else {}) | _extras(mention)
        names[mention["id"]] = built.add_entity(*span(mention), label, fields)
    for relation in expect(source.get("relation_mentions", []), list):
        head, tail = sorted(relation["arguments"], key=lambda argument: argument.get("role") == "Arg-2")
        label = _label(relation["relation_type"], relation.get("relation_subtype"))
        built.add_relation(entity(head), entity(tail), label, _extras(relation))
    for event in expect(source.get("event_mentions", []), list):
        arguments = [{"entity": entity(a), "role": a["role"]} | _extras(a) for a in event["arguments"]]
        built.add_event(*span(event["trigger"]), _label(event["event_type"]), arguments, _extras(event))


read_oneie = json_group_reader("OneIE's JSON", _convert, same_document)


class OneieWriter(Writer):
    def start(self) -> None:
        self.pieces = _piece_splitter(self.options.pieces, self.losses) if self.options.pieces else None
        self.stream = self.output.main("records.oneie.json")

    def write(self, record: Record) -> None:
        self.losses.drop_facts(record, entities=None, relations=None, events=None, arguments=None)
        names = {name: f"{record['id']}-E{number}" for number, name in enumerate(by_id(record), 1)}
        sentences = project(record, FACT_KEYS, self.options, self.losses)
        for sentence, line in sentence_objects(record, sentences, "sent_id"):
            line["sentence"] = sentence.text
            if self.pieces:
                pieces = [self.pieces(word) for word in sentence.words]
                line["pieces"] = [piece for word in pieces for piece in word]
                line["token_lens"] = [len(word) for word in pieces]
            lists = _lists(sentence, line["sent_id"], names)
            self.stream.write(
                dump_json(line | {_LISTS[key]: lists[key] for key in FACT_KEYS if key in record})
            )


def _lists(sentence: Sentence, prefix: Any, names: dict[Any, str]) -> dict[str, list[Record]]:
    def span(at: Placed) -> Record:
        return {
            "text": " ".join(sentence.words[at.first : at.last + 1]),
            "start": at.first,
            "end": at.last + 1,
        }

    def argument(name: Any, role: str) -> Record:
        return {"entity_id": names[name], "text": span(sentence.entities[name])["text"], "role": role}

    def entity(at: Placed) -> Record:
        source, fields = at.source, extra_fields(at.source)
        if SAME_AS in fields:
            fields[SAME_AS] = names[fields[SAME_AS]]
        return fields | {
            "id": names[source["id"]],
            **span(at),
            "entity_type": source["type"],
            "entity_subtype": source.get("subtype") or source["type"],
            "mention_type": _MENTION_TYPES.get(source.get("kind", ""), "UNK"),
        }

    relations = [
        extra_fields(relation)
        | {
            "id": f"{prefix}-R{number}",
            "relation_type": relation["type"],
            "relation_subtype": label_of(relation).replace("/", ":", 1),
            "arguments": [argument(relation["head"], "Arg-1"), argument(relation["tail"], "Arg-2")],
        }
        for number, relation in enumerate(sentence.relations, 1)
    ]
    events = [
        extra_fields(event.source)
        | {
            "id": f"{prefix}-EV{number}",
            "event_type": label_of(event.source).replace("/", ":", 1),
            "trigger": span(event),
            "arguments": [extra_fields(a) | argument(a["entity"], a["role"]) for a in event.arguments],
        }
        for number, event in enumerate(sentence.events, 1)
    ]
    return {
        "entities": list(map(entity, sentence.entities.values())),
        "relations": relations,
        "events": events,
    }


def _piece_splitter(path: str, losses: Losses) -> Callable[[str], list[str]]:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(path)
    except Exception as error:  # the library raises nothing narrower
        raise ArieError(f"{path}: {first_line(error)}; --pieces takes an encoder's tokenizer.json") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def split(word: str) -> list[str]:
        # A word without pieces would shift every label after it.
        pieces: list[str] = tokenizer.encode(word, add_special_tokens=False).tokens
        losses.add("words with no pieces, given those of a dash", not pieces)
        return pieces or tokenizer.encode("-", add_special_tokens=False).tokens

    return split
