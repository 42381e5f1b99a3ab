"""MUC (Vilain et al. 1995), B-cubed (Bagga and Baldwin 1998) and entity CEAF (Luo 2005).

Each function gives the numerator and denominator of recall; with its arguments swapped, of precision.
"""

from collections.abc import Callable, Hashable, Iterable

from scipy.optimize import linear_sum_assignment

Clusters = list[frozenset[Hashable]]
Metric = Callable[[Clusters, Clusters], tuple[float, float]]


def muc(key: Clusters, response: Clusters) -> tuple[float, float]:
    kept = sum(len(own & other) - 1 for own in key for other in response if own & other)
    return kept, sum(len(own) - 1 for own in key)


def b_cubed(key: Clusters, response: Clusters) -> tuple[float, float]:
    return sum(len(own & other) ** 2 / len(own) for own in key for other in response), sum(map(len, key))


def ceaf_e(key: Clusters, response: Clusters) -> tuple[float, float]:
    if not (key and response):
        return 0, len(key)
    likeness = [[2 * len(own & other) / (len(own) + len(other)) for other in response] for own in key]
    rows, columns = linear_sum_assignment(likeness, maximize=True)
    return sum(likeness[row][column] for row, column in zip(rows, columns, strict=True)), len(key)


def score(metric: Metric, documents: list[tuple[Clusters, Clusters]]) -> tuple[float, float, float]:
    """Precision, recall and F1 in percent, from counts summed over (key, response) pairs."""
    precision = _percent(metric(response, key) for key, response in documents)
    recall = _percent(metric(key, response) for key, response in documents)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def _percent(fractions: Iterable[tuple[float, float]]) -> float:
    numerators, denominators = zip(*fractions, strict=True)
    return 100 * sum(numerators) / (sum(denominators) or 1)
