"""What went wrong: each miss and false alarm in its context, and which labels are confused."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from arie.records import Record, Span
from arie.scoring.comparison import Comparison
from arie.scoring.facts import Fact
from arie.scoring.settings import TASKS

CONTEXT_CHARACTERS = 40


def mistakes(comparisons: Iterable[Comparison]) -> Iterator[Record]:
    for comparison in comparisons:
        for task in TASKS:
            for missed, invented in _wrong_pairs(comparison, task):
                for error, fact, other in (("miss", missed, invented), ("false-alarm", invented, missed)):
                    if fact:
                        row = {"id": comparison.gold["id"], "task": task, "error": error, "label": fact.label}
                        if other:
                            row["predicted_label" if error == "miss" else "gold_label"] = other.label
                        if error == "false-alarm":
                            row["score"] = comparison.found[task][fact]
                        yield row | _described(task, fact, comparison.gold["text"])


def confusion_rows(comparisons: Iterable[Comparison], task: str) -> list[Record]:
    """The cells that are not zero. A null label is "nothing here"."""
    cells: Counter[tuple[str | None, ...]] = Counter()
    for comparison in comparisons:
        right = comparison.wanted.get(task, {}).keys() & comparison.found.get(task, {}).keys()
        cells.update((fact.label, fact.label) for fact in right)
        cells.update(tuple(f.label if f else None for f in pair) for pair in _wrong_pairs(comparison, task))
    return [
        {"task": task, "gold_label": labels[0], "predicted_label": labels[1], "count": cells[labels]}
        for labels in sorted(cells, key=lambda labels: [(label is None, label) for label in labels])
    ]


def look_alikes(comparisons: Iterable[Comparison]) -> list[list[str]]:
    """Each group of a task's labels that differ only in case, spacing or punctuation."""
    labels = {
        (task, fact.label)
        for _, *sides in comparisons
        for facts in sides
        for task, own in facts.items()
        for fact in own
    }
    spellings = defaultdict(list)
    for task, label in sorted(labels):
        letters = filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold())
        spellings[task, "".join(letters) or label].append(label)
    return [group for group in spellings.values() if len(group) > 1]


def _wrong_pairs(comparison: Comparison, task: str) -> Iterator[tuple[Fact | None, Fact | None]]:
    """(miss, false alarm): both where only their labels differ, else one of them. In text order."""
    wanted, found = comparison.wanted.get(task, {}).keys(), comparison.found.get(task, {}).keys()
    places: dict[object, tuple[list[Fact], list[Fact]]] = defaultdict(lambda: ([], []))
    for fact in sorted(wanted ^ found):
        places[fact.spans, fact.given][fact in found].append(fact)
    for missed, invented in places.values():
        yield from zip_longest(missed, invented)


def _described(task: str, fact: Fact, text: str) -> Record:
    mentions = [{"start": start, "end": end, "text": text[start:end]} for start, end in fact.spans]
    if task == "relation":
        for mention, label in zip(mentions, fact.given, strict=False):
            mention["type"] = label
        fields: Record = {"head": mentions[0], "tail": mentions[1]}
    else:
        fields = mentions[0] | ({"event": fact.given[0]} if fact.given else {})
        if len(mentions) > 1:
            fields["trigger"] = mentions[1]
    return fields | {"context": _context(text, fact.spans)}


def _context(text: str, spans: tuple[Span, ...]) -> str:
    """The spans in double brackets, with the text around them; a long gap between two is cut."""
    marks = sorted(mark for start, end in set(spans) for mark in ((start, 1), (end, 0)))
    done = max(0, marks[0][0] - CONTEXT_CHARACTERS)
    pieces = ["…" if done else ""]
    for at, opens in marks:
        if at - done > 4 * CONTEXT_CHARACTERS:
            pieces += (text[done : done + CONTEXT_CHARACTERS], "…")
            done = at - CONTEXT_CHARACTERS
        pieces += (text[done:at], "[[" if opens else "]]")
        done = at
    end = done + CONTEXT_CHARACTERS
    return "".join((*pieces, text[done:end], "…" if end < len(text) else ""))
