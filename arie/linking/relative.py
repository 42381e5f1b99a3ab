"""The grammar of relative dates, standard and dialect. Patterns are in `loosen`'s spelling."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from arie.linking.periods import period, side_of, weekday_near
from arie.linking.spelling import loosen, tidy
from arie.values import value_of
from arie.values.numbers import read_number, split_conjunctions
from arie.values.spelling import keys_of

MAX_CHARACTERS = 100


class _Table:
    """Patterns, each with its meaning."""

    def __init__(self, meanings: dict[str, int]) -> None:
        self.meanings = meanings
        self.pattern = f"(?:{'|'.join(meanings)})"

    def __getitem__(self, words: str) -> int:
        return next(meaning for pattern, meaning in self.meanings.items() if re.fullmatch(pattern, words))


_YESTERDAY = "(?:(?:ال|بال)?امس|(?:ال|ام|م|ل)بارح[ها]?|البارح)"
_TOMORROW = "(?:(?:ال)?غد|غدا|غدو[ها]|بكر[ها]|با[كبج]ر)"
_DAYS = _Table(
    {
        f"(?:اول|الاول|قبل)(?: من)? (?:يوم )?{_YESTERDAY}|{_YESTERDAY} الاول|اولمبارح|ولبارح": -2,
        f"بعد (?:يوم )?{_TOMORROW}": 2,
        _YESTERDAY: -1,
        _TOMORROW: 1,
        "(?:هذا |ه)?اليوم|ليوم|اليوما|النهار ?د[ها]|انهارد[ها]": 0,
    }
)
_WEEKDAYS = _Table(
    {
        "(?:ال|ل)(?:ا?[ثت]نين)": 0,
        "ال[ثت]لا[ثت](?:اء|ا|ه)?": 1,
        "(?:ال|ل)اربع(?:اء|ا|ه)?": 2,
        "ا?لخميس": 3,
        "ا?لجمع[ها]": 4,
        "السبت": 5,
        "الاحد|ا?لحد": 6,
    }
)
_WHICH = "(?:اللي|الي|يلي|لي|الذي|التي)"
_SIDES = _Table(
    {
        "قبل الماضيه?": -2,
        f"ا?ل(?:ماضي|فايت|منصرم|منقضي)[ها]?|{_WHICH} (?:فات|فاتت|مضي|مضت|راح|راحت|داز|دازت)": -1,
        "بعد (?:المقبل|القادم)ه?": 2,
        f"ال(?:مقبل|قادم|جاي|جايي|جي|ماجي)[ها]?|{_WHICH} (?:جاي|جايه|جايي)": 1,
        "ال(?:جاري|حالي)ه?|د[اهي]": 0,
    }
)
_UNIT_NAMES = ("day", "week", "month", "year")
_UNITS = _Table(
    {
        "يوم|[اي]ي?ام|تيام": 0,
        "اسبوع|اسابيع|سيمان(?:ه|ا|ات|ت)": 1,
        "شهر|اشهر|شهور": 2,
        "عام|اعوام|سن[هت]|سنوات|سنين": 3,
    }
)
_THIS = "(?:(?:هذا|هذه|هذي|هاد|هادي|هيدا|هاي) ال|هال)"
_DAY_PART = "(?:صباح|صبيحه|صبح|فجر|ظهر|عصر|مساء|مسا|ليل|ليله|نهار|عشيه)"
# A part of a period is certainly in that period. عشية and ليلة can mean the eve, so they are left.
_LEAD = re.compile(
    "(?:(?:في|من|خلال|حتي|يوم|يومي|نهار|شهر|بدايه|مطلع|اوايل|منتصف|اواسط|نهايه|اواخر"
    "|وقت|سابق|لاحق|متاخر|مبكر|باكر(?= من)"
    "|(?:بعد |قبل )?ظهر|صباح|صبيحه|فجر|عصر|مساء|ليل) )*"
)
_TRAIL = re.compile("(?: (?:صباحا|مساء|ليلا|فجرا|ظهرا|عصرا|الصبح|بالليل|المسا))?$")


@dataclass(frozen=True)
class Context:
    anchor: date
    tense: int = 0  # -1 if the date is that of an event which happened, 1 of one that is to come
    following: str = ""  # the next word of the text, loosened


Rule = Callable[[re.Match[str], str, Context], str | None]
_RULES: list[tuple[re.Pattern[str], Rule]] = []


def _rule(pattern: str) -> Callable[[Rule], Rule]:
    def add(rule: Rule) -> Rule:
        _RULES.append((re.compile(pattern), rule))
        return rule

    return add


def resolve(text: str, context: Context) -> str | None:
    """The ISO 8601 form of a relative or partial date; None if it is neither, or is not certain."""
    if len(text) > MAX_CHARACTERS:
        return None
    written = tidy(re.sub("[،()]", " ", text))
    loose = loosen(written)
    lead, trail = _LEAD.match(loose), _TRAIL.search(loose)
    assert lead and trail  # both may be empty
    for pattern, rule in _RULES:
        if match := pattern.fullmatch(loose, lead.end(), trail.start()):
            try:
                return rule(match, written, context)
            except (OverflowError, ValueError):  # before the year 1, or the 31st of a short month
                return None
    return None


_WEEKDAY = f"(?P<weekday>{_WEEKDAYS.pattern})"
_SIDE = f"(?P<side>{_SIDES.pattern})"
_UNIT = f"(?P<unit>{_UNITS.pattern})"


@_rule(f"(?P<day>{_DAYS.pattern})(?: (?:يوم )?{_WEEKDAY})?(?: (?:الموافق )?(?P<date>(?:\\d|ال).*))?")
def _day(match: re.Match[str], written: str, context: Context) -> str | None:
    """أمس, and أمس الاثنين if the two agree."""
    day = context.anchor + timedelta(_DAYS[match["day"]])
    if match["weekday"] and _WEEKDAYS[match["weekday"]] != day.weekday():
        return None
    if match["date"] and _in_year(_as_written(match, "date", written), day.year) != day.isoformat():
        return None
    return None if match["day"] == "الغد" and context.tense < 0 else day.isoformat()


@_rule(f"{_THIS}{_DAY_PART}|الليله")
def _part_of_today(match: re.Match[str], written: str, context: Context) -> str | None:
    return context.anchor.isoformat()


@_rule(f"الليله (?:{_SIDE}|البارحه)")
def _night(match: re.Match[str], written: str, context: Context) -> str | None:
    """A night lies in two days."""
    steps = min(_SIDES[match["side"]] if match["side"] else -1, 0)
    return f"{period(context.anchor, 'day', steps)}/{period(context.anchor, 'day', steps + 1)}"


@_rule(f"{_WEEKDAY}(?: {_SIDE})?")
def _weekday(match: re.Match[str], written: str, context: Context) -> str | None:
    """الاثنين الماضي is never today. الاثنين alone goes by the tense of its event."""
    steps = _SIDES[match["side"]] if match["side"] else context.tense
    if not steps:
        return None
    least = 7 * (abs(steps) - 1) + bool(match["side"])
    return weekday_near(context.anchor, _WEEKDAYS[match["weekday"]], steps // abs(steps), least).isoformat()


@_rule(f"{_THIS}{_UNIT}")
@_rule(f"(?:ال|ل){_UNIT} {_SIDE}")
def _unit(match: re.Match[str], written: str, context: Context) -> str | None:
    """هذا العام, الشهر الماضي. الأيام الماضية does not say how many."""
    if _is_plural(match["unit"]):
        return None
    side = match.groupdict().get("side")
    return period(context.anchor, _UNIT_NAMES[_UNITS[match["unit"]]], _SIDES[side] if side else 0)


@_rule(f"(?P<way>قبل|منذ|بعد) (?:(?P<count>.+?) )?{_UNIT}(?P<dual>ين|ان)?ا?(?: واحده?)?(?P<now> من الان)?")
def _distance(match: re.Match[str], written: str, context: Context) -> str | None:
    """قبل ثلاثة أيام. It counts from something else in قبل يومين من الانتخابات, and in a story."""
    if context.following in ("من", "علي") or (
        match["way"] == "بعد" and context.tense <= 0 and not match["now"]
    ):
        return None
    count: Fraction | int | None
    if match["count"]:
        count = read_number(split_conjunctions(keys_of(_as_written(match, "count", written))))
    else:
        count = None if _is_plural(match["unit"]) else 2 if match["dual"] else 1
    # قبل 800 عام is a round figure.
    if count is None or count != int(count) or count > 30:
        return None
    steps = int(count) if match["way"] == "بعد" else -int(count)
    return period(context.anchor, _UNIT_NAMES[_UNITS[match["unit"]]], steps)


_PART = f"(?:{_WEEKDAY} (?:الموافق )?)?(?P<part>.+?)"


@_rule(f"{_PART} (?:من |في )?(?:{_THIS}{_UNIT})")
@_rule(f"{_PART} (?:من |في )?ال{_UNIT} {_SIDE}")
def _part_of_unit(match: re.Match[str], written: str, context: Context) -> str | None:
    """الخامس من الشهر الجاري, مارس من العام الماضي."""
    side, unit = match.groupdict().get("side"), _UNIT_NAMES[_UNITS[match["unit"]]]
    if unit not in ("month", "year") or _is_plural(match["unit"]):
        return None
    whole, part = (
        period(context.anchor, unit, _SIDES[side] if side else 0),
        _as_written(match, "part", written),
    )
    return _on_weekday(_in_month(part, whole) if unit == "month" else _in_year(part, int(whole)), match)


@_rule(f"{_PART} {_SIDE}")
def _nearest(match: re.Match[str], written: str, context: Context) -> str | None:
    """12 مارس الماضي, نوفمبر المقبل, 28 الجاري."""
    part, side, anchor = _as_written(match, "part", written), _SIDES[match["side"]], context.anchor
    if side == 0:
        found = _in_year(part, anchor.year) or _in_month(part, period(anchor, "month", 0))
        in_this_month = found and side_of("/".join(end[:7] for end in found.split("/")), anchor) == 0
        return _on_weekday(found, match) if in_this_month else None
    on_that_side = (iso for iso in _in_years(part, anchor.year, (0, side)) if side_of(iso, anchor) == side)
    return _on_weekday(next(on_that_side, None), match)


@_rule(f"{_WEEKDAY} (?:الموافق )?(?P<part>.+)")
def _by_weekday(match: re.Match[str], written: str, context: Context) -> str | None:
    """الثلاثاء 12 مارس: of three years in a row, at most one has that day on a Tuesday."""
    days = _in_years(_as_written(match, "part", written), context.anchor.year, (-1, 0, 1))
    fitting = (date.fromisoformat(iso) for iso in days if _on_weekday(iso, match))
    return next((day.isoformat() for day in fitting if abs((day - context.anchor).days) <= 183), None)


def _as_written(match: re.Match[str], group: str, written: str) -> str:
    return written[match.start(group) : match.end(group)]


def _is_plural(unit: str) -> bool:
    return not re.fullmatch("يوم|اسبوع|سيمان[هات]|شهر|عام|سن[هت]", unit)


def _on_weekday(iso: str | None, match: re.Match[str]) -> str | None:
    if iso is None or not match["weekday"]:
        return iso
    is_day = len(iso) == len("2000-01-01")
    return iso if is_day and date.fromisoformat(iso).weekday() == _WEEKDAYS[match["weekday"]] else None


def _in_year(part: str, year: int) -> str | None:
    """A month or a day of it, completed by the reader of absolute dates."""
    value = value_of("DATE", f"{part} {year}") or {}
    iso = value.get("iso", "")
    return iso if iso.startswith(f"{year}-") and "hijri" not in value else None


def _in_years(part: str, year: int, offsets: tuple[int, ...]) -> Iterator[str]:
    return filter(None, (_in_year(part, year + offset) for offset in offsets))


def _in_month(part: str, month: str) -> str | None:
    """January has every day number; the day is then moved to `month`, which is YYYY-MM."""
    january = _in_year(f"{part} يناير", 2001)
    if not january or len(january) < len("2001-01-01"):
        return None
    return "/".join(date.fromisoformat(month + day[7:]).isoformat() for day in january.split("/"))
