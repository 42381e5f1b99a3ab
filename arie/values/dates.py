"""Calendar dates and ranges, Gregorian and Hijri. A relative date has no value of its own."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from arie.values import Value
from arie.values.calendars import LAST_HIJRI_YEAR, Day, as_value
from arie.values.numbers import AND, is_number_word, read_number, split_conjunctions
from arie.values.spelling import NUMERIC_DATE, keys_of, without_proclitics
from arie.values.tables import Phrase, longest, table


class _Item(NamedTuple):
    # N number, X date in digits, M month, H Hijri month, Y year word, E era, L relative word,
    # P part of a period, Q such a part with an ordinal, R range link, / slash, _ filler
    kind: str
    value: Any = None


_FILLERS = """يوم اليوم يومي ليله امس غد غدا صباح مساء شهر شهري من في ال بين الفتره الموافق الموافقه
    المصادف الواقع الجامعي الدراسي المالي الماليه الدراسيه الجامعيه تشرين كانون
    تاريخ موسم هذا هذه نفسه ذاته نفس ( ) ، , . = ل " """.split()
_NUMERIC_DATE = re.compile(NUMERIC_DATE)
_ONE_DATE = re.compile(
    """ L? Y? (?P<digits>X) (?P<era3>E)?
      | (?P<month2>M) (?P<day2>N) (?P<year2>N)
      | (?: (?P<day>N)? (?P<month>[MH]) L? (?:Y?L|Y(?!N))? )? Y? (?P<year>N)? (?P<era>E)? L?
    """,
    re.VERBOSE,
)


@cache
def _lexicon() -> dict[Phrase, _Item]:
    items = {(word,): _Item("_") for word in _FILLERS} | dict.fromkeys(table("weekdays"), _Item("_"))
    items |= {(word,): _Item("R") for word in ("-", "الي", "حتي", "لغايه", AND, "او")}
    items |= {(word,): _Item("Q") for word in ("الربع", "النصف", "الاسبوع", "الثلث", "العشر")}
    items["الاخير",] = items["الاواخر",] = _Item("P")
    items["/",] = _Item("/")
    for kind, section in (("P", "date parts"), ("Y", "year words"), ("L", "relative words"), ("E", "eras")):
        items |= {name: _Item(kind, value) for name, value in table(section).items()}
    for kind, section in (("M", "months"), ("H", "hijri months")):
        items |= {name: _Item(kind, int(value)) for name, value in table(section).items()}
    return items


def _items(words: list[str]) -> Iterator[_Item]:
    """An item of the kind "?" stands for a word that has no place in a date."""
    lexicon, at = _lexicon(), 0
    while at < len(words):
        if _NUMERIC_DATE.fullmatch(words[at]):
            yield _Item("X", re.findall(r"\d+", words[at]))
            at += 1
            continue
        for proclitics, stem in without_proclitics(words[at]):
            words[at] = stem
            if (phrase := longest(lexicon, words, at)) or is_number_word(stem):
                if proclitics == AND:
                    yield _Item("R")
                break
        if phrase:
            yield lexicon[phrase]
            at += len(phrase)
            continue
        end = at
        while end < min(len(words), at + 12) and (words[end] == AND or is_number_word(words[end])):
            end += 1
            if words[at][0].isdecimal():
                break
        while end > at and (number := read_number(words[at:end])) is None:
            end -= 1
        if end == at or number is None or number.denominator > 1:
            yield _Item("?")
            return
        yield _Item("N", int(number))
        at = end


def _tidied(words: list[str]) -> list[_Item]:
    """Without fillers, parts of periods, and a month's second name."""
    items: list[_Item] = []
    for item in _items(words):
        kinds = "".join(earlier.kind for earlier in items[-2:])
        narrows = kinds.endswith("Q") and item.kind in "NP"
        if narrows or (kinds in ("MR", "M/") and items[-2] == item):
            items.pop()
        elif item.kind not in "_P" and not (item.kind == "M" and items[-1:] == [item]):
            items.append(item)
    while items and items[0].kind == "R":  # what is left of ربيع وصيف
        items.pop(0)
    return items


def read_date(text: str) -> Value | None:
    items = _tidied(split_conjunctions(keys_of(text)))
    kinds = "".join(item.kind for item in items)
    mixed = re.fullmatch("([NRH]*H)Y?(N)E?", kinds)
    if mixed and (year := items[mixed.start(2)].value) > LAST_HIJRI_YEAR and items[-1].value != "hijri":
        # رمضان 2012: each part is certain in its own calendar.
        hijri, common = _read(items[: mixed.end(1)], text), as_value(Day(year, None, None, "common"))
        return common | hijri if common and hijri else None
    return _read(items, text)


