"""One schema's nodes for a batch of windows: the logic that both back ends share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from arie.decoding.selection import select_spans
from arie.decoding.spans import ScoredSpan, likely_spans, without_overlaps
from arie.records import Record, best_label
from arie.runtime.backend import Backend
from arie.runtime.config import HeadConfig
from arie.runtime.joined_labels import part_shares, part_spans
from arie.runtime.scores import softmax, sparse_scores
from arie.runtime.windows import Floats, Window, span_array

SPAN_FLOOR = 0.15  # less likely spans are not nodes

Found = tuple[ScoredSpan, list[float] | None]  # with its labels' shares, if its tagger knows them


@dataclass
class Reading:
    """What one window shows. Edges index its own nodes."""

    nodes: list[Record]
    chains: list[int] = field(default_factory=list)  # that found each node; empty when they were given
    edges: list[Record] = field(default_factory=list)
    hypotheses: list[Record] = field(default_factory=list)  # a Graph RNN's, likeliest first


def _in_text_order(reading: Reading) -> Reading:
    pairs = sorted(zip(reading.nodes, reading.chains, strict=True), key=lambda pair: pair[0]["start"])
    return Reading([node for node, _ in pairs], [chain for _, chain in pairs])


class NodeReader:
    def __init__(self, backend: Backend, name: str, head: HeadConfig) -> None:
        self.backend, self.name, self.head, self.schema = backend, name, head, head.schema
        self.labels = {"entity": self.schema.entity_labels, "trigger": tuple(self.schema.events)}
        if head.tagger != "span":
            self.transitions = backend.weight(f"heads.{name}.tags.transitions")

    def read(self, windows: Sequence[Window], vectors: Sequence[Any]) -> list[Reading]:
        found = self.find_spans(self.tag(windows, vectors))
        spans = [span_array([span[2:] for span, _ in own]) for own in found]
        logits = self.backend.run(f"{self.name}.nodes", vectors=vectors[-1], spans=spans)
        readings = []
        for window, own, rows in zip(windows, found, logits, strict=True):
            reading = Reading([])
            for (span, shares), classes in zip(own, self._classes(rows[: len(own)]), strict=True):
                probability, chain, first, last = span
                role = self.head.chains[chain]
                if self.head.joined and role == "entity":
                    self._add_parts(reading, window, span, classes)
                elif fields := self._describe(role, probability, shares or classes[role], classes):
                    reading.nodes.append({"start": window.starts[first], "end": window.ends[last]} | fields)
                    reading.chains.append(chain)
            readings.append(_in_text_order(reading) if self.head.joined else reading)
        return readings

    def _add_parts(
        self, reading: Reading, window: Window, span: ScoredSpan, classes: dict[str, list[float]]
    ) -> None:
        """A node for each mention of a joined label. The classifier's kind is that of the first."""
        probability, chain, first, last = span
        parts = part_shares(self.labels["entity"], classes["entity"], self.head.joined)
        word = window.starts[last], window.ends[last]
        for at, (start, end) in enumerate(part_spans(window.text, window.starts[first], word, len(parts))):
            if fields := self._describe("entity", probability, parts[at], classes):
                if at and fields.get("kind") != "value" and "pronoun" in self.schema.kinds:
                    fields["kind"] = "pronoun"
                reading.nodes.append({"start": start, "end": end} | fields)
                reading.chains.append(chain)

    def tag(self, windows: Sequence[Window], vectors: Sequence[Any]) -> list[Floats]:
        """The tagger's output for each window's tokens."""
        outputs = self.backend.run(f"{self.name}.tags", vectors=vectors[0])
        return [output[: len(window.starts)] for output, window in zip(outputs, windows, strict=True)]

    def find_spans(self, tagged: list[Floats]) -> list[list[Found]]:
        """Each window's spans, in text order."""
        if self.head.tagger == "span":
            found = [self._selected(logits) for logits in tagged]
        else:
            found = [
                [(span, self._own_label(span[1])) for span in without_overlaps(spans)]
                for spans in likely_spans(tagged, self.transitions, SPAN_FLOOR)
            ]
        return [sorted(own, key=lambda pair: (*pair[0][2:], pair[0][1])) for own in found]

    def _selected(self, logits: Floats) -> list[Found]:
        return [
            found
            for chain, role in enumerate(self.head.chains)
            for found in select_spans(logits[..., self.schema.label_range(role)], chain)
        ]

    def _own_label(self, chain: int) -> list[float] | None:
        if not self.head.chain_labels:
            return None
        return [
            float(label == self.head.chain_labels[chain]) for label in self.labels[self.head.chains[chain]]
        ]

    def _classes(self, logits: Floats) -> list[dict[str, list[float]]]:
        """For each node, its probabilities in each of the classifier's blocks."""
        blocks = self.labels | {"kind": self.schema.kinds, "realis": self.schema.realis}
        rows: list[dict[str, list[float]]] = [{} for _ in logits]
        start = 0
        for block, names in blocks.items():
            if names and rows:
                for row, values in zip(
                    rows, softmax(logits[:, start : start + len(names)]).tolist(), strict=True
                ):
                    row[block] = values
            start += len(names)
        return rows

    def _describe(
        self, role: str, probability: float, shares: list[float], classes: dict[str, list[float]]
    ) -> Record | None:
        scores = sparse_scores(self.head, role, probability, self.labels[role], shares)
        if not scores:
            return None
        fields: Record = {"role": role, "scores": scores}
        key, names = ("kind", self.schema.kinds) if role == "entity" else ("realis", self.schema.realis)
        if role == "entity" and best_label(scores) in self.schema.values:
            fields[key] = "value"
        elif names:
            fields[key] = names[classes[key].index(max(classes[key]))]
        return fields
