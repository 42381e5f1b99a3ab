"""Words as rows of numbers: one column for each feature, one number for each of its values."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from arie.hybrid.features import parts_of, reach_of
from arie.hybrid.sentences import Sentence

Rows = NDArray[np.int32]  # [words, features]

ABSENT = 0  # an unset flag, or a value that training never saw
BLOCK_WORDS = 2048


class Vocabulary:
    def __init__(self, numbers: dict[str, dict[str, int]]) -> None:
        self.numbers = numbers  # by feature, then by value; they count from 1 through all features
        self._parts = [parts_of(feature) for feature in numbers]
        self._attributes = {attribute for parts in self._parts for attribute, _ in parts}
        self._reach = reach_of(numbers)

    @classmethod
    def learn(cls, features: Sequence[str], sentences: Iterable[Sentence]) -> tuple["Vocabulary", Rows]:
        """Every value in the sentences, and their rows."""
        vocabulary, numbers = cls({feature: {"": ABSENT} for feature in features}), count(1)
        columns: list[list[int]] = [[] for _ in features]
        for sentence in sentences:
            for block in vocabulary._blocks(sentence):
                for column, known, values in zip(columns, vocabulary.numbers.values(), block, strict=True):
                    column += [known[v] if v in known else known.setdefault(v, next(numbers)) for v in values]
        return vocabulary, np.array(columns, np.int32).T.copy()

    def encode(self, sentence: Sentence) -> Iterator[Rows]:
        """A block at a time, since a sentence may be as long as a record."""
        for block in self._blocks(sentence):
            pairs = zip(self.numbers.values(), block, strict=True)
            yield np.array([[*map(known.get, values, repeat(ABSENT))] for known, values in pairs], np.int32).T

    def keeping(self, kept: Iterable[int]) -> "Vocabulary":
        """Only these numbers, which are numbered again in their order; the first must be ABSENT."""
        new = {old: at for at, old in enumerate(kept)}
        return Vocabulary(
            {
                feature: {value: new[old] for value, old in known.items() if old in new}
                for feature, known in self.numbers.items()
            }
        )

    def _blocks(self, sentence: Sentence) -> Iterator[list[Iterable[str]]]:
        reach = self._reach
        for start in range(0, len(sentence.spans), BLOCK_WORDS):
            size = min(BLOCK_WORDS, len(sentence.spans) - start)
            columns = {a: sentence.column(a, start - reach, start + size + reach) for a in self._attributes}
            block: list[Iterable[str]] = []
            for parts in self._parts:
                shifted = [columns[name][reach + offset : reach + offset + size] for name, offset in parts]
                block.append(shifted[0] if len(parts) == 1 else map("|".join, zip(*shifted, strict=True)))
            yield block
