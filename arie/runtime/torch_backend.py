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

    def weight(self, name: str) -> Floats:
        return _array(self.network.get_parameter(name).detach())

    def encode(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        with self._inference():
            return self.network.encode(windows)[:2]

    def run(self, graph: str, **inputs: Tensor | Sequence[Floats | Integers]) -> list[Floats]:
        with self._inference():
            padded = {
                name: rows
                if isinstance(rows, Tensor)
                else self.network.pad(rows, -1 if name == "labels" else 0)
                for name, rows in inputs.items()
            }
            return list(_array(self.network.heads.get_submodule(graph)(**padded)))


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()
