"""Mentions as one tag for each word, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arie.hybrid.classifiers import Floats, Integers
from arie.hybrid.sentences import OTHER
from arie.records import Span
from arie.text.normalize import normalize

_PROCLITICS = re.compile("[وف]?[بلكع]?")


class Mention(NamedTuple):
    start: int
    end: int
    label: str


class Run(NamedTuple):
    """A mention, counted in words."""

    first: int
    stop: int
    label: str


def runs_of(text: str, words: Sequence[Span], mentions: Iterable[Mention]) -> list[Run]:
    """In order. A word has one tag, so the longest mention wins it, and an enclitic is no mention."""
    starts, ends = [start for start, _ in words], [end for _, end in words]
    taken, runs = bytearray(len(words)), []
    for start, end, label in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention)):
        first, stop = bisect_right(ends, start), bisect_left(starts, end)
        if first >= stop or 1 in taken[first:stop]:
            continue
        if _PROCLITICS.fullmatch(normalize(text[starts[first] : start])):
            taken[first:stop] = b"\1" * (stop - first)
            runs.append(Run(first, stop, label))
    return sorted(runs)


def labels_of(runs: Iterable[Run], length: int) -> list[str]:
    labels = [OTHER] * length
    for first, stop, label in runs:
        labels[first:stop] = [label] * (stop - first)
    return labels


class TagSet:
    """Tag 0 is Other. Each label has one tag, as in the thesis; or two, for a first word and a later one."""

    def __init__(self, labels: Sequence[str], boundaries: bool) -> None:
        self.labels, self.boundaries = list(labels), boundaries
        self._each = 1 + boundaries
        self.count = 1 + self._each * len(labels)

    def encode(self, runs: Iterable[Run], length: int) -> Integers:
        tags = np.zeros(length, np.int32)
        for first, stop, label in runs:
            tags[first:stop] = self._each * (self.labels.index(label) + 1)
            tags[first] -= self.boundaries
        return tags

    def label_shares(self, probabilities: Floats) -> Floats:
        """[words, 1 + labels], with Other first."""
        labelled = probabilities[:, 1:].reshape(len(probabilities), -1, self._each).sum(2)
        return np.column_stack([probabilities[:, 0], labelled])

    def decode(self, probabilities: Floats) -> Iterator[tuple[Run, dict[str, float]]]:
        """Each word takes its likeliest label. A run's scores are the means of its words'."""
        shares = self.label_shares(probabilities)
        best = shares.argmax(1)
        opens = np.diff(best, prepend=0) != 0
        if self.boundaries:
            words = np.arange(len(best))
            opens |= (best > 0) & (probabilities[words, 2 * best - 1] > probabilities[words, 2 * best])
        cuts = np.flatnonzero(opens).tolist()
        for first, stop in zip(cuts, [*cuts[1:], len(best)], strict=False):
            if best[first]:
                scores = dict(zip(self.labels, shares[first:stop, 1:].mean(0).tolist(), strict=True))
                yield Run(first, stop, self.labels[best[first] - 1]), scores
