import cProfile
import random
import re

import pytest

from arie.errors import ArieError
from arie.rules import RuleSet, automaton, gazetteer_flags, load_rules, rule_matches
from arie.rules.grammar import Grammar


def found(text, rules=None):
    return [(text[match.start : match.end], match.type) for match in rule_matches({"text": text}, rules)]


@pytest.fixture
def write(tmp_path):
    def written(content, name="own.rules"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / name)

    return written


def alone(path):
    """Without the shipped rules."""
    grammar = Grammar()
    grammar.read_rules(path)
    return RuleSet(grammar)


@pytest.mark.parametrize(
    ("type", "marked"),
    [
        ("PER", "حضر [أبو ليلى] و[أم يوسف منصور]"),
        ("PER", "قال الرئيس البلغاري [رومن راديف] إن"),
        ("PER", "التقى ب[عبدالله بن زايد]"),
        ("PER", "مر على وقف الآن"),
        ("LOC", "في [سلطنة عمان]"),
        ("LOC", "بولاية [كسلا]"),
        ("LOC", "سافر ل[لقاهرة] و[بغداد]"),
        ("LOC", "وَبِ[دِمَشْقَ] و[الاسكندريه]"),
        ("LOC", "زار [ﻣﺼﺮ]"),
        ("ORG", "[بنك (سما)]"),
        ("ORG", "أعلنت شركة «[نخلة تك]» في [جامعة حلب]"),
        ("DATE", "في [الأحد 3 آذار/مارس 2019]"),
        ("DATE", "من [5 إلى 9 من رجب المقبل]"),
        ("DATE", "ل[عام ٢٠١٩] و[الأسبوع الماضي]"),
        ("DATE", "القرار 1701 و1800 جندي لمدة 3 سنوات"),
        ("TIME", "عند [الساعة التاسعة إلا عشر دقائق]"),
        ("MONEY", "ب[مليون دينار] و[ألف هللة]"),
        ("MONEY", "فاز ريال مدريد وعمره سنتان"),
        ("QUANTITY", "[40 × 60] ثم [ستة ونصف × أربعة]"),
        ("QUANTITY", "بعد [كيلومترين] و[5م]"),
        ("PERCENT", "[٧٪] أو نحو [ثلاثون أو أربعون في المئة]"),
        ("PHONE", "هاتف: [+968 24 000000]، فاكس [04-2223333]"),
        ("PHONE", "2+2 و250000 هاتف"),
        ("ISBN", "ردمك: [9780000000002] ثم ISBN [0-8044-2957-X]"),
        ("FILE", "أرسل [تقرير_2019.pdf]. راجع https://example.org/a.pdf أو example.org"),
    ],
)
def test_shipped_rules(type, marked):
    mentions = [text for text, own in found(re.sub(r"[\[\]]", "", marked)) if own == type]
    assert mentions == re.findall(r"\[(.*?)\]", marked)


def test_a_match_names_its_rule_and_stays_on_its_line():
    first, second = rule_matches({"text": "🎉 5 مارس\r\n2019"})
    assert (first[:5], second.rule) == ((2, 8, "DATE", "day-month", {"iso": "--03-05"}), "year-alone")


def test_flags_cover_clitics_phrases_and_trigger_words():
    text = "الرئيس برام الله كتب"
    words = [word.span() for word in re.finditer(r"\S+", text)]
    assert gazetteer_flags({"text": text}, words) == [{"PER"}, {"LOC"}, {"LOC"}, set()]


def random_pattern(generator, depth):
    """The same pattern for arie, and for `re` over words of one letter. @x holds `a` and `b c`."""
    if depth == 0:
        return generator.choice([("a", "a"), ("b", "b"), ("c", "c"), ("@x", "(?:a|bc)"), ("<any>!a", "[bc]")])
    (one, first), (two, second) = (random_pattern(generator, generator.randrange(depth)) for _ in range(2))
    repeat = generator.choice(["", "", "?", "*", "+", "{2}", "{0,2}"])
    ours, theirs = generator.choice([(" ", ""), (" | ", "|")])
    return f"({one}{ours}{two}){repeat}", f"(?:{first}{theirs}{second}){repeat}"


