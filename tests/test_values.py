import random
import subprocess
import sys
from datetime import date, timedelta

import pytest

from arie.values import VALUE_TYPES, value_of
from arie.values.tables import rows


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("الأحد 3 آذار/مارس 2019", "2019-03-03"),
        ("٢٣ شُباط (فبراير) ١٩٣٥م", "1935-02-23"),
        ("السادس عشر من نوفمبر من عام 1860", "1860-11-16"),
        ("يوم الأحد 23 ديسمبر/كانون الأول لسنة 2012", "2012-12-23"),
        ("الحادي والعشرين من جويلية سنة ألف وتسعمائة وخمسة وأربعين", "1945-07-21"),
        ("فاتح غشت 2020", "2020-08-01"),
        ("الأول من تشرين الأول", "--10-01"),
        ("عام ألفين وتسعة عشر", "2019"),
        ("مارس 2019", "2019-03"),
        ("مارس 12، 2019", "2019-03-12"),
        ("ال31 من أغسطس/آب الماضي", "--08-31"),
        ("5 إلى 9 مارس 2019", "2019-03-05/2019-03-09"),
        ("28 ديسمبر حتى 3 يناير 2020", "2019-12-28/2020-01-03"),
        ("1990-1995", "1990/1995"),
        ("2019/2020", "2019/2020"),
        ("2031-04-09", "2031-04-09"),
        ("25/04/2020", "2020-04-25"),
        ("04/25/2020", "2020-04-25"),
        ("03/04/2020", "2020"),
        ("عام 300 ق.م.", "-0299"),
        ("649م", "0649"),
        ("الربع الأول من عام 2010", "2010"),
        ("العام ،2010", "2010"),
        ("29 فبراير 2020", "2020-02-29"),
        ("2019-03", "2019-03"),
        ("2010-11", None),
        ("موسم 2010-11", "2010/2011"),
        ("15 / 1 / 1959", "1959-01-15"),
        ("عام ( 1933 )", "1933"),
        ("يناير إلى مارس 2019", "2019-01/2019-03"),
        ("29 فبراير 2019", None),
        ("عام 1350", None),
        ("أمس الاثنين", None),
        ("العام الماضي", None),
        ("الخامس من الشهر الحالي", None),
        ("قبل 2000 سنة", None),
        ("2000 سنة", None),
        ("القرن 17 ق.م.", None),
    ],
)
def test_dates(text, iso):
    assert value_of("DATE", text) == (iso and {"iso": iso})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 رمضان 1444 هـ", {"iso": "2023-03-23", "hijri": "1444-09-01"}),
        ("عام656 هـ /1258", {"iso": "1258", "hijri": "0656"}),
        ("1/9/1444", {"iso": "2023-03-23", "hijri": "1444-09-01"}),
        ("رمضان 1444", {"iso": "2023-03-23/2023-04-20", "hijri": "1444-09"}),
        ("5 إلى 9 من رجب المقبل", {"hijri": "--07-05/--07-09"}),
        ("الثاني من ذي الحجة لسنة 362هـ", {"hijri": "0362-12-02"}),
        ("غرة رمضان 1444هـ الموافق 24 مارس 2023م", {"iso": "2023-03-24", "hijri": "1444-09-01"}),
    ],
)
def test_hijri_dates(text, value):
    assert value_of("DATE", text) == value


def test_every_month_name_on_random_days():
    generator = random.Random(1)
    for name, month in rows("months"):
        day = date(generator.randint(1600, 2100), int(month), 1) + timedelta(generator.randrange(28))
        assert value_of("DATE", f"{day.day} {name} {day.year}") == {"iso": day.isoformat()}, name


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("الساعة الثامنة إلا ربعا مساء", {"iso": "19:45"}),
        ("الساعة 7:45 مساءً", {"iso": "19:45"}),
        ("الحادية عشرة والنصف صباحا", {"iso": "11:30"}),
        ("الساعة الواحدة والثلث بعد الظهر", {"iso": "13:20"}),
        ("الساعة الخامسة وخمس وعشرين دقيقة فجرا", {"iso": "05:25"}),
        ("الساعة الثانية عشرة إلا خمس دقائق ليلا", {"iso": "23:55"}),
        ("الساعة الثانية بعد منتصف الليل", {"iso": "02:00"}),
        ("الساعة ٠٩:٣٠", {"iso": "09:30"}),
        ("20،00ت غ", {"iso": "20:00Z"}),
        ("الساعة التاسعة إلا عشر دقائق", {"clock": "08:50"}),
        ("9:30", {"clock": "09:30"}),
        ("الساعة 25:00", None),
        ("صباح", None),
        ("الدقيقة 65", None),
        ("خمس دقائق", None),
        ("ثلاث ساعات", None),
    ],
)
def test_times(text, value):
    assert value_of("TIME", text) == value


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("2.5 مليون دولار", 2_500_000, "USD"),
        ("مليونين ونصف المليون دولار أميركي", 2_500_000, "USD"),
        ("مليون دولار ونصف", 1_500_000, "USD"),
        ("ثلاثة ملايين و500 ألف يورو", 3_500_000, "EUR"),
        ("نصف مليار ريال سعودي", 500_000_000, "SAR"),
        ("250 دولارًا كنديًا", 250, "CAD"),
        ("خمسة دنانير كويتية و200 فلس", 5.2, "KWD"),
        ("ليرتان لبنانيتان", 2, "LBP"),
        ("مليارا دولار", 2 * 10**9, "USD"),
        ("ثلاثة أرباع المليون جنيه", 750_000, None),
        ("تريليون " * 36 + "يورو", None, "EUR"),
        ("جنيهين", 2, None),
        ("مليون دينار", 1_000_000, None),
        ("ألف هللة", 10, "SAR"),
        ("$ 167،000", 167_000, "USD"),
        ("١٬٢٥٠٫٥ درهم مغربي", 1250.5, "MAD"),
        ("1.234.567,5 EUR", 1_234_567.5, "EUR"),
        ("88،9 مليون درهم", 88_900_000, None),
        ("2.000 يورو", None, "EUR"),
        ("مليارات الدولارات", None, "USD"),
        ("10 و20 دولارا", None, "USD"),
        ("5 دولارات مريخية", 5, None),
    ],
)
def test_money(text, amount, currency):
    expected = {key: known for key, known in (("amount", amount), ("currency", currency)) if known}
    assert value_of("MONEY", text) == expected