def _read(items: list[_Item], text: str) -> Value | None:
    kinds = "".join(item.kind for item in items)
    if spaced := re.fullmatch("Y?(N/N/N)E?", kinds):
        start, end = spaced.span(1)
        items[start:end] = [_Item("X", [str(item.value) for item in items[start:end:2]])]
    elif kinds == "NRN" and re.fullmatch(r"\d{4}-\d\d", text) and 1 <= items[2].value <= 12:
        year, month = items[0].value, items[2].value
        # 2010-11 is as likely a season as a November.
        return None if month == (year + 1) % 100 else as_value(Day(year, month, None, "common"))
    elif kinds == "NYE":  # 7000 عام قبل الميلاد
        del items[1]
    elif kinds == "N/N":
        first, second = items[0].value, items[2].value
        if 1 <= first <= 12 and second > LAST_HIJRI_YEAR:
            return as_value(Day(second, first, None, "common"))
    sides: list[list[_Item]] = [[]]
    for item in items:
        if item.kind == "R" or (item.kind == "/" and sides[-1] and sides[-1][-1].kind == "E"):
            sides.append([])
        elif item.kind != "/":
            sides[-1].append(item)
        elif sides[-1] and sides[-1][-1].kind == "N" and sides[-1][-1].value > 31:
            sides.append([])  # a season or a school year: 2019/2020
    days = [day for side in sides for day in _days(side)]
    if not days or len(days) > 2 or None in days:
        return None
    first, last = days[0], days[-1]
    assert first and last
    if len(days) == 1:
        return as_value(first)
    if first.era == "hijri" and not last.era and _same_year(first.year, last.year):
        last = last._replace(era="common")
    if first.era and last.era and (first.era == "hijri") != (last.era == "hijri"):
        return _in_both_calendars(*sorted((first, last), key=lambda day: day.era != "hijri"))
    return _range(first, last) if len(sides) == 2 else None


def _same_year(hijri: int | None, common: int | None) -> bool:
    """A Hijri year is 0.97 of a solar one, and the first began in 622."""
    return hijri is not None and common is not None and abs(622 + 0.97 * hijri - common) < 3


def _days(items: list[_Item]) -> Iterator[Day | None]:
    kinds, at = "".join(item.kind for item in items), 0
    while at < len(kinds):
        match = _ONE_DATE.match(kinds, at)
        if not match or match.end() == at:
            yield None
            return
        at = match.end()
        found = {
            name.rstrip("23"): items[match.start(name)] for name, kind in match.groupdict().items() if kind
        }
        yield _day(found, relative="L" in match[0])


def _day(found: dict[str, _Item], relative: bool) -> Day | None:
    year, month, day, era = (found[key].value if key in found else None for key in Day._fields)
    if "digits" in found:
        return _from_digits(found["digits"].value, era)
    if month:
        own = "hijri" if found["month"].kind == "H" else "common"
        if era and (era == "hijri") != (own == "hijri"):
            return None
        if own == "hijri" and year and year > LAST_HIJRI_YEAR:  # not a Hijri year
            return None
        # مارس 12 could be a day or a year, and 12 مارس 19 could be in any century.
        if not era and year and year < 100:
            year = None
        return Day(year, month, day, era or own)
    return Day(year, None, None, era) if year and not relative else None


def _from_digits(parts: list[str], era: str | None) -> Day | None:
    if len(parts[0]) >= 3:
        year, month, day = map(int, parts)
        doubt = False
    else:
        day, month, year = map(int, parts)
        doubt = day != month and max(day, month) <= 12
        if month > 12:
            day, month = month, day
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    era = era or ("hijri" if 1300 <= year <= LAST_HIJRI_YEAR else "common")
    known = year if year >= 100 else None
    if doubt and era != "hijri":  # no one writes a Hijri date with its month first
        return Day(known, None, None, era) if known else None
    return Day(known, month, day, era)


def _range(first: Day, last: Day) -> Value | None:
    """The first date takes what it lacks from the last: 5 إلى 9 مارس 2019."""
    if first.month is None and last.day and first.year and first.year <= 31:
        first = last._replace(day=first.year)
    elif first.month and last.month and first.year is None and last.year:
        first = first._replace(year=last.year - (first.month > last.month), era=last.era)
    elif first.year and last.year and not first.month and 31 < first.year < 100 < LAST_HIJRI_YEAR < last.year:
        first = first._replace(year=last.year - (last.year - first.year) % 100)  # 69/1970
    elif (
        first.year and last.year and not last.month and last.year < 100 <= first.year and last.era != "before"
    ):
        last = last._replace(year=first.year - first.year % 100 + last.year)
    return as_value(first._replace(era=first.era or last.era), last._replace(era=last.era or first.era))


def _in_both_calendars(hijri: Day, common: Day) -> Value | None:
    """The writer's own Gregorian date is trusted over a conversion."""
    converted, written = as_value(hijri), as_value(common)
    return converted | written if converted and written else None
