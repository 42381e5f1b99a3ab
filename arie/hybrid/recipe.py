"""A recipe with a [hybrid] table. docs/hybrid.md explains each key."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from arie.errors import ArieError
from arie.hybrid.features import ANALYSED_FAMILIES, FAMILIES
from arie.training.recipe import Data, build_checked

CLASSIFIERS = ("tree", "svm", "logistic")


@dataclass
class Settings:
    classifier: str = "svm"
    features: list[str] = field(default_factory=lambda: list(FAMILIES))
    lists: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # none: all that the records have
    boundaries: bool = True  # the thesis has none, so it joins neighbours of one type
    smoothing: float = 0.5  # how much a word's tag bears on the next; the thesis has 0
    other_weight: float = 0.4  # under 1, it trades precision for recall
    cost: float = 0.05  # C, for svm and logistic
    min_leaf: int = 2  # J48's default

    @property
    def needs_analyser(self) -> bool:
        return any(family in self.features for family in ANALYSED_FAMILIES)


@dataclass
class HybridRecipe:
    seed: int = 1
    hybrid: Settings = field(default_factory=Settings)
    data: list[Data] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "HybridRecipe | None":
        """None for the recipe of a neural model."""
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            return build_checked(cls, table, "") if "hybrid" in table else None
        except (OSError, ValueError) as error:
            raise ArieError(f"{path}: {error}; see docs/training.md, or docs/hybrid.md") from None

    def check(self) -> None:
        settings = self.hybrid
        problems = {
            "give gold records, or a recipe with one [[data]] and its `train` files": len(self.data) != 1
            or not self.data[0].train,
            f"classifier must be one of: {', '.join(CLASSIFIERS)}": settings.classifier not in CLASSIFIERS,
            f"features must be some of: {', '.join(FAMILIES)}": not settings.features
            or not set(settings.features) <= set(FAMILIES),
            "cost, min_leaf and other_weight must be from 0.0001 to 10000": not all(
                1e-4 <= number <= 1e4 for number in (settings.cost, settings.min_leaf, settings.other_weight)
            ),
            "smoothing must be from 0 to 1": not 0 <= settings.smoothing <= 1,
            "seed must be from 0 to 4294967295": not 0 <= self.seed < 2**32,
            "a hybrid takes no schema file; choose its labels with the recipe's `types`": any(
                data.schema for data in self.data
            ),
        }
        for problem, found in problems.items():
            if found:
                raise ArieError(problem)
