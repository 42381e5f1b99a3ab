"""What a back end does, and the choice of one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from arie.errors import ModelError
from arie.runtime.config import ModelConfig
from arie.runtime.cores import default_threads
from arie.runtime.windows import Floats, Integers, Window


class Backend(Protocol):
    """Runs the network's stages on a batch. `vectors` are the back end's own, one for each window."""

    threads: int  # how many batches it can run at once
    batch_subwords: int

    def transitions(self, head: str) -> Floats: ...

    def encode(self, head: str, windows: Sequence[Window]) -> tuple[Any, list[Floats]]:
        """Token vectors, and each window's emissions, [tokens, chains, tags]."""

    def classify_nodes(self, head: str, vectors: Any, spans: Sequence[Integers]) -> list[Floats]:
        """Logits [nodes, classes] for each window."""

    def classify_edges(
        self, head: str, vectors: Any, spans: Sequence[Integers], labels: Sequence[Integers]
    ) -> list[Floats]:
        """Logits [source, target, edge labels] for each window."""


def resolve_device(device: str) -> str:
    """`cpu` or `cuda[:N]`. torch is imported only where NVIDIA's driver has made a device file."""
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise ModelError(f"unknown device {device!r}; use auto, cpu, cuda or cuda:N")
    has_driver = Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists()  # the latter under WSL
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if device == "cpu" or (device == "auto" and (hidden or not has_driver)):
        return "cpu"
    import torch

    if int(device.partition(":")[2] or 0) < torch.cuda.device_count():
        return "cuda" if device == "auto" else device
    if device == "auto":
        return "cpu"
    raise ModelError(f"--device {device}: torch finds no such GPU; use --device cpu")


def open_backend(folder: Path, config: ModelConfig, device: str, threads: int | None) -> Backend:
    if device == "cpu":
        from arie.runtime.onnx_backend import OnnxBackend

        return OnnxBackend(folder, threads or default_threads())
    from arie.runtime.torch_backend import TorchBackend, load_network

    return TorchBackend(load_network(folder, config).to(device))
