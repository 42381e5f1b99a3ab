"""What a run minimises: the loss of each kind of batch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from arie.nn.network import Encoded, Network
from arie.runtime.windows import Window
from arie.training.batches import window_key
from arie.training.consistency import Pair, translation_loss
from arie.training.distillation import Imitation
from arie.training.losses import joint_loss, symmetric_divergence
from arie.training.recipe import Recipe


class Objective:
    def __init__(self, recipe: Recipe, network: Network, imitation: Imitation | None) -> None:
        self.recipe, self.network, self.imitation = recipe, network, imitation
        self._remembered: dict[tuple[bytes, bytes], Encoded] = {}  # by a frozen encoder

    def weights(self) -> dict[str, Tensor]:
        named = [
            *self.network.named_parameters(),
            *(self.imitation.named_parameters() if self.imitation else ()),
        ]
        return {
            name: weight
            for name, weight in named
            if weight.requires_grad and not (self.recipe.optimizer.frozen and name.startswith("encoder."))
        }

    def __call__(self, batch: Sequence[Any]) -> Tensor:
        """The sum over a batch of samples, of lessons, or of translated pairs."""
        network, options = self.network, self.recipe.optimizer
        if isinstance(batch[0], Pair):
            settings = self.recipe.translation
            return settings.weight * translation_loss(
                network, next(iter(network.heads)), batch, settings.one_way
            )
        samples = [lesson.sample for lesson in batch] if self.imitation else batch
        windows = [sample.window for sample in samples]
        encoded = self._encode(windows)
        loss, outputs = joint_loss(network, encoded, samples, options.predicted_nodes)
        if options.consistency and samples[0].gold:
            # R-Drop (Liang et al. 2021): a second pass, under other dropout, should say the same.
            second_loss, second_outputs = joint_loss(network, self._encode(windows), samples)
            disagreement = sum(map(symmetric_divergence, outputs, second_outputs))
            loss = (loss + second_loss) / 2 + options.consistency * disagreement
        return loss + self.imitation(network, encoded, batch) if self.imitation else loss

    def _encode(self, windows: list[Window]) -> Encoded:
        if not self.recipe.optimizer.frozen:
            return self.network.encode(windows)
        encoder, known = self.network.encoder, self._remembered
        for window in windows:
            if window_key(window) not in known:  # alone, so that a resumed run finds the same vectors
                with torch.no_grad():
                    encoder.eval()
                    known[window_key(window)] = self.network.encode([window])
        parts = zip(*(known[window_key(window)] for window in windows), strict=True)
        tagging, typing, mask = (pad_sequence([row[0] for row in rows], batch_first=True) for rows in parts)
        encoder.train()
        return Encoded(encoder.dropout(tagging), encoder.dropout(typing), mask)
