"""A recipe's records, read and split, and the head that each set of them trains."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from arie.errors import ArieError
from arie.records import Record, is_failed, label_of
from arie.runtime.config import HeadConfig
from arie.runtime.edge_settings import EdgeSettings
from arie.runtime.joined_labels import joined_label
from arie.schema import Schema
from arie.steps import Tokenize
from arie.streams.reading import ReadOptions, read_records
from arie.training.examples import layers_of, plan_chains, tokenized
from arie.training.projection import project
from arie.training.recipe import Data

DEV_SHARE = 0.1
MAX_AUTOMATIC_DEV = 1000


@dataclass
class Corpus:
    name: str
    train: list[Record]
    dev: list[Record]
    head: HeadConfig

    @classmethod
    def read(
        cls,
        data: Data,
        seed: int,
        known: HeadConfig | None,
        taught: HeadConfig | None = None,
        scheme: str = "",
    ) -> "Corpus":
        """`known` is the starting head, whose constraints carry over; `taught` is a teacher's."""
        train, dev = _read_gold(data.train), _read_gold(data.dev) if data.dev else []
        head = replace(taught, calibration={}) if taught else _plan_head(data, train, known)
        if scheme == "concat" and not taught:
            head = _with_joined_labels(head, train)
        if not dev:
            train, dev = hold_out(train, seed)
        return cls(data.name, train, dev, head)


def _plan_head(data: Data, train: list[Record], known: HeadConfig | None) -> HeadConfig:
    schema = (
        Schema.read(Path(data.schema))
        if data.schema
        else Schema.infer(train, known.schema if known else None)
    )
    if not schema.node_labels:
        raise ArieError(f'{data.train[0]}: no labelled mentions; add "entities" or "events" to train on')
    tagger = data.tagger or (known.tagger if known else "crf")
    chains, chain_labels = plan_chains(schema, train, tagger)
    edges = data.edges if data.edges.scorer else known.edges if known else EdgeSettings()
    return HeadConfig(schema, chains, {}, tagger, chain_labels, edges)


def _with_joined_labels(head: HeadConfig, train: list[Record]) -> HeadConfig:
    """As in the thesis, only the joins that the training records have."""
    if head.tagger != "crf":
        raise ArieError("the scheme concat needs the tagger crf; remove `tagger`, or choose another scheme")
    tokenize, known = Tokenize.named("concat"), set(head.schema.entity_labels)
    seen = set()
    for record in train:
        record = tokenized(record, tokenize)
        for layer in layers_of(record.get("entities", [])):
            seen |= {tuple(map(label_of, group)) for group in project(record, layer, known.issuperset)}
    joined = {joined_label(parts): list(parts) for parts in sorted(seen) if len(parts) > 1}
    if taken := known.intersection(joined):
        raise ArieError(f"the label {min(taken)} is also a join of labels under concat; rename it")
    return replace(
        head, schema=replace(head.schema, entities=(*head.schema.entities, *joined)), joined=joined
    )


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


def hold_out(records: list[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """Copies of one text stay on one side."""
    texts = sorted({record["text"] for record in records}, key=lambda text: zlib.crc32(text.encode(), seed))
    if len(texts) < 2:
        raise ArieError("one text cannot be split into train and dev; add records, or give --dev")
    held = set(texts[: min(MAX_AUTOMATIC_DEV, max(1, round(DEV_SHARE * len(texts))))])
    return [r for r in records if r["text"] not in held], [r for r in records if r["text"] in held]
