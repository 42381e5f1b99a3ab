"""How a module tells the exporter what it takes."""

from typing import NamedTuple

import torch
from torch import Tensor


class Input(NamedTuple):
    sample: Tensor  # a batch of one window; no free axis may be of length 0 or 1
    free_axes: tuple[int, ...] = (1,)


Graphs = dict[str, dict[str, Input]]  # {a submodule's path, or "" for the module itself: its arguments}


def vectors_input(width: int) -> Input:
    return Input(torch.zeros(1, 7, width))


def nodes_input(*shape: int) -> Input:
    """Integers of this shape for each node."""
    return Input(torch.zeros(1, 3, *shape, dtype=torch.long))
