"""Write a labelled JSONL file in each format, read it back, and print what survives and how fast.

python benchmarks/formats.py dev.jsonl
"""

import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from arie.formats.options import FormatOptions
from arie.formats.reading import read_format
from arie.formats.registry import FOLDER_READERS, READERS, WRITERS
from arie.formats.writing import write_format
from arie.records import Record, label_of

KINDS = ("entities", "relations", "events", "arguments")
FOLDERS = ("brat", "csv", "neo4j")


def facts(record: Record) -> set[tuple[object, ...]]:
    spans = {entity["id"]: (entity["start"], entity["end"]) for entity in record.get("entities", ())}
    found = [("entities", spans[e["id"]], label_of(e)) for e in record.get("entities", ())]
    found += [
        ("relations", spans[r["head"]], spans[r["tail"]], label_of(r)) for r in record.get("relations", ())
    ]
    for event in record.get("events", ()):
        trigger = (event["start"], event["end"], label_of(event))
        found.append(("events", trigger))
        found += [("arguments", trigger, spans[a["entity"]], a["role"]) for a in event.get("arguments", ())]
    return {(*fact, record["id"], record["text"]) for fact in found}


def main(path: str) -> None:
    given = [item.record for item in read_format("jsonl", [path])]
    gold = set().union(*map(facts, given))
    print("format", *KINDS, "written a second", "read a second", sep="\t")
    for name in WRITERS:
        with TemporaryDirectory() as folder:
            target, started = Path(folder) / ("out" if name in FOLDERS else "file.out"), time.perf_counter()
            write_format(name, read_format("jsonl", [path]), target, FormatOptions(comments=True))
            written, kept, rate = time.perf_counter(), [""] * len(KINDS), ""
            if name in {"jsonl", *READERS, *FOLDER_READERS} - {"csv"}:
                back = [item.record for item in read_format(name, [str(target)])]
                rate = f"{len(back) / (time.perf_counter() - written):.0f}"
                counts = Counter(fact[0] for record in back for fact in facts(record) & gold)
                kept = [str(counts[kind]) for kind in KINDS]
            print(name, *kept, f"{len(given) / (written - started):.0f}", rate, sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
