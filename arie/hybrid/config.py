"""A hybrid bundle's config.json. It has a ModelConfig's shape, so every step finds its schema as usual."""

from dataclasses import dataclass
from pathlib import Path

import orjson

from arie.errors import ModelError, first_line
from arie.runtime.config import CONFIG_FILE, WEIGHTS_FILE, Base, HeadConfig, ModelConfig, Shape
from arie.schema import Schema

KIND = "hybrid"
FORMAT = 1  # it also covers the meaning of every feature's name
SCHEME = "clitic"  # the hybrid reads whole words; this is what `tokenize` gives by default


@dataclass
class HybridConfig(ModelConfig):
    @classmethod
    def of(cls, name: str, schema: Schema, checksum: str) -> "HybridConfig":
        return cls(Base(), {}, Shape(), SCHEME, {name: HeadConfig(schema, [])}, {WEIGHTS_FILE: checksum})

    def write(self, folder: Path) -> None:
        [(name, head)] = self.heads.items()
        data = {"kind": KIND, "format": FORMAT, "name": name, "schema": head.schema.to_json()}
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        (folder / CONFIG_FILE).write_bytes(orjson.dumps(data | {"checksums": self.checksums}, option=options))


def read_config(folder: Path) -> ModelConfig:
    """Of either kind of bundle."""
    path = folder / CONFIG_FILE
    try:
        data = orjson.loads(path.read_bytes())
        if data.get("kind") != KIND:
            return ModelConfig.read(folder)
        if data["format"] != FORMAT:
            raise ModelError(
                f"{folder}: the hybrid bundle has format {data['format']}, and this arie reads "
                f"format {FORMAT}; upgrade arie, or train it again"
            )
        schema = Schema.from_json(data["schema"])
        return HybridConfig.of(data["name"], schema, data["checksums"][WEIGHTS_FILE])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{path}: not an arie model ({first_line(error)}); give a folder that `arie train` wrote"
        ) from None
