import copy
import random
import re

import pytest
from conftest import jsonl

from arie.linking import link_record
from arie.linking.groups import Groups
from arie.linking.mentions import read_mentions

KINDS = {"n": "nominal", "p": "pronoun"}


def marked(source, **fields):
    """`[words TYPE]` is a name; `n` or `p` after the type gives another kind, and `=2` a `same_as`."""
    text, entities = "", []
    for plain, words, label, kind, other in re.findall(
        r"([^\[]*)(?:\[(.+?) ([A-Z]+)([np]?)=?(\d*)\])?", source
    ):
        text += plain + words
        if words:
            entity = {"id": f"e{len(entities) + 1}", "start": len(text) - len(words), "end": len(text)}
            entity |= {"type": label} | ({"kind": KINDS[kind]} if kind else {})
            entities.append(entity | ({"same_as": f"e{other}"} if other else {}))
    return {"text": text, "entities": entities, **fields}


def clusters(source, **fields):
    link_record(record := marked(source, **fields))
    return record["clusters"]


def names(source):
    """The name of each mention's cluster, in the order of the text."""
    pairs = [(int(m[1:]), cluster["name"]) for cluster in clusters(source) for m in cluster["mentions"]]
    return [name for _, name in sorted(pairs)]


def test_a_title_a_nationality_and_a_surname():
    source = "وصل [الرئيس PERn=3] [المصري GPE] [عبد الفتاح السيسي PER]. وقال [السيسي PER] إن [مصر GPE] بخير"
    assert clusters(source) == [
        {
            "id": "PER:عبدالفتاح_السيسي",
            "type": "PER",
            "name": "عبد الفتاح السيسي",
            "mentions": ["e1", "e3", "e4"],
        },
        {"id": "GPE:مصر", "type": "GPE", "name": "مصر", "mentions": ["e2", "e5"]},
    ]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("سافر ل[لقاهرة GPE]", "القاهرة"),
        ("ول[لأمم المتحدة ORG]", "الأمم المتحدة"),
        ("لِ[لْقَاهِرَةِ GPE]", "القاهرة"),
        ("ل[لبنان GPE]", "لبنان"),
        ("ل[لندن GPE]", "لندن"),
        ("ل[لاذقية GPE]", "اللاذقية"),
        ("ل[ليلى مراد PER]", "ليلى مراد"),
        ("وصل [لقمان PER]", "لقمان"),
        ("[وبغداد LOC]", "بغداد"),
        ("[للقاهرة LOC]", "القاهرة"),
        ("[وبالعراق LOC]", "العراق"),
        ("[باليرمو GPE]", "باليرمو"),
        ("[وليد PER]", "وليد"),
        ("[حكومت ORGn]ها", "حكومة"),
        ("[بيت FACn]ه", "بيت"),
        ("[قوات PERn]ه", "قوات"),
        ("[ﻣﺼﺮ GPE]", "مصر"),
        ("[بيـــروت GPE]", "بيروت"),
        ("[مدينة نابلس GPE]", "نابلس"),
        ("[مدينة الكويت GPE]", "مدينة الكويت"),
        ("[مدينة نصر GPE]", "مدينة نصر"),
        ("[ولاية جورجيا GPE]", "ولاية جورجيا"),
        ("[دولة الإمارات العربية المتحدة GPE]", "الإمارات"),
        ("[جمهورية مصر العربية GPE]", "مصر"),
        ("[حماس ORG]", "حركة حماس"),
        ("[الدكتور سمير الناصري PERS]", "سمير الناصري"),
        ("[ـ PER]", "ـ"),
    ],
)
def test_clean_names(source, name):
    assert names(source) == [name]


@pytest.mark.parametrize(
    ("country", "forms"),
    [
        ("الولايات المتحدة", "الأميركية|أمريكيين|امريكا|الولايات المتحدة الأمريكية"),
        ("سوريا", "سورية|السوري|السوريين|سوريه"),
        ("بريطانيا", "البريطانى|المملكة المتحدة"),
        ("كوريا الجنوبية", "الكورية الجنوبية|كوري جنوبي"),
        ("ألمانيا", "الألمانية|ألماني|الالمان|المانيا"),
        ("النيجر", "النيجري"),
        ("نيجيريا", "النيجيري"),
        ("فرنسا", "الفرنسيتين|فرنسياً"),
        ("السعودية", "السعودي|المملكة العربية السعودية"),
        ("أفغانستان", "الأفغانية|افغانستان"),
        ("الهند", "الهنود|هندية"),
    ],
)
def test_a_country_by_any_name_or_adjective(country, forms):
    assert {name for form in forms.split("|") for name in names(f"[{form} GPE]")} == {country}


def test_the_document_tells_oman_from_amman():
    assert names("[عمان GPE] والوفد [العماني GPE]") == ["سلطنة عمان"] * 2
    assert names("[عمان GPE] والوفد [العماني GPE] في [الأردن GPE]")[0] == "عمان"
    assert names("[عُمان GPE] و[عمّان GPE]") == ["سلطنة عمان", "عمان"]


@pytest.mark.parametrize(
    "source",
    [
        "[عبد الله الأحمد PER] و[عبدالله الاحمد PER]",
        "[الكونغرس ORG] و[الكونجرس ORG]",
        "[الناصري PER]: قال [سمير الناصري PER]",
        "[سمير علي الناصري PER] و[سمير الناصري PER] و[الناصري PER]",
        "[شركة النخيل العقارية ORG] و[النخيل ORG]. وقالت [الشركة ORGn]",
        "[محافظة الأنبار GPE] و[الأنبار GPE]",
        "الصحف [البيروتية GPE] في [بيروت GPE]",
        "قال [وزير PERn] النفط. وأضاف [الوزير PERn]",
        "[وزارة الخارجية ORG] ومتحدث باسم [الخارجية ORGn]",
        "[Nakhla X2 ORG] و[NAKHLA x2 ORG]",
    ],
)
def test_one_thing(source):
    assert len(clusters(source)) == 1