@pytest.mark.parametrize("remembered", [5, automaton.MAX_REMEMBERED_MOVES])
def test_matching_agrees_with_brute_force(write, monkeypatch, remembered):
    monkeypatch.setattr(automaton, "MAX_REMEMBERED_MOVES", remembered)
    generator, compared = random.Random(remembered), 0
    while compared < 60:
        rules = [[random_pattern(generator, 3 if part == 1 else 1) for part in range(3)] for _ in range(2)]
        if any(re.fullmatch(expression, "") for parts in rules for _, expression in parts):
            continue
        rules[0][0] = rules[0][2] = ("", "")
        lines = [
            f"rule r{n} T{n} priority:{n} = {b[0]} [ {m[0]} ] {a[0]}" for n, (b, m, a) in enumerate(rules)
        ]
        letters = "".join(generator.choices("abc", k=10))
        candidates = sorted(
            (start - end, -n, start, end)
            for n, (before, mention, after) in enumerate(rules)
            for start in range(10)
            for end in range(start + 1, 11)
            if re.search(f"(?:{before[1]})$", letters[:start])
            and re.fullmatch(mention[1], letters[start:end])
            and re.match(after[1], letters[end:])
        )
        expected = []
        for _, n, start, end in candidates:
            if all(end <= other[0] or other[1] <= start for other in expected):
                expected.append((start, end, f"T{-n}"))
        matches = alone(write("\n".join(["list x = a, b c", *lines]))).matches(" ".join(letters))
        assert [(m.start // 2, (m.end + 1) // 2, m.type) for m in matches] == sorted(expected), lines
        compared += 1


@pytest.mark.parametrize("unit", ["a ", "a", "1", "1.", "a.", "a-", "ب", "مليون ", "+1 ", "محمد بن "])
def test_work_grows_linearly(write, unit):
    rules = load_rules([], [write("rule nested X = ((a | a a)* a*)+ b")])

    def calls(count):
        with cProfile.Profile() as profile:
            rules.matches(unit * count)
        return sum(entry.callcount for entry in profile.getstats())

    count = 200 if " " in unit else 2000
    calls(50)
    assert calls(8 * count) < 12 * calls(count)


def test_own_rules_extend_lists_and_ban_matches(write):
    rules = write(
        "\ufeff# mine\r\n\r\nlist city = زنبقة،\r\n\tتل الزهور  # two\r\n"
        "rule flight FLIGHT = (رحلة | الرحلة) رقم? [ <capitalised> <digits> ]\r\n"
        "never club LOC = فريق [ @city ]\r\n"
    )
    assert found("بالرحلة MS 804 من زنبقة لتل الزهور مع فريق حلب", load_rules([], [rules])) == [
        ("MS 804", "FLIGHT"),
        ("زنبقة", "LOC"),
        ("تل الزهور", "LOC"),
    ]


def test_a_watchlist_sees_through_spelling_and_beats_the_shipped_rules(write):
    names = write('\ufeffإيّاد  النجّار\r\n\r\n"نخلة, المحدودة"\nعبد الحق\nالواحة ٢\n', "names.txt")
    text = "لاياد النجار ومحمد عبدالحق في نخلة, المحدودة وللواحه 2"
    listed = [mention for mention, type in found(text, load_rules([("WATCH", names)])) if type == "WATCH"]
    assert listed == ["اياد النجار", "عبدالحق", "نخلة, المحدودة", "لواحه 2"]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("\n\nrul x PER = a", 3, "expected `list"),
        ("rule x = a", 1, "no type"),
        ("rule x PER = a\nrule x PER = b", 2, "is taken"),
        ("rule x PER = a\n  # note\n  | (b", 3, "expected ')'"),
        ("list city = a\nrule x PER = a\n  @cty", 3, "did you mean @city"),
        ("rule x PER = $name", 1, "not defined"),
        ("rule x PER = <nmber>", 1, "unknown shape"),
        ("rule x PER = a?", 1, "no words at all"),
        ("rule x PER = a{5,2}", 1, "count upwards"),
        ("rule x PER = a [ b", 1, "expected ']'"),
        ('rule x PER = "a', 1, "in quotes"),
        ("rule x PER =", 1, "the end of the pattern"),
        ("rule x PER checked = a", 1, "unknown option"),
        ("rule x PER = ((a{32}){32}){32}", 1, "over 5000"),
        ("rule x PER = " + "(" * 500, 1, "levels"),
        ("list x =", 1, "empty"),
        ("list x = a,\n  " + "b " * 40, 2, "40 words"),
        ("#\nlist x = مصر".encode("cp1256"), 2, "UTF-8"),
    ],
)
def test_a_bad_rule_file_is_refused_with_its_line(write, content, line, cause):
    with pytest.raises(ArieError, match=rf"own\.rules:{line}: .*{re.escape(cause)}"):
        alone(write(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\nb\t1\n", ":2: several columns"),
        ("\n# none\n", "is empty"),
        ("a".encode("utf-16"), ":1: not UTF-8"),
    ],
)
def test_a_bad_gazetteer_is_refused(write, content, message):
    with pytest.raises(ArieError, match=message):
        Grammar().read_gazetteer("PER", write(content, "names.txt"))
