"""One schema's edges for a batch of windows: the logic that both back ends share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arie.records import Record, best_label
from arie.runtime.backend import Backend
from arie.runtime.config import HeadConfig
from arie.runtime.node_reader import Reading
from arie.runtime.scores import edge_task, softmax, sparse_scores
from arie.runtime.windows import Integers, Window, span_array

EDGE_FLOOR = 0.05


class EdgeReader:
    def __init__(self, backend: Backend, name: str, head: HeadConfig) -> None:
        self.backend, self.name, self.head = backend, name, head
        self.edge_labels = [label for _, label in head.schema.edge_labels[1:]]

    def label_id(self, node: Record) -> int | None:
        """None for a node of a type that the schema does not know, which gets no edges."""
        return self.head.schema.node_id(node["role"], best_label(node["scores"]) or "")

    def paired_nodes(
        self, windows: Sequence[Window], readings: list[Reading]
    ) -> tuple[list[list[Record]], list[Integers], list[Integers]]:
        """Each window's nodes, if it has two or more, with their token spans and their labels."""
        paired = [reading.nodes if len(reading.nodes) > 1 else [] for reading in readings]
        spans = [
            span_array([window.token_span(node["start"], node["end"]) for node in nodes])
            for window, nodes in zip(windows, paired, strict=True)
        ]
        labels = [np.array([self.label_id(node) for node in nodes], np.int64) for nodes in paired]
        return paired, spans, labels

    def add_edges(self, windows: Sequence[Window], vectors: Any, readings: list[Reading]) -> None:
        """Each reading's nodes are in text order."""
        if not self.edge_labels:
            return
        paired, spans, labels = self.paired_nodes(windows, readings)
        tables = self.backend.run(f"{self.name}.edges", vectors=vectors, spans=spans, labels=labels)
        for reading, nodes, table in zip(readings, paired, tables, strict=True):
            if not nodes:
                continue
            probabilities = softmax(table[: len(nodes), : len(nodes)])[..., 1:]  # [source, target, labels]
            totals = probabilities.sum(-1)
            for source, target in np.argwhere(totals >= EDGE_FLOOR).tolist():
                total = totals.item(source, target)
                task = edge_task(nodes[source])
                shares = (probabilities[source, target] / total).tolist()
                if scores := sparse_scores(self.head, task, total, self.edge_labels, shares):
                    reading.edges.append({"source": source, "target": target, "scores": scores})
