"""What every reader shares: lines and JSON values with their places, and records not yet built."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from arie.errors import ArieError, RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.records import Record
from arie.streams.files import STDIN, display_name, open_text
from arie.streams.jsonl import parse_json

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_SPACE = re.compile(r"[\s\ufeff]*")


class PlacedError(RecordError):
    """A fault on a known line of a record that has several."""

    def __init__(self, place: str, message: str) -> None:
        super().__init__(message)
        self.place = place


@dataclass
class Entry:
    """One record of a file. `build` may fail without harm to the entries after it."""

    place: str
    default_id: str
    raw: str
    build: Callable[[], Record]


class _Parsed(NamedTuple):
    line: int
    item: int | None
    raw: str
    value: Any  # or the RecordError that parsing it raised


Reader = Callable[[str, FormatOptions, Losses], Iterator[Entry]]


def default_id(path: str, number: int) -> str:
    return str(number) if path == STDIN else f"{display_name(path)}:{number}"


def check_decoded(text: str, name: str, line: int, encoding: str) -> None:
    """`text` starts on that line of the file `name`."""
    if bad := _UNDECODED.search(text):
        line += text.count("\n", 0, bad.start())
        raise PlacedError(
            f"{name}:{line}",
            f"the byte 0x{ord(bad[0]) & 0xFF:02X} is not {encoding} text; "
            "name the encoding with --encoding (utf-16, cp1256)",
        )


def read_whole(path: str, encoding: str) -> str:
    """With its own line ends, since other files count its characters."""
    with open_text(path, encoding, "") as stream:
        text = stream.read()
    check_decoded(text, display_name(path), 1, encoding)
    return text


def numbered_lines(path: str, encoding: str) -> Iterator[tuple[int, str]]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            yield number, line.removeprefix("\ufeff").removesuffix("\n")


def json_reader(format_name: str, convert: Callable[[Record, FormatOptions, Losses], Record]) -> Reader:
    """A reader of objects that come one on each line, in an array, or indented; a record for each."""
    return json_group_reader(
        format_name, lambda sources, options, losses: convert(sources[0], options, losses)
    )


def json_group_reader(
    format_name: str,
    convert: Callable[[list[Record], FormatOptions, Losses], Record],
    belongs: Callable[[Record, Record, FormatOptions], bool] | None = None,
) -> Reader:
    """An object joins the record before it if it `belongs` with that record's first object."""

    def read(path: str, options: FormatOptions, losses: Losses) -> Iterator[Entry]:
        name, encoding = display_name(path), options.reading.encoding

        def build(group: list[_Parsed]) -> Record:
            if isinstance(group[0].value, RecordError):
                raise group[0].value
            try:
                return convert([expect(parsed.value, dict) for parsed in group], options, losses)
            except (TypeError, KeyError, ValueError, AttributeError, IndexError) as error:
                cause = f"no {error} key" if isinstance(error, KeyError) else str(error)
                raise RecordError(f"not the shape of {format_name} ({cause}); check --from") from None

        def entry(group: list[_Parsed]) -> Entry:
            line, item, raw = group[0].line, group[0].item, "\n".join(parsed.raw for parsed in group)
            place = f"{name}:{line}" + (f": item {item}" if item else "")
            return Entry(place, default_id(path, item or line), raw, partial(build, group))

        group: list[_Parsed] = []
        for line, item, raw in _json_texts(path, encoding):
            try:
                check_decoded(raw, name, line, encoding)
                value = parse_json(raw.encode())
            except RecordError as error:
                value = error
            may_join = belongs is not None and isinstance(value, dict)
            if group and not (belongs and may_join and belongs(group[0].value, value, options)):
                yield entry(group)
                group = []
            group.append(_Parsed(line, item, raw, value))
            if not may_join:
                yield entry(group)
                group = []
        if group:
            yield entry(group)

    return read


def expect(value: Any, kind: type) -> Any:
    if not isinstance(value, kind) or isinstance(value, bool):
        wanted = {dict: "an object", list: "a list", str: "a string", int: "an integer"}[kind]
        raise TypeError(f"{repr(value)[:40]} is not {wanted}")
    return value


def _json_texts(path: str, encoding: str) -> Iterator[tuple[int, int | None, str]]:
    """The line of each value, its number if it is in an array, and its text."""
    lines = numbered_lines(path, encoding)
    number, first = next(((number, line) for number, line in lines if line.strip()), (0, ""))
    if first.lstrip().startswith("[") or first.strip() == "{":
        text = "\n".join(chain([first], (line for _, line in lines)))
        yield from _values_in(text, display_name(path), number)
    elif first:
        for at, line in chain([(number, first)], lines):
            if line.strip():
                yield at, None, line


def _values_in(text: str, name: str, first_line: int) -> Iterator[tuple[int, int | None, str]]:
    def skip(at: int) -> int:
        space = _SPACE.match(text, at)
        return space.end() if space else at

    decoder, at, counted, line, item, in_array = json.JSONDecoder(), skip(0), 0, first_line, 0, False
    try:
        while at < len(text) or in_array:
            if text.startswith("]" if in_array else "[", at):
                at, in_array = skip(at + 1), not in_array
                continue
            end = decoder.raw_decode(text, at)[1]
            line, counted, item = line + text.count("\n", counted, at), at, item + 1
            yield line, item if in_array else None, text[at:end]
            at = skip(end)
            if in_array and text.startswith(",", at):
                at = skip(at + 1)
            elif in_array and not text.startswith("]", at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
    except json.JSONDecodeError as error:
        raise ArieError(
            f"{name}:{first_line + error.lineno - 1}: malformed JSON at column {error.colno} ({error.msg}); "
            "mend it, or check --from and --encoding"
        ) from None
    except (RecursionError, ValueError):
        raise ArieError(f"{name}:{line}: JSON nested too deeply, or with too long a number") from None
