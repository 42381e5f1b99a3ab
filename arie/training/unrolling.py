"""The Graph RNN run along gold graphs as in training: on one path (SLBS), or on a relaxed beam (SSLBS)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from arie.decoding.linear_graph import NOTHING, LinearGraph, Linearizer
from arie.decoding.spans import IMPOSSIBLE
from arie.nn.graph_rnn import GraphRNN, StepCell
from arie.runtime.edge_settings import EdgeSettings
from arie.runtime.windows import Integers
from arie.training.examples import IGNORED
from arie.training.relaxed_beam import first_scores, is_live, rank_prior, relaxed_step, stable_bound


class GoldSteps(NamedTuple):
    """A batch, padded to [graphs, steps, ...]."""

    inputs: Tensor
    ends: Tensor
    allowed: Tensor
    classes: Tensor
    lengths: list[int]

    def packed(self, padded: Tensor) -> tuple[Tensor, ...]:
        """For each step, the rows of the graphs that have it, the longest graph first."""
        packed = pack_padded_sequence(padded, self.lengths, batch_first=True, enforce_sorted=False)
        return packed.data.split(packed.batch_sizes.tolist())


class Unrolled(NamedTuple):
    """One step of the graphs that have it."""

    loss: Tensor  # [graphs]
    logits: Tensor  # [graphs, classes], of the best hypothesis
    states: Tensor  # [graphs, beams, hidden]
    live: Tensor  # [graphs, beams]: which of those are hypotheses
    scores: Tensor  # [graphs, beams], after the step, against the first


def gold_graph(
    linearizer: Linearizer, labels: Integers, edges: Integers, order: str, seed: int
) -> tuple[LinearGraph, Integers]:
    """With each step's class. A node may take any label of its role; a pair, what its gold nodes allow."""
    graph = linearizer(np.eye(linearizer.node_classes, dtype=bool)[1 + labels], order, seed)
    later, earlier = graph.ends.T
    is_trigger = 1 + labels[later] >= linearizer.first_trigger
    leaving, coming = edges[later, earlier], np.where(is_trigger, 0, edges[earlier, later])
    classes = np.select(
        [graph.is_node, leaving > 0, coming > 0, (leaving == IGNORED) | (coming == IGNORED)],
        [
            1 + labels[later],
            linearizer.node_classes - 1 + leaving,
            linearizer.first_reversed - 1 + coming,
            IGNORED,
        ],
        NOTHING,
    )
    graph.allowed[graph.is_node & ~is_trigger, 1 : linearizer.first_trigger] = True
    graph.allowed[graph.is_node & is_trigger, linearizer.first_trigger : linearizer.node_classes] = True
    known = classes != IGNORED
    return LinearGraph(graph.ends[known], graph.allowed[known]), classes[known]


def gold_steps(
    scorer: GraphRNN, order: str, vectors: Tensor, spans: Tensor, labels: Tensor, edges: Tensor
) -> GoldSteps:
    """Every window must have a node."""
    rows = []
    for own, table in zip(labels.cpu().numpy(), edges.cpu().numpy(), strict=True):
        seed = int(torch.randint(2**31, ())) if order == "random" else 0  # the trainer seeds torch
        graph, gold = gold_graph(scorer.linearizer, own[own >= 0], table, order, seed)
        rows.append([torch.from_numpy(part) for part in (*graph, gold)])
    ends, allowed, classes = (
        pad_sequence(list(parts), batch_first=True).to(labels.device) for parts in zip(*rows, strict=True)
    )
    inputs = scorer(vectors, spans, labels, ends)
    return GoldSteps(inputs, ends, allowed, classes, [len(row[0]) for row in rows])


def unroll(cell: StepCell, settings: EdgeSettings, steps: GoldSteps) -> Iterator[Unrolled]:
    is_relaxed, graphs = settings.training == "sslbs", len(steps.lengths)
    embeddings = cell.chosen.weight
    scores = first_scores(graphs, settings.training_beam if is_relaxed else 1, embeddings)
    # Hypotheses that are fed the gold all have one state.
    states = embeddings.new_zeros(graphs, 1 if settings.teacher_forcing else scores.shape[1], cell.hidden)
    last = embeddings[NOTHING].expand(graphs, 1, -1)
    parts = map(steps.packed, (steps.inputs, ~steps.allowed, steps.classes))
    for inputs, forbidden, gold in zip(*parts, strict=True):
        going = len(gold)
        if going < len(scores):
            states, last, scores = states[:going], last[:going], scores[:going]
        reached, logits = cell.advance(inputs, states, last)
        logits = logits.to(embeddings.dtype).masked_fill(forbidden[:, None], IMPOSSIBLE)
        local, live = logits.log_softmax(-1), is_live(scores)[:, : states.shape[1]]
        if is_relaxed:
            step = relaxed_step(scores, local, settings.temperature)
            loss = stable_bound(step, gold, rank_prior(scores, step.scores, settings.prior))
            scores = step.scores - step.scores[:, :1]  # only the gaps matter, and they stay small
        else:
            loss = torch.nn.functional.nll_loss(local[:, 0], gold, reduction="none")
        if settings.teacher_forcing:
            states, last = reached, cell.chosen(gold[:, None])
        elif is_relaxed:
            states, last = step.origins @ reached, step.classes @ embeddings
        else:
            states, last = reached, cell.chosen(local.argmax(-1))
        yield Unrolled(loss, logits[:, 0], reached, live, scores)
