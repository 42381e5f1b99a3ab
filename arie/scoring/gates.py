"""Pass or fail: a floor under a score, and a limit to its drop from a baseline.

Gates read the rounded figures, so what is printed is what is judged.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arie.errors import ArieError
from arie.records import Record
from arie.scoring.comparison import Comparison
from arie.scoring.scores import label_rows
from arie.scoring.settings import OVERALL, TASKS

_NUMBER = r"(?P<number>\d+\.?\d*|\.\d+)%?"
_TASK = f"(?P<task>{'|'.join((*TASKS, OVERALL))})"
_FLOOR = re.compile(rf"{_TASK}(?::(?P<label>.+?))?(?:\.(?P<metric>precision|recall|f1))?\s*=\s*{_NUMBER}")
_DROP = re.compile(rf"(?:{_TASK}\s*=\s*)?{_NUMBER}")
_TASK_HINT = f"the tasks are {', '.join(TASKS)} and {OVERALL}"


class Floor(NamedTuple):
    task: str
    label: str | None
    metric: str
    least: float


class Verdict(NamedTuple):
    task: str
    name: str  # the same in every run, so that CI can follow it
    passed: bool
    detail: str


def parse_floor(text: str) -> Floor:
    if not (match := _FLOOR.fullmatch(text.strip())):
        raise ArieError(f"--min {text}: write it as entity=80, entity:PER=90 or role.recall=60; {_TASK_HINT}")
    return Floor(match["task"], match["label"], match["metric"] or "f1", float(match["number"]))


def parse_drop(text: str) -> tuple[str | None, float]:
    """The task, or None for all of them, and the points that it may lose."""
    if not (match := _DROP.fullmatch(text.strip())):
        raise ArieError(f"--max-drop {text}: write it as 0.5 or role=2; {_TASK_HINT}")
    return match["task"], float(match["number"])


def whole_rows(rows: Sequence[Record]) -> dict[str, Record]:
    """Each task's row for all labels and all documents."""
    return {r["task"]: r for r in rows if r.keys().isdisjoint(("by", "label", "average", "count"))}


def judge_floor(floor: Floor, rows: Sequence[Record], comparisons: Sequence[Comparison]) -> Verdict:
    if floor.label is None:
        subject, row = floor.task, whole_rows(rows).get(floor.task)
    else:
        subject = f"{floor.task}:{floor.label}"
        row = next((r for r in label_rows(comparisons, floor.task) if r["label"] == floor.label), None)
    value = _judged("--min", subject, row)[floor.metric]
    passed = value >= floor.least
    detail = f"{subject} {floor.metric} is {value:.2f}, {'at least' if passed else 'under'} {floor.least:g}"
    return Verdict(floor.task, f"{subject} {floor.metric} at least {floor.least:g}", passed, detail)


def judge_drops(
    limits: dict[str | None, float], alpha: float | None, rows: Sequence[Record]
) -> list[Verdict]:
    """With `alpha`, a drop past its limit fails only if the bootstrap finds the change significant."""
    by_task, verdicts = whole_rows(rows), []
    for task in (*TASKS, OVERALL):
        if task not in limits and not (None in limits and by_task.get(task, {}).get("gold")):
            continue
        row, limit = _judged("--max-drop", task, by_task.get(task)), limits[task if task in limits else None]
        too_far, change = -row["change"] > limit, f"{row['change']:+.2f}"
        excused = too_far and alpha is not None and row["p"] > alpha
        detail = (
            f"{task} f1 went from {row['baseline']:.2f} to {row['f1']:.2f} ({change}, p = {row['p']:g}), "
            f"{'past' if too_far else 'within'} the allowed drop of {limit:g}"
        ) + (f", but not significant at {alpha:g}" if excused else "")
        verdicts.append(Verdict(task, f"{task} f1 drops {limit:g} at most", excused or not too_far, detail))
    if limits and not verdicts:
        _judged("--max-drop", "any task", None)
    return verdicts


def _judged(option: str, subject: str, row: Record | None) -> Record:
    """A gate that has nothing to measure is a mistake, and must not pass."""
    if not row or not row["gold"]:
        raise ArieError(f"{option}: the gold has no facts of {subject}; label some, or remove the gate")
    return row
