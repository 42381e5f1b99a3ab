"""Each gold record with its prediction. Whatever does not pair is refused or reported, never skipped."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from arie.errors import ArieError, RecordError
from arie.records import Record, is_failed
from arie.scoring.comparison import Comparer, Comparison
from arie.scoring.facts import labelled_tasks
from arie.scoring.settings import Settings
from arie.streams.reading import Item

_NAMED_IDS = 10


@dataclass(frozen=True)
class Pairing:
    by_order: bool = False
    allow_missing: bool = False
    allow_extra: bool = False


class Gold:
    """The gold records are held in memory; predictions stream past them, in any order."""

    def __init__(
        self,
        name: str,
        items: Iterable[Item],
        settings: Settings,
        pairing: Pairing,
        note: Callable[[str], None],
    ) -> None:
        self.pairing, self.note = pairing, note
        self.items: dict[str, Item] = {}
        for number, item in enumerate(items):
            key = self._key(number, item, self.items)
            if is_failed(item.record):
                raise ArieError(f"{item.place}: a failed record cannot be gold; mend it or remove it")
            self.items[key] = item
        self.records = [item.record for item in self.items.values()]
        if not any(map(labelled_tasks, self.records)):
            cause = 'no record has "entities", "relations" or "events"' if self.records else "no records"
            raise ArieError(f"{name}: {cause}; give the labelled file first, then the predictions")
        self._comparer = Comparer(self.records, settings)

    def compare(self, name: str, items: Iterable[Item]) -> list[Comparison]:
        """In order of id, so that no result depends on the order of either file."""
        seen: dict[str, Item] = {}
        compared, extra, failed, nameless = {}, [], [], 0
        for number, item in enumerate(items):
            key, record = self._key(number, item, seen), item.record
            seen[key] = Item(item.place, {}, "")
            if is_failed(record):
                failed.append(record)
                nameless += key not in self.items  # its line was too broken to give its id
            elif key not in self.items:
                extra.append({"id": record["id"]})
            else:
                _check_prediction(item, self.items[key])
            if key in self.items:
                compared[key] = self._compare(self.items[key], item)
        missing = [item.record for key, item in self.items.items() if key not in compared]
        self._report(name, missing, extra, failed, nameless)
        return [compared.get(key) or self._compare(self.items[key], None) for key in sorted(self.items)]

    def _key(self, number: int, item: Item, seen: dict[str, Item]) -> str:
        if item.problem:
            raise ArieError(f"{item.place}: {item.problem}")
        # Tables and file names turn the id 7 into "7".
        key = str(number if self.pairing.by_order else item.record.get("id", item.place))
        if key in seen:
            raise ArieError(
                f"{item.place}: the id {key!r} is already at {seen[key].place}; "
                "give each record its own, or pair them with --by-order"
            )
        return key

    def _compare(self, gold: Item, predicted: Item | None) -> Comparison:
        try:
            return self._comparer.compare(gold.record, predicted.record if predicted else None)
        except RecordError as error:
            places = f"{predicted.place} or {gold.place}" if predicted else gold.place
            raise ArieError(f"{places}: {error}") from None

    def _report(
        self, name: str, missing: list[Record], extra: list[Record], failed: list[Record], nameless: int
    ) -> None:
        problems, remedies = [], []
        if len(missing) > nameless and not self.pairing.allow_missing:
            problems.append(f"no prediction for {_counted(missing, 'gold record')}")
            remedies.append("count them as misses with --allow-missing")
        if extra and not self.pairing.allow_extra:
            problems.append(f"no gold for {_counted(extra, 'prediction')}")
            remedies.append("leave them out with --allow-extra")
        if len(problems) > 1 and len(missing) == len(extra):
            remedies = ["make the ids agree, or pair the records with --by-order"]
        if problems:
            raise ArieError(f"{name}: {' and '.join(problems)}; {' and '.join(remedies)}")
        if failed:
            self.note(f"{name}: {_counted(failed, 'failed record')} counted as misses")
        if missing:
            self.note(f"{name}: no prediction for {_counted(missing, 'gold record')}; counted as misses")
        if extra:
            self.note(f"{name}: no gold for {_counted(extra, 'prediction')}; left out")


def _check_prediction(item: Item, gold: Item) -> None:
    record, text = item.record, gold.record["text"]
    if record["text"] != text:
        at = next(at for at, (one, other) in enumerate(zip_longest(record["text"], text)) if one != other)
        raise ArieError(
            f"{item.place}: the text of {record['id']!r} differs from {gold.place} at character {at} "
            f"({record['text'][at : at + 20]!r}, not {text[at : at + 20]!r}); predict on the gold's own text"
        )
    if not labelled_tasks(record) and labelled_tasks(gold.record) and record.keys() & {"nodes", "tokens"}:
        raise ArieError(f'{item.place}: no "entities" key; run `arie decode` first')


def _counted(records: Sequence[Record], noun: str) -> str:
    ids = sorted(repr(record.get("id")) for record in records)
    more = ", ..." if len(ids) > _NAMED_IDS else ""
    return f"{len(ids)} {noun}{'s' * (len(ids) > 1)} ({', '.join(ids[:_NAMED_IDS])}{more})"
