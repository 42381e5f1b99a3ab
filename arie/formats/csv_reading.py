"""A table with a header, one of whose columns is the text. The others become keys, as strings."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from arie.errors import ArieError, RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.sources import Entry, PlacedError, check_decoded, default_id
from arie.records import MAX_TEXT_BYTES, Record
from arie.streams.files import display_name, open_text

MAX_LINES_ABOVE_HEADER = 20

# How spreadsheets and pandas write a cell that holds a quotation mark.
_QUOTED = re.compile(r'"(?=.*"")((?:[^"]++|"")++)"')
_ANY_QUOTING = "for quoted cells with tabs between them, use --from csv"


def _same(cell: str, name: str) -> bool:
    return cell.strip().casefold() == name.strip().casefold()


def _find_header(lines: list[str], delimiters: str, name: str, options: FormatOptions) -> tuple[int, str]:
    """The index of the first line that has the text column, and the delimiter that shows it."""
    key, seen = options.reading.text_key, []
    for at, line in enumerate(lines):
        check_decoded(line, name, at + 1, options.reading.encoding)
        readings = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in delimiters
        }
        for mark in sorted(readings, key=lambda mark: -len(readings[mark])):
            if any(_same(cell, key) for cell in readings[mark]):
                return at, mark
        seen.append(max(readings.values(), key=len))
    found = ", ".join(cell[:30] for cell in next((row for row in seen if any(row)), [])[:20])
    raise ArieError(
        f'{name}:1: no "{key}" column among {found}; give its name with --text-key, or a --delimiter'
    )


def _keys(header: list[str], place: str, options: FormatOptions) -> list[str]:
    """The key that each column gets."""
    renames, names = options.reading.renames, [cell.strip() for cell in header]
    keys = [renames.get(name, name) or f"column{at}" for at, name in enumerate(names, 1)]
    for key, wanted in (("text", options.reading.text_key), ("id", options.id_key)):
        found = [at for at, name in enumerate(names) if _same(name, wanted) and name not in renames]
        if not found and (key == "text" or wanted != "id"):
            raise ArieError(f'{place}: no "{wanted}" column, which --{key}-key names')
        for at in [at for at in found if names[at] == wanted] or found:
            keys[at] = key
    key, count = Counter(keys).most_common(1)[0]
    if count > 1:
        raise ArieError(
            f'{place}: two columns would be the key "{key}"; rename one, as with --rename {key}=NEW'
        )
    return keys


def read_csv(path: str, options: FormatOptions, losses: Losses, tabs: bool = False) -> Iterator[Entry]:
    name, encoding = display_name(path), options.reading.encoding
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES + 1))

    def build(line: int, row: list[str]) -> Record:
        check_decoded("".join(row), name, line, encoding)
        if (
            any(row[len(keys) :])
            or len(row) <= keys.index("text")
            or (len(row) < len(keys) and row[-1][:1] == '"')
        ):
            remedy = _ANY_QUOTING if tabs else f'put a cell that holds "{delimiter}" in quotation marks'
            raise RecordError(f"{len(row)} cells where the header has {len(keys)}; {remedy}")
        losses.add("rows with fewer cells than the header", len(row) < named)
        if bare:
            row = [
                quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell for cell in row
            ]
        cells = zip(keys, row, strict=False)
        return {key: cell for key, cell in cells if cell or not (key == "id" or key in unnamed)}

    with open_text(path, encoding, "") as stream:
        top = list(islice(stream, MAX_LINES_ABOVE_HEADER + 1))
        if not "".join(top).strip("\ufeff \t\r\n"):
            return
        top[0], line = top[0].removeprefix("\ufeff"), 1
        try:
            above, delimiter = _find_header(
                top, options.delimiter or ("\t" if tabs else ",;\t|"), name, options
            )
            titles = [text for text in top[:above] if text.strip(f"{delimiter} \r\n")]
            losses.add("lines above the header skipped", len(titles), f"{name}:1")
            # In TSV a quotation mark is the text's own, unless the header shows that cells are quoted.
            bare = tabs and '"' not in top[above]
            rows = csv.reader(
                chain(top[above:], stream),
                delimiter=delimiter,
                quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
                skipinitialspace=f"{delimiter} " in top[above],
                strict=True,
            )
            header = next(rows)
            keys = _keys(header, f"{name}:{above + 1}", options)
            unnamed = {key for key, cell in zip(keys, header, strict=True) if not cell.strip()}
            named, line = len(keys) - len(unnamed), above + rows.line_num + 1
            for row in rows:
                if "".join(row).strip():
                    raw = delimiter.join(row)
                    yield Entry(f"{name}:{line}", default_id(path, line), raw, partial(build, line, row))
                line = above + rows.line_num + 1
        except PlacedError as error:
            raise ArieError(f"{error.place}: {error}") from None
        except csv.Error as error:
            raise ArieError(
                f'{name}:{line}: malformed CSV ({error}); close each quoted cell, and double a " inside one'
            ) from None


read_tsv = partial(read_csv, tabs=True)