@pytest.mark.parametrize(
    "source",
    [
        "[سمير الناصري PER] و[هدى الناصري PER] و[الناصري PER]",
        "[خالد بن راشد PER] و[راشد PER]",
        "[حسن PER] و[حسين PER] و[محمد PER] و[محمود PER] و[الحسني PER] و[الحسيني PER]",
        "[السودان GPE] و[جنوب السودان GPE]",
        "[برشلونة GPE] و[برشلونة ORG]",
        "[محافظة حلب GPE] و[مدينة حلب الشهباء GPE]",
        "[مصر GPE] و[الليبي GPE=1]",
        "[وزير PERn] النفط و[وزير PERn] الدفاع",
        "قتل [جندي PERn] وجرح [جندي PERn]",
        "[أمس DATE] و[أمس DATE]",
    ],
)
def test_different_things(source):
    assert all(len(cluster["mentions"]) == 1 for cluster in clusters(source))


def test_each_country_has_its_own_ministry_and_army():
    source = (
        "[وزارة الخارجية ORG] [المصرية GPE] و[وزارة الخارجية ORG] [الليبية GPE]. قالت [وزارة الخارجية ORG]"
    )
    assert names(source)[::2] == ["وزارة الخارجية (مصر)", *["وزارة الخارجية (ليبيا)"] * 2]
    assert clusters("[الجيش ORGn] [اللبناني GPE]")[0]["id"] == "ORG:الجيش_لبنان"
    assert ":" not in clusters("[محكمة ORGn] [لبنانية GPE]")[0]["id"]


def test_only_named_ids_are_shared_between_documents():
    first = clusters("زار [رجل PERn] [الإسكندرية GPE]", id="a")
    second = clusters("زار [رجل PERn] [الاسكندريه GPE]", id="b")
    assert first[0]["id"] != second[0]["id"]
    assert first[1]["id"] == second[1]["id"]


def random_record(generator):
    pool = ["مصر GPE", "المصري GPE", "ليبيا GPE", "سمير الناصري PER", "الناصري PER", "الوزير PERn", "ه PERp"]
    count = generator.randint(1, 12)
    links = [f"={generator.randint(1, count)}" * (generator.random() < 0.3) for _ in range(count)]
    return marked(" ".join(f"[{generator.choice(pool)}{link}]" for link in links))


def test_clusters_part_the_entities_whatever_their_order():
    generator = random.Random(0)
    for _ in range(200):
        link_record(record := random_record(generator))
        listed = [mention for cluster in record["clusters"] for mention in cluster["mentions"]]
        assert sorted(listed) == sorted(entity["id"] for entity in record["entities"])
        assert len({cluster["id"] for cluster in record["clusters"]}) == len(record["clusters"])
        again = copy.deepcopy(record)
        generator.shuffle(again["entities"])
        link_record(again)
        assert again["clusters"] == record["clusters"]


def test_groups_agree_with_plain_sets():
    generator = random.Random(0)
    for _ in range(100):
        mentions = read_mentions(random_record(generator))
        groups, sets = Groups(mentions), [{at} for at in range(len(mentions))]
        for _ in mentions:
            first, second = generator.choices(range(len(mentions)), k=2)
            union = sets[first] | sets[second]
            named = [mentions[at] for at in union if mentions[at].kind == "name"]
            allowed = len({m.type for m in named}) < 2 and len({m.name for m in named if m.is_country}) < 2
            assert groups.join(first, second) == allowed
            sets = [union if allowed and at in union else own for at, own in enumerate(sets)]
        assert sets == [
            {b for b in range(len(sets)) if groups.find(a) == groups.find(b)} for a in range(len(sets))
        ]


def test_the_command_adds_clusters_and_dates_and_passes_failures_on(shell):
    record = marked("سافر [أمس DATE] ل[لقاهرة GPE] و[بغداد GPE]", id=1, published="2024-03-01T23:30:00-05:00")
    failed = {"id": "2", "error": "x", "raw": "y"}
    linked, passed = shell("arie link --date-key published | arie link", jsonl(record, failed)).records
    assert [cluster["name"] for cluster in linked["clusters"]] == ["أمس", "القاهرة", "بغداد"]
    assert linked["entities"][0]["value"] == {"iso": "2024-02-29"}
    assert passed == failed


def test_a_record_s_own_date_comes_before_the_option(shell):
    records = [marked("[اليوم DATE]", date=day) for day in ("٢٠٢٤-٠٣-١٢", None)]
    linked = shell("arie link --date 2020-01-01", jsonl(*records)).records
    assert [record["entities"][0]["value"]["iso"] for record in linked] == ["2024-03-12", "2020-01-01"]


def test_bad_input_names_its_remedy(shell):
    assert "arie decode" in shell("arie link", "نص").refusal()
    record = jsonl(marked("[أمس DATE]", date="03/04/2024"))
    assert re.search("stdin:1.*03/04/2024.*--date-key", shell("arie link", record).refusal())
    assert "value" not in shell("arie link --date-key ''", record).records[0]["entities"][0]
    stacked = [{"id": at, "start": 0, "end": 3, "type": "GPE"} for at in range(17)]
    assert "16 times" in shell("arie link", jsonl({"text": "دبي", "entities": stacked})).refusal()
