"""The pattern language: regular expressions whose letters are words. See docs/rules.md."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from arie.rules.lexicon import MAX_WORDS
from arie.rules.shapes import SHAPES
from arie.values.spelling import keys_of

MAX_SIZE = 5_000  # word tests in one pattern, with its definitions and repeats written out
MAX_DEPTH = 40


class Test(NamedTuple):
    """One word, or one entry of a list."""

    wanted: frozenset[str]
    refused: frozenset[str]


class Pattern(NamedTuple):
    kind: str  # "test", "sequence", "choice", "optional" or "loop" (none or more)
    parts: tuple["Pattern", ...] = ()
    test: Test | None = None
    size: int = 1
    depth: int = 0
    may_be_empty: bool = False


class PatternError(ValueError):
    """`offset` is the place in the pattern's text."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


_TOKEN = re.compile(r""""[^"\n]+"|<[\w-]+>|[@$][\w-]+|\{[\d,]{1,9}\}|[^\s"<>@$()\[\]{}|?*+&!]+|\S""")
_COUNTS = re.compile(r"\{(\d+)(?:,(\d+))?\}")
_SIGNS = frozenset('"<>@$()[]}|?*+&!')
_CLOSERS = ("|", ")", "[", "]", "")


def literal(key: str) -> str:
    """The label that the lexicon gives to a word which a pattern spells out."""
    return f'"{key}'


def _joined(kind: str, parts: list[Pattern]) -> Pattern:
    if len(parts) == 1 and kind in ("sequence", "choice"):
        return parts[0]
    empties = [part.may_be_empty for part in parts]
    empty = {"sequence": all(empties), "choice": any(empties)}.get(kind, True)
    size, depth = sum(part.size for part in parts), max(part.depth for part in parts)
    return Pattern(kind, tuple(parts), None, size, depth + 1, empty)


class Parser:
    """Keeps the lists and literals that the pattern names, for its file's reader to check and add."""

    def __init__(self, text: str, definitions: Mapping[str, Pattern]) -> None:
        self.tokens = [(token[0], token.start()) for token in _TOKEN.finditer(text)] + [("", len(text))]
        self.definitions, self.at, self.open_groups = definitions, 0, 0
        self.lists: dict[str, int] = {}  # with the offset of the first use
        self.literals: set[str] = set()

    def definition(self) -> Pattern:
        pattern = self._choice()
        self._expect("")
        return pattern

    def rule(self) -> tuple[Pattern | None, Pattern, Pattern | None]:
        """What comes before the mention, the mention, and what comes after it."""
        before = after = None
        if any(token == "[" for token, _ in self.tokens):
            before = None if self._peek() == "[" else self._choice()
            self._expect("[")
            mention = self._choice()
            self._expect("]")
            after = self._choice() if self._peek() else None
        else:
            mention = self._choice()
        self._expect("")
        if any(part and part.may_be_empty for part in (before, mention, after)):
            raise PatternError("a part of the rule could match no words at all; require one", 0)
        return before, mention, after

    def _peek(self) -> str:
        return self.tokens[self.at][0]

    def _error(self, message: str) -> PatternError:
        return PatternError(message, self.tokens[self.at][1])

    def _unexpected(self, wanted: str) -> PatternError:
        found = repr(self._peek()) if self._peek() else "the end of the pattern"
        return self._error(f"expected {wanted}, found {found}; put punctuation that is text in quotes")

    def _expect(self, token: str) -> None:
        if self._peek() != token:
            raise self._unexpected(repr(token) if token else "the end of the pattern")
        self.at += bool(token)

    def _checked(self, pattern: Pattern) -> Pattern:
        if pattern.size > MAX_SIZE or pattern.depth > MAX_DEPTH:
            raise self._error(f"the pattern has over {MAX_SIZE} words or {MAX_DEPTH} levels; use a list")
        return pattern

    def _choice(self) -> Pattern:
        options = [self._sequence()]
        while self._peek() == "|":
            self.at += 1
            options.append(self._sequence())
        return self._checked(_joined("choice", options))

    def _sequence(self) -> Pattern:
        parts = [self._repeat()]
        while self._peek() not in _CLOSERS:
            parts.append(self._repeat())
        return _joined("sequence", parts)

    def _repeat(self) -> Pattern:
        part = self._single()
        if counts := _COUNTS.fullmatch(self._peek()):
            least, most = int(counts[1]), int(counts[2] or counts[1])
            if not (least <= most and 0 < most <= MAX_WORDS):
                raise self._error(f"{counts[0]} must count upwards, to between 1 and {MAX_WORDS}")
            rest = [_joined("optional", [part])] * (most - least)
        elif self._peek() in ("?", "*", "+"):
            least = int(self._peek() == "+")
            rest = [_joined("optional" if self._peek() == "?" else "loop", [part])]
        else:
            return part
        self.at += 1
        return _joined("sequence", [part] * least + rest)

    def _single(self) -> Pattern:
        token = self._peek()
        if token == "(":
            self.at, self.open_groups = self.at + 1, self.open_groups + 1
            if self.open_groups > MAX_DEPTH:
                raise self._error(f"over {MAX_DEPTH} levels of brackets; remove some")
            group = self._choice()
            self._expect(")")
            self.open_groups -= 1
            return group
        if token.startswith("$") and len(token) > 1:
            if token[1:] not in self.definitions:
                raise self._error(f"{token} is not defined; put `define {token[1:]} = ...` above it")
            self.at += 1
            return self.definitions[token[1:]]
        *leading, last = self._labels()
        wanted, refused = {last}, set[str]()
        while (sign := self._peek()) in ("&", "!"):
            self.at += 1
            label, *more = self._labels()
            if more or leading:
                raise self._error(f"{sign} joins tests of one word; put a phrase in a list")
            (wanted if sign == "&" else refused).add(label)
        tests = [Test(frozenset((label,)), frozenset()) for label in leading]
        tests.append(Test(frozenset(wanted), frozenset(refused)))
        return _joined("sequence", [Pattern("test", test=test) for test in tests])

    def _labels(self) -> list[str]:
        token, offset = self.tokens[self.at]
        if not token or token[0] == "{" or (token[0] == "$" and len(token) > 1) or token in _SIGNS:
            raise self._unexpected("a word, @list or <shape>")
        if token[0] == "<":
            if token not in SHAPES:
                raise self._error(f"unknown shape {token}; choose one of: {' '.join(sorted(SHAPES))}")
            labels = [token]
        elif token[0] == "@":
            self.lists.setdefault(token, offset)
            labels = [token]
        else:
            keys = keys_of(token.strip('"'))
            if not keys:
                raise self._unexpected("a word")
            self.literals.update(keys)
            labels = [literal(key) for key in keys]
        self.at += 1
        return labels
