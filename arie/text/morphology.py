"""The `morph` scheme: camel-tools' morphological tokenizer, with offsets into the source word."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from arie.errors import ArieError, first_line
from arie.text.normalize import normalize, normalize_with_offsets
from arie.text.words import cached_by_word

DATABASE_VARIABLE = "ARIE_MORPHOLOGY_DB"
LONGEST_ANALYSED_WORD = 40

_EMPTY_CATALOGUE = '{"version":"1.6","packages":{},"components":{}}'
_INSTALL = f"run `camel_data -i morphology-db-msa-r13`, or name a database file in {DATABASE_VARIABLE}"


def import_camel_data() -> None:
    """camel-tools downloads its catalogue on import if it has none. An empty one stands in for it."""
    variable = "CAMELTOOLS_DATA"
    before = os.environ.get(variable)
    with tempfile.TemporaryDirectory() as folder:
        if not Path(before or "~/.camel_tools", "catalogue.json").expanduser().exists():
            Path(folder, "catalogue.json").write_text(_EMPTY_CATALOGUE)
            os.environ[variable] = folder
        try:
            import camel_tools.data  # noqa: F401
        finally:
            os.environ.pop(variable, None)
            os.environ.update({variable: before} if before else {})


@cache
def load_disambiguator(database: str | None = None) -> Any:
    """An MLEDisambiguator on the named database, that of ARIE_MORPHOLOGY_DB, or camel_data's."""
    import_camel_data()
    from camel_tools.disambig.mle import MLEDisambiguator
    from camel_tools.morphology.analyzer import Analyzer
    from camel_tools.morphology.database import MorphologyDB
    from camel_tools.morphology.errors import MorphologyError

    class SpelledAlikeFirst(Analyzer):
        """The analyser ignores hamza and the dots of ة and ي; the writer seldom does."""

        def analyze(self, word: str) -> list[dict[str, Any]]:
            analyses: list[dict[str, Any]] = super().analyze(word)
            return [a for a in analyses if normalize(a["diac"]) == word] or analyses

    path = database or os.environ.get(DATABASE_VARIABLE)
    try:
        loaded = MorphologyDB(path, "a") if path else MorphologyDB.builtin_db()
    except (OSError, KeyError, ValueError, IndexError, MorphologyError) as error:
        cause = (
            f"{path}: not a morphology database ({first_line(error)})" if path else "no morphology database"
        )
        raise ArieError(f"{cause}; {_INSTALL}") from None
    return MLEDisambiguator(SpelledAlikeFirst(loaded))


def morphological_cuts(database: str | None = None) -> Callable[[str], tuple[int, ...]]:
    """Cuts by the Arabic Treebank's scheme, in which the article stays with its noun."""
    disambiguator = load_disambiguator(database)
    from camel_tools.tokenizers.morphological import MorphologicalTokenizer

    tokenizer = MorphologicalTokenizer(disambiguator, "atbtok", split=True)

    def cuts(word: str) -> tuple[int, ...]:
        letters, offsets = normalize_with_offsets(word)
        if not (1 < len(letters) <= LONGEST_ANALYSED_WORD and letters.isalpha()):
            return ()
        places = letter_cuts(tokenizer.tokenize([letters]), len(letters))
        return tuple(sorted({offsets[place] for place in places} - {0}))

    return cached_by_word(cuts)


def part_of_speech_tagger() -> Callable[[str], str]:
    """A word's likeliest tag, out of context."""
    disambiguator = load_disambiguator()

    def tag(word: str) -> str:
        letters = normalize(word)
        if not 0 < len(letters) <= LONGEST_ANALYSED_WORD:
            return ""
        analyses = disambiguator.disambiguate([letters])[0].analyses
        return analyses[0].analysis["pos"] if analyses else ""

    return cached_by_word(tag)


def letter_cuts(morphemes: list[str], length: int) -> set[int]:
    """Stems come back respelled and clitics do not, so the clitics are measured from the word's ends."""
    cuts, start, end = set(), 0, length
    for morpheme in morphemes:
        if morpheme.endswith("+"):
            cuts.add(start := start + len(morpheme) - 1)
    for morpheme in reversed(morphemes):
        if morpheme.startswith("+"):
            cuts.add(end := end - len(morpheme) + 1)
    return {cut for cut in cuts if 0 < cut < length}
