"""Scores for pairs of gold and predicted records."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from arie.records import Record
from arie.scoring.facts import facts_of

MAIN_TASKS = ("entity", "relation", "trigger", "role")


def score_pairs(pairs: Iterable[tuple[Record, Record]]) -> list[Record]:
    """One row for each task that the gold is labelled for, then `overall`, the thesis's F_g."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for gold, predicted in pairs:
        found = facts_of(predicted)
        for task, wanted in facts_of(gold).items():
            got = found.get(task, {})
            counts[task].update(gold=len(wanted), predicted=len(got), correct=len(wanted.keys() & got.keys()))
    rows = []
    for task in (task for task in MAIN_TASKS if task in counts):
        count = counts[task]
        f1 = 200 * count["correct"] / max(1, count["gold"] + count["predicted"])
        rows.append({"task": task, "f1": round(f1, 2), **count})
    overall = sum(row["f1"] * row["gold"] for row in rows) / max(1, sum(row["gold"] for row in rows))
    return [*rows, {"task": "overall", "f1": round(overall, 2)}]
