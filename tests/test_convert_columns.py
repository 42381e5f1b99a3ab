"""CoNLL, CoNLL-U and CSV."""

import random
from itertools import pairwise

import pytest
from converting import arrest, at, counted, named, read, write

from arie.errors import ArieError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.tags import SCHEMES, Chunk, read_tags, write_tags

CLEAN = "زار O\nعبد B-PER\nالله I-PER\n(تونس) B-GPE\n\n# O\nحلب B-GPE\n\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "in.txt"


def decode(words, **settings):
    return read_tags(words, FormatOptions(**settings), Losses())


@pytest.mark.parametrize("scheme", SCHEMES)
def test_flat_spans_survive_every_scheme(scheme):
    rng = random.Random(1)
    for _ in range(200):
        cuts = sorted(rng.sample(range(9), rng.randint(2, 8)))
        chunks = [Chunk(a, b - 1, rng.choice("XY")) for a, b in pairwise([*cuts, 9])]
        chunks = [chunk for chunk in chunks if rng.random() < 0.7]
        assert decode(write_tags(chunks, 9, scheme), tags=scheme, stray_tags="refuse") == chunks


@pytest.mark.parametrize("scheme", ["iob2", "bioes"])
def test_nested_spans_survive_even_of_one_type(scheme):
    rng = random.Random(2)
    for _ in range(300):
        chunks = set()
        for _ in range(5):
            first, last = sorted(rng.choices(range(7), k=2))
            if not any(a < first <= b < last or first < a <= last < b for a, b, _ in chunks):
                chunks.add(Chunk(first, last, rng.choice("XY")))
        assert set(decode(write_tags(list(chunks), 7, scheme), tags=scheme, stray_tags="refuse")) == chunks


def test_stray_tags_are_read_as_seqeval_reads_them():
    from seqeval.metrics.sequence_labeling import get_entities
    from seqeval.scheme import IOB2, IOBES, Entities

    rng = random.Random(3)
    for _ in range(300):
        tags = rng.choices(["O", "B-X", "I-X", "B-Y", "I-Y"], k=7)
        assert decode([[tag] for tag in tags]) == [(a, b, label) for label, a, b in get_entities(tags)]
        closed = rng.choices(["O", "B-X", "I-X", "E-X", "S-X", "B-Y", "E-Y"], k=7)
        for given, scheme, name in ((tags, IOB2, "iob2"), (closed, IOBES, "bioes")):
            strict = [(e.start, e.end - 1, e.tag) for e in Entities([given], scheme).entities[0]]
            assert decode([[tag] for tag in given], tags=name, stray_tags="drop") == strict


def test_the_mode_for_stray_tags_is_stated_and_chosen(shell):
    columns = "في O\nبيت I-GPE\nلحم I-GPE\n"
    lenient = shell("arie convert --from conll", columns)
    assert named(lenient.records[0]) == [("بيت لحم", "GPE")]
    assert "(--stray-tags start): 1 (at stdin:2)" in lenient.stderr
    strict = shell("arie convert --from conll --stray-tags drop", columns)
    assert strict.records[0]["entities"] == [] and "(--stray-tags drop): 1" in strict.stderr
    assert "stdin:2: I-GPE" in shell("arie convert --from conll --stray-tags refuse", columns).refusal()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" ", "\t").replace("\n\n", "\n\t\n\n"),
        CLEAN.replace(" ", "  NN  ").rstrip(),
        "-DOCSTART- O\n\n# a comment\n" + CLEAN,
        CLEAN.replace("عبد", "\u200eعبد").replace("I-PER", "i-per").replace(" O", " o"),
    ],
)
def test_columns_as_people_save_them(file, saved):
    first, second = read("conll", file, saved)[0]
    assert (first["text"], first["sentences"]) == ("زار عبد الله (تونس)", [[0, 19]])
    assert named(first) == [("عبد الله", "PER"), ("(تونس)", "GPE")]
    assert second["text"] == "# حلب"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb\n", "in.txt:2: too few columns"),
        ("a O\n\nb PER\n", "in.txt:3: 'PER' is not a tag"),
        ("a B-X\nb I-X B-Y\n", "in.txt:2: 3 columns .* --from wojood"),
        (b"a O\nb O\n\xff O\n", "in.txt:3: the byte 0xFF .* --encoding"),
    ],
)
def test_bad_columns_are_refused_with_their_line(file, content, message):
    with pytest.raises(ArieError, match=message):
        read("conll", file, content)


def test_documents_and_chosen_columns(file):
    content = "-DOCSTART-\n\n1 a B-X O\n\n1 b O B-Y\n-DOCSTART-\n1 c B-X O\n"
    records, _ = read("conll", file, content, whole=True, word_column=2, tag_column=3)
    assert [(r["text"], named(r)) for r in records] == [("a\nb", [("a", "X")]), ("c", [("c", "X")])]


def test_columns_come_back_as_they_were(shell):
    assert shell("arie convert --from conll | arie convert --to conll", CLEAN).stdout.decode() == CLEAN


