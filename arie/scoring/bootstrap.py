"""A paired bootstrap over documents (Koehn 2004), from each document's counts."""

from collections.abc import Sequence

import numpy as np

from arie.records import Record
from arie.scoring.comparison import Comparison
from arie.scoring.scores import counts_of, task_measures
from arie.scoring.settings import OVERALL, TASKS

_ROUNDING_NOISE = 9  # decimals


def paired_bootstrap(
    new: Sequence[Comparison], old: Sequence[Comparison], samples: int, seed: int
) -> dict[str, Record]:
    """For each task, the 95% interval of the change in F1, and the two-sided p-value of no change."""
    counts = np.array(  # [documents, systems, tasks, counts]
        [[[counts_of(c, task) for task in TASKS] for c in pair] for pair in zip(new, old, strict=True)],
        dtype=float,
    )
    documents, flat = len(counts), counts.reshape(len(counts), -1)
    random = np.random.RandomState(seed)  # unlike Generator's, its stream is the same in every numpy
    tasks = (*TASKS, OVERALL)
    changes = np.empty((samples, len(tasks)))
    for sample in range(samples):
        draws = np.bincount(random.randint(documents, size=documents), minlength=documents)
        totals = (draws @ flat).reshape(counts.shape[1:]).tolist()
        after, before = (task_measures(dict(zip(TASKS, own, strict=True))) for own in totals)
        changes[sample] = [after[task][-1] - before[task][-1] for task in tasks]
    changes = changes.round(_ROUNDING_NOISE)
    rarer_sign = np.minimum((changes <= 0).sum(0), (changes >= 0).sum(0))
    p_values = np.minimum(1, 2 * (rarer_sign + 1) / (samples + 1)).tolist()
    lows, highs = np.percentile(changes, (2.5, 97.5), axis=0).tolist()
    return {
        task: {"low": round(low, 2) + 0.0, "high": round(high, 2) + 0.0, "p": float(f"{p:.3g}")}
        for task, low, high, p in zip(tasks, lows, highs, p_values, strict=True)
    }
