"""A hybrid bundle's config.json. It has a ModelConfig's shape, so every step finds its schema as usual."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from arie.runtime.config import (
    CONFIG_FILE,
    WEIGHTS_FILE,
    Base,
    HeadConfig,
    ModelConfig,
    Shape,
    check_format,
    read_with,
)
from arie.schema import Schema

KIND = "hybrid"
FORMAT = 1  # it also covers the meaning of every feature's name
SCHEME = "clitic"  # the hybrid reads whole words; this is what `tokenize` gives by default


@dataclass
class HybridConfig(ModelConfig):
    @classmethod
    def of(cls, name: str, schema: Schema, checksum: str) -> "HybridConfig":
        return cls(Base(), {}, Shape(), SCHEME, {name: HeadConfig(schema, [])}, {WEIGHTS_FILE: checksum})

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "HybridConfig":
        check_format(data, FORMAT)
        return cls.of(data["name"], Schema.from_json(data["schema"]), data["checksums"][WEIGHTS_FILE])

    def write(self, folder: Path) -> None:
        [(name, head)] = self.heads.items()
        data = {"kind": KIND, "format": FORMAT, "name": name, "schema": head.schema.to_json()}
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        (folder / CONFIG_FILE).write_bytes(orjson.dumps(data | {"checksums": self.checksums}, option=options))


def read_config(folder: Path) -> ModelConfig:
    """Of either kind of bundle."""
    return read_with(
        lambda data: (HybridConfig if data.get("kind") == KIND else ModelConfig).from_json(data), folder
    )
