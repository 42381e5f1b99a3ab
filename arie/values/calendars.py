"""Dates as ISO 8601, with Hijri ones converted by the Umm al-Qura calendar."""

from typing import NamedTuple

from arie.values import Value

# A bare year up to this one may be of either calendar.
LAST_HIJRI_YEAR = 1500
_LAST_YEAR = 2999
_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class Day(NamedTuple):
    """As much of a date as was written."""

    year: int | None
    month: int | None
    day: int | None
    era: str | None  # "common", "before" or "hijri"


def as_value(first: Day, last: Day | None = None) -> Value | None:
    """None for a date that does not exist, and for a range that runs backwards."""
    days = [first] if last is None or last == first else [first, last]
    if not all(map(_exists, days)):
        return None
    if all(day.year for day in days) and _order(days[0]) > _order(days[-1]):
        return None
    written = "/".join(map(_written, days))
    if first.era != "hijri":
        return {"iso": written}
    return _converted(days[0], days[-1]) | {"hijri": written}


def _exists(date: Day) -> bool:
    year, month, day, era = date
    if year is not None and not (0 if era else LAST_HIJRI_YEAR) < year <= (9999 if era else _LAST_YEAR):
        return False
    if day is None or month is None:
        return True
    if era == "hijri":
        return 1 <= day <= 30
    leap = year is None or (year % 4 == 0 and (year % 100 > 0 or year % 400 == 0))
    return 1 <= day <= _DAYS[month - 1] - (month == 2 and not leap)


def _order(date: Day) -> tuple[int, int, int]:
    """ISO 8601 has a year 0, which is 1 BC."""
    year = date.year or 0
    return 1 - year if date.era == "before" else year, date.month or 0, date.day or 0


def _written(date: Day) -> str:
    year = _order(date)[0]
    parts = ["-" if date.year is None else f"{year:0{4 + (year < 0)}}"]
    return "-".join(parts + [f"{part:02}" for part in (date.month, date.day) if part])


def _converted(first: Day, last: Day) -> Value:
    """Nothing outside the calendar's tables, or for a 30th in a month that they give 29 days."""
    if not (first.year and last.year):
        return {}
    from hijridate import Hijri

    try:
        start = Hijri(first.year, first.month or 1, first.day or 1)
        month = last.month or 12
        end = Hijri(last.year, month, last.day or Hijri(last.year, month, 1).month_length())
    except (OverflowError, ValueError):
        return {}
    return {"iso": "/".join(dict.fromkeys(day.to_gregorian().isoformat() for day in (start, end)))}
