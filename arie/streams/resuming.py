"""`--output` and `--resume`: a file that appears whole, from a run that may be killed.

Records go to FILE.partial. Once they are on the disk, FILE.partial.json is replaced by one that
says how many there are, where they end, and what they were made from.
"""

import fcntl
import hashlib
import os
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import orjson

from arie import __version__
from arie.errors import ArieError
from arie.runtime.loading import open_model
from arie.streams.files import STDIN, compression_of, files_under
from arie.streams.filtering import Outcome
from arie.streams.reading import Item

CHECKPOINT_SECONDS = 1.0
CHECKPOINT_BYTES = 2**23


@dataclass
class Checkpoint:
    run: dict[str, str]
    records: int = 0
    size: int = 0  # of FILE.partial
    read: str = ""  # a digest of the input up to here, which holds for pipes too


def describe_run(paths: list[str], reading: dict[str, Any], settings: dict[str, Any]) -> dict[str, str]:
    """A digest of each thing that the output depends on, by the name that a refusal gives it."""
    inputs = [
        name
        for path in paths
        if path != STDIN
        for name in (files_under(path) if os.path.isdir(path) else [path])
    ]
    model = settings.get("model")
    named = [name for key, value in settings.items() if key != "model" for name in _strings(value)]
    return {
        "arie's version": __version__,
        "the input": _digest([paths, inputs, *map(_file_digest, inputs)]),
        "an option": _digest([reading, settings, *map(_file_digest, named)]),
        "the model": open_model(model).fingerprint if model else "",
    }


def _strings(value: Any) -> list[str]:
    """What in an option's value could name a file, as FILE or as KEY=FILE."""
    if isinstance(value, dict | tuple | list):
        return [
            name for part in (value.values() if isinstance(value, dict) else value) for name in _strings(part)
        ]
    return [str(value), str(value).partition("=")[2]] if isinstance(value, str | Path) else []


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=16).hexdigest()


def _file_digest(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class ResumableFile:
    def __init__(self, path: str, run: dict[str, str], resume: bool, inputs: list[str]) -> None:
        self.path = Path(path).resolve()
        if self.path.exists() and not self.path.is_file():
            raise ArieError(f"{path}: not a regular file; redirect stdout to it instead")
        if folder := next((name for name in inputs if Path(name).resolve() in self.path.parents), None):
            raise ArieError(f"{path}: it is inside the input folder {folder}; write it elsewhere")
        self.partial, self.record = Path(f"{self.path}.partial"), Path(f"{self.path}.partial.json")
        self.compression = compression_of(path)
        self.checkpoint, self.resume = Checkpoint(run), resume
        self.unsaved: list[Outcome] = []
        self.unsaved_bytes, self.saved_at = 0, 0.0
        self.digests: deque[str] = deque()  # for each record that has been read and not saved

    def __enter__(self) -> Self:
        self.file = self.partial.open("ab")
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ArieError(
                f"{self.path}: another run is writing it; wait, or choose another --output"
            ) from None
        if self.resume and self.record.exists():
            self.checkpoint = self._restored()
        else:
            self.record.unlink(missing_ok=True)
        self.file.truncate(self.checkpoint.size)
        return self

    def _restored(self) -> Checkpoint:
        try:
            stored = Checkpoint(**orjson.loads(self.record.read_bytes()))
        except (ValueError, TypeError):
            raise self._refusal(self.record.name) from None
        for name, digest in self.checkpoint.run.items():
            if stored.run.get(name) != digest:
                raise self._refusal(name)
        if self.partial.stat().st_size < stored.size:
            raise self._refusal(self.partial.name)
        return stored

    def _refusal(self, changed: str) -> ArieError:
        return ArieError(
            f"{self.path}: {changed} has changed since the run began; leave out --resume to start again"
        )

    def still_to_do(self, items: Iterator[Item]) -> Iterator[Item]:
        digest = ""
        for item in islice(items, self.checkpoint.records):
            digest = _digest((digest, item.place, item.raw))
        if digest != self.checkpoint.read:
            raise self._refusal("the input")
        for item in items:
            self.digests.append(digest := _digest((digest, item.place, item.raw)))
            yield item

    def write(self, outcome: Outcome) -> None:
        self.unsaved.append(outcome)
        self.unsaved_bytes += len(outcome.lines)
        if self.unsaved_bytes > CHECKPOINT_BYTES or time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
            self._save()

    def _save(self) -> None:
        outcomes, self.unsaved, self.unsaved_bytes = self.unsaved, [], 0
        data = b"".join(outcome.lines for outcome in outcomes)
        # Each of these formats reads a run of whole streams as one.
        data = self.compression.compress(data) if self.compression else data
        self.file.write(data)
        self.file.flush()
        os.fsync(self.file.fileno())
        self.checkpoint.size += len(data)
        for _ in range(sum(outcome.records for outcome in outcomes)):
            self.checkpoint.records += 1
            self.checkpoint.read = self.digests.popleft()
        draft = self.record.with_suffix(".new")
        draft.write_bytes(orjson.dumps(asdict(self.checkpoint)))
        draft.replace(self.record)
        self.saved_at = time.monotonic()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self.file:
            if kind is None:
                self._save()
                self.partial.replace(self.path)
                self.record.unlink()
            elif issubclass(kind, ArieError) and self.unsaved:
                self._save()