@pytest.mark.parametrize(
    ("type", "text", "value"),
    [
        ("QUANTITY", "اثنا عشر كيلومترا", {"amount": 12, "unit": "kilometer"}),
        ("QUANTITY", "متران ونصف", {"amount": 2.5, "unit": "meter"}),
        ("QUANTITY", "ثلاثة أمتار مربعة", {"amount": 3, "unit": "square-meter"}),
        ("QUANTITY", "40 كم²", {"amount": 40, "unit": "square-kilometer"}),
        ("QUANTITY", "120 كم/ساعة", {"amount": 120, "unit": "kilometer-per-hour"}),
        ("QUANTITY", "5 درجات مئوية تحت الصفر", {"amount": -5, "unit": "celsius"}),
        ("QUANTITY", "40 × 60 سم", {"unit": "centimeter"}),
        ("PERCENT", "٧٫٥٪", {"amount": 7.5}),
        ("QUANTITY", "3.5km", {"amount": 3.5, "unit": "kilometer"}),
        ("PERCENT", "%12", {"amount": 12}),
        ("PERCENT", "مئة في المئة", {"amount": 100}),
        ("PERCENT", "ثلاثة فاصلة خمسة بالمائة", {"amount": 3.5}),
        ("PERCENT", "ثلاثون أو أربعون في المئة", None),
        ("PHONE", "+968 24 000000", {"e164": "+96824000000"}),
        ("PHONE", "٠٠٩٧١ (0) 4-123-4567", {"e164": "+97141234567"}),
        ("PHONE", "04 123 4567", None),
        ("ISBN", "978-0-00-000000-2", {"isbn": "9780000000002"}),
        ("ISBN", "0-8044-2957-x", {"isbn": "9780804429573"}),
        ("ISBN", "9780000000003", None),
        ("FILE", "تقرير_2019.PDF", {"extension": "pdf"}),
        ("FILE", "example.org", None),
        ("PER", "2019", None),
    ],
)
def test_other_types(type, text, value):
    assert value_of(type, text) == value


UNITS = "_ واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة".split()
TENS = "_ _ عشرون ثلاثون أربعون خمسون ستون سبعون ثمانون تسعون".split()
HUNDREDS = "_ مائة مئتان ثلاثمئة أربعمائة خمسمئة ستمائة سبعمئة ثمانمائة تسعمئة".split()


def spell(number):
    parts = []
    for size, one, two in ((10**6, "مليون", "مليونان"), (1000, "ألف", "ألفان")):
        count, number = divmod(number, size)
        if count:
            parts.append({1: one, 2: two}.get(count) or f"{spell(count)} {one}")
    hundreds, rest = divmod(number, 100)
    parts += [HUNDREDS[hundreds]] if hundreds else []
    if 10 < rest < 20:
        parts.append({11: "أحد", 12: "اثنا"}.get(rest, UNITS[rest - 10]) + " عشر")
    elif rest:
        parts += (
            [UNITS[rest]] if rest <= 10 else [w for w in (UNITS[rest % 10], TENS[rest // 10]) if w != "_"]
        )
    return " و".join(parts)


def test_spelled_numbers_read_back():
    generator = random.Random(2)
    for number in (
        *range(1, 130),
        *(generator.randrange(1, 10 ** generator.randint(3, 9)) for _ in range(400)),
    ):
        assert value_of("MONEY", f"{spell(number)} يورو") == {"amount": number, "currency": "EUR"}


def test_any_run_of_the_tables_words_is_read_without_failing():
    generator = random.Random(3)
    sections = "numbers ordinals magnitudes fractions months eras currencies coins".split()
    pools = [[name for name, _ in rows(section)] for section in sections]
    pools += [
        ["و", "إلا", "فاصلة", "-", "/", "الساعة", "الربع", "دقيقة", "رجب", "ـ", "\u0651", "+", "%", "متر"]
    ] * 4
    pools += [["0", "5", "31", "2019", "1.500", "9" * 40, "0/0/0", "1/2/3", "12:61", "3ر5", "²", "½"]] * 4
    for _ in range(1000):
        text = " ".join(generator.choice(generator.choice(pools)) for _ in range(generator.randrange(6)))
        for type in VALUE_TYPES:
            value = value_of(type, text)
            assert value is None or (isinstance(value, dict) and value), text


def test_a_caller_may_change_its_value():
    value_of("DATE", "مارس 2019")["iso"] = "changed"
    assert value_of("DATE", "مارس 2019") == {"iso": "2019-03"}


def test_common_values_load_no_library():
    code = (
        "import sys; from arie.values import value_of as v;"
        "v('DATE', '3 آذار 2019'), v('TIME', '19:45'), v('MONEY', '5 دولارات كندية');"
        "print({'babel', 'hijridate', 'phonenumbers', 'stdnum'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
