"""Precision, recall and F1, in percent, from counts that add up over documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from arie.records import Record
from arie.scoring.comparison import Comparer, Comparison
from arie.scoring.settings import MAIN_TASKS, OVERALL, TASKS, THESIS

METRICS = ("precision", "recall", "f1")
COUNTS = ("gold", "predicted", "correct")

Counts = Sequence[int]  # as COUNTS names them
Measures = tuple[float, ...]  # as METRICS names them


def counts_of(comparison: Comparison, task: str) -> Counts:
    if task not in comparison.wanted:
        return 0, 0, 0
    wanted, found = comparison.wanted[task], comparison.found[task]
    return len(wanted), len(found), len(wanted.keys() & found.keys())


def measures(counts: Counts) -> Measures:
    gold, predicted, correct = counts
    return (
        100 * correct / (predicted or 1),
        100 * correct / (gold or 1),
        200 * correct / (gold + predicted or 1),
    )


def task_measures(totals: Mapping[str, Counts]) -> dict[str, Measures]:
    """`overall` is the thesis's F_g: the main tasks' mean, each weighted by its gold facts."""
    measured = {task: measures(counts) for task, counts in totals.items()}
    main = [task for task in MAIN_TASKS if task in totals]
    return measured | {OVERALL: _mean([measured[t] for t in main], [totals[t][0] for t in main])}


def task_rows(comparisons: Sequence[Comparison]) -> list[Record]:
    """One row for each main task that the gold is labelled for, the value tasks in use, then `overall`."""
    labelled = {task for comparison in comparisons for task in comparison.wanted}
    totals = {t: _total(counts_of(c, t) for c in comparisons) for t in TASKS if t in labelled}
    totals = {task: counts for task, counts in totals.items() if task in MAIN_TASKS or any(counts)}
    measured = task_measures(totals)
    totals[OVERALL] = _total(totals[task] for task in MAIN_TASKS if task in totals)
    return [{"task": task, **_fields(measured[task], counts)} for task, counts in totals.items()]


def label_rows(comparisons: Iterable[Comparison], task: str) -> list[Record]:
    return [
        {"task": task, "label": label, **_fields(measures(counts), counts)}
        for label, counts in _label_counts(comparisons, task).items()
    ]


def macro_row(comparisons: Iterable[Comparison], task: str) -> Record:
    """The plain mean over the labels that either side uses."""
    counts = _label_counts(comparisons, task).values()
    mean = _mean(list(map(measures, counts)), [1] * len(counts))
    return {"task": task, "average": "macro", **_fields(mean, _total(counts))}


def score_pairs(pairs: Iterable[tuple[Record, Record]]) -> list[Record]:
    """The main tasks' rows and `overall`, by default settings, for a trainer: an F1 is never null."""
    listed = list(pairs)
    comparer = Comparer((gold for gold, _ in listed), THESIS)
    rows = task_rows([comparer.compare(*pair) for pair in listed])
    return [row | {"f1": row["f1"] or 0.0} for row in rows if row["task"] in (*MAIN_TASKS, OVERALL)]


def _label_counts(comparisons: Iterable[Comparison], task: str) -> dict[str, Counts]:
    labels: dict[str, list[str]] = defaultdict(list)
    for _, wanted, found in comparisons:
        if task in wanted:
            correct = wanted[task].keys() & found[task].keys()
            for name, facts in zip(COUNTS, (wanted[task], found[task], correct), strict=True):
                labels[name] += (fact.label for fact in facts)
    gold, predicted, right = (Counter(labels[name]) for name in COUNTS)
    return {label: (gold[label], predicted[label], right[label]) for label in sorted(gold | predicted)}


def _total(counts: Iterable[Counts]) -> Counts:
    return tuple(map(sum, zip((0, 0, 0), *counts, strict=True)))


def _mean(measured: Sequence[Measures], weights: Sequence[int]) -> Measures:
    return tuple(
        fsum(own[at] * weight for own, weight in zip(measured, weights, strict=True)) / (sum(weights) or 1)
        for at in range(len(METRICS))
    )


def _fields(measured: Measures, counts: Counts) -> Record:
    """With nothing wanted and nothing predicted there is no score, rather than 0 or 100."""
    scores = (round(value, 2) if any(counts) else None for value in measured)
    return dict(zip(METRICS + COUNTS, (*scores, *counts), strict=True))
