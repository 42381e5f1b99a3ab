"""An encoder's own subwords, word by word, with offsets into the source word."""

from typing import NamedTuple

from tokenizers import Tokenizer

from arie.text.normalize import normalize_with_offsets
from arie.text.words import cached_by_word

# A longer word (a hash, a run-on string) is read by its first and last sixteen subwords.
MAX_SUBWORDS_A_WORD = 32


class Subwords(NamedTuple):
    ids: tuple[int, ...]
    starts: tuple[int, ...]  # never decreasing; the first is 0


class SubwordSplitter:
    """Words are split one at a time, so the spaces around punctuation never change a result."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.split = cached_by_word(self._split)
        sample = tokenizer.encode("a")
        ordinary = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        self.prefix: list[int] = sample.ids[: ordinary[0]]
        self.suffix: list[int] = sample.ids[ordinary[-1] + 1 :]
        self._stand_in = sample.ids[ordinary[-1]]

    def _split(self, word: str) -> Subwords:
        letters, offsets = normalize_with_offsets(word)
        if not letters:  # tatweel alone is a dash
            letters, offsets = "-", [0]
        # Byte-level vocabularies mark a word's start by the space before it.
        encoding = self.tokenizer.encode(" " + letters, add_special_tokens=False)
        ids = encoding.ids or [self._stand_in]
        starts = [offsets[min(max(start - 1, 0), len(letters) - 1)] for start, _ in encoding.offsets]
        if len(ids) > 1 and encoding.tokens[0] == "▁" and not letters[0].isalnum():
            ids, starts = ids[1:], starts[1:]
        if len(ids) > MAX_SUBWORDS_A_WORD:
            half = MAX_SUBWORDS_A_WORD // 2
            ids, starts = ids[:half] + ids[-half:], starts[:half] + starts[-half:]
        return Subwords(tuple(ids), (0, *starts[1:]))

    def cuts(self, word: str) -> tuple[int, ...]:
        """The `wordpiece` scheme: a token for each subword."""
        return tuple(sorted(set(self.split(word).starts) - {0}))
