"""Sentences as the encoder reads them: windows of subwords, and each token's place in them."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arie.errors import ModelError
from arie.records import Record, Span
from arie.text.morphology import part_of_speech_tagger
from arie.text.normalize import normalize
from arie.text.subwords import SubwordSplitter
from arie.text.words import WORD, cached_by_word

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

WINDOW_SUBWORDS = 200
LONGEST_WINDOW = 500  # a teacher may need more subwords than its student; BERT has 512 positions
OVERLAP_SUBWORDS = 64
FEATURES = 6  # of a token: its first and last subwords, then four of its letters
LETTER_BUCKETS = 2**14
# Letter feature 0 is padding; 1 to 4 say whether a token starts and whether it ends its word.
_PLACES = 5


@dataclass
class Window:
    subwords: Integers  # [subwords], with the encoder's special ones
    features: Integers  # [tokens, FEATURES], and one more for a part of speech
    starts: list[int]  # of the tokens, in the text
    ends: list[int]
    core: Span  # the part of the text for which this window speaks; cores never overlap
    text: str = ""  # the whole record's

    def holds(self, start: int, end: int) -> bool:
        """Whether a node belongs here: it starts in the core, or lies wholly in the window."""
        return self.owns(start) or self.starts[0] <= start < end <= self.ends[-1]

    def owns(self, offset: int) -> bool:
        return self.core[0] <= offset < self.core[1]

    def token_span(self, start: int, end: int) -> Span:
        """The first and last tokens that the characters [start, end) touch, or the nearest."""
        first = min(bisect_right(self.ends, start), len(self.ends) - 1)
        return first, max(first, bisect_left(self.starts, end) - 1)


@cached_by_word
def _letter_features(token: str) -> tuple[int, ...]:
    letters = normalize(token).translate(_LOOSE_SPELLING)
    parts = (f"={letters}", f"<{letters[:2]}", f">{letters[-2:]}")
    return tuple(map(_bucket, parts))


def _bucket(feature: str) -> int:
    return _PLACES + zlib.crc32(feature.encode()) % (LETTER_BUCKETS - _PLACES)


def span_array(spans: Sequence[tuple[int, ...]]) -> Integers:
    return np.array(spans, np.int64).reshape(-1, 2)


_LOOSE_SPELLING = str.maketrans("أإآى123456789", "اااي000000000")


class WindowMaker:
    def __init__(self, splitter: SubwordSplitter, parts_of_speech: bool = False) -> None:
        self.splitter = splitter
        self.part_of_speech = part_of_speech_tagger() if parts_of_speech else None

    def __call__(self, record: Record) -> Iterator[Window]:
        """Windows that cover every token of the record, in order. None crosses a sentence."""
        text, tokens, done = record["text"], record["tokens"], 0
        for start, end in record["sentences"]:
            stop = bisect_left(tokens, end, lo=done, key=lambda token: token[0])
            if stop > done:
                yield from self._windows(text, start, end, tokens[done:stop], WINDOW_SUBWORDS)
            done = stop

    def same_tokens(self, window: Window) -> Window:
        """Another encoder's window, in this one's subwords."""
        text, tokens = window.text, list(zip(window.starts, window.ends, strict=True))
        own, *others = self._windows(text, window.starts[0], window.ends[-1], tokens, LONGEST_WINDOW)
        if others:
            raise ModelError(
                f"the teacher needs over {LONGEST_WINDOW} subwords for {text[window.starts[0] :][:40]!r}"
            )
        return own

    def _windows(self, text: str, start: int, end: int, tokens: list[Span], limit: int) -> Iterator[Window]:
        for window in _sentence_windows(text, start, end, tokens, self.splitter, limit):
            if tag := self.part_of_speech:
                spans = zip(window.starts, window.ends, strict=True)
                tags = [_bucket(f"/{tag(text[a:b])}") for a, b in spans]
                window.features = np.column_stack([window.features, tags])
            yield window


def _sentence_windows(
    text: str, start: int, end: int, tokens: list[Span], splitter: SubwordSplitter, limit: int
) -> Iterator[Window]:
    ids: list[int] = []
    offsets: list[int] = []  # where each subword starts in the text
    word_firsts: list[int] = []  # each word's first subword
    word_ends = set()
    for word in WORD.finditer(text, start, end):
        subwords, origin = splitter.split(word[0]), word.start()
        word_firsts.append(len(ids))
        word_ends.add(word.end())
        ids += subwords.ids
        offsets += [origin + offset for offset in subwords.starts]
    if not ids:
        return
    word_starts = {offsets[first] for first in word_firsts}
    token_starts, token_ends = [token[0] for token in tokens], [token[1] for token in tokens]
    features = np.empty((len(tokens), FEATURES), np.int64)
    # A token reads the subwords that it overlaps; one that overlaps none reads the one before it.
    features[:, 0] = np.searchsorted(offsets, token_starts, "right") - 1
    features[:, 1] = np.searchsorted(offsets, token_ends, "left") - 1
    features[:, 2] = [1 + (a in word_starts) + 2 * (b in word_ends) for a, b in tokens]
    features[:, 3:] = [_letter_features(text[a:b]) for a, b in tokens]

    core_start = start
    for low, high in _slide(word_firsts, len(ids), limit):
        is_last = high == len(ids)
        core_end = end if is_last else offsets[high - OVERLAP_SUBWORDS // 2]
        first = bisect_left(token_starts, offsets[low]) if low else 0
        stop = len(tokens) if is_last else bisect_left(token_starts, offsets[high])
        if stop > first:
            local = features[first:stop].copy()
            local[:, :2] = np.clip(local[:, :2] - low, 0, high - low - 1) + len(splitter.prefix)
            subword_ids = np.array(splitter.prefix + ids[low:high] + splitter.suffix, np.int64)
            core = (core_start, core_end)
            yield Window(subword_ids, local, token_starts[first:stop], token_ends[first:stop], core, text)
        core_start = core_end


def _slide(word_firsts: list[int], count: int, limit: int) -> Iterator[Span]:
    """Overlapping ranges of subwords that start and end between words."""
    low = 0
    while count - low > limit:
        high = word_firsts[bisect_right(word_firsts, low + limit) - 1]
        yield low, high
        low = word_firsts[bisect_right(word_firsts, high - OVERLAP_SUBWORDS) - 1]
    yield low, count
