import shutil
import sys
from xml.etree import ElementTree

import pytest
from conftest import ROOT, jsonl

TEXT = "وصل الوفد إلى تونس"


def doc(name, label="GPE", **keys):
    entities = [
        {"id": "e1", "start": 4, "end": 9, "type": "PER"},
        {"id": "e2", "start": 14, "end": 18, "type": label},
    ]
    relations = [{"type": "PHYS", "head": "e1", "tail": "e2"}]
    return {"id": name, "text": TEXT, "entities": entities, "relations": relations} | keys


WORSE = jsonl(doc("a", "LOC"), doc("b"), doc("c"))


@pytest.fixture(autouse=True)
def gold(tmp_path):
    (tmp_path / "gold.jsonl").write_bytes(jsonl(doc("a", source="x"), doc("b", source="x"), doc("c")))


def test_rows_from_stdin(shell):
    rows = shell("arie score gold.jsonl", WORSE).records
    assert [(row["task"], row["f1"]) for row in rows] == [
        ("entity", 83.33),
        ("relation", 100),
        ("overall", 88.89),
    ]
    assert list(rows[0]) == ["task", "precision", "recall", "f1", "gold", "predicted", "correct", "signature"]


def test_text_key(shell):
    assert (
        shell("""sed 's/"text"/"body"/' gold.jsonl > g; arie score g g --text-key body""").records[0]["f1"]
        == 100
    )


def test_table(shell):
    lines = shell("arie score gold.jsonl --format table --per-label --confusion --by source", WORSE).stdout
    lines = [" ".join(line.split()) for line in lines.decode().splitlines()]
    assert {"entity 83.33 83.33 83.33 6 6 5", "GPE 100.00 66.67 80.00 3 2 2", "1 GPE 2 1 . ."} <= set(lines)
    assert lines.index("source = x") < lines.index("source = (none)")


def test_missing_and_extra_records(shell):
    some = jsonl(doc("c"), doc("a"))
    assert "1 gold record ('b')" in shell("arie score gold.jsonl", some).refusal()
    assert "1 prediction ('d')" in shell("arie score gold.jsonl", WORSE + jsonl(doc("d"))).refusal()
    result = shell("arie score gold.jsonl --allow-missing --allow-extra", some + jsonl(doc("d")))
    assert result.records[0]["f1"] == 80
    assert "'b'" in result.stderr and "'d'" in result.stderr
    renamed = jsonl(doc(1), doc(2), doc(3))
    assert "--by-order" in shell("arie score gold.jsonl", renamed).refusal()
    assert shell("arie score gold.jsonl --by-order", renamed).records[0]["f1"] == 100


@pytest.mark.parametrize("name", ["b", "news.jsonl:2"])
def test_a_failed_record_counts_as_misses(shell, name):
    result = shell("arie score gold.jsonl", jsonl(doc("a"), {"id": name, "error": "x", "raw": "{"}, doc("c")))
    assert result.records[0]["recall"] == 66.67
    assert "1 failed record" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ("gold.jsonl", WORSE + jsonl(doc("a")), "stdin:4: the id 'a' is already at stdin:1"),
        ("gold.jsonl", jsonl(doc("a", text=TEXT + ".")), "differs from gold.jsonl:1 at character 18"),
        ("gold.jsonl", jsonl({"id": "a", "text": TEXT, "nodes": []}), "run `arie decode`"),
        ("gold.jsonl", TEXT, "stdin:1: malformed JSON"),
        ("- gold.jsonl", b"", "stdin: no records"),
        ("- gold.jsonl", jsonl({"text": TEXT}), 'no record has "entities"'),
        ("-", WORSE, "only one input"),
        ("gold.jsonl --min entities=80", WORSE, "the tasks are entity"),
        ("gold.jsonl --min trigger=80", WORSE, "no facts of trigger"),
        ("gold.jsonl --max-drop 1", WORSE, "needs --baseline"),
        ("gold.jsonl --by dialect", WORSE, "no gold record has the key 'dialect'"),
        ("gold.jsonl --errors ./gold.jsonl", WORSE, "would overwrite"),
        ("gold.jsonl --junit .", WORSE, "cannot write the report"),
    ],
)
def test_refusals(shell, arguments, stdin, message):
    assert message in shell(f"arie score {arguments}", stdin).refusal()


@pytest.mark.parametrize(
    ("gates", "status"),
    [
        ("--min entity=83.33 --min entity:GPE.precision=100", 0),
        ("--min entity=80 --min entity:GPE.recall=70", 1),
        ("--baseline gold.jsonl --max-drop 1", 1),
        ("--baseline gold.jsonl --max-drop 12 --max-drop entity=16.67", 0),
        ("--baseline gold.jsonl --max-drop 1 --alpha 0.05", 0),  # one document in three proves nothing
    ],
)
def test_gates(shell, gates, status):
    result = shell(f"arie score gold.jsonl {gates}", WORSE)
    assert (result.status, len(result.written), "gate failed" in result.stderr) == (status, 3, bool(status))


def test_reports_keep_labels_as_text(shell, tmp_path):
    (tmp_path / "odd.jsonl").write_bytes(jsonl(doc("a", "<b>|&\x1b")))
    gates = "--min $'entity:<b>|&\\e=50' --min relation=50 --per-label"
    assert shell(f"arie score odd.jsonl {gates} --junit r/j.xml --markdown m.md", jsonl(doc("a"))).status == 1
    suite = ElementTree.parse(tmp_path / "r/j.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert suite.find("testcase/failure").get("message") == "entity:<b>|&\\x1b f1 is 0.00, under 50"
    markdown = (tmp_path / "m.md").read_text()
    assert "1 of 2 gates failed" in markdown and r"\<b\>\|\&\\x1b | 0.00" in markdown


def test_errors(shell):
    miss, alarm, *relations = shell("arie score gold.jsonl --strict --errors", WORSE).records
    assert miss == {
        "id": "a",
        "task": "entity",
        "error": "miss",
        "label": "GPE",
        "predicted_label": "LOC",
        "start": 14,
        "end": 18,
        "text": "تونس",
        "context": "وصل الوفد إلى [[تونس]]",
    }
    assert (alarm["error"], alarm["label"], alarm["gold_label"]) == ("false-alarm", "LOC", "GPE")
    assert [(r["error"], r["tail"]["type"]) for r in relations] == [("miss", "GPE"), ("false-alarm", "LOC")]


def test_nothing_heavy_is_imported(shell):
    result = shell(f"{sys.executable} -X importtime -m arie score gold.jsonl gold.jsonl")
    assert result.records and not any(name in result.stderr for name in ("numpy", "torch", "onnx"))


def test_the_ci_example(shell, tmp_path):
    shutil.copytree(ROOT / "examples/ci", tmp_path / "ci")
    assert shell("EXTRACT=cat ci/gate --accept").status == 0
    assert shell("EXTRACT=cat ci/gate").status == 0
    result = shell("EXTRACT='sed s/VEH/WEA/' ci/gate")
    assert result.status == 1 and "entity f1 went from 100.00" in result.stderr
    assert "طائرات" in (tmp_path / "build/scores/errors.jsonl").read_text()
