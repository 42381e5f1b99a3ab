"""The pairwise edge scorer, which labels each pair of nodes by itself; and the choice of a scorer."""

import torch
from torch import Tensor

from arie.decoding.linear_graph import allowed_edges
from arie.decoding.spans import IMPOSSIBLE
from arie.nn.graph_rnn import GraphRNN
from arie.nn.graphs import Graphs, nodes_input, vectors_input
from arie.nn.nodes import span_features
from arie.nn.pair_table import PairTable
from arie.runtime.config import HeadConfig, Shape
from arie.schema import Schema


class PairwiseEdges(PairTable):
    """Relations and `same_as` leave entities, roles leave triggers; the schema masks the rest."""

    allowed: Tensor  # [source label * target label, edge labels]

    def __init__(self, width: int, pair_width: int, table_layers: int, schema: Schema) -> None:
        super().__init__(width, pair_width, table_layers, schema, labelled=True)
        self.register_buffer("allowed", torch.tensor(allowed_edges(schema)).flatten(0, 1))

    def graphs(self) -> Graphs:
        vectors = vectors_input(self.label.embedding_dim)
        return {"": {"vectors": vectors, "spans": nodes_input(2), "labels": nodes_input()}}

    def forward(self, vectors: Tensor, spans: Tensor, labels: Tensor) -> Tensor:
        """Logits [batch, source, target, edge labels], for nodes in text order.

        spans: [batch, nodes, 2]; labels: [batch, nodes], -1 on padding.
        """
        present, labels = labels >= 0, labels.clamp(min=0)
        nodes = self.span(span_features(vectors, spans)) + self.label(labels)
        cells, absent = self.cells(vectors, spans, nodes, present)
        logits = self.output(cells)
        allowed = self.allowed[labels[:, :, None] * self.label.num_embeddings + labels[:, None]]
        no_edge = torch.arange(logits.shape[-1], device=labels.device) == 0
        return logits.masked_fill(~((allowed & ~absent[..., None]) | no_edge), IMPOSSIBLE)


def edge_scorer(shape: Shape, config: HeadConfig) -> PairwiseEdges | GraphRNN:
    if config.edges.scorer == "rnn":
        return GraphRNN(shape, config)
    return PairwiseEdges(shape.width, shape.pair_width, shape.table_layers, config.schema)
