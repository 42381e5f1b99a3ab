"""The `link` step."""

from datetime import date

from arie.linking.clusters import find_clusters
from arie.linking.dates import anchor_of, resolve_dates
from arie.records import Record, is_failed, require
from arie.steps import Step


def link_record(record: Record, date_key: str | None = "date", default_date: date | None = None) -> None:
    """Add `clusters`, with every entity in exactly one, and the `value`s of relative dates.

    Dates count from `record[date_key]`, else from `default_date`; with neither they stay as they are.
    """
    if is_failed(record):
        return
    require(record, "entities")
    if anchor := anchor_of(record, date_key) or default_date:
        resolve_dates(record, anchor)
    record["clusters"] = find_clusters(record)


class Link(Step):
    def __init__(self, date_key: str | None = "date", default_date: date | None = None) -> None:
        self.date_key, self.default_date = date_key, default_date

    def prepare(self, record: Record) -> None:
        link_record(record, self.date_key, self.default_date)
