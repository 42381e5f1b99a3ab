"""Gold records as training examples: one for each window, with its tags, nodes and edges."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arie.decoding.selection import MAX_SPAN_TOKENS
from arie.decoding.spans import BEGIN, END, INSIDE, SINGLE
from arie.records import SAME_AS, Record, Span, label_of
from arie.runtime.config import HeadConfig
from arie.runtime.windows import Integers, Window, WindowMaker, span_array
from arie.schema import Schema

IGNORED = -100
MAX_DEPTH = 4


@dataclass
class Example:
    window: Window
    tags: Integers  # [tokens, chains]
    labelled_chains: Integers  # [chains]: 1 where the record says which spans there are
    spans: Integers  # [nodes, 2], in text order
    classes: Integers  # [nodes, 3]: label, kind, realis
    edges: Integers  # [source, target]


@dataclass
class Sample:
    """One pass of the encoder, and the gold of each head that labels this text."""

    window: Window
    gold: dict[str, Example]
    teacher_window: Window | None = None


def depths(mentions: list[Record]) -> list[int]:
    """For each mention, the first layer in which it overlaps no longer mention."""
    layers: list[set[int]] = []
    found = [0] * len(mentions)
    for at in sorted(range(len(mentions)), key=lambda at: mentions[at]["start"] - mentions[at]["end"]):
        cells = range(mentions[at]["start"], mentions[at]["end"])
        found[at] = next((d for d, layer in enumerate(layers) if layer.isdisjoint(cells)), len(layers))
        if found[at] == len(layers):
            layers.append(set())
        layers[found[at]].update(cells)
    return found


def plan_chains(schema: Schema, records: list[Record], tagger: str) -> tuple[list[str], list[str]]:
    """Each chain's role, and for "per-type" its label. Nested entities take a chain a depth."""
    deepest: dict[str, int] = defaultdict(int)
    for record in records:
        for label, depth in _layers(record.get("entities", []), tagger == "per-type"):
            deepest[label] = max(deepest[label], min(depth, 0 if tagger == "span" else MAX_DEPTH - 1))
    if tagger == "per-type":
        chains = [node for node in schema.node_labels for _ in range(1 + deepest[node[1]])]
        return [role for role, _ in chains], [label for _, label in chains]
    entities = ["entity"] * (1 + deepest[""]) * bool(schema.entity_labels)
    return entities + ["trigger"] * bool(schema.events), []


def _layers(mentions: list[Record], by_label: bool) -> list[tuple[str, int]]:
    """For each mention, its label (if chains have labels) and its depth among those that share it."""
    keys = [label_of(mention) if by_label else "" for mention in mentions]
    found = {
        key: iter(depths([mention for mention, own in zip(mentions, keys, strict=True) if own == key]))
        for key in set(keys)
    }
    return [(key, next(found[key])) for key in keys]


