"""Span classification (El Khbir 2024, ch. 4): a label, or none, for every short span."""

import torch
from torch import Tensor, nn

from arie.decoding.selection import MAX_SPAN_TOKENS
from arie.schema import Schema


class SpanScorer(nn.Module):
    """A span's vector is a convolution as wide as the span (equation 4.7)."""

    def __init__(self, width: int, schema: Schema) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, width // 2, size) for size in range(1, MAX_SPAN_TOKENS + 1)
        )
        self.output = nn.Linear(width // 2, len(schema.node_labels))
        nn.init.constant_(self.output.bias, -6.0)  # few spans are mentions

    def forward(self, vectors: Tensor) -> Tensor:
        """Logits [batch, first token, length - 1, node labels]. "No mention" has the logit 0."""
        channels = vectors.transpose(1, 2)
        spans = [
            convolution(nn.functional.pad(channels, (0, extra)))
            for extra, convolution in enumerate(self.convolutions)
        ]
        return self.output(nn.functional.gelu(torch.stack(spans, -1).permute(0, 2, 3, 1)))
