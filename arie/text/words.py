"""Words: runs of one script's letters, numbers, and single punctuation marks or symbols."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from arie.records import Span
from arie.text.normalize import INVISIBLE, MARKS

ARABIC = (
    "\u0620-\u064a\u066e\u066f\u0671-\u06d3\u0750-\u077f\u08a0-\u08c9\ufb50-\ufd3d\ufd50-\ufdfb\ufe80-\ufefc"
)
_OTHER_LETTER = f"[^\\W\\d_{ARABIC}{MARKS}]"
_UNSEEN = f"\\s\x00-\x1f\x7f\u200b{INVISIBLE}{MARKS}"

WORD = re.compile(
    f"[{ARABIC}](?:[{ARABIC}{MARKS}]++|[{INVISIBLE}]++(?=[{ARABIC}]))*+"
    f"|\\d++(?:[.,٫٬]\\d++)*+"
    f"|{_OTHER_LETTER}(?:{_OTHER_LETTER}|[{MARKS}])*+"
    f"|[^{_UNSEEN}][{MARKS}]*+"
)

T = TypeVar("T")


def cached_by_word(function: Callable[[str], T]) -> Callable[[str], T]:
    """Remember the results for recent words. Very long ones are left out, to keep memory flat."""
    remembered = lru_cache(maxsize=2**16)(function)
    return lambda word: remembered(word) if len(word) <= 40 else function(word)


def cut_words(text: str, sentences: list[Span], cuts: Callable[[str], tuple[int, ...]]) -> list[list[int]]:
    """The tokens of the sentences' words, each word cut at the offsets that `cuts` gives for it."""
    tokens = []
    for sentence_start, sentence_end in sentences:
        for word in WORD.finditer(text, sentence_start, sentence_end):
            start = origin = word.start()
            for cut in cuts(word[0]):
                tokens.append([start, start := origin + cut])
            tokens.append([start, word.end()])
    return tokens
