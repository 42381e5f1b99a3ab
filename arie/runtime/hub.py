"""The Hugging Face hub, and arie's own cache."""

import os
import sys
from pathlib import Path

from arie.errors import ModelError, first_line
from arie.runtime.config import CONFIG_FILE, Base


def cache_folder() -> Path:
    if folder := os.environ.get("ARIE_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "arie"


def _download(
    name: str, patterns: list[str], revision: str | None = None, folder: Path | None = None
) -> Path:
    import httpx2
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns, local_dir=folder))
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise ModelError(f"the hub did not give {name} ({first_line(error)})") from None


def download_bundle(name: str) -> Path:
    """Downloaded once, as real files: ONNX Runtime keeps a graph's weights inside its folder."""
    from filelock import FileLock

    folder = cache_folder() / "hub" / name
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / CONFIG_FILE).exists():  # it comes last, so it marks a whole download
            _download(name, ["*.onnx", "*.safetensors", "tokenizer.json"], folder=folder)
            _download(name, [CONFIG_FILE], folder=folder)
    return folder


def download_base(base: Base) -> Path:
    if Path(base.name).is_dir():
        return Path(base.name)
    patterns = [
        "config.json",
        "model*.safetensors*",
        "tokenizer*",
        "special_tokens_map.json",
        "*.model",
        "vocab.*",
        "merges.txt",
    ]
    try:
        return _download(base.name, patterns, base.revision)
    except ModelError as error:
        raise ModelError(
            f"{error}; check the name, or run this once where there is a network and copy "
            f"{cache_folder()} (or the folder in HF_HOME) to this machine"
        ) from None
