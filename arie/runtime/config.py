"""A bundle's config.json: everything about a model but its weights and vocabulary."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from arie.errors import ModelError, first_line
from arie.runtime.edge_settings import EdgeSettings
from arie.schema import Schema

FORMAT = 1
CONFIG_FILE = "config.json"
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "weights.safetensors"
DELTAS_FILE = "deltas.safetensors"
TAGGERS = ("crf", "per-type", "span")


@dataclass
class Base:
    """The pretrained encoder that a model starts from."""

    name: str = ""  # a hub id or a folder
    revision: str = "main"
    keep_layers: int = 0  # the lowest so many; 0 keeps all
    vocabulary: str = "full"  # or "arabic": Arabic, digits, symbols and common Latin
    rank: int = 0  # of the low-rank deltas; 0 trains the weights themselves


@dataclass
class Shape:
    layers: list[int] = field(default_factory=lambda: [-1])  # the thesis reads [-1, -3]
    width: int = 256
    pair_width: int = 128
    table_layers: int = 2
    staged: bool = False  # a second encoder labels the spans that the first finds
    parts_of_speech: bool = False  # camel-tools' tags, as a feature of the first encoder's tokens


@dataclass
class HeadConfig:
    schema: Schema
    chains: list[str]  # the role that each CRF tags; nested entities take one CRF a depth
    # For "entity", "trigger", "relation" and "role": [slope, bias] on the log-odds of a fact.
    calibration: dict[str, list[float]] = field(default_factory=dict)
    tagger: str = "crf"  # one of TAGGERS
    chain_labels: list[str] = field(default_factory=list)  # for "per-type": the label that each CRF tags
    edges: EdgeSettings = field(default_factory=EdgeSettings)
    joined: dict[str, list[str]] = field(default_factory=dict)  # for "concat": each joined label's parts

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "HeadConfig":
        schema, edges = Schema.from_json(data["schema"]), EdgeSettings(**data.get("edges", {}))
        parsed: dict[str, Any] = {"schema": schema, "edges": edges}
        return cls(**data | parsed)


@dataclass
class ModelConfig:
    base: Base
    transformer: dict[str, Any]
    shape: Shape
    scheme: str
    heads: dict[str, HeadConfig]  # by schema name; the first is the default
    checksums: dict[str, str] = field(default_factory=dict)  # CRC-32 of the other files

    def head_name(self, wanted: str | None) -> str:
        if wanted is not None and wanted not in self.heads:
            raise ModelError(f"the model has no schema {wanted!r}; choose one of: {', '.join(self.heads)}")
        return wanted or next(iter(self.heads))

    def write(self, folder: Path) -> None:
        heads = {name: vars(head) | {"schema": head.schema.to_json()} for name, head in self.heads.items()}
        data = {"format": FORMAT, **asdict(self), "heads": heads}
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS
        (folder / CONFIG_FILE).write_bytes(orjson.dumps(data, option=options))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "ModelConfig":
        check_format(data, FORMAT)
        heads = {name: HeadConfig.from_json(head) for name, head in data["heads"].items()}
        base, shape = Base(**data["base"]), Shape(**data["shape"])
        return cls(base, data["transformer"], shape, data["scheme"], heads, data["checksums"])

    @classmethod
    def read(cls, folder: Path) -> "ModelConfig":
        return read_with(cls.from_json, folder)


def check_format(data: dict[str, Any], known: int) -> None:
    if data["format"] != known:
        raise ModelError(
            f"the bundle has format {data['format']}, and this arie reads format {known}; upgrade arie"
        )


def read_with(parse: Callable[[dict[str, Any]], ModelConfig], folder: Path) -> ModelConfig:
    path = folder / CONFIG_FILE
    try:
        return parse(orjson.loads(path.read_bytes()))
    except ModelError as error:
        raise ModelError(f"{folder}: {error}") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{path}: not an arie model ({first_line(error)}); give a folder that `arie train` wrote"
        ) from None
