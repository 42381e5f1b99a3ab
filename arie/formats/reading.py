"""Checked records from the files of any format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from arie.errors import ArieError, RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import FACT_KEYS
from arie.formats.registry import FOLDER_READERS, OWN_FORMS, READERS, load
from arie.formats.sentences import split_record
from arie.formats.sources import Entry, PlacedError
from arie.records import check_record, is_failed
from arie.streams.files import STDIN, display_name, files_under
from arie.streams.reading import Item, read_items


def read_format(
    name: str, paths: Iterable[str], options: FormatOptions | None = None, losses: Losses | None = None
) -> Iterator[Item]:
    """A bad record raises, unless `options.keep_errors` lets it through with its `problem`."""
    options, losses = options or FormatOptions(), losses or Losses()
    if name in OWN_FORMS:
        items = read_items(paths, replace(options.reading, form=name))
    else:
        items = (_build(entry, options, losses) for entry in _entries(name, paths, options, losses))
    for item in items:
        if item.problem and not options.keep_errors:
            raise ArieError(f"{item.place}: {item.problem}")
        losses.place = item.place
        if item.problem or is_failed(item.record):
            yield item
            continue
        for key in FACT_KEYS if "all" in options.drop_subtypes else options.drop_subtypes:
            for fact in item.record.get(key, ()):
                fact.pop("subtype", None)
        if options.by_sentence:
            yield from (replace(item, record=part) for part in split_record(item.record, losses))
        else:
            yield item


def _entries(name: str, paths: Iterable[str], options: FormatOptions, losses: Losses) -> Iterator[Entry]:
    if name in FOLDER_READERS:
        paths = list(paths)
        if missing := [path for path in paths if path != STDIN and not Path(path).exists()]:
            raise ArieError(f"{display_name(missing[0])}: No such file or directory")
        yield from load(FOLDER_READERS[name])(paths, options, losses)
        return
    for path in paths:
        for file in files_under(path) if path != STDIN and Path(path).is_dir() else [path]:
            yield from load(READERS[name])(file, options, losses)


def _build(entry: Entry, options: FormatOptions, losses: Losses) -> Item:
    losses.place = entry.place
    item = Item(entry.place, {"id": options.reading.id_prefix + entry.default_id}, entry.raw)
    try:
        record = entry.build()
        check_record(record)
        item.record |= record
    except RecordError as error:
        item.problem = str(error)
        if isinstance(error, PlacedError):
            item.place = error.place
    return item
