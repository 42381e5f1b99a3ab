"""What both edge scorers read: a table with a cell for each ordered pair of nodes."""

import torch
from torch import Tensor, nn

from arie.nn.encoder import pick
from arie.nn.nodes import running_sums
from arie.schema import Schema

TOKEN_REACH = 40  # longer distances share one embedding
NODE_REACH = 8


class TableLayer(nn.Module):
    """Lets a pair see its reverse, and its rivals for the same source or the same target."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.own, self.reverse, self.row, self.column, self.output = (
            nn.Linear(width, width) for _ in range(5)
        )

    def forward(self, table: Tensor, absent: Tensor) -> Tensor:
        cells = self.norm(table)  # [batch, source, target, width]
        rivals = cells.masked_fill(absent[..., None], -4.0)
        mixed = self.own(cells) + self.reverse(cells).transpose(1, 2)
        mixed = mixed + self.row(rivals.amax(2))[:, :, None] + self.column(rivals.amax(1))[:, None]
        return table + self.output(nn.functional.gelu(mixed))


class PairTable(nn.Module):
    def __init__(
        self, width: int, pair_width: int, table_layers: int, schema: Schema, labelled: bool
    ) -> None:
        super().__init__()
        self.span = nn.Linear(3 * width, width)
        if labelled:
            self.label = nn.Embedding(len(schema.node_labels), width)
        self.source, self.target, self.left, self.right, self.between = (
            nn.Linear(width, pair_width) for _ in range(5)
        )
        self.token_distance = nn.Embedding(2 * TOKEN_REACH + 1, pair_width)
        self.node_distance = nn.Embedding(2 * NODE_REACH + 1, pair_width)
        for embedding in (*([self.label] if labelled else []), self.token_distance, self.node_distance):
            nn.init.normal_(embedding.weight, std=0.3)
        self.layers = nn.ModuleList(TableLayer(pair_width) for _ in range(table_layers))
        self.norm = nn.LayerNorm(pair_width)
        self.output = nn.Linear(pair_width, len(schema.edge_labels))
        self.output.bias.data[0] = 4.0  # most pairs have no edge

    def cells(self, vectors: Tensor, spans: Tensor, nodes: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, source, target, pair width], for nodes in text order; and which cells are no pair."""
        table = self.source(nodes)[:, :, None] + self.target(nodes)[:, None]
        table = table + self.left(nodes)[:, :, None] * self.right(nodes)[:, None]

        first, stop = spans[..., 0], spans[..., 1] + 1
        gap = (first[:, None] - stop[:, :, None]).clamp(min=0)  # tokens from source on to target
        sums = running_sums(self.between(vectors))
        between = pick(sums, first)[:, None] - pick(sums, stop)[:, :, None]
        between = between * ((gap > 0) / gap.clamp(min=1))[..., None]
        table = table + between + between.transpose(1, 2)

        order = torch.arange(spans.shape[1], device=spans.device)
        steps = (order[None] - order[:, None]).clamp(-NODE_REACH, NODE_REACH)
        distance = (gap - gap.transpose(1, 2)).clamp(-TOKEN_REACH, TOKEN_REACH)
        table = table + self.node_distance(steps + NODE_REACH) + self.token_distance(distance + TOKEN_REACH)

        absent = ~(present[:, :, None] & present[:, None]) | (steps == 0)
        for layer in self.layers:
            table = layer(table, absent)
        return nn.functional.gelu(self.norm(table)), absent
