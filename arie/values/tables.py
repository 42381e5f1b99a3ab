"""The word tables in data/: each line is `value: name, name, ...` under a `[section]`."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from arie.values.spelling import key_of, keys_of

Phrase = tuple[str, ...]

DATA = Path(__file__).parent / "data"


class Noun(NamedTuple):
    value: str
    number: int | None  # 1 for a singular, 2 for a dual, None for a plural


@cache
def _sections() -> dict[str, list[str]]:
    sections = defaultdict(list)
    for name in ("cldr.txt", "words.txt"):  # in this order, so that our own lines win
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                sections[section].append(line)
    return sections


def rows(section: str) -> list[tuple[str, str]]:
    """(name, value), as written."""
    lines = (line.split(": ", 1) for line in _sections()[section])
    return [(name, value) for value, names in lines for name in names.split(", ")]


@cache
def table(section: str) -> dict[Phrase, str]:
    return {keys_of(name): value for name, value in rows(section)}


@cache
def nouns(section: str) -> dict[Phrase, Noun]:
    """Every inflection of a section's names. A name's second word is taken for an adjective."""
    inflected, written = {}, {}
    for name, value in rows(section):
        head, *rest = keys_of(name)
        forms = _noun_forms(head) if len(head) > 2 or head in ("طن", "ين") else {head: 1}
        tails = [(form, *rest[1:]) for form in _adjective_forms(rest[0])] if rest else [()]
        for (form, count), tail in product(forms.items(), tails):
            inflected[form, *tail] = Noun(value, count)
        written[head, *rest] = Noun(value, 1)
    return inflected | written


@cache
def _noun_forms(noun: str) -> dict[str, int | None]:
    forms: dict[str, int | None] = {}
    for name, value in rows("spellings"):
        if key_of(value) == noun:
            forms |= _noun_forms(key_of(name))
    for name, value in rows("plurals"):
        if key_of(value) == noun:
            forms |= dict.fromkeys((key_of(name), "ال" + key_of(name)))
    feminine = noun.endswith("ه") and noun != "جنيه"
    stem = noun[:-1] if feminine else noun
    joining = stem + "ت" * feminine
    forms |= {stem + "ات": None, f"ال{stem}ات": None, joining + "ان": 2, joining + "ين": 2}
    return forms | dict.fromkeys((noun, "ال" + noun, *([] if feminine else [noun + "ا"])), 1)


def _adjective_forms(word: str) -> list[str]:
    if len(word) < 3 or word.startswith("ال"):
        return [word]
    stem = word.removesuffix("ه")
    return [stem + ending for ending in ("", "ا", "ه", "ان", "ين", "تان", "تين")] + [
        f"ال{stem}",
        f"ال{stem}ه",
    ]


def longest(phrases: Container[Phrase], words: Sequence[str], at: int) -> Phrase:
    """The longest of `phrases` that starts at `at`, or ()."""
    for end in range(min(len(words), at + 5), at, -1):
        if (phrase := tuple(words[at:end])) in phrases:
            return phrase
    return ()
