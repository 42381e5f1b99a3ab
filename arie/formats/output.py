"""Where a conversion goes, and what every writer has."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from arie.errors import ArieError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.records import Record
from arie.streams.jsonl import dump_json, parse_json


class Output(ExitStack):
    """A stream, one file, or a folder of files. Leaving its `with` block closes what it opened."""

    def __init__(self, target: BinaryIO | Path, force: bool = False) -> None:
        super().__init__()
        self.target, self.force = target, force
        self.folder: Path | None = None

    def main(self, name: str) -> BinaryIO:
        """The format's only or chief file, which has this name in a folder."""
        if not isinstance(self.target, Path):
            return self.target
        if self.target.suffix and not self.target.is_dir():
            return self.enter_context(self._create(self.target))
        return self.file(name)

    def file(self, name: str) -> BinaryIO:
        return self.enter_context(self._create(self.need_folder() / name))

    def save(self, name: str, content: bytes) -> None:
        with self._create(self.need_folder() / name) as file:
            file.write(content)

    def need_folder(self) -> Path:
        if not isinstance(self.target, Path):
            raise ArieError("this format is a folder of files; name one with --output DIR")
        if not self.folder:
            if self.target.exists() and not self.target.is_dir():
                raise ArieError(f"{self.target}: a file, but this format is a folder; name another --output")
            self.target.mkdir(parents=True, exist_ok=True)
            self.folder = self.target
        return self.folder

    def _create(self, path: Path) -> BinaryIO:
        try:
            return path.open("wb") if self.force else path.open("xb")
        except FileExistsError:
            raise ArieError(
                f"{path}: already there; name another --output, or replace it with --force"
            ) from None


class Writer:
    """`write` may raise RecordError only before it has written anything of that record."""

    def __init__(self, output: Output, options: FormatOptions, losses: Losses) -> None:
        self.output, self.options, self.losses = output, options, losses
        self.start()

    def start(self) -> None:
        pass

    def write(self, record: Record) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Runs after a bad record too, so that those before it make a whole file."""


class JsonlWriter(Writer):
    def start(self) -> None:
        self.stream = self.output.main("records.jsonl")

    def write(self, record: Record) -> None:
        self.stream.write(dump_json(record))


class JsonArray:
    """An array written one item, and one line, at a time."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.before = stream, b"[\n"

    def append(self, item: Any) -> None:
        self.stream.write(self.before + dump_json(item)[:-1])
        self.before = b",\n"

    def close(self) -> None:
        self.stream.write(b"[]\n" if self.before == b"[\n" else b"\n]\n")


class Spool:
    """Rows kept on disk until what must come before them is known."""

    def __init__(self, output: Output) -> None:
        self.file = output.enter_context(TemporaryFile())  # noqa: SIM115

    def append(self, row: Any) -> None:
        self.file.write(dump_json(row))

    def __iter__(self) -> Iterator[Any]:
        self.file.seek(0)
        return map(parse_json, self.file)
