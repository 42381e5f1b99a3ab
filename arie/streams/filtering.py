"""The loop of every filter: one record out for each record in, in order."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from arie.errors import ArieError, RecordError
from arie.records import Record, is_failed
from arie.streams.batches import ready_batches
from arie.streams.jsonl import dump_json
from arie.streams.reading import Item

if TYPE_CHECKING:
    from arie.steps import Step


def run_filter(
    step: "Step", items: Iterator[Item], write: Callable[[bytes, int], None], keep_errors: bool
) -> int:
    """Gives the number of bad records that were kept. `write` gets lines, and their count."""
    failures = 0
    for batch in ready_batches(items) if step.batched else ([item] for item in items):
        accepted, stop = [], None
        try:
            for item in batch:
                _prepare(step, item, keep_errors)
                accepted.append(item)
        except ArieError as error:
            stop = error  # the records before it are still owed
        step.run([item.record for item in accepted if not (item.problem or is_failed(item.record))])
        write(b"".join(map(_line, accepted)), len(accepted))
        if stop:
            raise stop
        failures += sum(item.problem is not None for item in batch)
    return failures


def _prepare(step: "Step", item: Item, keep_errors: bool) -> None:
    try:
        if not (item.problem or is_failed(item.record)):
            step.prepare(item.record)
    except RecordError as error:
        item.problem = str(error)
    except ArieError as error:  # the record names a model or a schema that is not there
        raise ArieError(f"{item.place}: {error}") from None
    if item.problem and not keep_errors:
        raise ArieError(f"{item.place}: {item.problem}")


def _line(item: Item) -> bytes:
    return dump_json(_failure(item) if item.problem else item.record)


def _failure(item: Item) -> Record:
    raw = item.raw.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return {"id": item.record["id"], "error": f"{item.place}: {item.problem}", "raw": raw}
