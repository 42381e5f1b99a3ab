"""The `tag-rules` step: matches become nodes, in the schema's labels, beside a model's own."""

from bisect import bisect_left, bisect_right
from functools import cache

from arie.decoding.greedy import likeliest
from arie.records import RESULT_KEYS, Record, discard, require
from arie.rules.matching import Match, RuleSet
from arie.rules.tagging import builtin_rules
from arie.runtime.loading import stamped_model
from arie.schema import Schema
from arie.steps import Step, check_depth, find_schema
from arie.values import VALUE_TYPES

# What other schemas call the rules' types.
ALSO_CALLED = {"PER": ("PERS", "PERSON"), "LOC": ("LOCATION",), "ORG": ("ORGANIZATION",)}


class TagRules(Step):
    def __init__(
        self,
        rules: RuleSet | None = None,
        schema: str | Schema | None = None,
        model: str | None = None,
        only_missing: bool = False,
    ) -> None:
        """`schema` and `model` are as for Decode. With neither, and no stamp, the rules' own types stay.

        `only_missing` leaves out the built-in rules' matches of the types that the schema has.
        """
        self.rules, self.only_missing = rules or builtin_rules(), only_missing
        self.schema, self.model = schema, model
        self._find_schema = cache(find_schema)

    def prepare(self, record: Record) -> None:
        require(record, "tokens")
        check_depth(record.get("nodes", []))
        stamp, schema = record.get("arie", {}), self.schema
        if not isinstance(schema, Schema):
            chosen = {"model": self.model, "schema": schema}
            stamp = stamp | {key: name for key, name in chosen.items() if name}
            schema = self._find_schema(stamped_model(stamp), stamp.get("schema"))
            if stamp:
                record["arie"] = stamp
        known = {label.partition("/")[0] for label in schema.entity_labels} if schema else set()
        found = []
        for match in self.rules.matches(record["text"]):
            names = (match.finer, match.type, *ALSO_CALLED.get(match.type, ()))
            label = next((name for name in names if name in known), None)
            if match.own or not (self.only_missing and label):
                found.append((match, _node(match, label, schema)))
        discard(record, *RESULT_KEYS)
        _merge(record, found)


def _node(match: Match, label: str | None, schema: Schema | None) -> Record:
    node = {"start": match.start, "end": match.end, "role": "entity", "scores": {label or match.type: 1.0}}
    kind = "value" if match.type in VALUE_TYPES else "name"
    if not (schema and label) or kind in schema.kinds or label in schema.values:
        node["kind"] = kind
    return node | ({"value": match.value} if match.value else {}) | {"rule": match.rule}


def _merge(record: Record, found: list[tuple[Match, Record]]) -> None:
    """A tagger's nodes stay. See "Overlaps" in docs/rules.md."""
    nodes = record.get("nodes", [])
    starts, ends = [match.start for match, _ in found], [match.end for match, _ in found]
    refused = set()
    for node in nodes:
        label = likeliest(node["scores"], node["scores"], 0) if node["role"] == "entity" else None
        if label is None:
            continue
        start, end = node["start"], node["end"]
        for at in range(bisect_right(ends, start), bisect_left(starts, end)):
            match, new = found[at]
            alike = label.partition("/")[0] in new["scores"]
            same = (start, end) == (match.start, match.end)
            nested = (start <= match.start and match.end <= end) or (
                match.start <= start and end <= match.end
            )
            if same and alike:
                node.update({key: new[key] for key in ("value", "rule") if key in new})
                refused.add(at)
            elif not match.own and (alike or same or not nested):
                refused.add(at)
    added = [new for at, (_, new) in enumerate(found) if at not in refused]
    record["nodes"] = merged = nodes + added
    if nodes and added:
        order = sorted(range(len(merged)), key=lambda at: (merged[at]["start"], merged[at]["end"]))
        record["nodes"] = [merged[at] for at in order]
        moved = {old: new for new, old in enumerate(order)}
        for edge in record.get("edges", ()):
            edge.update(source=moved[edge["source"]], target=moved[edge["target"]])
