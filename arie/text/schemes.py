"""The tokenization schemes, each a function from a word to the offsets at which it is cut."""

from collections.abc import Callable

from arie.errors import ArieError
from arie.text.clitics import clitic_cuts

SCHEMES = ("clitic", "morph", "wordpiece", "word", "concat")

Cuts = Callable[[str], tuple[int, ...]]


def cuts_for(scheme: str, wordpiece: Callable[[], Cuts], database: str | None = None) -> Cuts:
    """`wordpiece` is called only for that scheme, since it loads a model's vocabulary."""
    if scheme == "clitic":
        return clitic_cuts
    if scheme in ("word", "concat"):  # they differ in the labels that a model learns
        return lambda word: ()
    if scheme == "wordpiece":
        return wordpiece()
    if scheme == "morph":
        from arie.text.morphology import morphological_cuts

        return morphological_cuts(database)
    raise ArieError(f"unknown scheme {scheme!r}; choose one of: {', '.join(SCHEMES)}")
