"""The entity experiments' gold, derived from the converted corpora: `prepare.py FOLDER`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random

from arie.records import Record
from arie.streams.jsonl import dump_json
from arie.streams.reading import read_records
from arie.training.examples import outer_layer

ENGLISH_TYPES = {"Peop": "PERS", "Loc": "LOC", "Org": "ORG"}  # CoNLL04's Other is dates and numbers
STANDARD_SENTENCES = 500  # as in the thesis


def with_entities(record: Record, entities: Iterable[Record]) -> Record:
    fields = ("id", "start", "end", "type")
    listed = [{key: entity[key] for key in fields} for entity in entities]
    return {"id": record["id"], "text": record["text"], "entities": listed}


def english(record: Record) -> Record:
    kept = (e | {"type": ENGLISH_TYPES[e["type"]]} for e in record["entities"] if e["type"] in ENGLISH_TYPES)
    return with_entities(record, kept)


def outermost(record: Record) -> Record:
    return with_entities(record, outer_layer(record["entities"]))


def as_in_the_dialect_sets(record: Record) -> Record:
    """Names and nominals, on whole words."""
    words = {at: word for word in re.finditer(r"\w+", record["text"]) for at in range(*word.span())}
    widened = (
        e | {"start": words[e["start"]].start(), "end": words[e["end"] - 1].end()}
        for e in record["entities"]
        if e["kind"] in ("name", "nominal") and e["start"] in words and e["end"] - 1 in words
    )
    return outermost(with_entities(record, widened))


def main(folder: Path) -> None:
    def write(name: str, records: Iterable[Record]) -> None:
        (folder / f"{name}.jsonl").write_bytes(b"".join(map(dump_json, records)))

    for split in ("train", "dev", "test"):
        write(f"english.{split}", map(english, read_records([f"build/names/conll04.{split}.jsonl"])))
        write(f"flat.{split}", map(outermost, read_records([f"build/names/wojood.{split}.jsonl"])))
    # Those that start the corpus are the same whatever is added to it.
    news = [r for r in read_records(["build/corpus/train.jsonl"]) if r["id"].startswith("anercorp")][:2000]
    write("standard", map(as_in_the_dialect_sets, Random(1).sample(news, STANDARD_SENTENCES)))
    write("standard.test", map(as_in_the_dialect_sets, read_records(["build/corpus/test.jsonl"])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
