"""What a pattern can ask of a word without a list: `<number>`, `<year>` and so on."""

import re
from functools import lru_cache

from arie.values.identifiers import read_file
from arie.values.spelling import CLOCK, NUMBER, NUMERIC_DATE

_OF_DIGITS = {
    "number": NUMBER,
    "digits": r"\d+",
    "day": r"0?[1-9]|[12]\d|3[01]",
    "hour": r"[01]?\d|2[0-4]",
    "four-digits": r"\d{4}",
    "small": r"\d\d?",
    "year": r"[1-9]\d{2,3}",
    "recent-year": r"1[5-9]\d\d|20\d\d",
    "long-digits": r"\d{5,15}",
    "mobile": r"0[15-7]\d{8,9}",
    "dotted-phone": r"0\d(?:\.\d\d){4}|0\d{1,3}\.\d{3,4}\.\d{4}",
    "bookland": r"97[89]\d{10}",
    "international": r"00[1-9]\d*",
    "clock": CLOCK,
    "dotted-clock": r"(?:[01]?\d|2[0-4])[.,،][0-5]\d|[0-5]\dر(?:[01]?\d|2[0-4])",
    "numeric-date": NUMERIC_DATE,
}
_OF_LETTERS = {
    "word": "[ء-ي]{2,}",
    "definite": "ال[ء-ي]{2,}",
    "indefinite": "(?![وفبلك]|ال)[ء-ي]{3,}",
    "for": "لل[ء-ي]{3,}",
    "nisba": "[ء-ي]{3,}ي",
    "feminine": "[ء-ي]{2,}(?:ة|ات)",
    "inflected": "[ء-ي]{2,}(?:ها|هم|هما|ته|وا|تنا|كم)|(?:س?ي|ست)[ء-ي]{3,4}(?:ون)?",
    "latin": "[A-Za-z]+",
    "capitalised": "[A-Z][A-Za-z]*",
}
# These two depend on more than the word's letters.
FILE, BARE = "<file>", "<bare>"
SHAPES = frozenset({FILE, BARE, "<any>", *(f"<{name}>" for name in _OF_DIGITS | _OF_LETTERS)})

_DIGIT_TESTS = [(f"<{name}>", re.compile(pattern).fullmatch) for name, pattern in _OF_DIGITS.items()]
# One call tests them all: each shape is an optional look ahead with a group of its own.
_LETTER_TESTS = re.compile("".join(f"(?:(?=(?:{pattern})$)())?" for pattern in _OF_LETTERS.values()))


def shapes_of(spelling: str) -> frozenset[str]:
    if "." in spelling and "/" not in spelling and "@" not in spelling and read_file(spelling):
        return frozenset(("<any>", FILE))
    if spelling[0].isdecimal():
        return frozenset(["<any>", *(name for name, test in _DIGIT_TESTS if test(spelling))])
    match = _LETTER_TESTS.match(spelling)
    assert match  # every part is optional
    return _named(match.groups())


@lru_cache
def _named(groups: tuple[str | None, ...]) -> frozenset[str]:
    return frozenset(
        ["<any>", *(f"<{name}>" for name, g in zip(_OF_LETTERS, groups, strict=True) if g == "")]
    )
