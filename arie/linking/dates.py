"""A record's relative dates, counted from the day on which it was written."""

import re
from collections import defaultdict
from datetime import date, datetime

from arie.errors import RecordError
from arie.linking.relative import Context, resolve
from arie.linking.spelling import loosen, tidy
from arie.records import Record

_TENSES = {"actual": -1, "potential": 1}
_NEXT_WORD = re.compile(r" {1,3}(\S{1,12})")


def anchor_of(record: Record, key: str | None) -> date | None:
    """The calendar day as it is written, in the record's own time zone."""
    written = record.get(key) if key else None
    if written is None or not str(written).strip():
        return None
    try:
        digits = re.sub(r"\d", lambda digit: str(int(digit[0])), str(written).strip())
        return datetime.fromisoformat(digits).date()
    except ValueError:
        raise RecordError(
            f'"{key}" is {str(written)[:40]!r}, not an ISO 8601 day such as 2019-03-12; '
            "rewrite it, name another field with --date-key, or give --date-key ''"
        ) from None


def resolve_dates(record: Record, anchor: date) -> None:
    """A relative date's value is worked out again each time, so a corrected anchor takes effect."""
    text, tenses = record["text"], _tenses(record)
    for entity in record["entities"]:
        if entity["type"] not in ("DATE", "TIME"):
            continue
        following = _NEXT_WORD.match(text, entity["end"])
        context = Context(
            anchor, tenses.get(entity["id"], 0), loosen(tidy(following[1])) if following else ""
        )
        if iso := resolve(text[entity["start"] : entity["end"]], context):
            known = entity.get("value")
            entity["value"] = (known if isinstance(known, dict) else {}) | {"iso": iso}


def _tenses(record: Record) -> dict[str | int, int]:
    """For each argument, the tense of its events, where they agree."""
    seen = defaultdict(set)
    for event in record.get("events", ()):
        for argument in event.get("arguments", ()):
            seen[argument["entity"]].add(_TENSES.get(event.get("realis"), 0))
    return {entity: tenses.pop() for entity, tenses in seen.items() if len(tenses) == 1}
