"""The Graph RNN (El Khbir 2024, ch. 5): a GRU that labels a linearised graph's nodes and pairs in turn."""

import torch
from torch import Tensor, nn

from arie.decoding.linear_graph import Linearizer
from arie.nn.encoder import pick
from arie.nn.graphs import Graphs, Input, nodes_input, vectors_input
from arie.nn.nodes import span_features
from arie.nn.pair_table import PairTable
from arie.runtime.config import HeadConfig, Shape


class StepCell(nn.Module):
    """One step of every beam. A step's `inputs` are its share of the three gates, then of the logits."""

    def __init__(self, hidden: int, classes: int) -> None:
        super().__init__()
        self.hidden, self.classes = hidden, classes
        self.chosen = nn.Embedding(classes, 3 * hidden)
        nn.init.normal_(self.chosen.weight, std=0.3)
        self.recurrent = nn.Linear(hidden, 3 * hidden)
        self.project = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, classes)

    def forward(self, inputs: Tensor, states: Tensor, chosen: Tensor) -> Tensor:
        """As `beam.Cell` says."""
        return torch.cat(self.advance(inputs, states, self.chosen(chosen)), -1)

    def advance(self, inputs: Tensor, states: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """New states, and logits. `last` embeds each beam's last class, or a mixture of classes."""
        gates, logits = inputs[:, None].split([3 * self.hidden, self.classes], -1)
        sizes = [2 * self.hidden, self.hidden]
        given, proposed = (gates + last).split(sizes, -1)
        recalled, remembered = self.recurrent(states).split(sizes, -1)
        reset, keep = (given + recalled).sigmoid().split(self.hidden, -1)
        fresh = (proposed + reset * remembered).tanh()
        states = fresh + keep * (states - fresh)
        return states, logits + self.output(nn.functional.gelu(self.project(states)))


class GraphRNN(PairTable):
    """It reads pairs as the pairwise scorer does, and so can start from one, but is not told their labels."""

    def __init__(self, shape: Shape, config: HeadConfig) -> None:
        super().__init__(shape.width, shape.pair_width, shape.table_layers, config.schema, labelled=False)
        self.linearizer = Linearizer(config.schema, config.edges.reach)
        hidden = config.edges.hidden
        self.node_gates = nn.Linear(shape.width, 3 * hidden)
        self.pair_gates = nn.Linear(2 * shape.pair_width, 3 * hidden)
        self.cell = StepCell(hidden, len(self.linearizer.classes))

    def graphs(self) -> Graphs:
        hidden, classes = self.cell.hidden, self.cell.classes
        return {
            "": {
                "vectors": vectors_input(self.span.out_features),
                "spans": nodes_input(2),
                "labels": nodes_input(),
                "ends": Input(torch.zeros(1, 5, 2, dtype=torch.long)),
            },
            "cell": {
                "inputs": Input(torch.zeros(1, 3 * hidden + classes), ()),
                "states": Input(torch.zeros(1, 4, hidden)),
                "chosen": Input(torch.zeros(1, 4, dtype=torch.long)),
            },
        }

    def forward(self, vectors: Tensor, spans: Tensor, labels: Tensor, ends: Tensor) -> Tensor:
        """The cell's inputs [batch, steps, features], for the steps `ends` of a LinearGraph.

        `labels` [batch, nodes] only says where the padding is, by being negative there.
        """
        nodes = self.span(span_features(vectors, spans))
        cells = self.cells(vectors, spans, nodes, labels >= 0)[0].flatten(1, 2)
        later, earlier, count = ends[..., 0], ends[..., 1], spans.shape[1]
        ways = pick(cells, later * count + earlier), pick(cells, earlier * count + later)
        is_node = (later == earlier)[..., None]
        gates = pick(self.node_gates(nodes), later).where(is_node, self.pair_gates(torch.cat(ways, -1)))
        # Each way's labels against no edge; the cell adds what the earlier decisions imply.
        odds = torch.cat([logits[..., 1:] - logits[..., :1] for logits in map(self.output, ways)], -1)
        node_classes = self.linearizer.node_classes
        logits = nn.functional.pad(odds[..., : self.cell.classes - node_classes], (node_classes, 0))
        return torch.cat([gates, logits], -1)
