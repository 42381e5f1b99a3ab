from datetime import date, timedelta

import pytest

from arie.linking import link_record
from arie.linking.periods import period, weekday_near
from arie.linking.relative import Context, resolve

TUESDAY = date(2024, 3, 12)

RESOLVED = {
    "2024-03-11": "أمس|امسِ|يوم أمس|الأمس|أمس الاثنين|أمس (الاثنين)|مساء أمس|البارحة|امبارح"
    "|مبارح|لبارح|الاثنين الماضي"
    "|يوم الاتنين اللي فات|أمس 11 مارس|قبل يوم|الاثنين 11 مارس|بعد ظهر أمس",
    "2024-03-10": "أول أمس|أمس الأول|أول من أمس|أمس الأول الأحد|أول امبارح|قبل يومين|منذ يومين",
    "2024-03-12": "اليوم|اليوم الثلاثاء|النهارده|هذا الصباح|الليلة|هاد الصباح",
    "2024-03-13": "غداً|بكرة|بكرااا|باچر|غدوة|يوم غد الأربعاء|الأربعاء الجاي",
    "2024-03-14": "بعد غد|بعد بكرة|بعد يومين من الآن",
    "2024-03-05": "الثلاثاء الماضي|الخامس من الشهر الجاري|٥ مارس الجاري|5 مارس الماضي|قبل سبعة أيام",
    "2024-03-19": "الثلاثاء المقبل|يوم الثلاثاء 19 الجاري",
    "2024-03-04": "الاثنين قبل الماضي",
    "2024-03-09": "قبل ثلاثة أيام|قبل ٣ أيام",
    "2024-03-11/2024-03-12": "الليلة الماضية",
    "2024-03-02/2024-03-10": "الأسبوع الماضي|السيمانة اللي فاتت",
    "2024-02": "الشهر الماضي|نهاية الشهر الفائت|فبراير الماضي|شباط/فبراير الماضي|قبل شهر",
    "2024-03": "هذا الشهر|الشهر دا|هالشهر|مارس الجاري",
    "2023-03": "مارس الماضي|مارس من العام الماضي",
    "2025-03": "أواخر مارس/آذار المقبل",
    "2023-04-27": "27 إبريل/‏نيسان الماضي",
    "2025-01-19/2025-01-20": "يومي التاسع عشر والعشرين من يناير المقبل",
    "2023": "العام الماضي|السنة اللي فاتت|العام لي فات|لعام الماضي",
    "2022": "قبل عامين|قبل سنتين|العام قبل الماضي",
    "2025": "مطلع العام المقبل|السنة الجاية",
}
UNCERTAIN = (
    "أمس الجمعة|الاثنين|اليوم التالي|اليوم الأول|العام نفسه|الأيام الماضية|قبل أيام|بعد يومين|قبل 800 عام"
    "|12 مارس|مارس|12 مارس 2019|رمضان الماضي|الموسم الماضي|31 من الشهر الماضي|الجمعة 11 مارس|مايو الجاري"
    "|العامين الماضيين|السنوات الخمس الماضية|أمس 9 مارس|قبل يوم ونصف|"
)


@pytest.mark.parametrize(
    ("iso", "text"), [(iso, t) for iso, texts in RESOLVED.items() for t in texts.split("|")]
)
def test_resolved(iso, text):
    assert resolve(text, Context(TUESDAY)) == iso


@pytest.mark.parametrize("text", UNCERTAIN.split("|"))
def test_what_is_not_certain_or_not_relative_gets_nothing(text):
    assert resolve(text, Context(TUESDAY)) is None


def value_in(text, mention, realis=None, day="2024-03-12", **fields):
    start = text.index(mention)
    entity = {"id": "e", "start": start, "end": start + len(mention), "type": "DATE", **fields}
    event = {
        "id": "v",
        "start": 0,
        "end": 1,
        "realis": realis,
        "arguments": [{"entity": "e", "role": "Time"}],
    }
    link_record({"text": text, "date": day, "entities": [entity], "events": [event]})
    return entity.get("value", {}).get("iso")


def test_a_bare_weekday_goes_by_its_event():
    assert value_in("وصل الجمعة", "الجمعة", "actual") == "2024-03-08"
    assert value_in("يصل الجمعة", "الجمعة", "potential") == "2024-03-15"
    assert value_in("لم يصل الجمعة", "الجمعة", "negated") is None


def test_a_distance_from_something_else_is_left():
    assert value_in("وصل قبل يومين من الانتخابات", "قبل يومين") is None
    assert value_in("وصل بعد يومين", "بعد يومين", "actual") is None
    assert value_in("يصل بعد يومين", "بعد يومين", "potential") == "2024-03-14"


def test_absolute_values_stay_and_relative_ones_follow_the_anchor():
    assert value_in("في 5 مايو", "5 مايو", value={"iso": "--05-05"}) == "--05-05"
    assert value_in("وصل أمس", "أمس", value={"iso": "1999-01-01"}) == "2024-03-11"
    assert value_in("وصل أمس", "أمس", day="0001-01-01") is None


def test_calendar_arithmetic_agrees_with_counting_days():
    for anchor in (date(2023, 12, 20) + timedelta(days) for days in range(80)):
        for direction in (-1, 1):
            walk = [anchor + timedelta(direction * days) for days in range(40)]
            months = [day.isoformat()[:7] for day in walk]
            assert period(anchor, "month", direction) == next(m for m in months if m != months[0])
            for weekday in range(7):
                expected = next(day for day in walk[1:] if day.weekday() == weekday)
                assert weekday_near(anchor, weekday, direction, 1) == expected
