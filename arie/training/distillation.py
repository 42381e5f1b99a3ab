"""Distillation (Hinton et al. 2015): a student follows its teacher's token vectors and every head."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from arie.decoding.spans import expected_counts
from arie.nn.crf import ChainCRF
from arie.nn.network import Encoded, Network
from arie.runtime.model import Model
from arie.runtime.scores import likeliest_node_label
from arie.runtime.windows import Floats, Integers, Window, span_array
from arie.training.examples import IGNORED, Sample
from arie.training.losses import node_blocks
from arie.training.recipe import Distil


@dataclass
class HeadLesson:
    """What one of the teacher's heads makes of a window."""

    tags: Floats  # expected counts, [tokens, chains, tags]
    moves: Floats  # [chains, from, to]
    spans: Integers  # [nodes, 2], in text order
    labels: Integers  # [nodes]
    node_logits: Floats  # [nodes, classes]
    edge_logits: Floats  # [source, target, edge labels]


@dataclass
class Lesson:
    sample: Sample
    vectors: Floats  # [tokens, the teacher's width]
    heads: dict[str, HeadLesson]


class Teacher:
    def __init__(self, model: Model, options: Distil, workers: int) -> None:
        """With `workers`, lessons are made on other cores while the student learns."""
        self.model, self.options, self.workers = model, options, workers

    def ahead(self, batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Batches of samples become batches of lessons; others pass."""
        if not self.workers:
            yield from map(self._lessons, batches)
            return
        with ThreadPoolExecutor(self.workers) as pool:
            waiting: deque[Future[list[Any]]] = deque()
            for batch in batches:
                waiting.append(pool.submit(self._lessons, batch))
                if len(waiting) > 4 * self.workers:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _lessons(self, batch: list[Any]) -> list[Any]:
        if not isinstance(batch[0], Sample):
            return batch
        windows = [sample.teacher_window for sample in batch]
        vectors = self.model.backend.encode(windows)
        heads = {name: self._head_lessons(name, windows, vectors) for name in self.model.config.heads}
        return [
            Lesson(
                sample,
                torch.as_tensor(vectors[-1][at]).float().cpu().numpy()[: len(sample.window.starts)],
                {name: own[at] for name, own in heads.items()},
            )
            for at, sample in enumerate(batch)
        ]

    def _head_lessons(self, name: str, windows: list[Window], vectors: Sequence[Any]) -> list[HeadLesson]:
        reader, run, heat = self.model.nodes[name], self.model.backend.run, self.options.temperature
        schema, emissions = reader.schema, reader.tag(windows, vectors)
        counts = expected_counts([row / heat for row in emissions], reader.transitions / heat)
        found = [[span for span, _ in own] for own in reader.find_spans(emissions)]
        spans = [span_array([span[2:] for span in own]) for own in found]
        classes = len(schema.node_labels) + len(schema.kinds) + len(schema.realis)
        lessons = []
        for (tags, moves), own, places, logits in zip(
            counts, found, spans, run(f"{name}.nodes", vectors=vectors[-1], spans=spans), strict=True
        ):
            chosen = (likeliest_node_label(reader.head, span[1], logits[at]) for at, span in enumerate(own))
            labels = np.fromiter(chosen, np.int64)
            no_edges = np.empty((0, 0, len(schema.edge_labels)), np.float32)
            lessons.append(
                HeadLesson(tags, moves, places, labels, logits[: len(own)].reshape(-1, classes), no_edges)
            )
        if len(schema.edge_labels) > 1:
            tables = run(
                f"{name}.edges", vectors=vectors[-1], spans=spans, labels=[x.labels for x in lessons]
            )
            for lesson, table in zip(lessons, tables, strict=True):
                if count := len(lesson.labels):
                    lesson.edge_logits = table[:count, :count]
        return lessons


class Imitation(nn.Module):
    """The student's loss. Its one layer, which maps to the teacher's vectors, is not kept."""

    def __init__(self, options: Distil, width: int, teacher_width: int) -> None:
        super().__init__()
        self.options = options
        self.bridge = nn.Linear(width, teacher_width)
        nn.init.zeros_(self.bridge.weight)  # a random map would send noise into a trained student

    def forward(self, network: Network, encoded: Encoded, batch: Sequence[Lesson]) -> Tensor:
        errors = (self.bridge(encoded.typing).float() - network.pad([x.vectors for x in batch])).square()
        heads = sum(
            self._head_loss(network, name, encoded, [lesson.heads[name] for lesson in batch])
            for name in batch[0].heads
        )
        weight = self.options.weight * self.options.temperature**2
        return self.options.hidden * errors.mean(-1)[encoded.mask].sum() + weight * heads

    def _head_loss(self, network: Network, name: str, encoded: Encoded, batch: list[HeadLesson]) -> Tensor:
        head, pad, heat = network.head(name), network.pad, self.options.temperature
        assert isinstance(head.tags, ChainCRF)
        tags, moves = pad([x.tags for x in batch]), pad([x.moves for x in batch])
        loss = head.tags.cross_entropy(head.tags(encoded.tagging), tags, moves, encoded.mask, heat).sum()

        schema = head.config.schema
        spans, labels = pad([x.spans for x in batch]), pad([x.labels for x in batch], IGNORED)
        present = labels >= 0
        learned = node_blocks(schema, head.nodes(encoded.typing, spans), labels)
        taught = node_blocks(schema, pad([x.node_logits for x in batch]), labels)
        is_entity = labels < len(schema.entity_labels)
        rows = (present, present & is_entity, present & ~is_entity)  # that have a label, a kind, a realis
        decisions = [(a[own], b[own]) for a, b, own in zip(learned, taught, rows, strict=True)]
        if len(schema.edge_labels) > 1:
            pairs = present[:, :, None] & present[:, None]
            table = head.edges(encoded.typing, spans, labels).float()
            decisions.append((table[pairs], pad([x.edge_logits for x in batch])[pairs]))
        for logits, targets in decisions:
            loss = loss - ((targets / heat).softmax(-1) * (logits / heat).log_softmax(-1)).sum()
        return loss
