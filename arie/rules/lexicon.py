"""Word lists, and the ways to read one word of a text against them.

Phrases sit in one hash table with all their prefixes, which is a trie over words: the cost of
a look-up does not depend on how many names there are.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arie.rules.shapes import BARE, shapes_of
from arie.text.normalize import normalize_with_offsets
from arie.values.spelling import fold, keys_of, plain, without_proclitics

MAX_WORDS = 32  # in a list's entry, and in each part of a match

Symbol = frozenset[str]  # all that is true of a word or phrase: its lists, literals and shapes
Path = tuple[Symbol, ...]  # a word's proclitics, then the word

_NOTHING: Symbol = frozenset()
_BARE = frozenset((BARE,))
_JOINED_NAME = re.compile(r"\b(عبد|ابو) ?(?=ال\w)")
_AFTER_PROCLITIC = re.compile("[وف]?(?:[بك]ال|لل)|[وف]ال")


class Reading(NamedTuple):
    offset: int  # where the word proper starts, after its proclitics
    key: str
    path: Path


class Lexicon:
    def __init__(self) -> None:
        self._labels: dict[str, Symbol] = {}  # by keys joined with spaces
        self._spelled: dict[str, Symbol] = {}  # the entries that must have their exact spelling
        self._unfinished: set[str] = set()
        self._symbols: dict[tuple[Symbol, Symbol], Symbol] = {}

    def add(self, label: str, entry: str) -> None:
        """`=علي` is not found in على, as it would be without the sign."""
        if entry.startswith("="):
            if len(keys_of(entry[1:])) != 1:
                raise ValueError(f"= goes before a single word, not {entry[1:40]!r}")
            self._label(self._spelled, plain(entry[1:]), label)
            return
        keys = keys_of(entry)
        if not 0 < len(keys) <= MAX_WORDS:
            raise ValueError(f"an entry has {len(keys)} words; give it 1 to {MAX_WORDS}")
        phrase = " ".join(keys)
        self.add_keys(label, keys)
        if _JOINED_NAME.search(phrase):  # عبد الله and عبدالله are one name
            for spelling in (r"\1", r"\1 "):
                self.add_keys(label, _JOINED_NAME.sub(spelling, phrase).split())

    def add_keys(self, label: str, keys: Sequence[str]) -> None:
        phrase = keys[0]
        for key in keys[1:]:
            self._unfinished.add(phrase)
            phrase = f"{phrase} {key}"
        self._label(self._labels, phrase, label)

    def _label(self, labels: dict[str, Symbol], name: str, label: str) -> None:
        labels[name] = self._union(labels.get(name, _NOTHING), frozenset((label,)))

    def _union(self, first: Symbol, second: Symbol) -> Symbol:
        """Equal symbols are one object, which saves memory and makes comparing them quick."""
        if (union := self._symbols.get((first, second))) is None:
            union = self._symbols[first, second] = first | second
        return union

    def readings(self, word: str) -> list[Reading]:
        """The whole word, then each cut that leaves a listed word. A listed word is not cut further."""
        spelling, found = plain(word), []
        for proclitics, stem in without_proclitics(spelling):
            key = fold(stem)
            labels = self._labels.get(key, _NOTHING)
            if stem in self._spelled:
                labels = self._union(labels, self._spelled[stem])
            if labels or not proclitics or key in self._unfinished:
                offset = len(proclitics)
                if offset and spelling != word:
                    offset = normalize_with_offsets(word)[1][offset]
                path = [self._labels.get(letter, _NOTHING) for letter in proclitics]
                found.append(Reading(offset, key, (*path, labels)))
            if labels:
                break
        shapes = shapes_of(spelling)
        if (len(found) == 1 or not found[-1].path[-1]) and not _AFTER_PROCLITIC.match(spelling):
            shapes = self._union(shapes, _BARE)
        found[0] = Reading(0, found[0].key, (self._union(found[0].path[0], shapes),))
        return found

    def starts_a_phrase(self, key: str) -> bool:
        return key in self._unfinished

    def phrases(self, phrase: str, keys: Sequence[str], at: int) -> Iterator[tuple[int, Symbol]]:
        """(end, labels) for each entry that starts with `phrase` and goes on as `keys` do from `at`."""
        while at < len(keys) and phrase in self._unfinished:
            phrase, at = f"{phrase} {keys[at]}", at + 1
            if labels := self._labels.get(phrase):
                yield at, labels
