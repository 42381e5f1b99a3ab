"""Relative dates, counted from the day on which the document was written."""

from datetime import date, datetime

from arie.errors import RecordError
from arie.linking.spelling import fold, tidy
from arie.records import Record

_DAYS = {("امس",): -1, ("اليوم",): 0, ("غدا",): 1}


def anchor_of(record: Record, key: str | None) -> date | None:
    """The calendar day as it is written, in the record's own time zone."""
    written = record.get(key) if key else None
    if written is None or written == "":
        return None
    try:
        return datetime.fromisoformat(tidy(str(written))).date()
    except ValueError:
        raise RecordError(
            f'"{key}" is {str(written)[:40]!r}, not an ISO 8601 day such as 2019-03-12; '
            "rewrite it, name another field with --date-key, or give --date-key ''"
        ) from None


def resolve_dates(record: Record, anchor: date) -> None:
    for entity in record["entities"]:
        days = _DAYS.get(fold(record["text"][entity["start"] : entity["end"]]))
        if entity["type"] == "DATE" and days is not None:
            entity["value"] = {"iso": date.fromordinal(anchor.toordinal() + days).isoformat()}
