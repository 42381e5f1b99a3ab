"""A tally of whatever a conversion dropped or changed."""

from collections import Counter

from arie.records import SAME_AS, Record

# A record has this key, set to true, if its text is another format's words joined by spaces.
TOKENIZED = "tokenized"

_NOT_FACTS = frozenset({"text", "sentences", "tokens", "arie", "entities", "relations", "events", TOKENIZED})
_STRUCTURE = frozenset(
    {"id", "start", "end", "text", "type", "subtype", "head", "tail", "arguments", "entity", "role"}
)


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
        return [f"{what}: {count} (first at {self.first[what]})" for what, count in self.counts.items()]

    def drop_lists(self, record: Record, *keys: str) -> None:
        for key in keys:
            self.add(f"{key} dropped", len(record.get(key, ())))
        if "events" in keys:
            arguments = sum(len(event.get("arguments", ())) for event in record.get("events", ()))
            self.add("arguments dropped", arguments)

    def drop_keys(self, record: Record, held: tuple[str, ...] = ("id",)) -> None:
        """Count the record's own keys, but for those that the format holds."""
        for key in record:
            if key not in _NOT_FACTS and key not in held:
                self.add(f'records that lose their "{key}"')

    def drop_fields(self, name: str, items: list[Record], held: tuple[str, ...] = ()) -> None:
        """Count the fields of entities, relations, events or arguments beyond their span and label."""
        for item in items:
            for key in item:
                if key not in _STRUCTURE and key not in held and (key != SAME_AS or item[key] is not None):
                    self.add(f'{name} that lose their "{key}"')
