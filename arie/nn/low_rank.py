"""Low-rank deltas on frozen linear layers (LoRA; Hu et al. 2022)."""

from typing import Any

import torch
from torch import Tensor, nn

from arie.nn.quantized import WEIGHT_LIMIT, quantize_rows, replace_modules, smoothing_for


class Int8Product:
    """`inputs @ values.T` in integer arithmetic, each row of the inputs scaled on its own."""

    def __init__(self, values: Tensor, before: Tensor, after: Tensor) -> None:
        self.packed = torch.ops.onednn.qlinear_prepack(values.contiguous(), None)
        self.before, self.after = before, after
        self.zero_points = torch.zeros(len(after), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs * self.before
        scale = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-20).div_(127)
        unsigned = rows.div_(scale).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, self.packed, self.after, self.zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product.mul_(scale)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, forward: Int8Product, backward: Int8Product) -> Tensor:
        context.backward_product = backward
        return forward(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.backward_product(gradient), None, None


class LowRankLinear(nn.Linear):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__(base.in_features, base.out_features, device="meta")
        self.weight = base.weight.requires_grad_(False)
        self.bias = base.bias
        bound = base.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, base.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        self.products: tuple[Int8Product, Int8Product] | None = None

    def use_int8(self, input_range: Tensor) -> None:
        """Run the frozen weight in int8, both ways: for processors that have no bf16."""
        smoothing = smoothing_for(self.weight, input_range)
        values, scale = quantize_rows(self.weight / smoothing, WEIGHT_LIMIT)
        self.products = Int8Product(values, smoothing, scale), Int8Product(values.T, scale, smoothing)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        frozen = _FrozenProduct.apply(rows, *self.products) if self.products else rows @ self.weight.T
        output = torch.addmm(frozen, rows @ self.down.T, self.up.T)
        if self.bias is not None:
            output += self.bias
        return output.unflatten(0, inputs.shape[:-1])

    def merged(self) -> nn.Linear:
        linear = nn.Linear(self.in_features, self.out_features, device="meta")
        linear.weight = nn.Parameter((self.weight + self.up @ self.down).detach())
        linear.bias = self.bias
        return linear


def add_deltas(transformer: nn.Module, rank: int) -> None:
    """Freeze every matrix; the deltas, the biases and the norms are what is trained."""
    for parameter in transformer.parameters():
        parameter.requires_grad_(parameter.ndim == 1)
    replace_modules(
        transformer, lambda _, module: LowRankLinear(module, rank) if type(module) is nn.Linear else None
    )


def merge_deltas(root: nn.Module) -> None:
    replace_modules(root, lambda _, module: module.merged() if isinstance(module, LowRankLinear) else None)
