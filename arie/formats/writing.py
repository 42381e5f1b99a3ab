"""Records into any format."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from arie.errors import ArieError, RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.output import Output, Writer
from arie.formats.registry import WRITERS, load
from arie.records import is_failed
from arie.streams.filtering import failure_record
from arie.streams.reading import Item


def write_format(
    name: str,
    items: Iterable[Item],
    target: BinaryIO | Path,
    options: FormatOptions | None = None,
    losses: Losses | None = None,
    force: bool = False,
) -> None:
    """`target` is a stream, a file or a folder. Only with `force` is a file replaced."""
    options, losses = options or FormatOptions(), losses or Losses()
    items = iter(items)
    # Input that cannot be read at all leaves no files behind.
    first = list(islice(items, 1)) if isinstance(target, Path) else []
    with Output(target, force) as output:
        writer: Writer = load(WRITERS[name])(output, options, losses)
        try:
            for item in chain(first, items):
                _write(writer, item, holds_failures=name == "jsonl")
                if not isinstance(target, Path):
                    target.flush()
        except ArieError:
            writer.finish()
            raise
        writer.finish()


def _write(writer: Writer, item: Item, holds_failures: bool) -> None:
    writer.losses.place = item.place
    if not (item.problem or is_failed(item.record)):
        try:
            writer.write(item.record)
        except RecordError as error:
            if not writer.options.keep_errors:
                raise ArieError(f"{item.place}: {error}") from None
            writer.losses.add("bad records left out")
    elif holds_failures:
        writer.write(failure_record(item) if item.problem else item.record)
        writer.losses.add("bad records kept as errors", bool(item.problem))
    else:
        writer.losses.add("bad records left out")
