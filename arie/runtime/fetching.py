"""Deltas and their base encoder, merged and exported once into a locked cache."""

import shutil
import sys
from pathlib import Path

from filelock import FileLock

from arie.errors import ModelError
from arie.runtime.bundles import fingerprint, verify
from arie.runtime.config import ModelConfig
from arie.runtime.hub import cache_folder


def fetch(source: Path, config: ModelConfig) -> Path:
    """The runnable bundle for the deltas in `source`. Safe when many processes call it at once."""
    target = cache_folder() / f"{source.name}-{fingerprint(config)}"
    if _is_whole(target):
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not _is_whole(target):  # another process may have built it while this one waited
                _build(source, config, target)
    except OSError as error:
        raise ModelError(f"{target}: {error.strerror}; set ARIE_CACHE to a folder with room") from None
    return target


def _is_whole(folder: Path) -> bool:
    try:
        verify(folder, ModelConfig.read(folder))
    except ModelError:
        return False
    return True


def _build(source: Path, config: ModelConfig, target: Path) -> None:
    from arie.training.export import export_merged

    if sys.stderr.isatty():
        print(f"arie: building {source.name} from {config.base.name}, once, in {target}", file=sys.stderr)
    partial = Path(f"{target}.partial")
    for stale in (partial, target):
        shutil.rmtree(stale, ignore_errors=True)
    export_merged(source, config, partial)
    partial.rename(target)
