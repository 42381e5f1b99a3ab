"""Scoring from Python, and the part of it that the command shares."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Any, NamedTuple

from arie.errors import RecordError
from arie.records import Record, check_record, is_failed
from arie.scoring.breakdown import Breakdown, all_rows
from arie.scoring.comparison import Comparison
from arie.scoring.facts import label_names
from arie.scoring.mistakes import look_alikes
from arie.scoring.pairing import Gold, Pairing
from arie.scoring.settings import Settings
from arie.streams.files import display_name
from arie.streams.reading import Item, ReadOptions, read_items

Source = str | os.PathLike[str] | Iterable[Record]


class Evaluation(NamedTuple):
    rows: list[Record]
    comparisons: list[Comparison]


def score(gold: Source, predicted: Source, baseline: Source | None = None, **options: Any) -> list[Record]:
    """The rows that `arie score` prints. Each source is a JSONL file's path, or records.

    Options are the fields of Settings, Pairing and Breakdown, `encoding` and `text_key`:
    `score(gold, predicted, strict=True, per_label=True)`. Remarks come as warnings.
    """
    return evaluate(gold, predicted, baseline, lambda text: warnings.warn(text, stacklevel=2), **options).rows


def evaluate(
    gold: Source,
    predicted: Source,
    baseline: Source | None,
    note: Callable[[str], None],
    encoding: str = "utf-8",
    text_key: str = "text",
    **options: Any,
) -> Evaluation:
    def taken(kind: Any) -> Any:
        return kind(
            **{field.name: options.pop(field.name) for field in fields(kind) if field.name in options}
        )

    settings: Settings = taken(Settings)
    pairing, breakdown = taken(Pairing), taken(Breakdown)
    if options:
        raise TypeError(f"unknown scoring option {min(options)!r}; see docs/scoring.md")
    unseen = {*settings.only, *settings.ignore, *settings.symmetric, *settings.label_map}

    def opened(name: str, source: Source) -> tuple[str, Iterator[Item]]:
        if isinstance(source, str | os.PathLike):
            name = display_name(path := os.fspath(source))
            return name, watched(
                read_items([path], ReadOptions(form="jsonl", encoding=encoding, text_key=text_key))
            )
        return name, watched(_checked(name, source))

    def watched(items: Iterator[Item]) -> Iterator[Item]:
        for item in items:
            if unseen and not (item.problem or is_failed(item.record)):
                unseen.difference_update(label_names(item.record, settings))
            item.raw = ""  # only filters need it, and the gold's items are kept
            yield item

    wanted = Gold(*opened("gold", gold), settings, pairing, note)
    new = wanted.compare(*opened("predicted", predicted))
    old = None if baseline is None else wanted.compare(*opened("baseline", baseline))
    if unseen:
        note(f"no record has the label {', '.join(map(repr, sorted(unseen)))}; check its spelling and case")
    for spellings in look_alikes(new):
        note(f"the labels {' and '.join(map(repr, spellings))} count as different; join them with --map")
    return Evaluation(all_rows(new, old, breakdown, settings.signature), new)


def _checked(name: str, records: Iterable[Record]) -> Iterator[Item]:
    for number, record in enumerate(records, 1):
        item = Item(f"{name}:{number}", {"id": str(number)}, "")
        try:
            if not isinstance(record, dict):
                raise RecordError("not a record; give a list of dictionaries, or a file's path")
            item.record |= record
            if not is_failed(record):
                check_record(item.record)
        except RecordError as error:
            item.problem = str(error)
        yield item
