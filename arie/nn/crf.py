"""Parallel linear-chain CRFs. The factorisation is stated in arie.decoding.spans."""

import torch
from torch import Tensor, nn

from arie.decoding.spans import BEGIN, END, FORBIDDEN, IMPOSSIBLE, INSIDE, OUTSIDE, SINGLE, TAG_COUNT


class ChainCRF(nn.Module):
    """Each chain tags one flat layer of spans, with emissions and transitions of its own."""

    def __init__(self, width: int, chains: int) -> None:
        super().__init__()
        self.emit = nn.Linear(width, chains * TAG_COUNT)
        self.transitions = nn.Parameter(torch.zeros(chains, TAG_COUNT, TAG_COUNT))

    def forward(self, vectors: Tensor) -> Tensor:
        """[batch, tokens, width] to emissions, [batch, tokens, chains, tags]."""
        return self.emit(vectors).unflatten(-1, (len(self.transitions), TAG_COUNT))

    def log_partition(self, emissions: Tensor, mask: Tensor, temperature: float = 1.0) -> Tensor:
        """The log of the sum over all tag sequences. mask: [batch, tokens]. Gives [batch, chains]."""
        forbidden = torch.as_tensor(FORBIDDEN, device=mask.device)
        transitions = (self.transitions / temperature).masked_fill(forbidden, IMPOSSIBLE)
        only_outside = torch.full((TAG_COUNT,), IMPOSSIBLE, device=mask.device)
        only_outside[OUTSIDE] = 0
        emissions = torch.where(mask[..., None, None], emissions.float() / temperature, only_outside)

        alpha = only_outside.expand_as(emissions[:, 0])  # [batch, chains, tags]
        for emission in emissions.unbind(1):
            alpha = (alpha[..., None] + transitions).logsumexp(-2) + emission
        # Each token of padding has added one move from O to O.
        padding = (~mask).sum(1, keepdim=True) * transitions[:, OUTSIDE, OUTSIDE]
        return (alpha + transitions[..., OUTSIDE]).logsumexp(-1) - padding

    def cross_entropy(
        self, emissions: Tensor, tags: Tensor, moves: Tensor, mask: Tensor, temperature: float = 1.0
    ) -> Tensor:
        """Over whole sequences, against any distribution with these expected counts. Gives [batch, chains].

        tags: [batch, tokens, chains, tags], 0 on padding; moves: [batch, chains, from, to].
        """
        expected = (emissions.float() * tags).sum((1, 3)) + (self.transitions * moves).sum((2, 3))
        return self.log_partition(emissions, mask, temperature) - expected / temperature

    def negative_log_likelihood(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """tags: [batch, tokens, chains], O on padding. Gives [batch, chains]."""
        path = nn.functional.one_hot(nn.functional.pad(tags, (0, 0, 1, 1), value=OUTSIDE), TAG_COUNT).float()
        made = nn.functional.pad(mask, (1, 0), value=True)[..., None, None]  # the moves into and out of it
        moves = ((path[:, :-1] * made)[..., None] * path[:, 1:, :, None]).sum(1)
        return self.cross_entropy(emissions, path[:, 1:-1] * mask[..., None, None], moves, mask)

    def span_log_probability(self, emissions: Tensor, mask: Tensor, spans: Tensor) -> Tensor:
        """The exact marginal of one span in each row. spans: [batch, 2], inclusive. Gives [batch, chains]."""
        places = torch.arange(mask.shape[1], device=mask.device)
        starts, ends = places == spans[:, :1], places == spans[:, 1:]
        wanted = torch.where(starts, torch.where(ends, SINGLE, BEGIN), torch.where(ends, END, INSIDE))
        within = (places >= spans[:, :1]) & (places <= spans[:, 1:])
        ruled_out = within[..., None] & (wanted[..., None] != torch.arange(TAG_COUNT, device=mask.device))
        forced = emissions.float().masked_fill(ruled_out[:, :, None], IMPOSSIBLE)
        return self.log_partition(forced, mask) - self.log_partition(emissions, mask)
