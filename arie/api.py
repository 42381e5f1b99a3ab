"""The Python interface: the commands' steps, on strings and dicts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from arie.errors import RecordError
from arie.records import Record, check_record, is_failed
from arie.runtime.bundles import DEFAULT_MODEL
from arie.runtime.loading import Bundle, open_model
from arie.scoring.api import score as score
from arie.steps import ClassifyEdges, Decode, Segment, Step, TagNodes, Tokenize, extraction
from arie.streams.batches import weight

Documents = str | Record | Iterable[str | Record]


def apply(step: Step, documents: Documents) -> Iterator[Record]:
    """New records, in order; the documents are not changed. A missing id counts from "1"."""
    batch: list[Record] = []
    size = 0
    for number, document in enumerate([documents] if isinstance(documents, str | dict) else documents, 1):
        try:
            record = _as_record(document, str(number))
            if not is_failed(record):
                step.prepare(record)
        except RecordError as error:
            yield from _finish(step, batch)
            raise RecordError(f"document {number}: {error}") from None
        batch.append(record)
        size += weight(record)
        if size >= step.batch_characters:
            yield from _finish(step, batch)
            batch, size = [], 0
    yield from _finish(step, batch)


def _finish(step: Step, batch: list[Record]) -> list[Record]:
    step.run([record for record in batch if not is_failed(record)])
    return batch


def _as_record(document: str | Record, default_id: str) -> Record:
    if not isinstance(document, str | dict):
        raise RecordError(f'a {type(document).__name__}; give a string, or a dict with "text"')
    fields = {"text": document} if isinstance(document, str) else document
    record: Record = dict(fields) if "id" in fields else {"id": default_id, **fields}
    if is_failed(record):
        return record
    check_record(record)
    try:
        record["text"].encode()
    except UnicodeEncodeError:
        raise RecordError("the text holds half of a surrogate pair; remove it") from None
    # These are what steps change in place.
    if "arie" in record:
        record["arie"] = dict(record["arie"])
    for key in record.keys() & {"nodes", "edges", "entities"}:
        record[key] = [dict(item) for item in record[key]]
    return record


def segment(documents: Documents) -> list[Record]:
    return list(apply(Segment(), documents))


def tokenize(
    records: Documents, scheme: str = "clitic", model: str = DEFAULT_MODEL, database: str | None = None
) -> list[Record]:
    return list(apply(Tokenize.named(scheme, model, database), records))


def decode(
    records: Documents,
    schema: str | None = None,
    min_score: float = 0.0,
    keep_working: bool = False,
    strategy: str = "greedy",
    flat: bool = False,
) -> list[Record]:
    return list(apply(Decode(schema, None, min_score, keep_working, strategy, flat), records))


def tag_rules(
    records: Documents,
    gazetteers: Sequence[tuple[str, str]] = (),
    rule_files: Sequence[str] = (),
    schema: str | None = None,
    only_missing: bool = False,
) -> list[Record]:
    """`gazetteers` are (type, file) pairs."""
    from arie.rules import load_rules
    from arie.rules.step import TagRules

    return list(apply(TagRules(load_rules(gazetteers, rule_files), schema, None, only_missing), records))


def link(records: Documents, date_key: str | None = "date", default_date: date | None = None) -> list[Record]:
    from arie.linking.step import Link

    return list(apply(Link(date_key, default_date), records))


class Extractor:
    """A loaded model and one of its schemas."""

    def __init__(self, bundle: Bundle, schema: str | None = None) -> None:
        self.bundle = bundle
        self._tag_nodes = TagNodes(bundle, schema)
        self.schema = self._tag_nodes.schema

    def extract(
        self,
        documents: Documents,
        min_score: float = 0.0,
        keep_working: bool = False,
        rules: bool = False,
        flat: bool = False,
    ) -> list[Record]:
        """One record for each document, as `arie extract` writes them."""
        return list(self.stream(documents, min_score, keep_working, rules, flat))

    def stream(
        self,
        documents: Documents,
        min_score: float = 0.0,
        keep_working: bool = False,
        rules: bool = False,
        flat: bool = False,
    ) -> Iterator[Record]:
        """Like `extract`, a batch at a time, in flat memory."""
        return apply(extraction(self.bundle, self.schema, min_score, keep_working, rules, flat), documents)

    def tag_nodes(self, records: Documents) -> list[Record]:
        return list(apply(self._tag_nodes, records))

    def classify_edges(self, records: Documents, given: bool = False) -> list[Record]:
        return list(apply(ClassifyEdges(lambda _: self.bundle, None, self.schema, given), records))


def load(
    model: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = DEFAULT_MODEL,
    schema: str | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Extractor:
    """`model` is a shipped name, a folder or a hub id; the scores of a list of them are averaged."""
    names = [model] if isinstance(model, str | os.PathLike) else model
    return Extractor(
        open_model([os.fspath(name) for name in names] or DEFAULT_MODEL, device, threads), schema
    )
