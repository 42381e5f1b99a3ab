"""A record as sentences of words, each with all that the rules, the lists and the analyser say of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arie.hybrid.analysis import Analyser, Attributes, flag
from arie.hybrid.lists import WordList, class_of
from arie.records import Record, Span
from arie.rules import Match, gazetteer_flags, rule_matches
from arie.text.sentences import split_sentences
from arie.text.words import WORD, cached_by_word
from arie.values.spelling import fold, plain

EDGE = "#"  # every attribute of the places before and after a sentence
OTHER = "O"

_PROCLITICS = re.compile("[وف]?(?:[بك]?ال|لل|[بل])?(?=...)")
_SHAPES = [
    (re.compile(letters), sign) for letters, sign in (("[A-Z]+", "A"), ("[a-z]+", "a"), ("[ء-ي]+", "ع"))
]


@dataclass
class Sentence:
    text: str  # the whole record's
    spans: list[Span]
    forms: list[Attributes]  # what depends on the word alone; words spelled alike share one
    matches: list[Match | None]
    gazetteers: list[frozenset[str]]

    def column(self, attribute: str, start: int, stop: int) -> list[str]:
        """One attribute of the words from `start` to `stop`, which may lie past either edge."""
        inside = range(max(start, 0), min(stop, len(self.spans)))
        edges = [EDGE] * (inside.start - start), [EDGE] * (stop - inside.stop)
        return edges[0] + self._values(attribute, inside) + edges[1]

    def _values(self, attribute: str, words: range) -> list[str]:
        part = slice(words.start, words.stop)
        if attribute == "rule":
            return [match.type if match else OTHER for match in self.matches[part]]
        if attribute == "rule-name":
            return [self._rule_name(at) for at in words]
        if attribute == "gazetteers":
            return [" ".join(sorted(types)) for types in self.gazetteers[part]]
        if attribute.startswith("in-"):
            type = attribute.removeprefix("in-")
            return ["1" if type in types else "" for types in self.gazetteers[part]]
        if attribute == "dot":
            return [flag(any(f["word"] == "." for f in self._neighbours(at))) for at in words]
        return [form[attribute] for form in self.forms[part]]

    def _neighbours(self, at: int) -> list[Attributes]:
        return self.forms[max(at - 1, 0) : at] + self.forms[at + 1 : at + 2]

    def _rule_name(self, at: int) -> str:
        match = self.matches[at]
        return f"{'B' if match.start >= self.spans[at][0] else 'I'} {match.rule}" if match else ""


class Observer:
    def __init__(self, analyser: Analyser | None, lists: Sequence[WordList] = ()) -> None:
        def form(word: str) -> Attributes:
            spelling = plain(word)
            listed = {f"list{at}": class_of(spelling, words) for at, words in enumerate(lists)}
            return _spelling_attributes(spelling) | listed | (analyser(spelling) if analyser else {})

        self.analyses, self.lists = analyser is not None, list(lists)
        self._form = cached_by_word(form)

    def sentences(self, record: Record) -> Iterator[Sentence]:
        text = record["text"]
        bounds = record["sentences"] if "sentences" in record else split_sentences(text)
        words = [[word.span() for word in WORD.finditer(text, start, end)] for start, end in bounds]
        spans = [span for own in words for span in own]
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        matches: list[Match | None] = [None] * len(spans)
        for match in rule_matches(record):
            for at in range(bisect_right(ends, match.start), bisect_left(starts, match.end)):
                matches[at] = match
        flags, first = gazetteer_flags(record, spans), 0
        for own in filter(None, words):
            part = slice(first, first := first + len(own))
            forms = [self._form(text[start:end]) for start, end in own]
            yield Sentence(text, own, forms, matches[part], flags[part])


def _spelling_attributes(spelling: str) -> Attributes:
    key, shape = re.sub(r"\d", "0", fold(spelling)), re.sub(r"\d", "0", spelling)
    for letters, sign in _SHAPES:
        shape = letters.sub(sign, shape)
    proclitics = _PROCLITICS.match(key)
    return {
        "word": key,
        "stem": key[proclitics.end() :] if proclitics else key,
        "front": (proclitics[0] if proclitics else "") or "-",
        "long": flag(len(spelling) >= 3),
        "length": str(min(len(spelling), 10)),
        "shape": shape,
        **{f"prefix{size}": key[:size] for size in (1, 2, 3, 4)},
        **{f"suffix{size}": key[-size:] for size in (1, 2, 3, 4)},
    }