class ExampleMaker:
    def __init__(self, head: HeadConfig, windows: WindowMaker) -> None:
        self.head, self.schema, self.windows = head, head.schema, windows
        self.chains = defaultdict(list)  # by role and label, from the outermost
        for at, role in enumerate(head.chains):
            self.chains[role, head.chain_labels[at] if head.chain_labels else ""].append(at)
        self.node_ids = {label: at for at, label in enumerate(self.schema.node_labels)}
        self.edge_ids = {label: at for at, label in enumerate(self.schema.edge_labels)}
        self.unreachable: Counter[str] = Counter()  # gold that no output of the model could match

    def examples(self, record: Record) -> Iterator[Example]:
        """`record` has sentences and tokens."""
        nodes, edges = self._nodes(record), self._edges(record)
        starts = [node["start"] for node in nodes]
        missed_nodes = {node["key"] for node in nodes}
        missed_edges = {(source, target) for source, own in edges.items() for target in own}
        for window in self.windows(record):
            low, high = np.searchsorted(starts, (window.starts[0], window.ends[-1]))
            inside = [node for node in nodes[low:high] if node["end"] <= window.ends[-1]]
            example = self._example(record, window, inside, edges)
            for node, (first, last) in zip(inside, example.spans.tolist(), strict=True):
                if (window.starts[first], window.ends[last]) == (node["start"], node["end"]):
                    missed_nodes.discard(node["key"])
                if self.head.tagger == "span" and last - first >= MAX_SPAN_TOKENS:
                    self.unreachable[f"mentions of more than {MAX_SPAN_TOKENS} tokens"] += 1
            missed_edges -= {(inside[a]["key"], inside[b]["key"]) for a, b in np.argwhere(example.edges > 0)}
            yield example
        self.unreachable["mentions that start or end inside a token, or cross a sentence"] += len(
            missed_nodes
        )
        self.unreachable["edges that cross a sentence or a window, or break the schema"] += len(missed_edges)

    def _nodes(self, record: Record) -> list[Record]:
        nodes = []
        for role, key in (("entity", "entities"), ("trigger", "events")):
            mentions = record.get(key, [])
            layers = _layers(mentions, bool(self.head.chain_labels))
            for mention, (chain_label, depth) in zip(mentions, layers, strict=True):
                label, chains = label_of(mention), self.chains[role, chain_label]
                if (role, label) not in self.node_ids:
                    self.unreachable[f"mentions labelled {label}, which the schema lacks"] += 1
                elif depth >= len(chains):
                    self.unreachable["mentions that are nested too deeply"] += 1
                else:
                    fields = {
                        "role": role,
                        "label": label,
                        "chain": chains[depth],
                        "key": (role, mention["id"]),
                    }
                    nodes.append(mention | fields)
        return sorted(nodes, key=lambda node: (node["start"], node["end"], node["role"]))

    def _edges(self, record: Record) -> dict[tuple[str, str], dict[tuple[str, str], str]]:
        """{source's key: {target's key: label}}. A symmetric relation runs in text order."""
        starts = {entity["id"]: entity["start"] for entity in record.get("entities", ())}
        listed = [
            ("entity", e["id"], e[SAME_AS], SAME_AS)
            for e in record.get("entities", ())
            if e.get(SAME_AS) is not None
        ]
        for relation in record.get("relations", ()):
            label, ends = label_of(relation), [relation["head"], relation["tail"]]
            if label in self.schema.relations and self.schema.relations[label].symmetric:
                ends.sort(key=starts.__getitem__)
            listed.append(("entity", ends[0], ends[1], label))
        for event in record.get("events", ()):
            listed += [("trigger", event["id"], a["entity"], a["role"]) for a in event.get("arguments", ())]
        edges: dict[tuple[str, str], dict[tuple[str, str], str]] = defaultdict(dict)
        for role, source, target, label in listed:
            if edges[role, source].get(("entity", target), label) != label:
                self.unreachable["second labels on one pair"] += 1
            edges[role, source]["entity", target] = label
        return edges

    def _example(
        self,
        record: Record,
        window: Window,
        nodes: list[Record],
        edges: dict[tuple[str, str], dict[tuple[str, str], str]],
    ) -> Example:
        schema = self.schema
        spans = [window.token_span(node["start"], node["end"]) for node in nodes]
        tags = np.zeros((len(window.starts), len(self.head.chains)), np.int64)
        for node, span in zip(nodes, spans, strict=True):
            _write_tags(tags[:, node["chain"]], span)
        classes = [
            (
                self.node_ids[node["role"], node["label"]],
                _index(schema.kinds, node.get("kind")),
                _index(schema.realis, node.get("realis")),
            )
            for node in nodes
        ]
        table = np.zeros((len(nodes), len(nodes)), np.int64)
        places = {node["key"]: at for at, node in enumerate(nodes)}
        for source, node in enumerate(nodes):
            if not (
                "arguments" in node
                if node["role"] == "trigger"
                else "relations" in record or not schema.relations
            ):
                table[source] = IGNORED
            for key, label in edges.get(node["key"], {}).items():
                target = places.get(key, source)
                if target != source and schema.allows(
                    node["role"], node["label"], label, nodes[target]["label"]
                ):
                    table[source, target] = self.edge_ids[node["role"], label]
        labelled = [("entities" if role == "entity" else "events") in record for role in self.head.chains]
        return Example(
            window,
            tags,
            np.array(labelled, np.int64),
            span_array(spans),
            np.array(classes, np.int64).reshape(-1, 3),
            table,
        )


def _index(names: tuple[str, ...], name: str | None) -> int:
    return names.index(name) if name in names else IGNORED


def _write_tags(tags: Integers, span: Span) -> None:
    first, last = span
    if not tags[first : last + 1].any():  # two mentions inside one token cannot both be tagged
        tags[first : last + 1] = INSIDE
        tags[first], tags[last] = (SINGLE, SINGLE) if first == last else (BEGIN, END)
