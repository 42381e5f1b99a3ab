"""Beam search over linearised graphs (SLBS; El Khbir 2024, 5.3.3), for many graphs and beams at once.

A hypothesis scores the sum of its steps' log-probabilities, each among the classes that the schema
allows between its own nodes. No arithmetic joins two graphs, so no result depends on the others.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arie.decoding.linear_graph import NOTHING, LinearGraph
from arie.decoding.spans import IMPOSSIBLE

Array = NDArray[Any]
# From inputs [graphs, features], states [graphs, beams, hidden] and the last classes [graphs, beams],
# to [graphs, beams, hidden + classes]: the new states, then the logits.
Cell = Callable[[Array, Array, Array], Array]


class Problem(NamedTuple):
    graph: LinearGraph
    inputs: Array  # [steps, features]
    prior: Array  # [steps, classes], added to the logits
    calibration: Array  # [steps, 2]: a slope and a bias on the log-odds of anything against NOTHING


class Beam(NamedTuple):
    """Hypotheses, the likeliest first."""

    scores: Array  # [hypotheses]
    classes: Array  # [hypotheses, steps]
    probabilities: Array  # [steps, classes]: the mean of the hypotheses' own, weighed by their likelihood


def beam_search(
    problems: Sequence[Problem],
    cell: Cell,
    between: NDArray[np.bool_],
    width: int,
    hidden: int,
    watch: Callable[[Array], None] | None = None,
) -> list[Beam]:
    """`between` is a Linearizer's. `watch` is shown the states [hypotheses, hidden] of each step."""
    # With the longest first, the graphs that still have steps to go are always the first rows.
    order = sorted(range(len(problems)), key=lambda at: -len(problems[at].inputs))
    parts = zip(*((*problems[at].graph, *problems[at][1:]) for at in order), strict=True)
    ends, allowed, inputs, prior, calibration = map(np.concatenate, parts)
    lengths = np.array([len(problems[at].inputs) for at in order])
    starts, count = lengths.cumsum() - lengths, len(order)

    scores = np.full((count, width), -np.inf)
    scores[:, 0] = 0  # copies of the empty hypothesis would crowd out all others
    states, chosen = np.zeros((count, width, hidden), np.float32), np.zeros((count, width), np.int64)
    labels = np.zeros((count, width, ends.max() + 1), np.int64)  # each hypothesis's classes of its nodes
    trail = []
    for step in range(lengths[0]):
        going = np.count_nonzero(lengths > step)
        rows, at = np.arange(going), starts[:going] + step
        output = cell(inputs[at], states[:going], chosen[:going])
        if watch:
            watch(output[np.isfinite(scores[:going]), :hidden])
        later, earlier = ends[at].T
        fits = between[labels[rows, :, later], labels[rows, :, earlier]] | (later == earlier)[:, None, None]
        local = log_probabilities(
            output[..., hidden:] + prior[at, None], fits & allowed[at, None], calibration[at]
        )
        extended = (scores[:going, :, None] + local).reshape(going, -1)
        best = np.argsort(-extended, kind="stable")[:, :width]
        origins, chosen = np.divmod(best, local.shape[-1])
        scores[:going] = extended[rows[:, None], best]
        states, labels = output[rows[:, None], origins, :hidden], labels[rows[:, None], origins]
        own = np.flatnonzero(later == earlier)
        labels[own, :, later[own]] = np.where(np.isfinite(scores[own]), chosen[own], NOTHING)
        trail.append((origins, chosen, np.exp(local, dtype=np.float32)))

    classes, probabilities = _trace_back(trail, scores, starts, len(ends))
    beams = {}
    for row, at in enumerate(order):
        steps, live = slice(starts[row], starts[row] + lengths[row]), np.isfinite(scores[row])
        beams[at] = Beam(scores[row, live], classes[steps, live].T, probabilities[steps])
    return [beams[at] for at in range(count)]


def log_probabilities(logits: Array, allowed: NDArray[np.bool_], calibration: Array) -> Array:
    """[graphs, beams, classes]; a log-softmax where `calibration` [graphs, 2] is (1, 0)."""
    logits = np.where(allowed, logits, np.float32(IMPOSSIBLE))
    most = logits[..., 1:].max(-1, keepdims=True)
    anything = most + np.log(np.exp(logits[..., 1:] - most).sum(-1, keepdims=True))
    slope, bias = calibration.T[..., None, None]
    odds = slope * (anything - logits[..., :1]) + bias
    shares = logits[..., 1:] - anything - np.logaddexp(0, -odds)
    return np.where(allowed, np.concatenate([-np.logaddexp(0, odds), shares], -1), -np.inf)


def _trace_back(
    trail: list[tuple[Array, Array, Array]], scores: Array, starts: Array, steps: int
) -> tuple[Array, Array]:
    """For all the graphs' steps, end to end: classes [steps, beams], and probabilities [steps, classes]."""
    weights = np.exp(scores - scores[:, :1])
    weights /= weights.sum(1, keepdims=True)
    beams = np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    classes = np.empty((steps, scores.shape[1]), np.int64)
    probabilities = np.empty((steps, trail[0][2].shape[-1]))
    for step, (origins, chosen, local) in reversed(list(enumerate(trail))):
        going = len(origins)
        rows, at = np.arange(going)[:, None], starts[:going] + step
        classes[at] = chosen[rows, beams[:going]]
        beams[:going] = origins[rows, beams[:going]]
        probabilities[at] = (weights[:going, :, None] * local[rows, beams[:going]]).sum(1)
    return classes, probabilities
