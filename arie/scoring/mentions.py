"""Mentions as the settings want them: some left out, the rest widened or aligned. Inputs are not changed."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

from arie.records import Record, Span
from arie.scoring.settings import Settings
from arie.text.normalize import INVISIBLE

_MENTION_KEYS = ("entities", "events")
_SPACED_WORD = re.compile(r"\S+")
_FIRST_WORD = re.compile(f"[\\s{INVISIBLE}]*+\\S*+")
_LINE = re.compile(r"[^\n\r]+")


class Words:
    """What lies between spaces, as in a corpus that has one word on each line."""

    def __init__(self, text: str) -> None:
        spans = [word.span() for word in _SPACED_WORD.finditer(text)]
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]

    def around(self, mention: Record) -> Span:
        first = bisect_right(self.ends, mention["start"])
        last = bisect_left(self.starts, mention["end"]) - 1
        return (self.starts[first], self.ends[last]) if first <= last else _span(mention)


def prepared(record: Record, gold: Record, settings: Settings) -> Record:
    """`record` is `gold` or a prediction for it. Sentences are the gold's, so both lose the same words."""
    if settings.ignore_kinds:
        record = _without(record, lambda mention: mention.get("kind") in settings.ignore_kinds)
    if settings.ignore_initial:
        initial = {at for start, end in _first_words(gold) for at in range(start, end)}
        record = _without(record, lambda mention: mention["start"] in initial)
    if settings.words:
        words = Words(gold["text"])
        record = record | {
            key: [_moved(mention, words.around(mention)) for mention in record[key]]
            for key in _MENTION_KEYS
            if key in record
        }
    return record


def aligned(predicted: Record, gold: Record, label: Callable[[Record], str]) -> Record:
    """The thesis's tolerance: a prediction moves onto a gold mention that it overlaps in the same words.

    Each gold mention takes one prediction at most, and overlap keeps a word's mentions in order.
    """
    words, moved = Words(gold["text"]), {}
    for key in _MENTION_KEYS:
        if key in predicted:
            wanted = {(_span(m), label(m)): words.around(m) for m in gold.get(key, ())}
            found = {(_span(m), label(m)): words.around(m) for m in predicted[key]}
            places = _places(wanted, found)
            moved[key] = [_moved(m, places.get((_span(m), label(m)), _span(m))) for m in predicted[key]]
    return predicted | moved


Mention = tuple[Span, str]


def _places(wanted: dict[Mention, Span], found: dict[Mention, Span]) -> dict[Mention, Span]:
    """Where each prediction goes. Both arguments give each mention's words."""
    unmatched = wanted.keys() - found.keys(), found.keys() - wanted.keys()
    places, taken = {}, set(found)
    # A mention with a wrong label is moved too, last, since relations and roles need only its span.
    for by_label, by_span in ((True, False), (False, True), (False, False)):
        groups: dict[Hashable, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
        for side, words in enumerate((wanted, found)):
            for span, label in sorted(unmatched[side], key=lambda m: (m[0][1], m)):
                groups[span if by_span else words[span, label], by_label and label][side].append(
                    (span, label)
                )
        for group in groups.values():
            for goal, guess in _overlapping(*group):
                if by_span or (goal[0], guess[1]) not in taken:  # two predictions never become one
                    places[guess] = goal[0]
                    taken.add((goal[0], guess[1]))
                    unmatched[0].remove(goal)
                    unmatched[1].remove(guess)
    return places


def _overlapping(goals: list[Mention], guesses: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Pairs, one to one, from two lists that are in order of their ends."""
    while goals and guesses:
        (goal_start, goal_end), (guess_start, guess_end) = goals[-1][0], guesses[-1][0]
        if goal_start >= guess_end:
            goals.pop()
        elif guess_start >= goal_end:
            guesses.pop()
        else:
            yield goals.pop(), guesses.pop()


def _first_words(gold: Record) -> Iterator[Span]:
    text = gold["text"]
    for start, end in gold.get("sentences") or [line.span() for line in _LINE.finditer(text)]:
        if word := _FIRST_WORD.match(text, start, end):
            yield word.span()


def _without(record: Record, unwanted: Callable[[Record], bool]) -> Record:
    """The relations and arguments of an entity go with it."""
    kept = {key: [m for m in record[key] if not unwanted(m)] for key in _MENTION_KEYS if key in record}
    ids = {entity["id"] for entity in kept.get("entities", ())}
    if "relations" in record:
        kept["relations"] = [r for r in record["relations"] if r["head"] in ids and r["tail"] in ids]
    for at, event in enumerate(kept.get("events", ())):
        if "arguments" in event:
            kept["events"][at] = event | {"arguments": [a for a in event["arguments"] if a["entity"] in ids]}
    return record | kept


def _span(mention: Record) -> Span:
    return mention["start"], mention["end"]


def _moved(mention: Record, span: Span) -> Record:
    return mention | {"start": span[0], "end": span[1]}
