"""Countries and continents, by any of their names or adjectives. The names are CLDR's, and our own."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from arie.linking.spelling import Words, by_sound, fold, tidy, without_article

OMAN, JORDAN = "سلطنة عمان", "الأردن"

_STATE_WORDS = frozenset(fold("دولة جمهورية مملكة سلطنة قارة"))
_ADJECTIVE_ENDING = re.compile("(?<=..ي)(?:ه|ا|ون|ين|ان|ات|تان|تين)$")
_NOT_PLACES = frozenset("001 EZ UN QO XA XB ZZ".split())


class _Tables(NamedTuple):
    names: dict[Words, str]
    adjectives: dict[Words, str]
    cities: frozenset[Words]


def country_named(words: Words) -> str | None:
    """The clean name of the country that these folded words name, as a noun."""
    names = _tables().names
    if words and words[0] in _STATE_WORDS and _noun(words) not in names:
        return OMAN if words[1:] == ("عمان",) else names.get(_noun(words[1:]))
    return names.get(_noun(words))


def country_of_adjective(words: Words) -> str | None:
    return _tables().adjectives.get(_adjective(words))


def is_known_place(words: Words) -> bool:
    return words in _tables().cities or country_named(words) is not None


def _noun(words: Words) -> Words:
    return tuple(map(by_sound, words))


def _adjective(words: Words) -> Words:
    return tuple(by_sound(bare_adjective(word)) for word in words)


def bare_adjective(word: str) -> str:
    """Indefinite, masculine and singular: المصريين gives مصري."""
    return _ADJECTIVE_ENDING.sub("", without_article(word))


def regular_adjective(word: str) -> str:
    """مصر gives مصري, سوريا سوري, فرنسا فرنسي, and السعودية سعودي."""
    return re.sub("(?:ي[اه]|[اهي])?$", "ي", without_article(word), count=1)


def _own_rows() -> list[tuple[str, str, list[str], list[str]]]:
    lines = files(__package__).joinpath("countries.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split("|") for line in lines if not line.startswith("#"))
    return [(code.strip(), name.strip(), a.split(","), others.split(",")) for code, name, a, others in rows]


@cache
def _tables() -> _Tables:
    from babel import Locale

    arabic = Locale("ar")
    cldr = {code: tidy(name) for code, name in arabic.territories.items() if code not in _NOT_PLACES}
    rows = _own_rows()
    listed = {code for code, *_ in rows}
    rows += [(code, "", [], []) for code in sorted(cldr.keys() - listed)]
    names: dict[Words, str] = {}
    adjectives: dict[Words, str] = {}
    for code, own_name, irregular, others in rows:
        name = own_name or cldr[code]
        for words in filter(None, map(fold, (name, cldr.get(code, ""), *others))):
            names.setdefault(_noun(words), name)
            if len(words) == 1:
                adjectives.setdefault((by_sound(regular_adjective(words[0])),), name)
        adjectives.update((_adjective(words), name) for words in map(fold, irregular) if words)
    del names["عمان",]  # also Amman; the document decides
    cities = frozenset(fold(zone["city"]) for zone in arabic.time_zones.values() if "city" in zone)
    return _Tables(names, adjectives, cities)
