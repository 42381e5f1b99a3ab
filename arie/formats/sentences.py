"""Sentences that no fact leaves, for the formats that hold one sentence at a time."""

from bisect import bisect_right
from collections.abc import Iterator

from arie.formats.losses import Losses
from arie.formats.parts import FACT_KEYS, TOKENIZED, by_id, own_keys
from arie.records import SAME_AS, Record, Span
from arie.text.sentences import split_sentences


def sentences_of(record: Record) -> list[Span]:
    found = record["sentences"] if "sentences" in record else split_sentences(record["text"])
    return [(start, end) for start, end in found]


def unbroken_sentences(record: Record, keys: tuple[str, ...], losses: Losses) -> list[Span]:
    """The record's sentences, joined or widened wherever a fact in one of the lists `keys` needs it."""
    entities, sentences = by_id(record), sentences_of(record)
    facts = [[entity] for entity in entities.values()]
    if "relations" in keys:
        facts += [[entities[r["head"]], entities[r["tail"]]] for r in record.get("relations", ())]
    if "events" in keys:
        for event in record.get("events", ()):
            facts.append([event, *(entities[argument["entity"]] for argument in event.get("arguments", ()))])
    spans = [(min(part["start"] for part in fact), max(part["end"] for part in fact)) for fact in facts]
    joined: list[Span] = []
    for start, end in sorted(sentences + spans):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    losses.add("sentences joined to the next, to keep a fact whole", max(0, len(sentences) - len(joined)))
    return joined


def split_record(record: Record, losses: Losses) -> Iterator[Record]:
    """A record for each sentence, with the id `ID:OFFSET`."""
    spans, entities = unbroken_sentences(record, FACT_KEYS, losses), by_id(record)
    starts = [start for start, _ in spans]
    shared = own_keys(record) | {key: record[key] for key in (TOKENIZED,) if key in record}
    parts: list[Record] = [
        shared
        | {
            "id": f"{record['id']}:{start}",
            "text": record["text"][start:end],
            "sentences": [[0, end - start]],
        }
        | {key: [] for key in FACT_KEYS if key in record}
        for start, end in spans
    ]

    def home(mention: Record) -> int:
        return bisect_right(starts, mention["start"]) - 1

    for key in ("entities", "events"):
        for mention in record.get(key, ()):
            at = home(mention)
            moved = mention | {"start": mention["start"] - starts[at], "end": mention["end"] - starts[at]}
            if (
                key == "entities"
                and mention.get(SAME_AS) is not None
                and home(entities[mention[SAME_AS]]) != at
            ):
                del moved[SAME_AS]
                losses.add("same_as links between sentences dropped")
            parts[at][key].append(moved)
    for relation in record.get("relations", ()):
        parts[home(entities[relation["head"]])]["relations"].append(relation)
    losses.add("clusters dropped", len(record.get("clusters", ())))
    losses.add("records dropped for having no sentence", not parts)
    yield from parts
