"""The labels that another tool's configuration must offer: those written, and those of `--schema`."""

from collections import defaultdict

from arie.records import SAME_AS, Record, label_of

KINDS = ("name", "nominal", "pronoun", "value")
REALIS = ("actual", "negated", "potential")


class LabelSets:
    def __init__(self, schema_name: str | None) -> None:
        self.entities: set[str] = set()
        self.relations, self.kinds, self.realis = {SAME_AS}, set(KINDS), set(REALIS)
        self.symmetric: set[str] = set()
        self.events: dict[str, set[str]] = defaultdict(set)  # label: its roles
        if schema_name:
            from arie.steps import find_schema

            schema = find_schema(None, schema_name)
            assert schema  # since it was named
            self.entities.update(schema.entity_labels)
            self.relations.update(schema.relations)
            self.symmetric.update(label for label, rule in schema.relations.items() if rule.symmetric)
            self.events.update({label: set(roles) for label, roles in schema.events.items()})

    def add(self, record: Record) -> None:
        entities, events = record.get("entities", ()), record.get("events", ())
        self.entities.update(map(label_of, entities))
        self.kinds.update(entity["kind"] for entity in entities if entity.get("kind"))
        self.relations.update(map(label_of, record.get("relations", ())))
        self.realis.update(event["realis"] for event in events if event.get("realis"))
        for event in events:
            self.events[label_of(event)].update(argument["role"] for argument in event.get("arguments", ()))
