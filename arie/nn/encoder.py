"""Token vectors from a Hugging Face encoder's subwords and each token's own letters."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from arie.runtime.windows import FEATURES, LETTER_BUCKETS

LETTER_WIDTH = 64


class TokenEncoder(nn.Module):
    def __init__(
        self,
        transformer: PreTrainedModel,
        layers: list[int],
        width: int,
        second: "TokenEncoder | None" = None,
    ) -> None:
        """`second` is StagedNER's other encoder (Elkaref and Elkaref 2023), with no parts of speech."""
        super().__init__()
        self.second = second
        self.transformer = transformer
        self.layers = layers
        self.letters = nn.Embedding(LETTER_BUCKETS, LETTER_WIDTH)
        nn.init.normal_(self.letters.weight, std=0.05)
        self.project = nn.Linear(2 * len(layers) * transformer.config.hidden_size, width)
        self.spell = nn.Sequential(nn.LayerNorm(LETTER_WIDTH), nn.Linear(LETTER_WIDTH, width))
        self.pooled_norm = nn.LayerNorm(width)
        # Clitics share a subword with their stem; their neighbours' letters tell them apart.
        self.neighbours = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, width))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.0)  # the trainer sets its rate

    def forward(
        self, subwords: Tensor, features: Tensor, attention_mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """subwords: [batch, subwords]; features: [batch, tokens, features].

        Gives [batch, tokens, width] for each stage.
        """
        output = self.transformer(subwords, attention_mask=attention_mask, output_hidden_states=True)
        hidden = torch.cat([output.hidden_states[layer] for layer in self.layers], -1)
        ends = torch.cat([pick(hidden, features[..., 0]), pick(hidden, features[..., 1])], -1)
        letters = self.letters(features[..., 2:]).sum(-2)
        pooled = self.project(self.dropout(ends)) + self.spell(self.dropout(letters))
        pooled = self.pooled_norm(pooled) * token_mask(features)[..., None]
        padded = nn.functional.pad(pooled, (0, 0, 1, 1))
        around = torch.cat([padded[:, :-2], pooled, padded[:, 2:]], -1)
        vectors = self.dropout(self.norm(pooled + self.neighbours(around)))
        later = self.second(subwords, features[..., :FEATURES], attention_mask) if self.second else ()
        return vectors, *later


def token_mask(features: Tensor) -> Tensor:
    return features[..., 2] > 0


def pick(vectors: Tensor, indexes: Tensor) -> Tensor:
    """Rows of [batch, length, width] at [batch, count], as [batch, count, width]."""
    origins = torch.arange(vectors.shape[0], device=vectors.device)[:, None] * vectors.shape[1]
    return nn.functional.embedding(indexes + origins, vectors.flatten(0, 1))
