"""Numbers in digits or words, in any case and gender."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from arie.values.tables import table

AND = "و"
POINT = ("فاصله", "فاصل")
MAX_DIGITS = 18

_SECTIONS = ("numbers", "ordinals", "magnitudes", "dual magnitudes", "fractions")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,،.٬])\d{3}(?:\1\d{3})*(?:(?!\1)[.,،٫](\d+))?")
_DECIMAL = re.compile(r"(\d+)(?:[.,،٫](\d+))?")


class _Word(NamedTuple):
    kind: str  # its table's name, or "digits"
    value: Fraction | None


@cache
def _number_words() -> dict[str, _Word]:
    return {
        article + name: _Word(section, Fraction(value))
        for section in _SECTIONS
        for (name,), value in table(section).items()
        for article in ("", "ال")
    }


def is_number_word(word: str) -> bool:
    return word[0].isdecimal() or word in _number_words()


def split_conjunctions(words: Sequence[str]) -> list[str]:
    """وعشرين becomes و and عشرين."""
    known = _number_words()
    parts: list[str] = []
    for at, word in enumerate(words):
        # Without its hamza, the وأحد of مئة وأحد عشر is spelled like واحد.
        whole = word in known and not (at and "عشر" in words[at + 1 : at + 2])
        joined = word[0] == AND and word[1:] in known and not whole
        parts += (AND, word[1:]) if joined else (word,)
    return parts


def read_digits(word: str, scaled: bool = False) -> Fraction | None:
    """None where a mark could be a decimal point or a thousands separator, as in 2.500.

    `scaled` says that a word such as مليون follows. Then 2.500 is a decimal, and 2,500 is in doubt.
    """
    if len(word) > MAX_DIGITS + 6:
        return None
    if grouped := _GROUPED.fullmatch(word):
        lone = grouped[1] if word.count(grouped[1]) == 1 and not grouped[2] else "٬"
        if lone != "٬" and (lone == ".") != scaled:
            return None
        if lone != ".":
            whole, _, _ = word.replace(grouped[1], "").translate({ord(m): "." for m in ",،٫"}).partition(".")
            return Fraction(f"{whole}.{grouped[2] or 0}")
    decimal = _DECIMAL.fullmatch(word)
    return Fraction(f"{decimal[1]}.{decimal[2] or 0}") if decimal else None


def read_number(words: Sequence[str]) -> Fraction | None:
    """The one number that all of `words` spell, with و split off; None for anything else."""
    for point in POINT:
        if point in words:
            return _with_point(words, words.index(point))
    terms: list[Fraction] = []
    previous = None  # the word before, unless that was و
    scale = Fraction(1)  # what a closing fraction is a part of
    for at, text in enumerate(words):
        if text == AND:
            if previous is None:
                return None
            previous = None
            continue
        word = _word(words, at)
        if word is None or word.value is None:
            return None
        if word.kind == "magnitudes":
            smaller = [terms.pop() for _ in range(len(terms)) if previous and terms[-1] < word.value]
            if previous and not smaller:  # 2500 ألف
                smaller = [terms.pop()]
            # With no number before it, مليونا is the dual, not the accusative.
            count = _sum(smaller) if smaller else Fraction(1 + (text.endswith("ا") and len(words) == 1))
            if count is None or count >= 10**MAX_DIGITS:
                return None
            terms.append(count * word.value)
            scale = word.value
        elif previous is None:
            closing = word.kind == "fractions" and at == len(words) - 1
            terms.append(word.value * (scale if closing else 2 if word.kind == "dual magnitudes" else 1))
            scale = word.value if word.kind == "dual magnitudes" else Fraction(1)
            if word.kind == "digits" and len(terms) > 1 and terms[-2] < 1000:  # 20 و5 is two numbers
                return None
        elif previous.kind in ("numbers", "ordinals") and 0 < terms[-1] < 10 and word.value == 10:
            terms[-1] += 10
        elif (
            previous.kind == "numbers" and terms[-1] < 10 and (word.value == 100 or word.kind == "fractions")
        ):
            terms[-1] *= word.value
        else:
            return None
        previous = word
    return _sum(terms) if previous else None


def _word(words: Sequence[str], at: int) -> _Word | None:
    if not words[at][0].isdecimal():
        return _number_words().get(words[at])
    following = _number_words().get(words[at + 1]) if at + 1 < len(words) else None
    return _Word("digits", read_digits(words[at], bool(following and following.kind == "magnitudes")))


def _sum(terms: list[Fraction]) -> Fraction | None:
    """None unless each term fits in the zeros of the larger ones: ثلاثون وأربعون is two numbers."""
    if len(terms) == 1:
        return terms[0]
    terms = sorted(terms)
    for smaller, larger in pairwise(terms):
        digits = str(larger.numerator)
        if larger.denominator > 1 or smaller >= 10 ** (len(digits) - len(digits.rstrip("0"))):
            return None
    return sum(terms, Fraction(0))


def _with_point(words: Sequence[str], at: int) -> Fraction | None:
    rest = list(words[at + 1 :])
    last = _number_words().get(rest[-1]) if rest else None
    scale = read_number([rest.pop()]) if last and last.kind == "magnitudes" else Fraction(1)
    zeros = 0
    while len(rest) > 1 and rest[0] == "صفر":
        rest, zeros = rest[1:], zeros + 1
    whole, part = read_number(words[:at]), read_number(rest)
    if whole is None or part is None or scale is None or whole.denominator * part.denominator > 1:
        return None
    return Fraction(f"{whole}.{'0' * zeros}{part}") * scale


def as_json(number: Fraction) -> int | float:
    whole = number.denominator == 1 and abs(number) < 10**MAX_DIGITS
    return int(number) if whole else float(number)
