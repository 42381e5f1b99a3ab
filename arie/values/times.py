"""Times of day."""

import re
from fractions import Fraction

from arie.values import Value
from arie.values.numbers import AND, is_number_word, read_number, split_conjunctions
from arie.values.spelling import keys_of
from arie.values.tables import longest, table

_DIGITAL = re.compile(r"(\d\d?)[:.,،٫]?(\d\d)(?::(\d\d))?")
_LEAD = frozenset("الساعه لساعه ساعه تمام في عند س ال".split())
_MIDDLES = {"الليل": "00:00", "ليل": "00:00", "ليله": "00:00", "النهار": "12:00", "نهار": "12:00"}
_OF_AN_HOUR = frozenset(("الربع", "الثلث", "النصف"))
_MINUTE = frozenset("دقيقه دقاءق الدقيقه ودقيقه".split())
_TWO_MINUTES = frozenset("دقيقتان دقيقتين ودقيقتان ودقيقتين".split())
_LESS = ("الا", "غير")
_RANGE = frozenset("- الي حتي وحتي".split())
_DURATIONS = frozenset("ساعه ساعات ساعتين الساعات ليال ليالي".split())


def read_time(text: str) -> Value | None:
    words = split_conjunctions(keys_of(text))
    if len(words) == 2 and words[0] == "منتصف" and words[1] in _MIDDLES:
        return {"iso": _MIDDLES[words[1]]}
    if words[1:2] == ["الساعه"] and (words[0],) in table("day parts"):  # الصبح الساعة 3
        words = words[1:] + words[:1]
    cued = bool(_LEAD.intersection(words[:3]) or _OF_AN_HOUR.intersection(words)) or "بتوقيت" in words
    while words and words[0] in _LEAD:
        words.pop(0)
    end = next((at for at, word in enumerate(words) if not _is_on_the_dial(word)), len(words))
    dial, rest = words[:end], words[end:]
    if not dial or _RANGE.intersection(rest) or _DURATIONS.intersection(rest[:1]):
        return None
    part, universal = _first("day parts", rest), _first("universal time", rest)
    digital = _DIGITAL.fullmatch(dial[0]) if len(dial) == 1 and (cued or not dial[0].isdecimal()) else None
    if digital:
        hour, minutes, seconds = int(digital[1]), int(digital[2]), digital[3]
        if minutes > 59 or int(seconds or 0) > 59:
            return None
    elif (cued or part) and (spoken := _spoken(dial)):
        (hour, minutes), seconds = spoken, None
    else:
        return None
    if hour > 24 or (hour == 24 and minutes > 0):
        return None
    whole_day = hour > 12 or dial[0][0] == "0" or bool(digital and universal)
    if part and 1 <= hour <= 12:
        hour, whole_day = _hour_of_day(hour, part), True
    total = (hour * 60 + minutes) % (24 * 60)
    tail = f":{total % 60:02}" + (f":{seconds}" if seconds else "")
    if not whole_day:
        return {"clock": f"{total // 60 or 12:02}{tail}"}
    return {"iso": f"{total // 60:02}{tail}{universal or ''}"}


def _is_on_the_dial(word: str) -> bool:
    return word == AND or word in _LESS or word in _MINUTE or word in _TWO_MINUTES or is_number_word(word)


def _first(section: str, words: list[str]) -> str | None:
    names = table(section)
    return next((names[name] for at in range(len(words)) if (name := longest(names, words, at))), None)


def _hour_of_day(hour: int, part: str) -> int:
    if part == "noon":
        return hour if hour >= 7 else hour + 12
    if part == "night":
        return hour % 12 if hour <= 5 or hour == 12 else hour + 12
    return hour % 12 + 12 * (part == "evening")


def _spoken(words: list[str]) -> tuple[int, int] | None:
    """The hour and the minutes past it, which are negative in التاسعة إلا ربعا."""
    groups: list[tuple[int, list[str]]] = []
    ends = [at for at, word in enumerate(words) if word in (AND, *_LESS, "ودقيقه") or word in _TWO_MINUTES]
    cut = ends[0] if ends else len(words)
    if words[cut : cut + 2] in ([AND, "العشرين"], [AND, "العشرون"]) and not _MINUTE.intersection(
        words[cut + 2 : cut + 3]
    ):
        cut += 2  # الحادية والعشرون is an hour
    hour, rest = read_number(words[:cut]), words[cut:]
    for word in rest:
        if word in _LESS or not groups:
            groups.append((-1 if word in _LESS else 1, []))
        if word not in _LESS:
            groups[-1][1].append(word)
    minutes = [(sign, _minutes(group)) for sign, group in groups]
    if hour is None or hour.denominator > 1 or any(count is None for _, count in minutes):
        return None
    total = sum(sign * count for sign, count in minutes if count)
    return (int(hour), total) if abs(total) < 60 else None


def _minutes(words: list[str]) -> int | None:
    numbers = [word for word in words if word not in _MINUTE and word not in _TWO_MINUTES]
    numbers = numbers[numbers[:1] == [AND] :]
    if not numbers:
        return 2 if _TWO_MINUTES.intersection(words) else 1 if _MINUTE.intersection(words) else None
    count = read_number(numbers)
    if count is None:
        return None
    whole, part = divmod(count, Fraction(1))
    return int(whole + part * 60)  # والنصف وخمس دقائق
