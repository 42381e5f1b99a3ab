"""A recipe's records: read, split, and dealt into batches."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random

from arie.errors import ArieError
from arie.records import Record, is_failed
from arie.runtime.config import HeadConfig
from arie.runtime.model import batch_by_length
from arie.schema import Schema
from arie.steps import Tokenize
from arie.streams.reading import ReadOptions, read_records
from arie.text.sentences import split_sentences
from arie.training.examples import Example, ExampleMaker, chains_for
from arie.training.recipe import Data

DEV_SHARE = 0.1
MAX_AUTOMATIC_DEV = 1000

Batch = tuple[str, list[Example]]  # a schema's name, and examples of it


@dataclass
class Corpus:
    name: str
    train: list[Record]
    dev: list[Record]
    head: HeadConfig

    @classmethod
    def read(cls, data: Data, seed: int, known: HeadConfig | None) -> "Corpus":
        """`known` is the head that training starts from, whose constraints carry over."""
        train, dev = _read_gold(data.train), _read_gold(data.dev) if data.dev else []
        if data.schema:
            schema = Schema.read(Path(data.schema))
        else:
            schema = Schema.infer(train, known.schema if known else None)
        if not schema.node_labels:
            raise ArieError(f'{data.train[0]}: no labelled mentions; add "entities" or "events" to train on')
        chains = chains_for(schema, train)
        if not dev:
            train, dev = _hold_out(train, seed)
        return cls(data.name, train, dev, HeadConfig(schema, chains))


def _read_gold(paths: list[str]) -> list[Record]:
    records = list(read_records(paths, ReadOptions(form="jsonl")))
    for record in records:
        if is_failed(record):
            raise ArieError(f"the record {record.get('id')!r} is an error, not gold; remove it")
        for item in (item for key in ("entities", "relations", "events") for item in record.get(key, ())):
            if "/" in item["type"]:
                raise ArieError(
                    f'{record["id"]}: the type {item["type"]} has a /; put what follows it in "subtype"'
                )
    if not any("entities" in record or "events" in record for record in records):
        raise ArieError(f'{paths[0]}: no record has "entities" or "events"; training needs gold')
    return records


def _hold_out(records: list[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """Copies of one text stay on one side."""
    texts = sorted({record["text"] for record in records}, key=lambda text: zlib.crc32(text.encode(), seed))
    if len(texts) < 2:
        raise ArieError("one text cannot be split into train and dev; add records, or give --dev")
    held = set(texts[: min(MAX_AUTOMATIC_DEV, max(1, round(DEV_SHARE * len(texts))))])
    return [r for r in records if r["text"] not in held], [r for r in records if r["text"] in held]


def make_examples(records: list[Record], maker: ExampleMaker, tokenize: Tokenize) -> list[Example]:
    examples: list[Example] = []
    for record in records:
        working: Record = record | {
            "sentences": record.get("sentences") or split_sentences(record["text"]),
            "arie": {},
        }
        tokenize.prepare(working)
        examples += maker.examples(working)
    return examples


def deal(examples: dict[str, list[Example]], budget: int, random: Random) -> list[Batch]:
    """Batches of like lengths, so that little is padding, in a random order."""
    batches = []
    for name, own in examples.items():
        lengths = [len(example.window.subwords) + random.random() for example in own]
        batches += [(name, [own[at] for at in batch]) for batch in batch_by_length(lengths, budget)]
    random.shuffle(batches)
    return batches
