"""Running a grammar over a text, and choosing among matches that overlap."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arie.rules.automaton import Automaton, State
from arie.rules.grammar import Grammar, Rule
from arie.rules.lexicon import MAX_WORDS, Path, Reading, Symbol
from arie.rules.ranges import is_false_range
from arie.values import Value, value_of
from arie.values.spelling import UNIT

_LINE = re.compile("[^\n\r\x0b\x0c\x85\u2028\u2029]+")
_MAX_REMEMBERED_WORDS = 2**17


class Match(NamedTuple):
    start: int
    end: int
    type: str
    rule: str
    value: Value | None
    finer: str | None  # GPE for a city: the label to take in a schema that has it
    own: bool  # whether the rule or gazetteer is the user's


class _Word(NamedTuple):
    key: str
    paths: tuple[Path, ...]
    starts: tuple[tuple[int, State], ...]  # (offset, state) for each reading that some rule starts with
    heads: tuple[Reading, ...]  # the readings that start a listed phrase


class _Phrase(NamedTuple):
    offset: int
    end: int  # a word's index
    path: Path


class _Line(NamedTuple):
    places: list[re.Match[str]]
    words: list[_Word]
    phrases: dict[int, list[_Phrase]]  # by first word


class RuleSet:
    """A compiled grammar. From each word it reads a bounded number of others, so time is linear."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules: list[Rule] = list(grammar.rules.values())
        self._lexicon, self._lists = grammar.lexicon, grammar.lists
        self._automaton = automaton = Automaton()
        self._start = automaton.state(
            [automaton.add(rule.before or rule.mention, at) for at, rule in enumerate(self.rules)]
        )
        self._mentions = {
            at: automaton.state([automaton.add(rule.mention, at)])
            for at, rule in enumerate(self.rules)
            if rule.before
        }
        self._afters = {
            at: automaton.state([automaton.add(rule.after, at)])
            for at, rule in enumerate(self.rules)
            if rule.after
        }
        self._words: dict[str, _Word] = {}

    def matches(self, text: str) -> list[Match]:
        """In order, and never overlapping."""
        return [match for line in self._lines(text) for match in self._choose(text, line)]

    def listed(self, text: str) -> Iterator[tuple[int, int, frozenset[str]]]:
        """(start, end, types) for each word or phrase in a list that is a sign of those types."""
        for places, words, phrases in self._lines(text):
            for at, word in enumerate(words):
                found = [(at + 1, path[-1]) for path in word.paths]
                found += [(phrase.end, phrase.path[-1]) for phrase in phrases.get(at, ())]
                for end, symbol in found:
                    if types := self._types(symbol):
                        yield places[at].start(), places[end - 1].end(), types

    def _types(self, symbol: Symbol) -> frozenset[str]:
        return frozenset().union(*(self._lists[label] for label in symbol if label in self._lists))

    def _lines(self, text: str) -> Iterator[_Line]:
        known, learn = self._words.get, self._learn
        for line in _LINE.finditer(text):
            places = list(UNIT.finditer(text, *line.span()))
            words = [known(place[0]) or learn(place[0]) for place in places]
            phrases: dict[int, list[_Phrase]] = {}
            keys = [word.key for word in words]
            for at, heads in [(at, word.heads) for at, word in enumerate(words) if word.heads]:
                for offset, key, path in heads:
                    for end, labels in self._lexicon.phrases(key, keys, at + 1):
                        phrases.setdefault(at, []).append(_Phrase(offset, end, (*path[:-1], labels)))
            yield _Line(places, words, phrases)

    def _learn(self, text: str) -> _Word:
        readings = self._lexicon.readings(text)
        starts = [(offset, self._automaton.move(self._start, (path[-1:],))) for offset, _, path in readings]
        word = _Word(
            readings[0].key,
            tuple([reading.path for reading in readings]),
            tuple([(offset, state) for offset, state in starts if state]),
            tuple([reading for reading in readings if self._lexicon.starts_a_phrase(reading.key)]),
        )
        if len(self._words) >= _MAX_REMEMBERED_WORDS:
            self._words.clear()
        if len(text) <= 40:
            self._words[text] = word
        return word

    def _ends(self, line: _Line, state: State | None, at: int) -> list[tuple[int, tuple[int, ...]]]:
        """(word index, rules) wherever reading on from `state` at word `at` completes patterns."""
        _, words, phrases = line
        automaton, limit = self._automaton, min(len(words), at + MAX_WORDS)
        ends = []
        ahead: dict[int, State | None] = {}  # the states at the ends of phrases
        while state or ahead:
            if ahead and at in ahead:
                state = automaton.union(state, ahead.pop(at))
            if state:
                if state.accepts:
                    ends.append((at, state.accepts))
                if at >= limit or not state.tests:
                    state = None
                else:
                    for _, end, path in phrases.get(at, ()):
                        if reached := automaton.move(state, (path,)):
                            ahead[end] = automaton.union(reached, ahead.get(end))
                    state = automaton.move(state, words[at].paths)
            at += 1
        return ends

    def _found(self, line: _Line) -> Iterator[tuple[int, int, int, int]]:
        """(rule, first word, offset in it, end word) for every way that a rule matches."""
        _, words, phrases = line
        move, mentions, afters = self._automaton.move, self._mentions, self._afters
        openings = [
            (at, offset, state, at + 1) for at, word in enumerate(words) for offset, state in word.starts
        ]
        for at, listed in phrases.items():
            for offset, end, path in listed:
                if opened := move(self._start, (path[-1:],)):
                    openings.append((at, offset, opened, end))
        cued = set()
        for first, offset, state, at in openings:
            for end, numbers in self._ends(line, state, at):
                for number in numbers:
                    if number in mentions:
                        cued.add((number, end))
                    elif number not in afters or self._ends(line, afters[number], end):
                        yield number, first, offset, end
        for number, first in cued:
            for end, _ in self._ends(line, mentions[number], first):
                if number not in afters or self._ends(line, afters[number], end):
                    yield number, first, 0, end

    def _choose(self, text: str, line: _Line) -> list[Match]:
        """The user's first, then the most words, the highest priority, the leftmost, the first written."""
        places, candidates = line.places, []
        forbidden: dict[tuple[str, bool, int], int] = {}  # by type, owner and word: how far the ban runs
        for number, first, offset, last in self._found(line):
            rule = self.rules[number]
            if rule.forbids:
                for at in range(first, last):
                    for own in {False, rule.own}:  # a built-in ban never hides the user's names
                        forbidden[rule.type, own, at] = max(last, forbidden.get((rule.type, own, at), 0))
            else:
                start = places[first].start() + offset
                candidates.append((not rule.own, first - last, -rule.priority, start, number, first, last))
        taken, matches = bytearray(len(places)), []
        for *_, start, number, first, last in sorted(candidates):
            rule = self.rules[number]
            if 1 in taken[first:last] or forbidden.get((rule.type, rule.own, first), 0) >= last:
                continue
            before = line.words[first - 1].key if first else ""
            if not rule.own and is_false_range(rule.type, before, [w.key for w in line.words[first:last]]):
                continue
            end = places[last - 1].end()
            value = value_of(rule.type, text[start:end])
            if value or not rule.checked:
                taken[first:last] = b"\1" * (last - first)
                matches.append(Match(start, end, rule.type, rule.name, value, rule.finer, rule.own))
        return sorted(matches, key=lambda match: match.start)
