"""Gold records as sentences whose words carry the gold's labels and the rules'."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from arie.hybrid.sentences import Observer, Sentence
from arie.hybrid.tags import Mention, Run, runs_of
from arie.records import Record, label_of
from arie.rules.step import ALSO_CALLED


@dataclass
class Example:
    sentence: Sentence
    mentions: list[Mention]  # those that start in it

    def runs(self, labels: Collection[str]) -> list[Run]:
        wanted = (mention for mention in self.mentions if mention.label in labels)
        return runs_of(self.sentence.text, self.sentence.spans, wanted)


def examples_of(records: Iterable[Record], observer: Observer) -> Iterator[Example]:
    for record in records:
        mentions = sorted(Mention(e["start"], e["end"], label_of(e)) for e in record["entities"])
        starts = [mention.start for mention in mentions]
        for sentence in observer.sentences(record):
            first, stop = (bisect_left(starts, at) for at in (sentence.spans[0][0], sentence.spans[-1][1]))
            yield Example(sentence, mentions[first:stop])


def keeping_types(records: Iterable[Record], types: Collection[str]) -> list[Record]:
    """The records that are labelled for entities, with only their text and those of `types`, or all."""
    return [
        {key: record[key] for key in ("id", "text", "sentences") if key in record}
        | {"entities": [_alone(e) for e in record["entities"] if not types or e["type"] in types]}
        for record in records
        if "entities" in record
    ]


def _alone(entity: Record) -> Record:
    return {key: value for key, value in entity.items() if key != "same_as"}


def label_for(type: str, labels: Collection[str], finer: str | None = None) -> str | None:
    """What the gold calls one of the rules' types, as `tag-rules` decides it."""
    return next((name for name in (finer, type, *ALSO_CALLED.get(type, ())) if name in labels), None)


def rule_runs(sentence: Sentence, labels: Collection[str]) -> list[Run]:
    """The rules' matches in the gold's labels, widened to whole words."""
    matches = dict.fromkeys((m.start, m.end, m.type, m.finer) for m in sentence.matches if m)
    named = ((start, end, label_for(type, labels, finer)) for start, end, type, finer in matches)
    return runs_of(
        sentence.text, sentence.spans, [Mention(start, end, name) for start, end, name in named if name]
    )
