"""One schema's nodes and edges for a batch of windows: the logic that both back ends share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arie.decoding.spans import likely_spans, without_overlaps
from arie.records import Record, best_label
from arie.runtime.backend import Backend
from arie.runtime.config import HeadConfig
from arie.runtime.windows import Floats, Integers, Window

SPAN_FLOOR = 0.15  # less likely spans are not nodes
EDGE_FLOOR = 0.05
LABEL_FLOOR = 0.01


@dataclass
class Reading:
    """What one window shows. Edges index its own nodes."""

    nodes: list[Record]
    chains: list[int]  # the CRF that found each node; empty when the nodes were given
    edges: list[Record]


def calibrate(probability: float, slope: float, bias: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return 1 / (1 + math.exp(-slope * math.log(probability / (1 - probability)) - bias))


def _softmax(logits: Floats) -> Any:
    weights = np.exp((logits - logits.max(-1, keepdims=True)).astype(np.float64))
    return weights / weights.sum(-1, keepdims=True)


class WindowReader:
    def __init__(self, backend: Backend, name: str, head: HeadConfig) -> None:
        self.backend, self.name, self.head, self.schema = backend, name, head, head.schema
        self.transitions = backend.transitions(name)
        self.label_ids = {label: at for at, label in enumerate(self.schema.node_labels)}
        self.node_labels = {"entity": self.schema.entity_labels, "trigger": tuple(self.schema.events)}
        self.edge_labels = [label for _, label in self.schema.edge_labels[1:]]

    def label_id(self, node: Record) -> int | None:
        """None for a node of a type that the schema does not know, which gets no edges."""
        role, label = node["role"], best_label(node["scores"]) or ""
        return self.label_ids.get((role, label), self.label_ids.get((role, label.partition("/")[0])))

    def read(self, windows: Sequence[Window], given: Sequence[list[Record]] | None = None) -> list[Reading]:
        """Find each window's nodes, unless they are `given` (in text order), then their edges."""
        vectors, emissions = self.backend.encode(self.name, windows)
        if given is None:
            readings = self._find_nodes(windows, vectors, emissions)
        else:
            readings = [Reading(nodes, [], []) for nodes in given]
        if self.edge_labels:
            self._add_edges(windows, vectors, readings)
        return readings

    def _find_nodes(self, windows: Sequence[Window], vectors: Any, emissions: list[Floats]) -> list[Reading]:
        found = [
            sorted(without_overlaps(spans), key=lambda span: (span[2], span[3], span[1]))
            for spans in likely_spans(emissions, self.transitions, SPAN_FLOOR)
        ]
        logits = self.backend.classify_nodes(self.name, vectors, [_spans([s[2:] for s in f]) for f in found])
        readings = []
        for window, spans, rows in zip(windows, found, logits, strict=True):
            reading = Reading([], [], [])
            for (probability, chain, first, last), classes in zip(spans, self._classes(rows), strict=True):
                node = {"start": window.starts[first], "end": window.ends[last]}
                if fields := self._describe(self.head.chains[chain], probability, classes):
                    reading.nodes.append(node | fields)
                    reading.chains.append(chain)
            readings.append(reading)
        return readings

    def _classes(self, logits: Floats) -> list[dict[str, list[float]]]:
        """For each node, its probabilities in each of the classifier's blocks."""
        blocks = self.node_labels | {"kind": self.schema.kinds, "realis": self.schema.realis}
        rows: list[dict[str, list[float]]] = [{} for _ in logits]
        start = 0
        for block, names in blocks.items():
            if names and rows:
                for row, values in zip(
                    rows, _softmax(logits[:, start : start + len(names)]).tolist(), strict=True
                ):
                    row[block] = values
            start += len(names)
        return rows

    def _describe(self, role: str, probability: float, classes: dict[str, list[float]]) -> Record | None:
        scores = self._scores(role, probability, self.node_labels[role], classes[role])
        if not scores:
            return None
        fields: Record = {"role": role, "scores": scores}
        key, names = ("kind", self.schema.kinds) if role == "entity" else ("realis", self.schema.realis)
        if role == "entity" and best_label(scores) in self.schema.values:
            fields[key] = "value"
        elif names:
            fields[key] = names[classes[key].index(max(classes[key]))]
        return fields

    def _scores(
        self, task: str, total: float, labels: Sequence[str], shares: list[float]
    ) -> dict[str, float]:
        """Sparse scores, likeliest first, that share the calibrated probability `total`."""
        total = calibrate(total, *self.head.calibration.get(task, (1.0, 0.0)))
        listed = [(-share * total, at) for at, share in enumerate(shares) if share * total >= LABEL_FLOOR]
        return {labels[at]: round(-score, 3) for score, at in sorted(listed)}

    def _add_edges(self, windows: Sequence[Window], vectors: Any, readings: list[Reading]) -> None:
        spans = [
            _spans([window.token_span(node["start"], node["end"]) for node in reading.nodes])
            for window, reading in zip(windows, readings, strict=True)
        ]
        labels = [np.array([self.label_id(node) for node in r.nodes], np.int64) for r in readings]
        tables = self.backend.classify_edges(self.name, vectors, spans, labels)
        for reading, table in zip(readings, tables, strict=True):
            if len(reading.nodes) < 2:
                continue
            probabilities = _softmax(table)[..., 1:]  # [source, target, labels]
            totals = probabilities.sum(-1)
            for source, target in np.argwhere(totals >= EDGE_FLOOR).tolist():
                total = totals.item(source, target)
                task = "relation" if reading.nodes[source]["role"] == "entity" else "role"
                shares = (probabilities[source, target] / total).tolist()
                if scores := self._scores(task, total, self.edge_labels, shares):
                    reading.edges.append({"source": source, "target": target, "scores": scores})


def _spans(pairs: Sequence[tuple[int, ...]]) -> Integers:
    return np.array(pairs, np.int64).reshape(-1, 2)
