"""Calendar arithmetic, with results in the form of a date's `value`."""

from datetime import date, timedelta

# In Arab countries the week begins on Saturday, Sunday or Monday.
_WEEK_STARTS = (5, 6, 0)


def period(anchor: date, unit: str, steps: int) -> str:
    """The day, week, month or year that is `steps` after the anchor's."""
    if unit == "day":
        return (anchor + timedelta(steps)).isoformat()
    if unit == "week":
        starts = [weekday_near(anchor + timedelta(weeks=steps), day, -1, 0) for day in _WEEK_STARTS]
        return f"{min(starts)}/{max(starts) + timedelta(6)}"
    year, month = divmod(anchor.year * 12 + anchor.month - 1 + steps * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, 1).isoformat()[: 4 if unit == "year" else 7]


def weekday_near(anchor: date, weekday: int, direction: int, least: int) -> date:
    """The nearest such weekday (Monday is 0) that is at least `least` days before (-1) or after (1)."""
    distance = (direction * (weekday - anchor.weekday()) - least) % 7 + least
    return anchor + timedelta(direction * distance)


def side_of(iso: str, anchor: date) -> int:
    """-1 if the period ends before the anchor, 1 if it begins after it, and 0 if it holds it."""
    first, _, last = iso.partition("/")
    today = anchor.isoformat()[: len(first)]
    return -1 if (last or first) < today else int(first > today)
