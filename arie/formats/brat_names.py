"""Names that brat and every file system accept, and the index that turns them back."""

import re
from hashlib import blake2b
from pathlib import Path
from typing import Any

from arie.errors import ArieError, RecordError
from arie.formats.sources import expect, numbered_lines
from arie.records import Record
from arie.streams.jsonl import parse_json

# One line a document: {"file", "record": its own keys, "labels": {name in brat: label}}.
INDEX = "arie-index.jsonl"

_UNSAFE = re.compile("[^A-Za-z0-9_-]+")
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # Windows allows no file these names


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()


def file_stem(identifier: Any, taken: dict[str, int]) -> str:
    """`taken` counts the stems so far, in lower case, since some file systems ignore case."""
    stem = str(identifier)
    if _UNSAFE.search(stem) or _DEVICE.fullmatch(stem) or not 0 < len(stem) <= 80 or stem[0] == "-":
        stem = f"{_UNSAFE.sub('_', stem)[-60:].strip('_-') or 'doc'}-{_digest(stem)}"
    uses = taken[stem.lower()] = taken.get(stem.lower(), 0) + 1
    return stem if uses == 1 else f"{stem}.{uses}"  # no other stem has a dot


def brat_label(label: str) -> str:
    """annotation.conf allows only ASCII letters, digits, - and _."""
    name = label.replace("/", "__", 1)
    if _UNSAFE.search(name) or "__" in label or not name[:1].isalnum():
        return f"{_UNSAFE.sub('_', name).strip('_-') or 'label'}_{_digest(label)}x"  # roles end in no digit
    return name


def plain_label(name: str) -> str:
    return name.replace("__", "/", 1)


def read_index(folder: Path) -> tuple[dict[str, Record], dict[str, str]]:
    """The own keys of each file's record, in the order written, and the labels that were renamed."""
    records, labels, path = {}, {}, folder / INDEX
    for number, line in numbered_lines(str(path), "utf-8") if path.is_file() else ():
        try:
            if line.strip():
                entry = parse_json(line.encode())
                records[expect(entry["file"], str)] = expect(entry["record"], dict)
                labels.update(entry.get("labels", {}))
        except (RecordError, TypeError, KeyError, ValueError):
            raise ArieError(f"{path}:{number}: damaged; restore it, or delete it and lose the ids") from None
    return records, labels
