"""The pairwise edge scorer: a table with a cell for each ordered pair of nodes."""

import torch
from torch import Tensor, nn

from arie.decoding.spans import IMPOSSIBLE
from arie.nn.encoder import pick
from arie.nn.graphs import Graphs, nodes_input, vectors_input
from arie.nn.nodes import running_sums, span_features
from arie.runtime.config import HeadConfig, Shape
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


class PairwiseEdges(nn.Module):
    """Relations and `same_as` leave entities, roles leave triggers; the schema masks the rest."""

    allowed: Tensor

    def __init__(self, width: int, pair_width: int, table_layers: int, schema: Schema) -> None:
        super().__init__()
        self.span = nn.Linear(3 * width, width)
        self.label = nn.Embedding(len(schema.node_labels), width)
        self.source, self.target, self.left, self.right, self.between = (
            nn.Linear(width, pair_width) for _ in range(5)
        )
        self.token_distance = nn.Embedding(2 * TOKEN_REACH + 1, pair_width)
        self.node_distance = nn.Embedding(2 * NODE_REACH + 1, pair_width)
        for embedding in (self.label, self.token_distance, self.node_distance):
            nn.init.normal_(embedding.weight, std=0.3)
        self.layers = nn.ModuleList(TableLayer(pair_width) for _ in range(table_layers))
        self.norm = nn.LayerNorm(pair_width)
        self.output = nn.Linear(pair_width, len(schema.edge_labels))
        self.output.bias.data[0] = 4.0  # most pairs have no edge
        self.register_buffer("allowed", _allowed_edges(schema))

    def graphs(self) -> Graphs:
        vectors = vectors_input(self.label.embedding_dim)
        return {"": {"vectors": vectors, "spans": nodes_input(2), "labels": nodes_input()}}

    def forward(self, vectors: Tensor, spans: Tensor, labels: Tensor) -> Tensor:
        """Logits [batch, source, target, edge labels], for nodes in text order.

        spans: [batch, nodes, 2]; labels: [batch, nodes], -1 on padding.
        """
        present, labels = labels >= 0, labels.clamp(min=0)
        nodes = self.span(span_features(vectors, spans)) + self.label(labels)
        table = self.source(nodes)[:, :, None] + self.target(nodes)[:, None]
        table = table + self.left(nodes)[:, :, None] * self.right(nodes)[:, None]

        first, stop = spans[..., 0], spans[..., 1] + 1
        gap = (first[:, None] - stop[:, :, None]).clamp(min=0)  # tokens from source on to target
        sums = running_sums(self.between(vectors))
        between = pick(sums, first)[:, None] - pick(sums, stop)[:, :, None]
        between = between * ((gap > 0) / gap.clamp(min=1))[..., None]
        table = table + between + between.transpose(1, 2)

        order = torch.arange(labels.shape[1], device=labels.device)
        steps = (order[None] - order[:, None]).clamp(-NODE_REACH, NODE_REACH)
        distance = (gap - gap.transpose(1, 2)).clamp(-TOKEN_REACH, TOKEN_REACH)
        table = table + self.node_distance(steps + NODE_REACH) + self.token_distance(distance + TOKEN_REACH)

        absent = ~(present[:, :, None] & present[:, None]) | (steps == 0)
        for layer in self.layers:
            table = layer(table, absent)
        logits = self.output(nn.functional.gelu(self.norm(table)))
        allowed = self.allowed[labels[:, :, None] * self.label.num_embeddings + labels[:, None]]
        no_edge = torch.arange(logits.shape[-1], device=labels.device) == 0
        return logits.masked_fill(~((allowed & ~absent[..., None]) | no_edge), IMPOSSIBLE)


def edge_scorer(shape: Shape, config: HeadConfig) -> PairwiseEdges:
    return PairwiseEdges(shape.width, shape.pair_width, shape.table_layers, config.schema)


def _allowed_edges(schema: Schema) -> Tensor:
    """[source label * target label, edge labels]."""
    return torch.tensor(
        [
            [
                edge_role == role and target_role == "entity" and schema.allows(role, source, label, target)
                for edge_role, label in schema.edge_labels
            ]
            for role, source in schema.node_labels
            for target_role, target in schema.node_labels
        ]
    )
