"""Label sets, and which labels may join which. They come from files or data, never from code."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from arie.errors import ArieError
from arie.records import SAME_AS, Record, label_of


@dataclass(frozen=True)
class RelationRule:
    head: frozenset[str]
    tail: frozenset[str]
    symmetric: bool = False


@dataclass(frozen=True)
class Schema:
    """Labels are `Type` or `Type/Subtype`; constraints name entity types."""

    entities: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # entity labels whose kind is always "value"
    relations: dict[str, RelationRule] = field(default_factory=dict)
    events: dict[str, frozenset[str]] = field(default_factory=dict)  # label: its roles
    roles: dict[str, frozenset[str]] = field(default_factory=dict)  # role: its entity types
    kinds: tuple[str, ...] = ()
    realis: tuple[str, ...] = ()
    same_as: bool = False

    @cached_property
    def entity_labels(self) -> tuple[str, ...]:
        return self.entities + self.values

    @cached_property
    def node_labels(self) -> tuple[tuple[str, str], ...]:
        """(role, label) for each class of the node classifier."""
        return (
            *(("entity", label) for label in self.entity_labels),
            *(("trigger", label) for label in self.events),
        )

    @cached_property
    def edge_labels(self) -> tuple[tuple[str, str], ...]:
        """(source's role, label) for each class of the edge classifier; class 0 is no edge."""
        return (
            ("", ""),
            *(("entity", label) for label in self.relations),
            *([("entity", SAME_AS)] if self.same_as else []),
            *(("trigger", role) for role in self.roles),
        )

    @cached_property
    def _node_ids(self) -> dict[tuple[str, str], int]:
        return {label: at for at, label in enumerate(self.node_labels)}

    def node_id(self, role: str, label: str) -> int | None:
        """The class of this label, or else of its type."""
        return self._node_ids.get((role, label), self._node_ids.get((role, label.partition("/")[0])))

    def label_range(self, role: str) -> slice:
        """Where a role's labels lie among `node_labels`."""
        entities = len(self.entity_labels)
        return slice(0, entities) if role == "entity" else slice(entities, len(self.node_labels))

    def allows(self, role: str, source: str, label: str, target: str) -> bool:
        """Whether an edge `label` may go from a `role` node labelled `source` to an entity."""
        target_type = target.partition("/")[0]
        if role == "trigger":
            return label in self.events.get(source, ()) and target_type in self.roles[label]
        if label == SAME_AS:
            return self.same_as and source in self.entity_labels and target in self.entity_labels
        rule = self.relations.get(label)
        return rule is not None and source.partition("/")[0] in rule.head and target_type in rule.tail

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Schema":
        """A missing `head`, `tail` or `roles` allows everything."""

        def labelled(key: str) -> list[tuple[str, dict[str, Any]]]:
            return [
                (f"{rule['type']}/{name}" if "type" in rule else name, rule)
                for name, rule in data.get(key, {}).items()
            ]

        def names(listed: Any) -> tuple[str, ...]:
            if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
                raise ValueError(f"{listed!r} is not a list of names")
            return tuple(listed)

        if unknown := data.keys() - cls.__dataclass_fields__.keys():
            raise ValueError(f"unknown key {min(unknown)!r}")
        entities, values = names(data.get("entities", [])), names(data.get("values", []))
        types = [label.partition("/")[0] for label in entities + values]
        roles = {role: frozenset(names(kinds)) for role, kinds in data.get("roles", {}).items()}
        events = {
            label: frozenset(names(rule.get("roles", list(roles)))) for label, rule in labelled("events")
        }
        if undefined := frozenset().union(*events.values()) - roles.keys():
            raise ValueError(f'the role {min(undefined)!r} is not under "roles"')
        relations = {
            label: RelationRule(
                frozenset(names(rule.get("head", types))),
                frozenset(names(rule.get("tail", types))),
                bool(rule.get("symmetric")),
            )
            for label, rule in labelled("relations")
        }
        kinds, realis = names(data.get("kinds", [])), names(data.get("realis", []))
        return cls(entities, values, relations, events, roles, kinds, realis, bool(data.get("same_as")))

    def to_json(self) -> dict[str, Any]:
        return {
            "entities": list(self.entities),
            "values": list(self.values),
            "relations": {
                label: {"head": sorted(rule.head), "tail": sorted(rule.tail), "symmetric": rule.symmetric}
                for label, rule in self.relations.items()
            },
            "events": {label: {"roles": sorted(roles)} for label, roles in self.events.items()},
            "roles": {role: sorted(types) for role, types in self.roles.items()},
            "kinds": list(self.kinds),
            "realis": list(self.realis),
            "same_as": self.same_as,
        }

    @classmethod
    def read(cls, path: Path) -> "Schema":
        try:
            return cls.from_json(orjson.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise ArieError(f"{path}: not a schema file ({error}); see docs/training.md") from None

    @classmethod
    def infer(cls, records: Iterable[Record], base: "Schema | None" = None) -> "Schema":
        """The labels in `records`, joined as they are there or as `base` allows."""
        base = base or cls()
        kinds: dict[str, set[str | None]] = defaultdict(set)
        relations: dict[str, RelationRule] = {}
        events: dict[str, frozenset[str]] = {}
        roles: dict[str, frozenset[str]] = {}
        realis, same_as = set(), False
        for record in records:
            types = {entity["id"]: entity["type"] for entity in record.get("entities", ())}
            for entity in record.get("entities", ()):
                kinds[label_of(entity)].add(entity.get("kind"))
                same_as |= entity.get(SAME_AS) is not None
            for relation in record.get("relations", ()):
                label = label_of(relation)
                rule = relations.get(label) or base.relations.get(label)
                rule = rule or RelationRule(frozenset(), frozenset())
                head, tail = types[relation["head"]], types[relation["tail"]]
                relations[label] = RelationRule(rule.head | {head}, rule.tail | {tail}, rule.symmetric)
            for event in record.get("events", ()):
                label = label_of(event)
                events.setdefault(label, base.events.get(label, frozenset()))
                realis.add(event.get("realis"))
                for argument in event.get("arguments", ()):
                    role = argument["role"]
                    events[label] |= {role}
                    known = roles.get(role) or base.roles.get(role, frozenset())
                    roles[role] = known | {types[argument["entity"]]}
        values = sorted(label for label, seen in kinds.items() if seen - {None} == {"value"})
        entities = sorted(kinds.keys() - set(values))
        return cls(
            entities=tuple(entities),
            values=tuple(values),
            relations=dict(sorted(relations.items())),
            events={label: events[label] & frozenset(roles) for label in sorted(events)},
            roles=dict(sorted(roles.items())),
            kinds=tuple(sorted({kind for label in entities for kind in kinds[label] if kind})),
            realis=tuple(sorted(value for value in realis if value)),
            same_as=same_as,
        )
