"""Fitted classifiers as plain arrays, which run without scikit-learn."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from arie.hybrid.encoding import ABSENT, Rows

Integers = NDArray[np.int32]
Floats = NDArray[np.float32]

LEAF = -1


@dataclass(frozen=True)
class Linear:
    weights: Floats  # [values, tags]; the row of ABSENT is zero
    bias: Floats

    def probabilities(self, rows: Rows) -> Floats:
        scores = self.weights[np.ascontiguousarray(rows)].sum(1) + self.bias
        odds = np.exp(scores - scores.max(1, keepdims=True))
        probabilities: Floats = odds / odds.sum(1, keepdims=True)
        return probabilities

    def compacted(self) -> tuple["Linear", Integers]:
        """Without the values that make no difference, and the numbers of those that stay."""
        kept = np.union1d([ABSENT], np.flatnonzero(self.weights.any(1))).astype(np.int32)
        return replace(self, weights=self.weights[kept]), kept


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root. A node asks whether its column has its value."""

    columns: Integers
    values: Integers
    children: Integers  # [nodes, 2]: for no and for yes, or LEAF
    shares: Floats  # [nodes, tags]

    def probabilities(self, rows: Rows) -> Floats:
        nodes = np.zeros(len(rows), np.int32)
        moving = np.arange(len(rows))
        while len(moving := moving[self.children[nodes[moving], 0] != LEAF]):
            at = nodes[moving]
            answers = rows[moving, self.columns[at]] == self.values[at]
            nodes[moving] = self.children[at, answers.astype(np.intp)]
        return self.shares[nodes]

    def compacted(self) -> tuple["Tree", Integers]:
        kept = np.union1d([ABSENT], self.values).astype(np.int32)
        return replace(self, values=np.searchsorted(kept, self.values).astype(np.int32)), kept


Classifier = Linear | Tree
