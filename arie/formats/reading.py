"""Checked records from the files of any format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from arie.errors import ArieError, RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.registry import READERS, load
from arie.formats.sources import Entry, PlacedError
from arie.records import check_record
from arie.streams.files import STDIN, files_under
from arie.streams.reading import Item, read_items

_OWN_FORMS = ("jsonl", "text")
_FOLDER_FORMATS = ("brat", "ace")


def read_format(
    name: str, paths: Iterable[str], options: FormatOptions | None = None, losses: Losses | None = None
) -> Iterator[Item]:
    """A bad record raises, unless `options.keep_errors` lets it through with its `problem`."""
    options, losses = options or FormatOptions(), losses or Losses()
    for item in _items(name, paths, options, losses):
        if item.problem and not options.keep_errors:
            raise ArieError(f"{item.place}: {item.problem}")
        losses.place = item.place
        yield item


def _items(name: str, paths: Iterable[str], options: FormatOptions, losses: Losses) -> Iterator[Item]:
    if name in _OWN_FORMS:
        yield from read_items(paths, replace(options.reading, form=name))
        return
    read = load(READERS[name])
    for path in paths:
        expand = name not in _FOLDER_FORMATS and path != STDIN and Path(path).is_dir()
        for file in files_under(path) if expand else [path]:
            for entry in read(file, options, losses):
                if item := _build(entry, options, losses):
                    yield item


def _build(entry: Entry, options: FormatOptions, losses: Losses) -> Item | None:
    losses.place = entry.place
    item = Item(entry.place, {"id": options.reading.id_prefix + entry.default_id}, entry.raw)
    try:
        record = entry.build()
        if record is None:
            return None
        check_record(record)
        item.record |= record
    except RecordError as error:
        item.problem = str(error)
        if isinstance(error, PlacedError):
            item.place = error.place
    return item
