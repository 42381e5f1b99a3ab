"""The Graph RNN's edges and hypotheses for a batch of windows: the logic that both back ends share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arie.decoding.beam import Array, Beam, Problem, beam_search
from arie.decoding.linear_graph import NOTHING, LinearGraph, Linearizer
from arie.records import Record
from arie.runtime.backend import Backend
from arie.runtime.config import HeadConfig
from arie.runtime.edge_reader import EDGE_FLOOR, EdgeReader
from arie.runtime.node_reader import Reading
from arie.runtime.scores import LABEL_FLOOR, edge_task
from arie.runtime.windows import Window

LEAST_SCORE = 0.001  # scores have three decimals
HYPOTHESIS_FLOOR = 0.01  # of the best one's likelihood


class GraphReader(EdgeReader):
    """A node takes one of the labels that its `scores` list, with those scores as a prior.

    Whether it is a mention at all is left to `decode`. Training shows the RNN only true mentions, and a
    search that could drop a node would do so too often, to be rid of its pairs' uncertainty.
    """

    def __init__(self, backend: Backend, name: str, head: HeadConfig) -> None:
        super().__init__(backend, name, head)
        self.linearizer = Linearizer(head.schema, head.edges.reach)

    def add_edges(self, windows: Sequence[Window], vectors: Any, readings: list[Reading]) -> None:
        if not self.edge_labels:
            return
        settings = self.head.edges
        paired, spans, labels = self.paired_nodes(windows, readings)
        options = [[self._options(node) for node in nodes] for nodes in paired]
        graphs = {at: self._linearize(own) for at, own in enumerate(options) if own}
        if not graphs:
            return
        ends = [graphs[at].ends if at in graphs else np.empty((0, 2), np.int64) for at in range(len(paired))]
        inputs = self.backend.run(
            f"{self.name}.edges", vectors=vectors, spans=spans, labels=labels, ends=ends
        )
        problems = [self._problem(graph, inputs[at], paired[at], options[at]) for at, graph in graphs.items()]
        beams = beam_search(problems, self._cell, self.linearizer.between, settings.beam, settings.hidden)
        for (at, graph), beam in zip(graphs.items(), beams, strict=True):
            self._write(readings[at], graph, beam, options[at])

    def _cell(self, inputs: Array, states: Array, chosen: Array) -> Array:
        return np.stack(
            self.backend.run(f"{self.name}.edges.cell", inputs=inputs, states=states, chosen=chosen)
        )

    def _options(self, node: Record) -> dict[int, str]:
        """{class: label}. Of two labels that the model takes for one, the likelier."""
        scores = node["scores"]
        return {
            1 + known: label
            for label in sorted(scores, key=lambda label: (-scores[label], label), reverse=True)
            if (known := self.head.schema.node_id(node["role"], label)) is not None
        }

    def _linearize(self, options: list[dict[int, str]]) -> LinearGraph:
        possible = np.zeros((len(options), self.linearizer.node_classes), bool)
        for row, own in zip(possible, options, strict=True):
            row[list(own)] = True
        settings = self.head.edges
        return self.linearizer(possible, settings.prediction_order or settings.order, seed=len(options))

    def _problem(
        self, graph: LinearGraph, inputs: Array, nodes: list[Record], options: list[dict[int, str]]
    ) -> Problem:
        fitted = [self.head.calibration.get(edge_task(node), (1.0, 0.0)) for node in nodes]
        prior, calibration = np.zeros(graph.allowed.shape, np.float32), np.array(fitted)[graph.ends[:, 0]]
        for step in np.flatnonzero(graph.is_node):
            at = graph.ends[step, 0]
            for known, label in options[at].items():
                prior[step, known] = math.log(max(nodes[at]["scores"][label], LEAST_SCORE))
        return Problem(graph, inputs[: len(graph.ends)], prior, calibration)

    def _write(self, reading: Reading, graph: LinearGraph, beam: Beam, options: list[dict[int, str]]) -> None:
        first_edge, ends = self.linearizer.node_classes, graph.ends.tolist()

        def edge(step: int, chosen: int) -> tuple[int, int, str]:
            (later, earlier), (way, _, label) = ends[step], self.linearizer.classes[chosen]
            return (later, earlier, label) if way == "from" else (earlier, later, label)

        listed = beam.probabilities >= LABEL_FLOOR
        listed[:, :first_edge] = listed[beam.probabilities[:, NOTHING] > 1 - EDGE_FLOOR] = False
        node_steps = sorted(np.flatnonzero(graph.is_node).tolist(), key=ends.__getitem__)
        for score, classes in zip(beam.scores.tolist(), beam.classes, strict=True):
            if score - beam.scores[0] >= math.log(HYPOTHESIS_FLOOR):
                steps = np.flatnonzero(classes >= first_edge)
                listed[steps, classes[steps]] = True  # so that `decode` finds a score for each edge
                labels = [own[known] for own, known in zip(options, classes[node_steps], strict=True)]
                edges = [edge(step, classes[step]) for step in steps.tolist()]
                reading.hypotheses.append(
                    {"log_probability": round(score, 3) + 0.0, "labels": labels, "edges": edges}
                )

        scores: dict[tuple[int, int], dict[str, float]] = {}
        for step, chosen in sorted(
            np.argwhere(listed).tolist(), key=lambda at: -beam.probabilities.item(*at)
        ):
            source, target, label = edge(step, chosen)
            score = max(round(beam.probabilities.item(step, chosen), 3), LEAST_SCORE)
            scores.setdefault((source, target), {})[label] = score
        reading.edges += [{"source": a, "target": b, "scores": own} for (a, b), own in scores.items()]
