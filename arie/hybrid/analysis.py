"""What camel-tools says about a word, out of context, as the attributes that features read."""

from collections.abc import Callable
from typing import Any

from arie.text.morphology import LONGEST_ANALYSED_WORD, letter_cuts, load_disambiguator

Attributes = dict[str, str]  # a flag is "1" or ""
Analyser = Callable[[str], Attributes]

# MADA's thirteen features, by camel-tools' names for them.
INFLECTION = ("asp", "cas", "gen", "mod", "num", "per", "stt", "vox", "prc3", "prc2", "prc1", "prc0", "enc0")
PROPER_NOUN = "noun_prop"

_NUMBER_WORDS = ("noun_num", "adj_num", "digit")
_MAX_ANALYSES = 200


def flag(condition: object) -> str:
    return "1" if condition else ""


def load_analyser() -> Analyser:
    """It takes a word in its plain spelling."""
    likeliest = load_disambiguator()
    ranked = type(likeliest)(likeliest._analyzer, top=_MAX_ANALYSES, cache_size=0)

    def analyse(word: str) -> Attributes:
        found = ranked.disambiguate([word])[0].analyses if len(word) <= LONGEST_ANALYSED_WORD else []
        return describe(word, [scored.analysis for scored in found])

    return analyse


def describe(word: str, analyses: list[dict[str, Any]]) -> Attributes:
    """The likeliest analysis comes first. An unknown word is a proper noun, as in camel-tools' back-off."""
    best = analyses[0] if analyses else {"pos": PROPER_NOUN}
    proclitics = [part for part in best.get("atbtok", "").split("_") if part.endswith("+")]
    letters = ["".join(filter(str.isalpha, part)) + "+" for part in proclitics]
    capitals = [analysis for analysis in analyses if _is_capitalised(analysis)]
    return {name: best.get(name, "") for name in INFLECTION} | {
        "pos": best["pos"],
        "noun": flag(best["pos"] == "noun"),
        "proper": flag(best["pos"] == PROPER_NOUN),
        "number": flag(best["pos"] in _NUMBER_WORDS),
        "capital": flag(_is_capitalised(best)),
        "lemma": best.get("lex", ""),
        "readings": " ".join(sorted({analysis["pos"] for analysis in analyses})) or "none",
        "class": "unknown" if not analyses else best["pos"] + ("*" if capitals else ""),
        "proclitics": word[: max(letter_cuts(letters, len(word)), default=0)],
    }


def _is_capitalised(analysis: dict[str, Any]) -> bool:
    return bool(analysis.get("stemgloss", "")[:1].isupper())
