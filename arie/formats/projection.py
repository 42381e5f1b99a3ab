"""A record's character offsets as offsets in words, for the formats that count in words."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import TOKENIZED, own_keys
from arie.formats.sentences import unbroken_sentences
from arie.records import Record, Span
from arie.text.words import WORD

_NOT_BLANK = re.compile(r"\S+")


@dataclass
class Placed:
    """A mention on the words `first` to `last`, inclusive, counted from its sentence's start."""

    source: Record
    first: int
    last: int
    arguments: list[Record] = field(default_factory=list)


@dataclass
class Sentence:
    origin: int  # the number of words before it
    text: str
    words: list[str]
    entities: dict[Any, Placed] = field(default_factory=dict)
    relations: list[Record] = field(default_factory=list)
    events: list[Placed] = field(default_factory=list)


def project(
    record: Record, keys: tuple[str, ...], options: FormatOptions, losses: Losses, fuse_triggers: bool = False
) -> list[Sentence]:
    """`keys` are the lists that the format holds. With `fuse_triggers`, a trigger's words become one."""
    text, events = record["text"], record.get("events", []) if "events" in keys else []
    edges = sorted({m[side] for m in (*record.get("entities", ()), *events) for side in ("start", "end")})
    spans = _words(record, options)
    if not options.whole_words:
        spans = _cut(spans, edges, losses)
    bounds = [bound for span in unbroken_sentences(record, keys, losses) for bound in span]
    if fuse_triggers:
        spans = _fuse(spans, events, edges, losses)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    # A bound inside a word would leave that word in two sentences, so it is none.
    breaks = {at for bound in bounds if (at := bisect_left(starts, bound)) == 0 or ends[at - 1] <= bound}
    origins = sorted({0, len(spans)} | breaks)
    sentences = [
        Sentence(first, text[starts[first] : ends[stop - 1]], [text[s:e] for s, e in spans[first:stop]])
        for first, stop in pairwise(origins)
    ]

    def place(mention: Record) -> tuple[Sentence, Placed] | None:
        first, last = bisect_right(ends, mention["start"]), bisect_left(starts, mention["end"]) - 1
        if first > last:
            losses.add("mentions dropped for covering no word")
            return None
        if (starts[first], ends[last]) != (mention["start"], mention["end"]):
            losses.add("mentions moved to the edges of words")
        sentence = sentences[bisect_right(origins, first) - 1]
        return sentence, Placed(mention, first - sentence.origin, last - sentence.origin)

    homes = {}
    for sentence, entity in filter(None, map(place, record.get("entities", ()))):
        sentence.entities[entity.source["id"]], homes[entity.source["id"]] = entity, sentence
    for relation in record.get("relations", ()) if "relations" in keys else ():
        if relation["head"] in homes and relation["tail"] in homes:
            homes[relation["head"]].relations.append(relation)
        else:
            losses.add("relations dropped with one of their entities")
    for sentence, event in filter(None, map(place, events)):
        given = event.source.get("arguments", ())
        event.arguments = [argument for argument in given if argument["entity"] in homes]
        losses.add("arguments dropped with their entity or trigger", len(given) - len(event.arguments))
        sentence.events.append(event)
    return sentences


def carried(record: Record, sentences: list[Sentence]) -> Record:
    """What must travel beside the words for the record to come back: its own keys, and its spacing."""
    joined = "\n".join(" ".join(sentence.words) for sentence in sentences)
    return own_keys(record) | ({} if joined == record["text"] else {"text": record["text"]})


def _words(record: Record, options: FormatOptions) -> list[Span]:
    text = record["text"]
    if options.split is None and "tokens" in record:
        return [
            word.span() for start, end in record["tokens"] for word in _NOT_BLANK.finditer(text, start, end)
        ]
    at_spaces = options.split == "spaces" or (options.split is None and record.get(TOKENIZED) is True)
    return [word.span() for word in (_NOT_BLANK if at_spaces else WORD).finditer(text)]


def _cut(spans: list[Span], edges: list[int], losses: Losses) -> list[Span]:
    pieces: list[Span] = []
    for start, end in spans:
        if inside := edges[bisect_right(edges, start) : bisect_left(edges, end)]:
            losses.add("words cut at a mention's edge (--whole-words widens the mention instead)")
            pieces += pairwise((start, *inside, end))
        else:
            pieces.append((start, end))
    return pieces


def _fuse(spans: list[Span], events: list[Record], edges: list[int], losses: Losses) -> list[Span]:
    """A trigger with another mention's edge inside it stays as it is."""
    ends = {e["start"]: e["end"] for e in events if edges[bisect_right(edges, e["start"])] == e["end"]}
    fused: list[Span] = []
    for start, end in spans:
        if fused and start < ends.get(fused[-1][0], 0):
            fused[-1] = (fused[-1][0], end)
            losses.add("words joined to the one before, since a trigger is one token")
        else:
            fused.append((start, end))
    return fused
