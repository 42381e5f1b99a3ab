"""The feature sets. `rule@-1` is an attribute of the word before; `&` joins attributes into one value."""

from collections.abc import Collection, Iterable
from functools import cache

from arie.hybrid.analysis import INFLECTION

# The thesis's three groups of types (section 5.4). Each has a classifier of its own.
GROUPS = {
    "names": ("PER", "LOC", "ORG"),
    "amounts": ("DATE", "TIME", "MONEY", "QUANTITY", "PERCENT"),
    "identifiers": ("PHONE", "ISBN", "FILE"),
}
THESIS_FAMILIES = ("rules", "gazetteers", "pos", "morphology", "surface")
FAMILIES = (*THESIS_FAMILIES, "rule-names", "words", "analyses")
RULE_FAMILIES = ("rules", "rule-names")
ANALYSED_FAMILIES = ("pos", "morphology", "analyses")


def group_of(type: str) -> str:
    """A type that the rules do not know is taken for a kind of name."""
    return next((group for group, types in GROUPS.items() if type in types), "names")


def feature_names(group: str, families: Collection[str], list_count: int = 0) -> list[str]:
    members = {
        "rules": _window("rule", 2),
        "gazetteers": [name for type in GROUPS[group] for name in _window(f"in-{type}", 1)],
        "pos": ["pos@0", "number@0" if group == "amounts" else "noun@0", "proper@0", "capital@0"],
        "morphology": [f"{name}@0" for name in INFLECTION],
        "surface": ["long@0", "dot@0"],
        "rule-names": [*_window("rule-name", 1), "rule@0&word@0"],
        "words": [
            *_window("word", 2),
            *_window("stem", 1),
            *_window("front", 1),
            *(f"{side}{size}@0" for side in ("prefix", "suffix") for size in (1, 2, 3, 4)),
            *("shape@0", "length@0", "suffix2@-1", "suffix2@1"),
            *("word@-1&word@0", "word@0&word@1", "stem@-2&stem@-1", "stem@-1&front@0", "stem@1&stem@2"),
        ],
        "analyses": [
            *_window("class", 2),
            *_window("lemma", 1),
            *("readings@0", "class@-1&class@0", "class@0&class@1", "stem@-1&class@0", "class@0&stem@1"),
            *("gazetteers@-1&class@0&front@0", "gazetteers@0&class@0", "gazetteers@-2&class@-1&class@0"),
        ],
    }
    names = [name for family in FAMILIES if family in families for name in members[family]]
    for at in range(list_count):
        names += [*_window(f"list{at}", 1), f"list{at}@-1&list{at}@0", f"list{at}@0&list{at}@1"]
    return names


@cache
def parts_of(feature: str) -> tuple[tuple[str, int], ...]:
    """(attribute, offset) for each part."""
    parts = (part.partition("@") for part in feature.split("&"))
    return tuple((attribute, int(offset)) for attribute, _, offset in parts)


def reach_of(features: Iterable[str]) -> int:
    return max(abs(offset) for feature in features for _, offset in parts_of(feature))


def _window(attribute: str, reach: int) -> list[str]:
    return [f"{attribute}@{offset}" for offset in range(-reach, reach + 1)]
