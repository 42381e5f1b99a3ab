import re

import pytest
from converting import arrest, at, counted, facts, named, read, write

from arie.errors import ArieError

TEXT = "خبر\nالتقى علي وعمر في بيت لحم\n"
ANNOTATIONS = """E1\tMeet:T1 Entity:T2 Entity2:T3 Topic:E1
T1\tMeet 4 9\tالتقى
T2\tPER 10 13\tعلي
T3\tPER 15 18\tعمر
T4\tGPE 22 25;26 29\tبيت لحم
R1\tNear Arg2:T4 Arg1:T2\t
*\tFamily T2 T3
A1\tNegation E1
A2\tConfidence T2 High
#1\tAnnotatorNotes T4\tفي فلسطين
N1\tReference T4 Wikipedia:1\tBethlehem
"""


def folder(tmp_path, text=TEXT, annotations=ANNOTATIONS):
    (tmp_path / "a.txt").write_bytes(text.encode())
    (tmp_path / "a.ann").write_bytes(annotations.encode())
    return tmp_path


@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_every_kind_of_line(tmp_path, saved):
    (record,), losses = read("brat", folder(tmp_path, saved(TEXT), saved(ANNOTATIONS)))
    assert (record["id"], record["text"]) == ("a", TEXT)
    assert named(record) == [("علي", "PER"), ("عمر", "PER"), ("بيت لحم", "GPE")]
    assert facts(record)["relations"] == {((10, 13), (22, 29), "Near"), ((10, 13), (15, 18), "Family")}
    assert facts(record)["arguments"] == {(4, (10, 13), "Entity"), (4, (15, 18), "Entity")}
    assert record["events"][0]["realis"] == "negated" and record["entities"][2]["note"] == "في فلسطين"
    assert record["entities"][0]["attributes"] == {"Confidence": "High"}
    assert counted(losses, "for being events") == counted(losses, "normalisations") == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tPER 11 14\tعلي", "T9 is 'علي' but its offsets give 'لي '"),
        ("T9\tPER 11", "lacks a type, start or end"),
        ("T2\tPER 10 13\tعلي", "T2 is used twice"),
        ("R9\tNear Arg1:T2 Arg2:T8", "refers to T8"),
        ("R9\tNear", "not a brat annotation"),
        ("E9\tMeet:T8", "has no trigger"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(ArieError, match=f"a.ann:12: .*{message}"):
        read("brat", folder(tmp_path, annotations=ANNOTATIONS + line))


def test_file_names_are_safe_and_ids_come_back_in_order(tmp_path):
    ids = ["b", "B", "b", "../../x", "/tmp/x", ".", "", "NUL", "خبر", "مقال", "-rf", "x" * 300, 5, "5"]
    write("brat", [{"id": name, "text": str(number)} for number, name in enumerate(ids)], tmp_path / "out")
    names = [file.name.lower() for file in tmp_path.rglob("*.txt")]
    assert len(set(names)) == len(ids) and "nul.txt" not in names
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,90}", name) for name in names)
    assert [record["id"] for record in read("brat", tmp_path / "out")[0]] == ids


def test_labels_that_brat_forbids_come_back(tmp_path):
    labels = ["اسم علم", "a:b", "a__b", "GPE/City"]
    record = {
        "id": "a",
        "text": "حلب",
        "entities": [at("حلب", "حلب", n, label) for n, label in enumerate(labels)],
    }
    write("brat", [record], tmp_path)
    assert (tmp_path / "annotation.conf").read_text().isascii() and "اسم علم" in (
        tmp_path / "visual.conf"
    ).read_text()
    assert facts(read("brat", tmp_path)[0][0]) == facts(record)


def test_corrections_are_never_written_over(tmp_path):
    write("brat", [arrest()], tmp_path)
    assert "Justice__Arrest-Jail\tAgent*:<ENTITY>" in (tmp_path / "annotation.conf").read_text()
    with pytest.raises(ArieError, match="not empty"):
        write("brat", [arrest("other")], tmp_path)
