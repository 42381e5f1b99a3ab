import random
import unicodedata

import pytest

import arie
from arie.text.morphology import letter_cuts
from arie.text.normalize import normalize, normalize_with_offsets


def tokens(text, scheme="clitic"):
    (record,) = arie.tokenize(arie.segment(text), scheme)
    return [text[start:end] for start, end in record["tokens"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("سافر للقاهرة وبغداد", "سافر ل لقاهرة و بغداد"),
        ("استهدفها", "استهدف ها"),
        ("وبسيارته", "و ب سيارت ه"),
        ("وَبِسَيَّارَتِهِ", "وَ بِ سَيَّارَتِ هِ"),
        ("والده", "و الد ه"),
        ("عبيروت", "ع بيروت"),
        ("سيزور", "س يزور"),
        ("وGoogle", "و Google"),
        ("3.5% في 2031-04-09", "3.5 % في 2031 - 04 - 09"),
    ],
)
def test_clitic_tokens(text, expected):
    assert tokens(text) == expected.split()


def test_word_tokens():
    assert tokens("وصل (للقاهرة)،", "word") == ["وصل", "(", "للقاهرة", ")", "،"]


@pytest.mark.parametrize("scheme", ["clitic", "word", "wordpiece"])
def test_tokens_hold_every_visible_character_once(scheme):
    generator = random.Random(2)
    alphabet = "والبكهمةنيـَّ\u200f\u200b\ufffdﻻﷺ🎉aZ٣5.، "

    def visible(text):
        return [c for c in text if unicodedata.category(c) not in ("Mn", "Cf", "Zs")]

    texts = ["".join(generator.choices(alphabet, k=generator.randrange(25))) for _ in range(500)]
    for text, record in zip(texts, arie.tokenize(arie.segment(texts), scheme), strict=True):
        found = [text[start:end] for start, end in record["tokens"]]
        assert all(found)
        assert visible("".join(found)) == visible(text)


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("مِصْرَ", "مصر"),
        ("ﻣﺼﺮ", "مصر"),
        ("مـــصر", "مصر"),
        ("نروووووح", "نروح"),
        ("٢٠٠٠", "2000"),
        ("ا\u0654حمد", "أحمد"),
    ],
)
def test_normalize(word, plain):
    assert normalize(word) == plain


def test_normalized_letters_point_at_their_source():
    assert normalize_with_offsets("بِﻻد") == ("بلاد", [0, 2, 2, 3])


@pytest.mark.parametrize(
    ("morphemes", "word", "cuts"),
    [
        (["ب+", "سيارة", "+ه"], "بسيارته", {1, 6}),
        (["ل+", "الرئيس"], "للرئيس", {1}),
        (["و+", "ل+", "+ه"], "وله", {1, 2}),
    ],
)
def test_respelled_morphemes_are_measured_from_the_ends(morphemes, word, cuts):
    assert letter_cuts(morphemes, len(word)) == cuts


def test_morph_without_a_database_says_how_to_get_one(shell):
    result = shell("arie segment | env -u ARIE_MORPHOLOGY_DB CAMELTOOLS_DATA=. arie tokenize --scheme morph")
    assert "camel_data" in result.refusal()


def test_morph_on_a_real_database(shell, morphology_database):
    text = "وَبِسيارته وصل للرئيس"
    (record,) = shell(
        f"arie segment | arie tokenize --scheme morph --database {morphology_database}", text
    ).records
    assert [text[start:end] for start, end in record["tokens"]] == [
        "وَ",
        "بِ",
        "سيارت",
        "ه",
        "وصل",
        "ل",
        "لرئيس",
    ]
