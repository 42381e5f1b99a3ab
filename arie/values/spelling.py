"""The words that rules and values read, in a spelling that hides what writers vary."""

import re
from collections.abc import Iterator

from arie.text.normalize import normalize
from arie.text.words import WORD, cached_by_word

NUMERIC_DATE = r"\d{1,4}+(?:/\d\d?/|-\d\d?-|\.\d\d?\.)\d{1,4}+(?![-/.]?\d)"
CLOCK = r"\d\d?:\d\d(?::\d\d)?(?!:?\d)"
# News agencies write the decimal mark as an Arabic comma or as the letter ر.
# "25 .4" is one number whose halves a right-to-left editor may have swapped, so it has no amount.
NUMBER = r"\d{1,3}+ \.\d{1,3}+(?![.,،]?\d)|\d++(?:[.,،٫٬ر]\d++)*+"
# .59, but not .2010, which is a year with its sentence's full stop typed first.
BARE_DECIMAL = r"[.٫](?<![^\s(].)\d{1,3}+(?![-/:.,،]?\d)"
ADDRESS = r"(?:https?://|www\.)[!-~]++|[A-Za-z0-9._-]{1,64}+@[A-Za-z0-9.-]{3,255}+"
DOTTED_NAME = r"(?:[\w-]{1,80}+\.){1,4}(?=[A-Za-z]|7z|3gp)[A-Za-z0-9]{1,8}+(?![\w/]|\.[A-Za-z0-9])"

# A name starts a word, or follows the proclitics or article of one in Latin letters: وIMG_1.JPG.
_NAME_START = r"(?:(?<![\w-])(?=\w)(?![وف]?[بلك]?(?:ا?ل)?ـ?(?<=[ء-ي])[A-Za-z])|(?<=[وفبلكـ])(?=[A-Za-z]))"

# Every look ahead is bounded, so reading a text takes linear time.
UNIT = re.compile(
    rf"(?=[\w-]{{1,80}}+[.:@][!-~])(?:{ADDRESS}|{_NAME_START}{DOTTED_NAME})"
    rf"|(?=\d)(?:{NUMERIC_DATE}|{CLOCK}|{NUMBER})|{BARE_DECIMAL}|{WORD.pattern}"
)

_FOLDED = str.maketrans("أإآىةؤئ", "ااايهءء")
_DIGIT_GROUPS = re.compile(r"\d+[٫٬][\d٫٬]+")
_ONLY_LETTERS = re.compile("[ء-ي ]*")
_PROCLITICS = re.compile("([وف]?)([بلك]?)")


def plain(word: str) -> str:
    """Without diacritics, with Western digits. ٫ and ٬ stay, as they are never ambiguous."""
    if word[:1] in ".٫" and word[1:].isdecimal():
        word = "0٫" + word[1:]
    if word[:1].isdecimal() and " ." in word:
        word = word.replace(" .", "ر")  # the mark whose halves come in either order
    if word[:1].isdecimal() and _DIGIT_GROUPS.fullmatch(word):
        return "".join(str(int(letter)) if letter.isdecimal() else letter for letter in word)
    return normalize(word) or "-"  # tatweel alone is a dash


def fold(spelling: str) -> str:
    """A plain spelling with hamza, final ya, ta marbuta and letter case levelled."""
    return spelling.translate(_FOLDED).lower()


@cached_by_word
def key_of(word: str) -> str:
    return fold(plain(word))


def keys_of(text: str) -> tuple[str, ...]:
    words = text.split() if _ONLY_LETTERS.fullmatch(text) else UNIT.findall(text)  # the first is quicker
    return tuple(map(key_of, words))


def without_proclitics(word: str) -> Iterator[tuple[str, str]]:
    """(proclitics, the rest) for each way to read `word`, the whole word first."""
    yield "", word
    if word[0] not in "وفبلك":
        return
    match = _PROCLITICS.match(word)
    assert match  # both parts are optional
    for cut in range(1, min(match.end(), len(word) - 1) + 1):
        yield word[:cut], word[cut:]
        if word[cut - 1 : cut + 1] == "لل":  # the article loses its alif after ل
            yield word[:cut], "ا" + word[cut:]
