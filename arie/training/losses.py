"""The joint loss: the CRFs, the node classifier and the edge scorer, summed."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from arie.decoding.spans import IMPOSSIBLE
from arie.nn.encoder import token_mask
from arie.nn.network import Network
from arie.schema import Schema
from arie.training.examples import IGNORED, Example

ATTRIBUTE_WEIGHT = 0.5  # of kind and realis, beside a node's label


def joint_loss(
    network: Network, name: str, schema: Schema, batch: Sequence[Example], consistency: float = 0.0
) -> Tensor:
    """Summed over the batch, so that every fact weighs the same in long and short sentences."""
    loss, outputs = _forward(network, name, schema, batch)
    if not consistency:
        return loss
    # R-Drop (Liang et al. 2021): a second pass, under other dropout, should say the same.
    second_loss, second_outputs = _forward(network, name, schema, batch)
    disagreement = sum(map(_symmetric_divergence, outputs, second_outputs))
    return (loss + second_loss) / 2 + consistency * disagreement


def _forward(
    network: Network, name: str, schema: Schema, batch: Sequence[Example]
) -> tuple[Tensor, list[Tensor]]:
    """The loss, and the logits [count, classes] of each kind of decision."""
    head, pad = network.head(name), network.pad
    vectors, features = network.encode([example.window for example in batch])
    mask = token_mask(features)
    emissions = head.tags(vectors)
    per_chain = head.tags.negative_log_likelihood(emissions, pad([e.tags for e in batch]), mask)
    loss = (per_chain * pad([e.labelled_chains for e in batch])).sum()

    spans, classes = pad([e.spans for e in batch]), pad([e.classes for e in batch], IGNORED)
    labels = classes[..., 0]
    sizes = [len(schema.node_labels), len(schema.kinds), len(schema.realis)]
    label_logits, *attribute_logits = head.nodes(vectors, spans).float().split(sizes, -1)
    # The CRF that found a span has decided between entity and trigger.
    is_event = torch.arange(sizes[0], device=labels.device) >= len(schema.entity_labels)
    other_role = is_event != (labels >= len(schema.entity_labels))[..., None]
    decisions = [(label_logits.masked_fill(other_role, IMPOSSIBLE), labels, 1.0)]
    decisions += [
        (logits, classes[..., 1 + at], ATTRIBUTE_WEIGHT)
        for at, logits in enumerate(attribute_logits)
        if sizes[1 + at]
    ]
    if len(schema.edge_labels) > 1:
        decisions.append(
            (head.edges(vectors, spans, labels).float(), pad([e.edges for e in batch], IGNORED), 1.0)
        )

    outputs = [emissions[mask].flatten(0, 1)]
    for logits, targets, weight in decisions:
        labelled = targets != IGNORED
        outputs.append(logits[labelled])
        loss = loss + weight * cross_entropy(outputs[-1], targets[labelled], reduction="sum")
    return loss, outputs


def _symmetric_divergence(first: Tensor, second: Tensor) -> Tensor:
    p, q = first.float().log_softmax(-1), second.float().log_softmax(-1)
    return ((p.exp() - q.exp()) * (p - q)).sum() / 2
