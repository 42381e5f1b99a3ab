"""ConNER's translation consistency (Zhou et al. 2022): a span and its translation should read alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from arie.nn.crf import ChainCRF
from arie.nn.network import Network
from arie.records import Record, Span
from arie.runtime.windows import Window, WindowMaker
from arie.steps import Tokenize
from arie.training.examples import tokenized
from arie.training.losses import symmetric_divergence


@dataclass
class Pair:
    """A window, its translation, and the token spans that answer to each other, in one order."""

    windows: tuple[Window, Window]
    spans: list[tuple[Span, Span]]


def make_pairs(record: Record, tokenize: Tokenize, windows: WindowMaker) -> Iterator[Pair]:
    """A span is paired with the one of its id in the record's `translation`."""
    sides = [record, record["translation"]]
    read = [list(windows(tokenized(side, tokenize))) for side in sides]
    placed: list[dict[str, tuple[int, Span]]] = [
        {
            entity["id"]: (at, window.token_span(entity["start"], entity["end"]))
            for at, window in enumerate(own)
            for entity in side["entities"]
            if window.owns(entity["start"]) and entity["end"] <= window.ends[-1]
        }
        for side, own in zip(sides, read, strict=True)
    ]
    pairs: dict[tuple[int, int], Pair] = {}
    for name, (here, span) in placed[0].items():
        if name in placed[1]:
            there, partner = placed[1][name]
            pair = pairs.setdefault((here, there), Pair((read[0][here], read[1][there]), []))
            pair.spans.append((span, partner))
    yield from pairs.values()


def translation_loss(network: Network, name: str, batch: Sequence[Pair], one_way: bool) -> Tensor:
    rows = torch.tensor([row for row, pair in enumerate(batch) for _ in pair.spans], device=network.device)
    spans = torch.tensor([both for pair in batch for both in pair.spans], device=network.device)

    def read(side: int) -> Tensor:
        return span_distributions(network, name, [pair.windows[side] for pair in batch], rows, spans[:, side])

    with torch.set_grad_enabled(not one_way):
        translated = read(1)
    return symmetric_divergence(read(0), translated)


def span_distributions(
    network: Network, name: str, windows: list[Window], rows: Tensor, spans: Tensor
) -> Tensor:
    """Log-probabilities [spans, 1 + entity labels]: of no outermost entity there, then of each label."""
    head, encoded = network.head(name), network.encode(windows)
    assert isinstance(head.tags, ChainCRF)
    found = head.tags.span_log_probability(head.tags(encoded.tagging)[rows], encoded.mask[rows], spans)
    found = found[:, :1].clamp(max=-1e-4)  # so that "no entity" keeps a finite logarithm
    logits = head.nodes(encoded.typing[rows], spans[:, None])[:, 0, head.config.schema.label_range("entity")]
    return torch.cat([(-found.expm1()).log(), found + logits.float().log_softmax(-1)], -1)
