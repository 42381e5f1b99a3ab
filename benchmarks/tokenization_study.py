"""The tables of docs/tokenization.md: python tokenization_study.py GOLD FOLDER SCHEME...

FOLDER has a model for each scheme, and its SCHEME.test.jsonl: what it found in the text of GOLD.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import arie
from arie.records import Record
from arie.runtime.loading import Bundle
from arie.scoring.api import Source
from arie.scoring.settings import MAIN_TASKS, OVERALL
from arie.streams.reading import read_records
from arie.training.reachable import on_tokens, within_sentences

TASKS = (*MAIN_TASKS, OVERALL)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")
    print()


def by_task(gold: Source, predicted: Source, **options: bool) -> dict[str, Record]:
    return {row["task"]: row for row in arie.score(gold, predicted, **options)}


def fact_counts(records: list[Record]) -> list[int]:
    """As `arie score` counts them."""
    rows = by_task(records, records)
    return [rows[task]["gold"] for task in MAIN_TASKS]


def f1_scores(gold: Source, predicted: Source) -> list[str]:
    exact, tolerant = by_task(gold, predicted), by_task(gold, predicted, tolerant=True)
    return [f"{exact[task]['f1'] or 0:.1f} / {tolerant[task]['f1'] or 0:.1f}" for task in TASKS]


def reachable(segmented: list[Record], scheme: str, model: Path) -> list[Record]:
    [head] = Bundle(str(model)).config.heads.values()
    records = arie.tokenize(segmented, scheme, str(model))
    return [on_tokens(record, list(head.joined.values()).__contains__) for record in records]


def main(path: str, folder: str, *schemes: str) -> None:
    gold = list(read_records([path]))
    segmented = arie.segment(gold)
    stages = {"sentences": list(map(within_sentences, segmented))}
    stages |= {f"`{scheme}`": reachable(segmented, scheme, Path(folder, scheme)) for scheme in schemes}
    counts = ([name, *fact_counts(records)] for name, records in ({"gold": gold} | stages).items())
    print_table("Facts that are left", ["After", *MAIN_TASKS], counts)
    ceilings = ([name, *f1_scores(gold, records)] for name, records in stages.items())
    print_table("Ceilings: F1, exact / tolerant", ["After", *TASKS], ceilings)
    scores = ([f"`{scheme}`", *f1_scores(gold, Path(folder, f"{scheme}.test.jsonl"))] for scheme in schemes)
    print_table("Models: F1, exact / tolerant", ["Scheme", *TASKS], scores)
    *others, last = (Path(folder, f"{scheme}.test.jsonl") for scheme in schemes)
    for other, scheme in zip(others, schemes, strict=False):
        row = arie.score(gold, last, other, tolerant=True)[-1]
        print(f"`{schemes[-1]}` less `{scheme}`, overall and tolerant: {row['change']:+.1f}, p = {row['p']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
