"""Spans from a span classifier: the heaviest set in which none overlaps (El Khbir 2024, 4.3)."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from arie.decoding.spans import ScoredSpan

MAX_SPAN_TOKENS = 10


def heaviest_apart(spans: list[ScoredSpan]) -> list[ScoredSpan]:
    """The exact maximum-weight independent set of intervals, by dynamic programming over their ends."""
    ending = defaultdict(list)
    for span in spans:
        ending[span[3] + 1].append(span)
    best: list[tuple[float, ScoredSpan | None]] = [(0.0, None)]  # for the tokens before each place
    for stop in range(1, max(ending, default=0) + 1):
        choices = [(best[-1][0], None), *((best[span[2]][0] + span[0], span) for span in ending[stop])]
        best.append(max(choices, key=lambda choice: choice[0]))
    chosen, stop = [], len(best) - 1
    while stop:
        last = best[stop][1]
        chosen += [last] if last else []
        stop = last[2] if last else stop - 1
    return chosen[::-1]


def select_spans(logits: NDArray[np.float32], chain: int) -> list[tuple[ScoredSpan, list[float]]]:
    """The chosen spans, each with its labels' shares. logits: [first token, length - 1, labels].

    Only spans that have a label likelier than "no mention" compete, each weighed by that label.
    """
    shares, weights = {}, []
    for first, extra in np.argwhere(logits.max(-1) > 0).tolist():
        if first + extra < len(logits):
            own = logits[first, extra].astype(np.float64)
            odds, none = np.exp(own - own.max()), np.exp(-own.max())
            weights.append((float(1 / (odds.sum() + none)), chain, first, first + extra))
            shares[first, first + extra] = (
                float(odds.sum() / (odds.sum() + none)),
                (odds / odds.sum()).tolist(),
            )
    return [
        ((shares[first, last][0], chain, first, last), shares[first, last][1])
        for _, _, first, last in heaviest_apart(weights)
    ]
