"""Changed copies of gold records, with their offsets kept true."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from random import Random

from arie.records import Record
from arie.training.recipe import Augment

Edit = tuple[int, int, str]  # start, end, replacement

# Diacritics, digits and the spaces around punctuation need no noise: the model never sees them vary.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("[أإآ]", "ا"),
        (r"ة\b", "ه"),
        (r"ى\b", "ي"),
        (r"ي\b", "ى"),
        ('[،,.:"«»]', " "),
    ]
]


class Augmenter:
    def __init__(self, options: Augment, records: list[Record]) -> None:
        self.options = options
        names = defaultdict(set)
        for record in records:
            for entity in record.get("entities", ()):
                if group := self._name_group(record, entity):
                    names[group].add(record["text"][entity["start"] : entity["end"]])
        self.names = {group: sorted(own) for group, own in names.items()}

    def __call__(self, record: Record, random: Random) -> Record:
        habits = random.sample(_RESPELLINGS, random.randint(1, 2))
        respelled = random.random() < self.options.spelling
        if random.random() < self.options.names:
            record = apply_edits(record, self._swaps(record, random))
        if respelled:
            record = _respell(record, habits)
        return record

    def _name_group(self, record: Record, entity: Record) -> tuple[str, bool] | None:
        """Names that can stand for each other. None has the article, which changes how clitics attach."""
        name = record["text"][entity["start"] : entity["end"]]
        if entity["type"] not in self.options.name_types or entity.get("kind", "name") != "name":
            return None
        return None if name.startswith(("ال", "ل")) else (entity["type"], " " in name)

    def _swaps(self, record: Record, random: Random) -> list[Edit]:
        mentions = [*record.get("entities", ()), *record.get("events", ())]
        chosen: dict[str, str] = {}  # a repeated name stays one name
        edits = []
        for entity in record.get("entities", ()):
            start, end = entity["start"], entity["end"]
            group = self._name_group(record, entity)
            if group and sum(m["start"] < end and start < m["end"] for m in mentions) == 1:
                edits.append(
                    (
                        start,
                        end,
                        chosen.setdefault(record["text"][start:end], random.choice(self.names[group])),
                    )
                )
        return sorted(edits)


def _respell(record: Record, habits: list[tuple[re.Pattern[str], str]]) -> Record:
    """One or two of a writer's habits, throughout the text. Lengths do not change."""
    mentions = [*record.get("entities", ()), *record.get("events", ())]
    edges = {offset for mention in mentions for offset in (mention["start"], mention["end"] - 1)}
    letters = list(record["text"])
    for pattern, replacement in habits:
        for match in pattern.finditer(record["text"]):
            if replacement != " " or match.start() not in edges:
                letters[match.start()] = replacement
    return record | {"text": "".join(letters)}


def apply_edits(record: Record, edits: list[Edit]) -> Record:
    """`edits` are in order and apart, and no span starts or ends strictly inside one."""
    text, done = record["text"], 0
    pieces: list[str] = []
    for start, end, replacement in edits:
        pieces += (text[done:start], replacement)
        done = end
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(replacement) - (end - start) for start, end, replacement in edits)]

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    edited = record | {"text": "".join(pieces) + text[done:]}
    if "sentences" in record:
        edited["sentences"] = [[moved(start), moved(end)] for start, end in record["sentences"]]
    for key in ("entities", "events"):
        if key in record:
            edited[key] = [m | {"start": moved(m["start"]), "end": moved(m["end"])} for m in record[key]]
    return edited
