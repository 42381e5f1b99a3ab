"""The shipped grammar: the files in data/, and the tables that values are read with, as lists."""

from collections.abc import Iterable
from pathlib import Path

from arie.rules.grammar import Grammar
from arie.values.tables import Phrase, nouns, table

_DATA = Path(__file__).parent / "data"
_FILES = ("common", "dates", "times", "amounts", "identifiers", "places", "people", "organisations")
_AMOUNTS = ("MONEY", "QUANTITY", "PERCENT")

# A list's name: its table, and the types that it is a sign of.
_TABLES = {
    "cardinal": ("numbers", _AMOUNTS),
    "magnitude": ("magnitudes", _AMOUNTS),
    "two-magnitudes": ("dual magnitudes", _AMOUNTS),
    "fraction": ("fractions", (*_AMOUNTS, "TIME")),
    "month": ("months", ("DATE",)),
    "hijri-month": ("hijri months", ("DATE",)),
    "weekday": ("weekdays", ("DATE",)),
    "era": ("eras", ("DATE",)),
    "year-word": ("year words", ("DATE",)),
    "relative": ("relative words", ("DATE",)),
    "date-part": ("date parts", ("DATE",)),
    "day-part": ("day parts", ("TIME",)),
    "greenwich": ("universal time", ("TIME",)),
    "percent": ("percent signs", ("PERCENT",)),
    "currency-code": ("currency codes", ("MONEY",)),
    "country": ("countries", ("LOC",)),
    "region": ("regions", ("LOC",)),
    "city": ("cities", ("LOC",)),
}
_NOUNS = {"currency": ("currencies", "MONEY"), "coin": ("coins", "MONEY"), "unit": ("units", "QUANTITY")}


def builtin_grammar() -> Grammar:
    grammar = Grammar()

    def add(name: str, phrases: Iterable[Phrase], types: Iterable[str]) -> None:
        grammar.lists[label := f"@{name}"] = set(types)
        for phrase in phrases:
            grammar.lexicon.add_keys(label, phrase)

    for name, (section, types) in _TABLES.items():
        add(name, table(section), types)
    for name, (section, type) in _NOUNS.items():
        add(name, nouns(section), [type])
        add(f"dual-{name}", [phrase for phrase, noun in nouns(section).items() if noun.number == 2], [type])
    for name, section in (
        ("ordinal", "ordinals"),
        ("cardinal", "numbers"),
        ("magnitude", "magnitudes"),
        ("fraction", "fractions"),
    ):
        add(
            f"the-{name}",
            [("ال" + word,) for (word,) in table(section)],
            ["DATE", "TIME"] * (name == "ordinal"),
        )
    for name in _FILES:
        grammar.read_rules(str(_DATA / f"{name}.rules"), own=False)
    return grammar
