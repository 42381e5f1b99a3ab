"""The edge scorer's part of the joint loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from arie.nn.graph_rnn import GraphRNN
from arie.runtime.edge_settings import EdgeSettings
from arie.training.examples import IGNORED
from arie.training.unrolling import gold_steps, unroll


def edge_loss(
    scorer: nn.Module, settings: EdgeSettings, vectors: Tensor, spans: Tensor, labels: Tensor, edges: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """The loss summed over the batch, and logits [count, classes] on which two passes should agree.

    spans: [batch, nodes, 2]; labels: [batch, nodes], negative on padding; edges: [batch, source, target].
    """
    if isinstance(scorer, GraphRNN):
        rows = (labels >= 0).any(1)
        if not rows.any():
            return vectors.new_zeros((), dtype=torch.float), []
        return _sequence_loss(scorer, settings, vectors[rows], spans[rows], labels[rows], edges[rows])
    labelled = edges != IGNORED
    logits = scorer(vectors, spans, labels).float()[labelled]
    return cross_entropy(logits, edges[labelled], reduction="sum"), [logits]


def _sequence_loss(
    scorer: GraphRNN, settings: EdgeSettings, vectors: Tensor, spans: Tensor, labels: Tensor, edges: Tensor
) -> tuple[Tensor, list[Tensor]]:
    steps = gold_steps(scorer, settings.order, vectors, spans, labels, edges)
    unrolled = list(unroll(scorer.cell, settings, steps))
    # Two passes may take the pairs in different orders, so their logits are sorted by window and pair.
    windows, count = torch.arange(len(labels), device=labels.device)[:, None], labels.shape[1]
    places = torch.cat(steps.packed((windows * count + steps.ends[..., 0]) * count + steps.ends[..., 1]))
    logits = torch.cat([step.logits for step in unrolled])[places.argsort()]
    return torch.cat([step.loss for step in unrolled]).sum(), [logits]
