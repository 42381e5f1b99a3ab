"""Letting neighbouring words' tags bear on each other, which the thesis's classifiers do not.

A sequence of tags scores the product of each word's probability and each pair's affinity, with an
Other before and after it. The words' new probabilities are that chain's marginals.
"""

import numpy as np

from arie.hybrid.classifiers import Floats, Integers
from arie.hybrid.tags import TagSet

_FLOOR = 1e-6  # a tree's leaves are often certain, and could leave no possible sequence


def affinities(gold: Integers, tags: TagSet, strength: float, other_weight: float) -> Floats:
    """[tag, next tag]: how much likelier than chance the pair is, to the power `strength`."""
    counts = np.full((tags.count, tags.count), 0.5)
    np.add.at(counts, (gold[:-1], gold[1:]), 1)
    moves = (counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0))) ** strength
    if strength and tags.boundaries:
        for later in range(2, tags.count, 2):  # it follows only its own label's two tags
            moves[: later - 1, later] = moves[later + 1 :, later] = 0
    moves[:, 0] *= other_weight
    rounded: Floats = moves.astype(np.float32)
    return rounded


def smoothed(probabilities: Floats, moves: Floats) -> Floats:
    """Forward-backward, scaled at each word."""
    weights = np.maximum(probabilities, _FLOOR)
    marginals, forward, backward = np.empty_like(weights), moves[0], moves[:, 0]
    for at, own in enumerate(weights):
        marginals[at] = current = forward * own
        forward = current @ moves / current.sum()
    for at in range(len(weights) - 1, -1, -1):
        marginals[at] *= backward
        current = backward * weights[at]
        backward = moves @ current / current.sum()
    normalised: Floats = marginals / marginals.sum(1, keepdims=True)
    return normalised
