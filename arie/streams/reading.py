"""Checked records from plain text or JSONL, each with the place that it came from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from arie.errors import ArieError, RecordError
from arie.records import MAX_TEXT_BYTES, Record, check_record, is_failed
from arie.streams.files import STDIN, display_name, files_under, open_text
from arie.streams.jsonl import parse_json

# Room for the longest text with all its working keys.
MAX_LINE_CHARACTERS = 32 * MAX_TEXT_BYTES

_BOM = "\ufeff"
_JSONL = re.compile(r'\s*\{\s*"')
_COMMENT = re.compile(r"\s*(#|//|```)")
_OTHER_JSON = re.compile(r'\s*(\[\s*\{\s*("|$)|[\[{]\s*$)')


@dataclass(frozen=True)
class ReadOptions:
    form: str | None = None  # "text" or "jsonl"; None goes by the first line
    whole: bool = False
    encoding: str = "utf-8"
    text_key: str = "text"
    id_prefix: str = ""
    renames: dict[str, str] = field(default_factory=dict)


@dataclass
class Item:
    """A record on its way through a filter. `problem` is set once it has failed."""

    place: str  # FILE:LINE, for messages
    record: Record
    raw: str
    problem: str | None = None


def read_items(paths: Iterable[str], options: ReadOptions) -> Iterator[Item]:
    for path in paths:
        in_folder = path != STDIN and Path(path).is_dir()
        for name in files_under(path) if in_folder else [path]:
            whole = options.whole or in_folder
            # A whole file keeps its line ends, so that offsets count the file's own characters.
            with open_text(name, options.encoding, "" if whole else None) as stream:
                yield from _read_file(name, stream, whole, options)


def read_records(paths: Iterable[str], options: ReadOptions | None = None) -> Iterator[Record]:
    """Like `read_items`, but the first bad record raises."""
    for item in read_items(paths, options or ReadOptions()):
        if item.problem:
            raise ArieError(f"{item.place}: {item.problem}")
        yield item.record


def _read_file(path: str, stream: TextIO, whole: bool, options: ReadOptions) -> Iterator[Item]:
    name, form, number, skipped = display_name(path), options.form, 0, []
    after_comments = not form  # such lines would make a file of records pass for plain text
    while line := stream.readline(MAX_LINE_CHARACTERS if form != "text" else MAX_TEXT_BYTES + 3):
        number += 1
        line = line.removeprefix(_BOM)  # on any line, since `cat` joins files that have one
        if not line.strip():
            if whole and form != "jsonl":
                skipped.append(line)
            continue
        if not form and _OTHER_JSON.match(line):
            raise ArieError(
                f"{name}:{number}: a JSON array or indented JSON; write one object on each line "
                "(jq -c '.[]'), or use --from text"
            )
        if after_comments and form and _JSONL.match(line):
            raise ArieError(
                f"{name}:{number}: JSONL after a comment or a code fence; remove that, or use --from text"
            )
        after_comments = after_comments and bool(_COMMENT.match(line))
        form = form or ("jsonl" if _JSONL.match(line) else "text")
        if whole and form == "text":
            skipped += (line, stream.read(MAX_TEXT_BYTES + 1))
            break
        default_id = str(number) if path == STDIN else f"{name}:{number}"
        yield _item(f"{name}:{number}", default_id, line.removesuffix("\n"), form, options)
        if len(line) > (MAX_TEXT_BYTES + 1 if form == "text" else MAX_LINE_CHARACTERS - 1):
            while line and not line.endswith("\n"):  # the rest of a refused line is not a record
                line = stream.readline(2**20)
    if whole and form != "jsonl":
        yield _item(name, "1" if path == STDIN else name, "".join(skipped), "text", options)


def _item(place: str, default_id: str, raw: str, form: str, options: ReadOptions) -> Item:
    item = Item(place, {"id": options.id_prefix + default_id}, raw)
    try:
        encoded = _as_utf8(item, options.encoding)
        fields = parse_json(encoded) if form == "jsonl" else {"text": raw}
        if not isinstance(fields, dict):
            raise RecordError('not a JSON object; write each record as {"text": ...}')
        if is_failed(fields):
            item.record = fields
            return item
        fields = _renamed(fields, options) if form == "jsonl" else fields
        item.record = fields if "id" in fields else item.record | fields
        check_record(item.record)
    except RecordError as error:
        item.problem = str(error)
    return item


def _as_utf8(item: Item, encoding: str) -> bytes:
    try:
        encoded = item.raw.encode()
    except UnicodeEncodeError as error:
        if lines_before := item.raw.count("\n", 0, error.start):
            item.place += f":{lines_before + 1}"
        byte = ord(item.raw[error.start]) & 0xFF
        raise RecordError(
            f"the byte 0x{byte:02X} is not {encoding}; name the encoding with --encoding (utf-16, cp1256)"
        ) from None
    if b"\0" in encoded:
        raise RecordError("a NUL character, as in UTF-16 or a binary file; name the encoding with --encoding")
    return encoded


def _renamed(fields: Record, options: ReadOptions) -> Record:
    if options.renames:
        renamed = {options.renames.get(key, key): value for key, value in fields.items()}
        if len(renamed) < len(fields):
            raise RecordError("--rename would overwrite a key that the record has; choose another name")
        fields = renamed
    key = options.text_key
    if key != "text":
        if key not in fields:
            raise RecordError(f'no "{key}" key, which --text-key names')
        if fields.setdefault("text", fields[key]) != fields[key]:
            raise RecordError(f'"text" is already there and differs from "{key}"; add --rename text=NEW')
    return fields
