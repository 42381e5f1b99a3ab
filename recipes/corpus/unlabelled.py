"""Print unlabelled sentences for distillation, from documents that dev and test do not draw on."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
from assemble import LABELS
from sources import Texts

from arie.streams.jsonl import dump_json, parse_json
from arie.text.sentences import split_sentences

# Each source's share of the words.
SHARES = {
    "sanad:Politics": 0.45,
    "sanad:Finance": 0.05,
    "sanad:Sports": 0.05,
    "wikipedia-ar": 0.25,
    "wikipedia-arz": 0.1,
    "shami": 0.1,
}
BENCHMARKED = re.compile(r"sanad:Politics/[56]")  # `make bench` reads these
SENTENCE_WORDS = range(5, 61)


def sentences(texts: Texts, source: str, held_out: set[str]) -> Iterator[tuple[str, str]]:
    for name, document in texts.documents(source):
        if name not in held_out and not BENCHMARKED.match(name):
            for start, end in split_sentences(document):
                if len(document[start:end].split()) in SENTENCE_WORDS:
                    yield f"{name}:{start}", document[start:end]


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A local folder of the sources.")
@click.option("--words", type=int, required=True)
def main(data: Path | None, words: int) -> None:
    scored = (path for split in ("dev", "dialect-dev", "test") for path in (LABELS / split).glob("*.jsonl"))
    ids = [parse_json(line)["id"] for path in scored for line in path.read_bytes().splitlines()]
    held_out, texts = {*ids, *(name.rpartition(":")[0] for name in ids)}, Texts(data)
    for source, share in SHARES.items():
        found, left = list(sentences(texts, source, held_out)), share * words
        Random(1).shuffle(found)
        while found and left > 0:
            name, text = found.pop()
            left -= len(text.split())
            sys.stdout.buffer.write(dump_json({"id": name, "text": text}))


if __name__ == "__main__":
    main()
