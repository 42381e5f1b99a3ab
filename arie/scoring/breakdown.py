"""All the rows that were asked for: by task, label and group, and beside a baseline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arie.errors import ArieError
from arie.records import Record
from arie.scoring.comparison import Comparison
from arie.scoring.mistakes import confusion_rows
from arie.scoring.scores import label_rows, macro_row, task_rows
from arie.scoring.settings import OVERALL
from arie.streams.jsonl import dump_json

ID_PREFIX = "id-prefix"


@dataclass(frozen=True)
class Breakdown:
    per_label: bool = False
    macro: bool = False
    confusion: bool = False
    by: Sequence[str] = ()
    samples: int = 1000
    seed: int = 0


def all_rows(
    new: Sequence[Comparison], old: Sequence[Comparison] | None, breakdown: Breakdown, signature: str
) -> list[Record]:
    """The whole file's rows, then each group's. `old` is the baseline on the same documents."""
    rows = _rows(new, old, breakdown)
    for key in [breakdown.by] if isinstance(breakdown.by, str) else breakdown.by:
        for group, members in _groups(new, key):
            own = _rows([new[at] for at in members], old and [old[at] for at in members], breakdown)
            rows += ({"task": row["task"], "by": key, "group": group} | row for row in own)
    resampling = f"|bootstrap:{breakdown.samples}|seed:{breakdown.seed}"
    return [row | {"signature": signature + (resampling if "p" in row else "")} for row in rows]


def _rows(new: Sequence[Comparison], old: Sequence[Comparison] | None, breakdown: Breakdown) -> list[Record]:
    rows, totals = [], _beside(task_rows(new), old and task_rows(old))
    if old:
        from arie.scoring.bootstrap import paired_bootstrap  # numpy is slow to import

        tests = paired_bootstrap(new, old, breakdown.samples, breakdown.seed)
        totals = [row | tests[row["task"]] for row in totals]
    for row in totals:
        rows.append(row)
        if (task := row["task"]) == OVERALL:
            continue
        if breakdown.macro:
            rows += _beside([macro_row(new, task)], old and [macro_row(old, task)])
        if breakdown.per_label:
            rows += _beside(label_rows(new, task), old and label_rows(old, task))
        if breakdown.confusion:
            rows += confusion_rows(new, task)
    return rows


def _beside(rows: list[Record], baseline: Sequence[Any] | None) -> list[Record]:
    if baseline is None:
        return rows
    before = {(row["task"], row.get("label")): row["f1"] for row in baseline}
    for row in rows:
        f1 = row["baseline"] = before.get((row["task"], row.get("label")))
        row["change"] = None if None in (f1, row["f1"]) else round(row["f1"] - f1, 2)
    return rows


def _groups(comparisons: Sequence[Comparison], key: str) -> list[tuple[Any, list[int]]]:
    """Each value of the key with its documents' indexes. Those that lack it make the group null."""
    values, members = {}, defaultdict(list)
    for at, comparison in enumerate(comparisons):
        value = _value(comparison.gold, key)
        name = dump_json(value)  # a list or an object cannot be a dictionary's key
        values[name] = value
        members[name].append(at)
    if list(values.values()) == [None]:
        raise ArieError(f"no gold record has the key {key!r}, which --by names; add it to the gold file")

    def place(name: bytes) -> tuple[bool, float, bytes]:
        return values[name] is None, values[name] if isinstance(values[name], int | float) else 0, name

    return [(values[name], members[name]) for name in sorted(values, key=place)]


def _value(record: Record, key: str) -> Any:
    if key in record:
        return record[key]
    if key == ID_PREFIX:
        return str(record["id"]).partition(":")[0]
    value: Any = record
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value
