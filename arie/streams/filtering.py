"""The work of every filter: one record out for each record in, in order."""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

from arie.errors import ArieError, RecordError
from arie.records import Record, is_failed
from arie.steps import Step
from arie.streams.batches import ready_batches
from arie.streams.jsonl import dump_json
from arie.streams.reading import Item

MakeStep = Callable[[], Step]


class Outcome(NamedTuple):
    """What became of one batch."""

    lines: bytes
    records: int
    failures: int  # bad records that were kept
    stop: str | None  # why the run must end after these lines


def in_process(
    make_step: MakeStep, items: Iterator[Item], keep_errors: bool
) -> Generator[Outcome, None, None]:
    step = make_step()
    batches = (
        ready_batches(items, step.batch_characters) if step.batch_characters else ([item] for item in items)
    )
    return (process(step, batch, keep_errors) for batch in batches)


def process(step: Step, batch: list[Item], keep_errors: bool) -> Outcome:
    accepted, stop = [], None
    try:
        for item in batch:
            _prepare(step, item, keep_errors)
            accepted.append(item)
    except ArieError as error:
        stop = str(error)  # the records before it are still owed
    step.run([item.record for item in accepted if not (item.problem or is_failed(item.record))])
    lines = []
    try:
        for item in accepted:
            lines.append(_line(item, keep_errors))
    except ArieError as error:
        stop = str(error)
    failures = sum(item.problem is not None for item in accepted)
    return Outcome(b"".join(lines), len(lines), failures, stop)


def _prepare(step: Step, item: Item, keep_errors: bool) -> None:
    try:
        if not (item.problem or is_failed(item.record)):
            step.prepare(item.record)
    except RecordError as error:
        item.problem = str(error)
    except ArieError as error:  # the record names a model or a schema that is not there
        raise ArieError(f"{item.place}: {error}") from None
    if item.problem and not keep_errors:
        raise ArieError(f"{item.place}: {item.problem}")


def _line(item: Item, keep_errors: bool) -> bytes:
    try:
        return dump_json(failure_record(item) if item.problem else item.record)
    except RecordError as error:
        item.problem = str(error)
        if not keep_errors:
            raise ArieError(f"{item.place}: {error}") from None
        return dump_json(failure_record(item))


def failure_record(item: Item) -> Record:
    raw = item.raw.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return {"id": item.record["id"], "error": f"{item.place}: {item.problem}", "raw": raw}
