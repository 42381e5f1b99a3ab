"""A training recipe, read from TOML. docs/training.md explains each key."""

import dataclasses
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from arie.errors import ArieError
from arie.runtime.config import TAGGERS, Base, Shape
from arie.runtime.edge_settings import EdgeSettings


@dataclass
class Data:
    """The records for one schema, which becomes one head on the shared encoder."""

    name: str = "graph"
    train: list[str] = field(default_factory=list)
    dev: list[str] = field(default_factory=list)  # none: a tenth of `train` is held out
    schema: str = ""  # a schema file; none: the labels in the records
    tagger: str = ""  # none: that of `init`, or crf
    edges: EdgeSettings = field(default_factory=lambda: EdgeSettings(scorer=""))  # likewise, or pairwise


@dataclass
class Optimizer:
    epochs: float = 0.0  # 0: five, or as many more as a small set needs
    batch_subwords: int = 512
    encoder_rate: float = 1e-4
    head_rate: float = 1e-3
    embedding_rate: float = 0.0  # of the subwords; 0: only `extra_words` lets them learn, at `encoder_rate`
    warmup: float = 0.06  # the share of the run over which the rates rise; then they fall
    final_rate: float = 0.0  # the share of the rates left at the end, for a run that another continues
    weight_decay: float = 0.01
    dropout: float = 0.1
    encoder_dropout: float = 0.1
    consistency: float = 0.0  # the weight of agreement between two passes with different dropout
    average: float = 0.0  # the decay of a running average of the weights, which is what is kept
    precision: str = "auto"  # "fp32", "bf16", or "int8" for the frozen weights under deltas
    evaluations: int = 5
    predicted_nodes: bool = False  # the edge scorer also meets the tagger's false spans
    frozen: bool = False  # only the heads learn, from token vectors that are computed once


@dataclass
class Augment:
    spelling: float = 0.0  # the share of records that are respelled in each epoch
    names: float = 0.0  # the share whose names are swapped
    name_types: list[str] = field(default_factory=list)


@dataclass
class Distil:
    teacher: str = ""  # a model; the student gets each of its heads
    text: list[str] = field(default_factory=list)  # unlabelled, read as `extract` reads it
    temperature: float = 2.0
    weight: float = 1.0  # of the teacher's heads, beside the gold
    hidden: float = 1.0  # of its token vectors


@dataclass
class Translation:
    text: list[str] = field(default_factory=list)  # records in the target language, with candidate entities
    weight: float = 1.0
    one_way: bool = True  # the text follows its translation, which is not drawn towards it
    model: str = ""  # translates the records that have no "translation"
    prefix: str = ""  # put before each text, as T5 wants
    from_language: str = ""  # as NLLB wants, such as ita_Latn
    to_language: str = ""


@dataclass
class Recipe:
    init: str = ""  # a model to go on from; then `encoder` and `network` are that model's
    scheme: str = ""  # none: that of `init`, or clitic
    seed: int = 1
    extra_words: int = 0  # common words of the training text that become one subword each
    encoder: Base = field(default_factory=Base)
    network: Shape = field(default_factory=Shape)
    data: list[Data] = field(default_factory=list)
    optimizer: Optimizer = field(default_factory=Optimizer)
    augment: Augment = field(default_factory=Augment)
    distil: Distil = field(default_factory=Distil)
    translation: Translation = field(default_factory=Translation)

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
            "give the teacher some text to read, as FILES or as `text` in [distil]": bool(self.distil.teacher)
            and not (self.data or self.distil.text),
            "give gold records, or a recipe with [[data]] and its `train` files": not (
                (self.data or self.distil.text) and all(data.train for data in self.data)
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
            "epochs, batch_subwords and evaluations must be positive": optimizer.batch_subwords < 1
            or min(optimizer.epochs, optimizer.evaluations) < 0,
            "final_rate must be from 0 to 1": not 0 <= optimizer.final_rate <= 1,
            f"tagger must be one of: {', '.join(TAGGERS)}": any(
                d.tagger not in ("", *TAGGERS) for d in self.data
            ),
            "frozen = true needs an `init` whose encoder is trained, and no [translation]": optimizer.frozen
            and bool(not self.init or self.translation.text),
            "choose either consistency or predicted_nodes": optimizer.predicted_nodes
            and optimizer.consistency > 0,
            "[distil] needs a teacher, and a positive temperature": self.distil.temperature <= 0
            or bool(self.distil.text and not self.distil.teacher),
        }
        for data in self.data:
            if data.edges.scorer:
                problems |= {problem: True for problem, found in data.edges.problems().items() if found}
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
