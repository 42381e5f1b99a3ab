import random

import pytest

from arie.text.sentences import split_sentences


def pieces(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["افتتح المعرض.", "هل حضر الوزير؟", "نعم حضر."],
        ["قال د. فلان، مدير المركز، إن النمو بلغ 3.5 في المئة عام 300 ق.م. تقريبا."],
        ["قَالَ دُ. فُلَانٌ إِنَّ النُّمُوَّ بَلَغَ ٣.٥ فِي المِئَةِ."],
        ["حضر أ.د. سمير ود. ليلى وجورج دبليو بوش وجون ف. كينيدي."],
        ["ولد عام 1990م.", "ودرس في فاس."],
        ["توفي سنة 808 هـ.", "وكان قاضيا."],
        ['قال: "لن نتراجع. سنواصل العمل" ثم غادر.'],
        ["قال: «انتهى الأمر.»", "وغادر القاعة."],
        ["«هل حضر؟» سأل المدير."],
        ["بعد الفيضانات.. الحكومة تعلن الطوارئ"],
        ["زوروا www.example.com/a?b=1 أو U.S. Steel اليوم."],
        ["1. افتتاح الجلسة"],
        ["ارتفع السهم 25 .0% أمس."],
        ["ماذا؟!", "لا أصدق!"],
        ['قال "لن نتراجع.', "وغادر."],
    ],
)
def test_sentences(expected):
    assert pieces(" ".join(expected)) == expected


def test_a_full_stop_glued_to_the_next_word():
    assert pieces("انتهى الاجتماع .وقال الوزير") == ["انتهى الاجتماع .", "وقال الوزير"]
    assert pieces("انتهى الاجتماع.وقال الوزير") == ["انتهى الاجتماع.", "وقال الوزير"]


def test_a_line_ends_a_headline():
    assert pieces("زلزال في اليابان\r\n\r\n  ضرب زلزال طوكيو ") == ["زلزال في اليابان", "ضرب زلزال طوكيو"]


def test_no_character_is_lost_or_repeated():
    generator = random.Random(1)
    for _ in range(2000):
        text = "".join(generator.choices('دم و3a.؟!"«»()\n،', k=generator.randrange(20)))
        assert "".join("".join(pieces(text)).split()) == "".join(text.split())
