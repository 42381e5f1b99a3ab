"""The tagger's own false spans, added to the gold so that the edge scorer learns to leave them alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from arie.decoding.spans import likely_spans
from arie.nn.network import Encoded, Network
from arie.runtime.node_reader import SPAN_FLOOR
from arie.runtime.scores import likeliest_node_label
from arie.runtime.windows import span_array
from arie.training.examples import IGNORED, Example


@torch.no_grad()
def with_predicted_nodes(
    network: Network, name: str, encoded: Encoded, emissions: Tensor, batch: Sequence[Example]
) -> list[Example]:
    head = network.head(name)
    rows = [row[: len(e.tags)] for row, e in zip(emissions.float().cpu().numpy(), batch, strict=True)]
    transitions = head.tags.get_parameter("transitions").detach().cpu().numpy()
    false = [
        [span for span in spans if list(span[2:]) not in example.spans.tolist()]
        for spans, example in zip(likely_spans(rows, transitions, SPAN_FLOOR), batch, strict=True)
    ]
    spans = [span_array([span[2:] for span in own]) for own in false]
    grown = []
    for example, own, added, logits in zip(
        batch, false, spans, head.nodes(encoded.typing, network.pad(spans)), strict=True
    ):
        classes = np.full((len(own), 3), IGNORED)
        for at, (_, chain, _, _) in enumerate(own):
            classes[at, 0] = likeliest_node_label(head.config, chain, logits[at])
        edges = np.pad(example.edges, (0, len(own)))
        unknown = (example.edges == IGNORED).any(1)
        edges[: len(unknown)][unknown] = IGNORED
        joined = np.concatenate([example.spans, added])
        order = np.lexsort(joined.T[::-1])
        classes = np.concatenate([example.classes, classes])[order]
        grown.append(replace(example, spans=joined[order], classes=classes, edges=edges[order][:, order]))
    return grown
