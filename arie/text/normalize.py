"""The spelling that models and rules read, with a map back to the source's offsets."""

import re
import unicodedata
from collections.abc import Sequence

MARKS = "\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u08d3-\u08ff\ufe00-\ufe0f\ufe70-\ufe7f"
INVISIBLE = "\u00ad\u061c\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
TATWEEL = "\u0640"

_SILENT = re.compile(f"[{MARKS}{INVISIBLE}{TATWEEL}\\s]")
_ALREADY_PLAIN = re.compile(r"(?!.*(.)\1\1)[ء-غف-يA-Za-z0-9]*")
_VARIANTS = str.maketrans("ٱیکھہ«»“”„’‘٫٬٪–—", 'ايكهه"""""\'\'.,%--')
_COMBINING_HAMZA = "\u0653\u0654\u0655"


def normalize_with_offsets(word: str) -> tuple[str, Sequence[int]]:
    """The plain spelling of `word`, and for each of its letters the offset that it came from.

    Diacritics, tatweel and invisible characters go; presentation forms, Persian letter shapes
    and digits become the usual ones; an Arabic letter written three times or more counts once.
    """
    if _ALREADY_PLAIN.fullmatch(word):
        return word, range(len(word))
    letters: list[str] = []
    offsets: list[int] = []
    for offset, character in enumerate(word):
        if character in _COMBINING_HAMZA and letters:
            letters[-1] = unicodedata.normalize("NFC", letters[-1] + character)[0]
        for letter in _SILENT.sub("", unicodedata.normalize("NFKC", character)):
            letters.append(str(int(letter)) if letter.isdecimal() else letter.translate(_VARIANTS))
            offsets.append(offset)
    runs = re.finditer(r"([ء-ي])\1{2,}|.", "".join(letters))
    kept = [run.start() for run in runs]
    return "".join(letters[at] for at in kept), [offsets[at] for at in kept]


def normalize(word: str) -> str:
    return normalize_with_offsets(word)[0]
