"""Gold records as training examples: one for each window, with its tags, nodes and edges."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arie.decoding.selection import MAX_SPAN_TOKENS
from arie.decoding.spans import BEGIN, END, INSIDE, SINGLE
from arie.records import SAME_AS, Record, Span, label_of
from arie.runtime.config import HeadConfig
from arie.runtime.joined_labels import joined_label
from arie.runtime.windows import Integers, Window, WindowMaker, span_array
from arie.schema import Schema
from arie.steps import Tokenize
from arie.text.sentences import split_sentences
from arie.training.projection import never, project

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
    # What the tagger finds and the classifier labels: the nodes, but only one for those that `concat` joins.
    tagged_spans: Integers
    tagged_classes: Integers


@dataclass
class Sample:
    """One pass of the encoder, and the gold of each head that labels this text."""

    window: Window
    gold: dict[str, Example]
    teacher_window: Window | None = None


def tokenized(record: Record, tokenize: Tokenize) -> Record:
    working: Record = record | {
        "sentences": record.get("sentences") or split_sentences(record["text"]),
        "arie": {},
    }
    tokenize.prepare(working)
    return working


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


def outer_layer(mentions: list[Record]) -> list[Record]:
    return next(iter(layers_of(mentions)), [])


def layers_of(mentions: list[Record]) -> list[list[Record]]:
    """The mentions at each depth that a model can tag, from the outermost."""
    layers = defaultdict(list)
    for mention, depth in zip(mentions, depths(mentions), strict=True):
        layers[depth].append(mention)
    return [layers[depth] for depth in sorted(layers)[:MAX_DEPTH]]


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
                missed_nodes.discard(node["key"])
                if self.head.tagger == "span" and last - first >= MAX_SPAN_TOKENS:
                    self.unreachable[f"mentions of more than {MAX_SPAN_TOKENS} tokens"] += 1
            missed_edges -= {(inside[a]["key"], inside[b]["key"]) for a, b in np.argwhere(example.edges > 0)}
            yield example
        self.unreachable["mentions that cross a window"] += len(missed_nodes)
        cause = "edges that cross a sentence or a window, break the schema, or join a lost mention"
        self.unreachable[cause] += len(missed_edges)

    def _nodes(self, record: Record) -> list[Record]:
        """On whole tokens. Each has, under "tagged", the node that the tagger should find for it, if any."""
        nodes = []
        for chain, layer in self._by_chain(record).items():
            groups = project(record, layer, self._joins if layer[0]["role"] == "entity" else never)
            own = []
            for first, *others in groups:
                label = joined_label([node["label"] for node in (first, *others)])
                whole = first | {"chain": chain, "label": label, "end": (others or [first])[-1]["end"]}
                own += [first | {"tagged": whole}, *(node | {"tagged": None} for node in others)]
            moved = sum((node["start"], node["end"]) != node["given"] for node in own)
            self.unreachable["exact spans of mentions that start or end inside a token"] += moved
            self.unreachable["mentions that cross a sentence, or lose their token"] += len(layer) - len(own)
            nodes += own
        return sorted(nodes, key=lambda node: (node["start"], node["end"], node["role"]))

    def _joins(self, labels: list[str]) -> bool:
        return joined_label(labels) in self.head.joined

    def _by_chain(self, record: Record) -> dict[int, list[Record]]:
        found = defaultdict(list)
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
                        "key": (role, mention["id"]),
                        "given": (mention["start"], mention["end"]),
                    }
                    found[chains[depth]].append(mention | fields)
        return found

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
        tagged = [node["tagged"] for node in nodes if node["tagged"]]
        tagged_spans = _token_spans(window, tagged)
        tags = np.zeros((len(window.starts), len(self.head.chains)), np.int64)
        for node, (first, last) in zip(tagged, tagged_spans.tolist(), strict=True):
            _write_tags(tags[:, node["chain"]], (first, last))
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
            _token_spans(window, nodes),
            self._classes(nodes),
            table,
            tagged_spans,
            self._classes(tagged),
        )

    def _classes(self, nodes: list[Record]) -> Integers:
        classes = [
            (
                self.node_ids[node["role"], node["label"]],
                _index(self.schema.kinds, node.get("kind")),
                _index(self.schema.realis, node.get("realis")),
            )
            for node in nodes
        ]
        return np.array(classes, np.int64).reshape(-1, 3)


def _token_spans(window: Window, nodes: list[Record]) -> Integers:
    return span_array([window.token_span(node["start"], node["end"]) for node in nodes])


def _index(names: tuple[str, ...], name: str | None) -> int:
    return names.index(name) if name in names else IGNORED


def _write_tags(tags: Integers, span: Span) -> None:
    first, last = span
    tags[first : last + 1] = INSIDE
    tags[first], tags[last] = (SINGLE, SINGLE) if first == last else (BEGIN, END)
