"""The edge scorer's part of the joint loss."""

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from arie.runtime.edge_settings import EdgeSettings
from arie.training.examples import IGNORED


def edge_loss(
    scorer: nn.Module, settings: EdgeSettings, vectors: Tensor, spans: Tensor, labels: Tensor, edges: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """The loss summed over the batch, and logits [count, classes] on which two passes should agree.

    spans: [batch, nodes, 2]; labels: [batch, nodes], negative on padding; edges: [batch, source, target].
    """
    labelled = edges != IGNORED
    logits = scorer(vectors, spans, labels).float()[labelled]
    return cross_entropy(logits, edges[labelled], reduction="sum"), [logits]
