"""The node classifier: a span's label, mention kind and realis."""

import torch
from torch import Tensor, nn

from arie.nn.encoder import pick
from arie.schema import Schema


def running_sums(vectors: Tensor) -> Tensor:
    """[batch, tokens + 1, width], whose row t is the sum of the tokens before t."""
    return nn.functional.pad(vectors.float().cumsum(1), (0, 0, 1, 0))


def span_features(vectors: Tensor, spans: Tensor) -> Tensor:
    """First, last and mean token. spans: [batch, nodes, 2], inclusive. Gives [batch, nodes, 3 * width]."""
    first, last = spans[..., 0], spans[..., 1]
    sums = running_sums(vectors)
    mean = (pick(sums, last + 1) - pick(sums, first)) / (last + 1 - first)[..., None]
    return torch.cat([pick(vectors, first), pick(vectors, last), mean.to(vectors.dtype)], -1)


class NodeClassifier(nn.Module):
    def __init__(self, width: int, schema: Schema) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(3 * width, width), nn.GELU())
        self.output = nn.Linear(width, len(schema.node_labels) + len(schema.kinds) + len(schema.realis))

    def forward(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """Logits [batch, nodes, classes]: entity labels, event labels, kinds, then realis values."""
        return self.output(self.hidden(span_features(vectors, spans)))
