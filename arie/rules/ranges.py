"""Telling a range of amounts from an amount that only follows another number."""

import re

from arie.values.spelling import without_proclitics
from arie.values.tables import table

_AMOUNTS = ("MONEY", "QUANTITY", "PERCENT")
_LINKS = ("-", "الي", "حتي", "او")
_OPENERS = ("من", "بين")
_NAMING = ("naming words", "year words", "months")
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_false_range(type: str, before: str, words: list[str]) -> bool:
    """As in عام 2010 إلى 5 ملايين دولار. `before` and `words` are keys: the word before, and the match."""
    if type not in _AMOUNTS or len(words) < 3 or words[1] not in _LINKS or not words[0][0].isdecimal():
        return False
    stems = [stem for _, stem in without_proclitics(before)] if before else []
    if any((stem,) in table(section) for stem in stems for section in _NAMING):
        return True
    if any(stem in _OPENERS for stem in stems):
        return False
    first, last = _whole_digits(words[0]), _whole_digits(words[2])
    return first > 3 >= last and (type == "PERCENT" or bool(_YEAR.fullmatch(words[0])))


def _whole_digits(number: str) -> int:
    return len(re.split(r"\D", re.sub(r"[,،٬](?=\d{3})", "", number))[0])