def test_wojood_nests_and_flat_columns_count_what_they_drop(file):
    nested = "حكومة B-ORG\nبنك I-ORG B-ORG\nمصر I-ORG I-ORG B-GPE\nالجديدة I-ORG\n\n"
    records, _ = read("wojood", file, nested)
    assert named(records[0]) == [("حكومة بنك مصر الجديدة", "ORG"), ("بنك مصر", "ORG"), ("مصر", "GPE")]
    assert write("wojood", records)[0] == nested
    flat, losses = write("conll", records, tags="bioes")
    assert flat.split()[1::2] == ["B-ORG", "I-ORG", "I-ORG", "E-ORG"] and counted(losses, "overlapping") == 2


def test_crossing_spans_of_one_type_are_counted():
    record = {"id": 1, "text": "a b c", "entities": [at("a b c", "a b", 1, "X"), at("a b c", "b c", 2, "X")]}
    assert counted(write("wojood", [record])[1], "cannot be told") == 2


def test_words_are_cut_at_mentions_or_mentions_are_widened():
    columns, losses = write("conll", [arrest()])
    assert "ب O\nالقاهرة B-GPE/City\nأمس B-DATE\n. O\n\nثم O\nأطلقت O\nه B-PER\n" in columns
    expected = {
        "words cut": 2,
        "relations dropped": 1,
        "events dropped": 2,
        "arguments dropped": 4,
        '"id"': 1,
    }
    assert {words: counted(losses, words) for words in expected} == expected
    columns, losses = write("conll", [arrest()], whole_words=True)
    assert "بالقاهرة B-GPE/City\n" in columns and counted(losses, "moved to the edges") == 2


def conllu(*rows):
    return "".join(f"{number}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for number, form, misc in rows)


def test_conllu_keeps_the_real_text(file):
    rows = [("1-2", "بحلب", "_"), (1, "ب", "NER=O"), (2, "حلب", "NER=B-GPE"), ("2.1", "x", "_")]
    rows += [("3-4", "للقدس", "SpaceAfter=No"), (3, "ل", "NER=O"), (4, "القدس", "NER=B-GPE"), (5, ".", "_")]
    content = f"# sent_id = s1\n# text = بحلب  للقدس.\n{conllu(*rows)}\n{conllu(*rows)}"
    (given, rebuilt), losses = read("conllu", file, content)
    assert (given["id"], given["text"], rebuilt["text"]) == ("s1", "بحلب  للقدس.", "بحلب للقدس.")
    assert given["tokens"] == [[0, 1], [1, 4], [6, 11], [11, 12]]
    assert named(given) == [("حلب", "GPE"), ("للقدس", "GPE")] and counted(losses, "left whole") == 2
    with pytest.raises(ArieError, match=r"in\.txt:1: not a CoNLL-U line"):
        read("conllu", file, CLEAN)


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("csv", 'id,body,n\n007,"قال ""لا""، ثم",1\n'),
        ("csv", '\ufeffsep=;\r\nA title;;\r\n\r\nID; Body ;n;\r\n007;"قال ""لا""، ثم";1;\r\n;;;\r\n'),
        ("csv", 'id, body, n\n007, "قال ""لا""، ثم", 1\n'),
        ("tsv", 'id\tbody\tn\n007\tقال "لا"، ثم\t1\n'),
        ("tsv", 'id\tbody\tn\n007\t"قال ""لا""، ثم"\t1\n'),
    ],
)
def test_tables_as_people_save_them(file, form, content):
    assert read(form, file, content, text_key="body")[0] == [{"id": "007", "text": 'قال "لا"، ثم', "n": "1"}]


def test_a_row_is_named_by_the_line_that_it_starts_on(file):
    records, _ = read("csv", file, 'text\n"a\r\nb"\nc\n')
    assert [(r["id"][-2:], r["text"]) for r in records] == [(":2", "a\r\nb"), (":4", "c")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,a\n", ':1: no "text" column among id, body; .*--text-key'),
        ("id,text\n1,a, b\n", ":2: 3 cells where the header has 2"),
        ('id,text\n1,a\n2,"b\n3,c\n', ":3: malformed CSV"),
        ("text,a,a\n1,2,3\n", ':1: two columns would be the key "a"'),
        ("text,entities\na,b\n", ":2: .*--rename entities=NEW"),
        ("text\nحلب\n".encode("cp1256"), ":2: the byte .*--encoding"),
        ("text\nحلب\n".encode("utf-16"), ":1: the byte .*--encoding"),
    ],
)
def test_bad_tables_are_refused_with_their_line(file, content, message):
    with pytest.raises(ArieError, match=message):
        read("csv", file, content)


def test_records_around_a_bad_one(shell):
    columns = "a O\n\nb\n\nc O\n"
    stopped = shell("arie convert --from conll --to spert", columns)
    assert "stdin:3" in stopped.refusal() and stopped.stdout.count(b"tokens") == 1
    assert stopped.stdout.endswith(b"]\n")
    kept = shell(
        "arie convert --from conll --on-error keep | tee kept | arie convert --to conll; cat kept", columns
    )
    assert kept.stdout.startswith(b'a O\n\nc O\n\n{"id":"1"') and b'"raw":"b"' in kept.stdout
    assert "bad records kept as errors: 1" in kept.stderr and "bad records left out: 1" in kept.stderr
