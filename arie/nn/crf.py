"""Parallel linear-chain CRFs. The factorisation is stated in arie.decoding.spans."""

import torch
from torch import Tensor, nn

from arie.decoding.spans import FORBIDDEN, IMPOSSIBLE, OUTSIDE, TAG_COUNT


class ChainCRF(nn.Module):
    """Each chain tags one flat layer of spans, with emissions and transitions of its own."""

    def __init__(self, width: int, chains: int) -> None:
        super().__init__()
        self.emit = nn.Linear(width, chains * TAG_COUNT)
        self.transitions = nn.Parameter(torch.zeros(chains, TAG_COUNT, TAG_COUNT))

    def forward(self, vectors: Tensor) -> Tensor:
        """[batch, tokens, width] to emissions, [batch, tokens, chains, tags]."""
        return self.emit(vectors).unflatten(-1, (len(self.transitions), TAG_COUNT))

    def negative_log_likelihood(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """tags: [batch, tokens, chains], O on padding; mask: [batch, tokens]. Gives [batch, chains]."""
        forbidden = torch.as_tensor(FORBIDDEN, device=tags.device)
        transitions = self.transitions.masked_fill(forbidden, IMPOSSIBLE)
        only_outside = torch.full((TAG_COUNT,), IMPOSSIBLE, device=tags.device)
        only_outside[OUTSIDE] = 0
        # Padding must be O: it adds the same O-to-O score to every path, which cancels.
        emissions = torch.where(mask[..., None, None], emissions.float(), only_outside)

        alpha = only_outside.expand_as(emissions[:, 0])  # [batch, chains, tags]
        for emission in emissions.unbind(1):
            alpha = (alpha[..., None] + transitions).logsumexp(-2) + emission
        log_partition = (alpha + transitions[..., OUTSIDE]).logsumexp(-1)

        path = nn.functional.pad(tags, (0, 0, 1, 1), value=OUTSIDE)
        chains = torch.arange(len(transitions), device=tags.device)
        moved = transitions[chains, path[:, :-1], path[:, 1:]].sum(1)
        return log_partition - moved - emissions.gather(-1, tags[..., None]).sum((1, 3))
