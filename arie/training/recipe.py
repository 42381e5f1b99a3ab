"""A training recipe, read from TOML. docs/training.md explains each key."""

import dataclasses
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from arie.errors import ArieError
from arie.runtime.config import Base, Shape


@dataclass
class Data:
    """The records for one schema, which becomes one head on the shared encoder."""

    name: str = "graph"
    train: list[str] = field(default_factory=list)
    dev: list[str] = field(default_factory=list)  # none: a tenth of `train` is held out
    schema: str = ""  # a schema file; none: the labels in the records


@dataclass
class Optimizer:
    epochs: float = 0.0  # 0: five, or as many more as a small set needs
    batch_subwords: int = 512
    encoder_rate: float = 1e-4
    head_rate: float = 1e-3
    warmup: float = 0.06  # the share of the run over which the rates rise; then they fall to 0
    weight_decay: float = 0.01
    dropout: float = 0.1
    encoder_dropout: float = 0.1
    consistency: float = 0.0  # the weight of agreement between two passes with different dropout
    average: float = 0.0  # the decay of a running average of the weights, which is what is kept
    precision: str = "auto"  # "fp32", "bf16", or "int8" for the frozen weights under deltas
    evaluations: int = 5


@dataclass
class Augment:
    spelling: float = 0.0  # the share of records that are respelled in each epoch
    names: float = 0.0  # the share whose names are swapped
    name_types: list[str] = field(default_factory=list)


@dataclass
class Recipe:
    init: str = ""  # a model to go on from; then `encoder` and `network` are that model's
    scheme: str = ""  # none: that of `init`, or clitic
    seed: int = 1
    encoder: Base = field(default_factory=Base)
    network: Shape = field(default_factory=Shape)
    data: list[Data] = field(default_factory=list)
    optimizer: Optimizer = field(default_factory=Optimizer)
    augment: Augment = field(default_factory=Augment)

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        """Paths in a recipe count from the working folder."""
        try:
            recipe: Recipe = build_checked(cls, tomllib.loads(path.read_text(encoding="utf-8-sig")), "")
        except (OSError, ValueError) as error:
            raise ArieError(f"{path}: {error}; see docs/training.md") from None
        return recipe

    def check(self) -> None:
        names = [data.name for data in self.data]
        optimizer = self.optimizer
        shares = (optimizer.warmup, optimizer.dropout, optimizer.encoder_dropout, optimizer.average)
        problems = {
            "give gold records, or a recipe with [[data]] and its `train` files": not (
                self.data and all(data.train for data in self.data)
            ),
            "give either --init or the recipe's [encoder] name": bool(self.init) == bool(self.encoder.name),
            "each [[data]] needs its own name, of letters, digits, - and _": len(set(names)) < len(names)
            or not all(re.fullmatch(r"[\w-]+", name) for name in names),
            "precision must be auto, fp32, bf16 or int8": optimizer.precision
            not in ("auto", "fp32", "bf16", "int8"),
            "vocabulary must be full or arabic": self.encoder.vocabulary not in ("full", "arabic"),
            "warmup, dropout and average must be at least 0 and under 1": not all(
                0 <= share < 1 for share in shares
            ),
            "epochs, batch_subwords and evaluations must be positive": optimizer.epochs < 0
            or min(optimizer.batch_subwords, optimizer.evaluations) < 1,
        }
        for problem, found in problems.items():
            if found:
                raise ArieError(problem)


def build_checked(kind: Any, value: Any, key: str) -> Any:
    """`value` as the annotated type `kind`, or a ValueError that names the key."""
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        if unknown := value.keys() - hints.keys():
            raise ValueError(f"unknown key {min(unknown)!r} (known here: {', '.join(hints)})")
        fields = {name: build_checked(hints[name], item, name) for name, item in value.items()}
        return kind(**fields)  # type: ignore[operator]
    if get_origin(kind) is list and isinstance(value, list):
        return [build_checked(get_args(kind)[0], item, key) for item in value]
    if type(value) is kind or (kind is float and type(value) is int):
        return kind(value)
    raise ValueError(f"{key} = {value!r} is not of the type {kind.__name__}")
