"""Finding ACE 2005's documents in the LDC's folders, and reading the text of each."""

import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from arie.errors import ArieError
from arie.formats.losses import Losses
from arie.formats.sources import numbered_lines
from arie.streams.files import STDIN, display_name, files_under
from arie.text.sentences import split_sentences

APF = ".apf.xml"

# The LDC ships each document once for each pass over it, in folders of these names; the best is first.
_PASSES = ("timex2norm", "adj", "1p", "fp1", "fp2")
_TAG = re.compile(r"<([^<>\s]+)[^<>]*>")
_HEADER_TAGS = ("DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "ENDTIME")
_DATE = re.compile(r"<DATE_?TIME>\s*(\d{4})-?(\d\d)-?(\d\d)")
_WRAP = re.compile(r"(?<=\S)[ \t]*+\r?\n(?=[ \t]*+\S)")
_CHINESE_SENTENCE = re.compile(r"(?=\S)[^。！？]*+[。！？”」』）]*+")


def document_name(path: str) -> str:
    return Path(path).name.removesuffix(APF).removesuffix(".sgm")


def find_documents(paths: Iterable[str], split_list: str | None, losses: Losses) -> dict[str, Path]:
    """The .apf.xml file of each document, in the order of the split list, or else of the folders."""
    copies: dict[str, dict[Path, None]] = {}
    for path in paths:
        names = files_under(path) if Path(path).is_dir() else [path]
        found = [name for name in names if name.endswith((APF, ".sgm"))]
        if path == STDIN or not found:
            raise ArieError(f"{display_name(path)}: no .sgm or {APF} file; name the corpus's folder")
        for name in found:
            copies.setdefault(document_name(name), {})[Path(name).with_name(document_name(name) + APF)] = None
    if split_list:
        listed = {
            document_name(line.strip()): number
            for number, line in numbered_lines(split_list, "utf-8")
            if line.strip()
        }
        if missing := [name for name in listed if name not in copies]:
            raise ArieError(
                f"{split_list}:{listed[missing[0]]}: {missing[0][:60]} is not in the corpus "
                f"({len(missing)} of {len(listed)} are missing); name the folder of the list's language"
            )
        copies = {name: copies[name] for name in listed}
    documents = {}
    for name, files in copies.items():
        documents[name] = min(files, key=lambda file: (*_PASSES, file.parent.name).index(file.parent.name))
        losses.add("copies from earlier passes left out", len(files) - 1, display_name(str(documents[name])))
    return documents


def without_tags(markup: str) -> str:
    """What ACE's offsets count: every character outside the tags, with `&amp;` as five."""
    return _TAG.sub("", markup)


def text_and_sentences(markup: str) -> tuple[str, list[list[int]]]:
    """The text has spaces where lines were wrapped, so its offsets are still ACE's. A tag ends a sentence."""
    pieces = _TAG.split(markup)  # text, the name of a tag, text, ...
    parts, sentences, origin = [], [], 0
    for tag, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        parts.append(part := _WRAP.sub(lambda wrap: " " * len(wrap[0]), piece))
        for start, end in split_sentences(part) if tag.upper() not in _HEADER_TAGS else ():
            for sentence in _CHINESE_SENTENCE.finditer(part, start, end):
                sentences.append([origin + sentence.start(), origin + sentence.end()])
        origin += len(part)
    return "".join(parts), sentences


def date_of(markup: str) -> str | None:
    match = _DATE.search(markup)
    try:
        return date(*map(int, match.groups())).isoformat() if match else None
    except ValueError:
        return None
