"""A tally of whatever a conversion dropped or changed."""

from collections import Counter
from collections.abc import Iterable

from arie.formats.parts import FACT_KEYS, arguments_of, extra_fields, own_keys
from arie.records import Record


class Losses:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, str] = {}
        self.place = ""  # of the record in hand

    def add(self, what: str, count: int = 1, place: str | None = None) -> None:
        if count:
            self.counts[what] += count
            self.first.setdefault(what, place or self.place)

    def lines(self) -> list[str]:
        return [
            f"{what}: {count} ({'first ' * (count > 1)}at {self.first[what]})"
            for what, count in self.counts.items()
        ]

    def drop_keys(self, record: Record, held: Iterable[str] = ("id",)) -> None:
        """Count the user's own keys, but for those that the format holds."""
        for key in own_keys(record):
            if key not in held:
                self.add(f'records that lose their "{key}"')

    def drop_facts(self, record: Record, **held: Iterable[str] | None) -> None:
        """`held` names the lists that the format has, with the extra fields of each; None is all of them."""
        lists = {key: record.get(key, ()) for key in (*FACT_KEYS, "clusters", "nodes", "edges")}
        for key, items in (lists | {"arguments": arguments_of(record)}).items():
            if key not in held:
                self.add(f"{key} dropped", len(items))
            elif (fields := held[key]) is not None:
                for item in items:
                    for field in extra_fields(item):
                        if field not in fields:
                            self.add(f'{key} that lose their "{field}"')
