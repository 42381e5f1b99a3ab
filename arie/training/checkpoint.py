"""What a killed run needs to go on, in one safetensors file that is replaced atomically."""

from dataclasses import dataclass, field
from pathlib import Path

import orjson
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from arie.errors import ArieError

CHECKPOINT_FILE = "checkpoint.safetensors"


@dataclass
class Progress:
    run: str  # a digest of the recipe and its data
    epoch: int = 0
    batch: int = 0  # the next one of that epoch
    evaluations: int = 0
    best_score: float = -1.0
    history: list[dict[str, float]] = field(default_factory=list)


@dataclass
class TrainingState:
    progress: Progress
    weights: dict[str, Tensor]  # the network's trainable parameters themselves
    optimizer: torch.optim.Optimizer
    average: dict[str, Tensor] = field(default_factory=dict)
    best: dict[str, Tensor] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        tensors = {
            f"{group}/{name}": t
            for group in ("weights", "average", "best")
            for name, t in getattr(self, group).items()
        }
        for name, weight in self.weights.items():
            tensors |= {f"{key}/{name}": value for key, value in self.optimizer.state.get(weight, {}).items()}
        partial = folder / f"{CHECKPOINT_FILE}.partial"
        metadata = {"progress": orjson.dumps(self.progress).decode()}
        partial.write_bytes(save({key: t.detach().cpu() for key, t in tensors.items()}, metadata))
        partial.replace(folder / CHECKPOINT_FILE)

    def restore(self, folder: Path) -> None:
        path = folder / CHECKPOINT_FILE
        try:
            stored = safe_open(path, "pt")
        except SafetensorError as error:
            raise ArieError(f"{path}: damaged ({error}); delete it to start again") from None
        progress = Progress(**orjson.loads(stored.metadata()["progress"]))
        if progress.run != self.progress.run:
            raise ArieError(
                f"{path}: it is from another recipe or other data; delete it, or choose another --output"
            )
        self.progress = progress
        for key in stored.keys():  # noqa: SIM118
            group, name = key.split("/", 1)
            tensor = stored.get_tensor(key).to(self.weights[name].device, copy=True)
            if group == "weights":
                self.weights[name].data.copy_(tensor)
            elif group in ("average", "best"):
                getattr(self, group)[name] = tensor
            else:
                self.optimizer.state[self.weights[name]][group] = tensor
