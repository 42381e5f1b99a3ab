"""The torch back end: padded batches, in bf16 on CUDA. Training scores its dev set with it too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from arie.nn.network import Network
from arie.nn.quantized import dequantize
from arie.runtime.config import WEIGHTS_FILE, ModelConfig
from arie.runtime.windows import Floats, Integers, Window


def load_network(folder: Path, config: ModelConfig) -> Network:
    """The float network, read from the bundle's int8 weights."""
    network = Network(config)
    stored, wanted = dequantize(load_file(folder / WEIGHTS_FILE)), network.state_dict()
    # The export gives a zero bias to linear layers that have none.
    network.load_state_dict({name: stored[name] for name in wanted})
    return network.eval()


class TorchBackend:
    threads = 1

    def __init__(self, network: Network) -> None:
        self.network = network
        self.on_gpu = network.device.type == "cuda"
        self.batch_subwords = 16384 if self.on_gpu else 1024

    @contextmanager
    def _inference(self) -> Iterator[None]:
        bf16 = self.on_gpu and torch.cuda.is_bf16_supported()
        try:
            with torch.no_grad(), torch.autocast(self.network.device.type, torch.bfloat16, enabled=bf16):
                yield
        except torch.OutOfMemoryError:
            raise MemoryError from None

    def transitions(self, head: str) -> Floats:
        return _array(self.network.head(head).tags.transitions.detach())

    def encode(self, head: str, windows: Sequence[Window]) -> tuple[Tensor, list[Floats]]:
        with self._inference():
            vectors, _ = self.network.encode(windows)
            emissions = _array(self.network.head(head).tags(vectors))
        return vectors, [row[: len(w.starts)] for row, w in zip(emissions, windows, strict=True)]

    def classify_nodes(self, head: str, vectors: Tensor, spans: Sequence[Integers]) -> list[Floats]:
        with self._inference():
            logits = _array(self.network.head(head).nodes(vectors, self.network.pad(spans)))
        return [row[: len(nodes)] for row, nodes in zip(logits, spans, strict=True)]

    def classify_edges(
        self, head: str, vectors: Tensor, spans: Sequence[Integers], labels: Sequence[Integers]
    ) -> list[Floats]:
        pad = self.network.pad
        with self._inference():
            logits = _array(self.network.head(head).edges(vectors, pad(spans), pad(labels, -1)))
        return [table[: len(ids), : len(ids)] for table, ids in zip(logits, labels, strict=True)]


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()
