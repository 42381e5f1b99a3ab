"""What a back end does, and the choice of one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from arie.errors import ModelError
from arie.runtime.config import ModelConfig
from arie.runtime.cores import default_threads
from arie.runtime.windows import Floats, Window


class Backend(Protocol):
    """Runs the network's stages on a batch. `vectors` are the back end's own, one for each window."""

    threads: int  # how many batches it can run at once
    batch_subwords: int

    def weight(self, name: str) -> Floats: ...

    def encode(self, windows: Sequence[Window]) -> Sequence[Any]:
        """Token vectors: the first are for the tagger, and the last for labels and edges."""

    def run(self, graph: str, **inputs: Any) -> list[Floats]:
        """A head's module, such as `graph.nodes`, on vectors or on lists of one array for each window.

        Each window's result may be padded. That of a window with an empty input means nothing.
        """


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
