"""The words that rules and values read, in a spelling that hides what writers vary."""

import re
from collections.abc import Iterator

from arie.text.normalize import normalize
from arie.text.words import WORD, cached_by_word

NUMERIC_DATE = r"\d{1,4}+(?:/\d\d?/|-\d\d?-|\.\d\d?\.)\d{1,4}+(?![-/.]?\d)"
CLOCK = r"\d\d?:\d\d(?::\d\d)?(?!:?\d)"
# News agencies write the decimal mark as an Arabic comma or as the letter ر.
NUMBER = r"\d++(?:[.,،٫٬ر]\d++)*+"
ADDRESS = r"(?:https?://|www\.)[!-~]++|[A-Za-z0-9._-]{1,64}+@[A-Za-z0-9.-]{3,255}+"
DOTTED_NAME = r"(?:[\w-]{1,80}+\.){1,4}(?=[A-Za-z]|7z|3gp)[A-Za-z0-9]{1,8}+(?![\w/]|\.[A-Za-z0-9])"

# Every look ahead is bounded, so reading a text takes linear time.
UNIT = re.compile(
    rf"(?=[\w-]{{1,80}}+[.:@][!-~])(?:{ADDRESS}|(?<![\w-])(?=\w){DOTTED_NAME})"
    rf"|(?=\d)(?:{NUMERIC_DATE}|{CLOCK}|{NUMBER})|{WORD.pattern}"
)

_FOLDED = str.maketrans("أإآىةؤئ", "ااايهءء")
_DIGIT_GROUPS = re.compile(r"\d+[٫٬][\d٫٬]+")
_ONLY_LETTERS = re.compile("[ء-ي ]*")
_PROCLITICS = re.compile("([وف]?)([بلك]?)")


def plain(word: str) -> str:
    """Without diacritics, with Western digits. ٫ and ٬ stay, as they are never ambiguous."""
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
