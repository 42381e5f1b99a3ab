"""The continuous relaxation of a beam's step (SSLBS; El Khbir 2024, Algorithm 1; Goyal et al. 2018)."""

from typing import NamedTuple

import torch
from torch import Tensor

from arie.decoding.spans import IMPOSSIBLE


class RelaxedStep(NamedTuple):
    """Each rank of the new beam is a distribution over (old hypothesis, class)."""

    log_shares: Tensor  # [graphs, ranks, old hypotheses, classes]
    scores: Tensor  # [graphs, ranks]: the expected score
    origins: Tensor  # [graphs, ranks, old hypotheses]
    classes: Tensor  # [graphs, ranks, classes]


def first_scores(graphs: int, width: int, like: Tensor) -> Tensor:
    """One empty hypothesis. Copies of it would stay copies, and the beam would be a single path."""
    return torch.nn.functional.pad(like.new_zeros(graphs, 1), (0, width - 1), value=IMPOSSIBLE)


def is_live(scores: Tensor) -> Tensor:
    return scores > IMPOSSIBLE / 2


def relaxed_step(scores: Tensor, local: Tensor, temperature: float) -> RelaxedStep:
    """scores: [graphs, beams]; local: log-probabilities [graphs, beams or 1, classes]."""
    extended = scores[..., None] + local
    flat = extended.flatten(1)[:, None]
    tops = flat.topk(scores.shape[1]).values.transpose(1, 2)
    log_shares = ((flat - tops).square() / -temperature).log_softmax(-1)
    shares = log_shares.exp()
    table = shares.unflatten(-1, extended.shape[1:])
    return RelaxedStep(log_shares.view_as(table), (shares * flat).sum(-1), table.sum(3), table.sum(2))


def stable_bound(step: RelaxedStep, gold: Tensor, prior: Tensor) -> Tensor:
    """For each graph, Jensen's bound on -log P(gold class), in logarithms throughout (5.14).

    gold: [graphs]; prior: [graphs, ranks], summing to 1.
    """
    log_gold = step.log_shares.take_along_dim(gold[:, None, None, None], -1)[..., 0].logsumexp(-1)
    return -(prior * log_gold).sum(-1)


@torch.no_grad()
def rank_prior(before: Tensor, after: Tensor, kind: str) -> Tensor:
    """Over the ranks that could end in the gold class: while the beam fills, one for each old hypothesis."""
    logits = after if kind == "scores" else torch.zeros_like(after)
    return logits.masked_fill(~is_live(before), -torch.inf).softmax(-1)
