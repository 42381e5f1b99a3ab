"""A split of ACE 2005, as a table of the thesis needs it: python prepare.py ACE VIEW LIST [--by-sentence]."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arie.errors import ArieError
from arie.formats.ace import read_ace
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import FACT_KEYS
from arie.formats.sentences import split_record
from arie.formats.sources import PlacedError
from arie.records import SAME_AS, Record, discard
from arie.streams.jsonl import dump_json

SYMMETRIC = "PER-SOC"


class View(NamedTuple):
    language: str
    subtypes: tuple[str, ...] = ()  # the lists that keep theirs
    events: bool = True


VIEWS = {
    "types": View("Arabic"),
    "subtypes": View("Arabic", FACT_KEYS),
    "R": View("English", events=False),
    "E": View("English", ("events",)),
    "CN": View("Chinese", ("events",)),
    "AR": View("Arabic", ("events",)),
}


def language_folder(root: Path, language: str) -> Path:
    for folder in (root / "data" / language, root / language):
        if folder.is_dir():
            return folder
    raise ArieError(f"{root}: no folder data/{language}; set ACE to the top folder of LDC2006T06")


def documents(root: Path, view: View, split_list: str, losses: Losses) -> Iterator[Record]:
    """Heads only, and none of what the thesis leaves out: times, values, coreference, kinds and realis."""
    folder = language_folder(root, view.language)
    for entry in read_ace([str(folder)], FormatOptions(split_list=split_list), losses, blind=True):
        losses.place = entry.place
        record = {"id": entry.default_id} | entry.build()
        for key in FACT_KEYS:
            for fact in record[key]:
                discard(fact, SAME_AS, "kind", "realis", *(() if key in view.subtypes else ("subtype",)))
        starts = {entity["id"]: entity["start"] for entity in record["entities"]}
        for relation in record["relations"]:
            if relation["type"] == SYMMETRIC:  # either direction scores, so the model need learn only one
                relation["head"], relation["tail"] = sorted(
                    (relation["head"], relation["tail"]), key=starts.__getitem__
                )
        if not view.events:
            del record["events"]
        yield record


def main(root: str, view: str, split_list: str, by_sentence: str = "") -> None:
    losses = Losses()
    for record in documents(Path(root), VIEWS[view], split_list, losses):
        sys.stdout.buffer.writelines(
            map(dump_json, split_record(record, losses) if by_sentence else [record])
        )
    sys.stderr.writelines(f"{split_list}: {line}\n" for line in losses.lines())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except ArieError as error:
        print(f"{error.place}: {error}" if isinstance(error, PlacedError) else error, file=sys.stderr)
        sys.exit(2)
