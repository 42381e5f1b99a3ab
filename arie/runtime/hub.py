"""The Hugging Face hub, and arie's own cache."""

import os
import shutil
import sys
from pathlib import Path

from arie.errors import ModelError, first_line
from arie.runtime.config import CONFIG_FILE, Base


def cache_folder() -> Path:
    if folder := os.environ.get("ARIE_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "arie"


def _download(name: str, patterns: list[str], revision: str | None = None) -> Path:
    import httpx2
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise ModelError(f"the hub did not give {name} ({first_line(error)})") from None


def download_bundle(name: str) -> Path:
    """Downloaded once, and copied: the hub's cache holds links, which ONNX Runtime may refuse to follow."""
    from filelock import FileLock

    folder = cache_folder() / "hub" / name
    if not folder.exists():
        if b'"checksums"' not in (_download(name, [CONFIG_FILE]) / CONFIG_FILE).read_bytes():
            raise ModelError(f"{name} on the hub is not an arie model")
        snapshot = _download(name, ["*.json", "*.onnx", "*.safetensors"])
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                Path(shutil.copytree(snapshot, f"{folder}.partial", dirs_exist_ok=True)).rename(folder)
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
