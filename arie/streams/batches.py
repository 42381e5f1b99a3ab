"""Batches of whatever input has arrived, so that a slow producer is answered at once."""

import threading
from collections.abc import Iterator

from arie.records import Record
from arie.streams.reading import Item

FIRST_BATCH_CHARACTERS = 1_000


def weight(record: Record, raw: str = "") -> int:
    """A record's share of a batch. Empty records and users' keys count too, so memory stays flat."""
    text = record.get("text")
    return 50 + max(len(text) if isinstance(text, str) else 0, len(raw) // 16)


class _ReadAhead:
    """A thread reads items until they weigh `limit`, and waits for them to be taken."""

    def __init__(self, items: Iterator[Item]) -> None:
        self.waiting: list[Item] = []
        self.size, self.limit = 0, FIRST_BATCH_CHARACTERS
        self.ended = False
        self.failure: BaseException | None = None
        self.changed = threading.Condition()
        threading.Thread(target=self._read, args=(items,), daemon=True).start()

    def _read(self, items: Iterator[Item]) -> None:
        try:
            for item in items:
                with self.changed:
                    self.waiting.append(item)
                    self.size += weight(item.record, item.raw)
                    self.changed.notify()
                    self.changed.wait_for(lambda: self.size < self.limit)
        except BaseException as error:
            self.failure = error
        with self.changed:
            self.ended = True
            self.changed.notify()

    def take(self, most: int) -> list[Item]:
        with self.changed:
            self.changed.wait_for(lambda: self.waiting or self.ended)
            batch, self.waiting = self.waiting, []
            self.size, self.limit = 0, min(2 * self.limit, most)
            self.changed.notify()
        return batch


def ready_batches(items: Iterator[Item], most: int) -> Iterator[list[Item]]:
    """Batches start small, for a quick first answer, and double up to `most` characters."""
    reader = _ReadAhead(items)
    while batch := reader.take(most):
        yield batch
    if reader.failure:
        raise reader.failure
