"""The joint loss: the tagger, the node classifier and the edge scorer, summed over a batch's heads."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from arie.decoding.selection import MAX_SPAN_TOKENS
from arie.decoding.spans import IMPOSSIBLE
from arie.nn.crf import ChainCRF
from arie.nn.network import Encoded, Network
from arie.schema import Schema
from arie.training.edge_losses import edge_loss
from arie.training.examples import IGNORED, Example, Sample
from arie.training.predicted_nodes import with_predicted_nodes

ATTRIBUTE_WEIGHT = 0.5  # of kind and realis, beside a node's label

Scored = tuple[Tensor, list[Tensor]]  # a loss, and the logits [count, classes] of each kind of decision


def joint_loss(
    network: Network, encoded: Encoded, batch: Sequence[Sample], predicted_nodes: bool = False
) -> Scored:
    """Summed over the batch, so that every fact weighs the same in long and short sentences."""
    parts = []
    for name in batch[0].gold:
        examples = [sample.gold[name] for sample in batch]
        parts += _head_losses(network, name, encoded, examples, predicted_nodes)
    loss = sum((loss for loss, _ in parts), encoded.mask.new_zeros((), dtype=torch.float))
    return loss, [logits for _, own in parts for logits in own]


def symmetric_divergence(first: Tensor, second: Tensor) -> Tensor:
    """Half the sum of the two KL divergences, between rows of logits."""
    p, q = first.float().log_softmax(-1), second.float().log_softmax(-1)
    return ((p.exp() - q.exp()) * (p - q)).sum() / 2


def node_blocks(schema: Schema, logits: Tensor, labels: Tensor) -> list[Tensor]:
    """The classifier's logits for label, kind and realis. The tagger has told entities from triggers."""
    sizes = [len(schema.node_labels), len(schema.kinds), len(schema.realis)]
    label_logits, *attribute_logits = logits.float().split(sizes, -1)
    is_event = torch.arange(sizes[0], device=labels.device) >= len(schema.entity_labels)
    other_role = is_event != (labels >= len(schema.entity_labels))[..., None]
    return [label_logits.masked_fill(other_role, IMPOSSIBLE), *attribute_logits]


def _head_losses(
    network: Network, name: str, encoded: Encoded, batch: Sequence[Example], predicted_nodes: bool
) -> list[Scored]:
    head, pad = network.head(name), network.pad
    config, schema = head.config, head.config.schema
    spans, classes = pad([e.tagged_spans for e in batch]), pad([e.tagged_classes for e in batch], IGNORED)
    labels, labelled_chains = classes[..., 0], pad([e.labelled_chains for e in batch])
    tagged = head.tags(encoded.tagging)
    if isinstance(head.tags, ChainCRF):
        per_chain = head.tags.negative_log_likelihood(tagged, pad([e.tags for e in batch]), encoded.mask)
        parts = [((per_chain * labelled_chains).sum(), [tagged[encoded.mask].flatten(0, 1)])]
    else:
        parts = [
            _span_loss(tagged, schema.label_range(role), spans, labels, encoded.mask & (known > 0)[:, None])
            for role, known in zip(config.chains, labelled_chains.unbind(1), strict=True)
        ]

    # Other taggers label their own spans.
    weights = (float(config.tagger == "crf"), ATTRIBUTE_WEIGHT, ATTRIBUTE_WEIGHT)
    blocks = node_blocks(schema, head.nodes(encoded.typing, spans), labels)
    for logits, targets, weight in zip(blocks, classes.unbind(-1), weights, strict=True):
        if weight and logits.shape[-1]:
            parts.append(_classified(logits, targets, weight))

    if len(schema.edge_labels) > 1:
        if predicted_nodes:
            batch = with_predicted_nodes(network, name, encoded, tagged, batch)
        spans, labels = pad([e.spans for e in batch]), pad([e.classes[:, 0] for e in batch], IGNORED)
        edges = pad([e.edges for e in batch], IGNORED)
        parts.append(edge_loss(head.edges, config.edges, encoded.typing, spans, labels, edges))
    return parts


def _classified(logits: Tensor, targets: Tensor, weight: float = 1.0) -> Scored:
    labelled = targets != IGNORED
    return weight * cross_entropy(logits[labelled], targets[labelled], reduction="sum"), [logits[labelled]]


def _span_loss(logits: Tensor, own: slice, spans: Tensor, labels: Tensor, mask: Tensor) -> Scored:
    """Of one role's labels. logits: [batch, first token, length - 1, node labels]; class 0 is no mention."""
    fits = torch.nn.functional.pad(mask, (0, MAX_SPAN_TOKENS - 1)).unfold(1, MAX_SPAN_TOKENS, 1)
    targets = torch.zeros_like(fits, dtype=torch.long)
    extra = spans[..., 1] - spans[..., 0]
    rows, nodes = (
        ((labels >= own.start) & (labels < own.stop) & (extra < MAX_SPAN_TOKENS)).nonzero().unbind(1)
    )
    targets[rows, spans[rows, nodes, 0], extra[rows, nodes]] = 1 + labels[rows, nodes] - own.start
    with_none = torch.nn.functional.pad(logits[..., own].float(), (1, 0))
    return _classified(with_none, targets.masked_fill(~fits, IGNORED))
