"""Spans from a linear-chain CRF over the tags O, B, I, E, S (Lafferty et al. 2001).

A tag sequence scores the sum of its emissions and transitions, with an O before and after it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
TAG_COUNT = 5
IMPOSSIBLE = -1e4

_OPEN = np.isin(np.arange(TAG_COUNT), (BEGIN, INSIDE))
_CONTINUING = np.isin(np.arange(TAG_COUNT), (INSIDE, END))
FORBIDDEN = _OPEN[:, None] != _CONTINUING[None, :]  # [from, to]

ScoredSpan = tuple[float, int, int, int]  # probability, chain, first token, last token


def posterior(
    emissions: Sequence[NDArray[np.float32]], transitions: NDArray[np.float32]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Marginals [place, tag, sequence, chain], and steps [place, tag before, tag, sequence, chain].

    emissions: [tokens, chains, tags] each; transitions: [chains, tags, tags]. Only elementwise
    arithmetic is used, so a sequence's result does not depend on the others.
    """
    length, chains = max(map(len, emissions)), len(transitions)
    # Padding can only be O, which ends each sequence as the closing O does.
    weights = np.zeros((length + 1, TAG_COUNT, len(emissions), chains))
    weights[:, OUTSIDE] = 1
    for row, scores in enumerate(emissions):
        shifted = (scores - scores.max(-1, keepdims=True)).astype(np.float64).clip(-100)
        weights[: len(scores), :, row] = np.exp(shifted).transpose(0, 2, 1)
    moves = np.exp(transitions.astype(np.float64)) * ~FORBIDDEN
    moves = moves.transpose(1, 2, 0)[:, :, None]  # [from, to, 1, chains]

    # The posterior is a Markov chain: steps[t, a, b] is P(tag t is b | tag t - 1 is a).
    steps = np.empty((length + 1, TAG_COUNT, *weights.shape[1:]))
    beta = np.ones(weights.shape[1:])
    for at in range(length, -1, -1):
        joint = moves * (weights[at] * beta)
        beta = joint.sum(1)
        steps[at] = joint / np.maximum(beta, 1e-300)[:, None]
        beta /= beta.max(0)
    marginals = np.empty_like(weights)
    current = marginals[0] = steps[0, OUTSIDE]
    for at in range(1, length + 1):
        current = marginals[at] = (current[:, None] * steps[at]).sum(0)
    return marginals, steps


def expected_counts(
    emissions: Sequence[NDArray[np.float32]], transitions: NDArray[np.float32]
) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """For each sequence, of its tags [tokens, chains, tags], and of its moves [chains, from, to]."""
    marginals, steps = posterior(emissions, transitions)
    counts = []
    for row, length in enumerate(map(len, emissions)):
        tags = marginals[:length, :, row]
        moves = np.einsum("txc,txyc->cxy", tags, steps[1 : length + 1, :, :, row])
        moves[:, OUTSIDE] += marginals[0, :, row].T
        counts.append((tags.transpose(0, 2, 1).astype(np.float32), moves.astype(np.float32)))
    return counts


def likely_spans(
    emissions: Sequence[NDArray[np.float32]], transitions: NDArray[np.float32], floor: float
) -> list[list[ScoredSpan]]:
    """For each sequence, every span whose exact marginal probability is at least `floor`."""
    marginals, steps = posterior(emissions, transitions)
    found: list[list[ScoredSpan]] = [[] for _ in emissions]
    for first, row, chain in np.argwhere(marginals[:, SINGLE] >= floor).tolist():
        found[row].append((marginals.item(first, SINGLE, row, chain), chain, first, first))
    for first, row, chain in np.argwhere(marginals[:, BEGIN] >= floor).tolist():
        still_open, tag, last = marginals.item(first, BEGIN, row, chain), BEGIN, first + 1
        while still_open >= floor:
            closed = still_open * steps.item(last, tag, END, row, chain)
            if closed >= floor:
                found[row].append((closed, chain, first, last))
            still_open *= steps.item(last, tag, INSIDE, row, chain)
            tag, last = INSIDE, last + 1
    return found


def without_overlaps(spans: list[ScoredSpan]) -> list[ScoredSpan]:
    """The likeliest spans first, each kept unless it overlaps a kept one of its own chain."""
    taken: set[tuple[int, int]] = set()
    kept = []
    for span in sorted(spans, reverse=True):
        _, chain, first, last = span
        cells = [(chain, at) for at in range(first, last + 1)]
        if taken.isdisjoint(cells):
            taken.update(cells)
            kept.append(span)
    return kept
