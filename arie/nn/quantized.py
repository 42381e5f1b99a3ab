"""Int8 weights: how they are made, read back, and written as ONNX operators."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

# Without VNNI, x86 sums two uint8 * int8 products in 16 bits; 2 * 255 * 64 is the most that fits.
WEIGHT_LIMIT = 64


def quantize_rows(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Int8 values and one scale for each row."""
    scale = matrix.abs().amax(1).clamp(min=1e-8) / limit
    return (matrix / scale[:, None]).round().to(torch.int8), scale


def smoothing_for(weight: Tensor, input_range: Tensor) -> Tensor:
    """Factors for the inputs that move part of their outliers into the weights (SmoothQuant)."""
    factors = (weight.abs().amax(0).clamp(min=1e-4) / input_range.clamp(min=1e-2)).sqrt()
    return factors / factors.median()


class Int8Linear(nn.Module):
    """Exists to be exported. Its inputs are quantised on each call, so each call is one window."""

    values: Tensor  # [in, out]
    scale: Tensor
    smoothing: Tensor
    bias: Tensor

    def __init__(self, linear: nn.Linear, input_range: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach()
        smoothing = smoothing_for(weight, input_range)
        values, scale = quantize_rows(weight / smoothing, WEIGHT_LIMIT)
        self.register_buffer("values", values.T.contiguous())
        self.register_buffer("scale", scale)
        self.register_buffer("smoothing", smoothing)
        self.register_buffer("bias", torch.zeros_like(scale) if linear.bias is None else linear.bias.detach())

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.smoothing
        if inputs.shape[-1] < 4 * len(self.scale):
            return self._product(inputs, self.bias)
        # In a feed-forward block's wide layer, a few tokens are so large that one scale would blur the rest.
        sizes = inputs.amax(-1, keepdim=True).clamp(min=0.1)
        return self._product(inputs / sizes, None) * sizes + self.bias

    def _product(self, inputs: Tensor, bias: Tensor | None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.values, self.scale, None, bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )


class Int8Embedding(nn.Module):
    values: Tensor
    scale: Tensor

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        values, scale = quantize_rows(embedding.weight.detach(), 127)
        self.register_buffer("values", values)
        self.register_buffer("scale", scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.values).float() * nn.functional.embedding(ids, self.scale)


def replace_modules(root: nn.Module, replacement: Callable[[str, nn.Module], nn.Module | None]) -> None:
    for name, module in list(root.named_modules()):
        if (new := replacement(name, module)) is not None:
            root.set_submodule(name, new)


def quantize(root: nn.Module, input_ranges: dict[str, Tensor]) -> None:
    def int8(name: str, module: nn.Module) -> nn.Module | None:
        if isinstance(module, nn.Linear) and name in input_ranges:
            return Int8Linear(module, input_ranges[name])
        return Int8Embedding(module) if type(module) is nn.Embedding and len(module.weight) > 1000 else None

    replace_modules(root, int8)


def dequantize(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    """The float network's state, from the state of a quantised one."""
    state = dict(stored)
    for name in [key.removesuffix("values") for key in stored if key.endswith(".values")]:
        weight = state.pop(name + "values").float() * state.pop(name + "scale")
        smoothing = state.pop(name + "smoothing", None)
        state[name + "weight"] = weight if smoothing is None else weight.T * smoothing
    return state


@contextmanager
def watch_input_ranges(root: nn.Module) -> Iterator[dict[str, Tensor]]:
    """While open, records the largest input that each linear layer meets on each channel."""
    ranges: dict[str, Tensor] = {}

    def watcher(name: str) -> Callable[[nn.Module, tuple[Tensor, ...]], None]:
        def watch(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            seen = inputs[0].detach().abs().flatten(0, -2).amax(0).float().cpu()
            ranges[name] = torch.maximum(ranges.get(name, seen), seen)

        return watch

    linears = [(name, module) for name, module in root.named_modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(watcher(name)) for name, module in linears]
    try:
        yield ranges
    finally:
        for hook in hooks:
            hook.remove()
