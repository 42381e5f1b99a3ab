"""Finding a model's folder, and checking that it is whole."""

import re
import zlib
from pathlib import Path

from arie.errors import ModelError, first_line
from arie.runtime.config import CONFIG_FILE, ModelConfig

DEFAULT_MODEL = "fast"
SHIPPED = Path(__file__).parent.parent / "models"


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{CONFIG_FILE}"))


def stamp_name(model: str) -> str:
    """The name under which a later step finds the same model, from any working folder."""
    return str(Path(model).resolve()) if model not in shipped_names() and Path(model).is_dir() else model


def locate(model: str) -> Path:
    """The folder of a shipped name, a folder or a hub id, in that order. It may hold only deltas."""
    if model in shipped_names():
        return SHIPPED / model
    if Path(model).is_dir():
        return Path(model)
    advice = f"use {', '.join(shipped_names())}, a folder that `arie train` wrote, or a hub id"
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) or Path(model).parent.is_dir():
        raise ModelError(f"no model {model!r}; {advice}")
    from arie.runtime.hub import download_bundle

    try:
        return download_bundle(model)
    except ModelError as error:
        raise ModelError(f"no folder {model!r}, and {error}; {advice}") from None


def checksum(path: Path) -> str:
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(2**20):
            value = zlib.crc32(block, value)
    return f"{value:08x}"


def fingerprint(config: ModelConfig) -> str:
    """Changes whenever the model's results could."""
    calibrations = [head.calibration for head in config.heads.values()]
    return f"{zlib.crc32(repr((config.checksums, calibrations)).encode()):08x}"


def verify(folder: Path, config: ModelConfig) -> None:
    """Damaged weights would still load, and give wrong results."""
    for name, expected in config.checksums.items():
        try:
            intact, cause = checksum(folder / name) == expected, "its checksum differs"
        except OSError as error:
            intact, cause = False, error.strerror or first_line(error)
        if not intact:
            raise ModelError(f"{folder / name}: the model is corrupt ({cause}); copy or install it again")
