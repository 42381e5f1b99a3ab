"""Batches of whatever input has arrived, so that a slow producer is answered at once."""

import threading
from collections.abc import Iterator

from arie.records import Record
from arie.streams.reading import Item

BATCH_CHARACTERS = 60_000


def weight(record: Record) -> int:
    """A record's share of a batch. Empty records count too, so that a batch of them ends."""
    text = record.get("text")
    return 50 + (len(text) if isinstance(text, str) else 0)


def ready_batches(
    items: Iterator[Item], first: int = 1_000, most: int = BATCH_CHARACTERS
) -> Iterator[list[Item]]:
    """A thread reads one batch ahead. Batches start small, for a quick first answer, and double."""
    waiting: list[Item] = []
    changed = threading.Condition()
    size, limit = 0, first
    outcome: list[BaseException | None] = []

    def read() -> None:
        nonlocal size
        failure = None
        try:
            for item in items:
                with changed:
                    waiting.append(item)
                    size += max(weight(item.record), len(item.raw) // 16)
                    changed.notify()
                    changed.wait_for(lambda: size < limit)
        except BaseException as error:
            failure = error
        with changed:
            outcome.append(failure)
            changed.notify()

    threading.Thread(target=read, daemon=True).start()
    while True:
        with changed:
            changed.wait_for(lambda: waiting or outcome)
            batch, size, limit = waiting.copy(), 0, min(2 * limit, most)
            waiting.clear()
            changed.notify()
        if batch:
            yield batch
        elif outcome[0]:
            raise outcome[0]
        else:
            return
