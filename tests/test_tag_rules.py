import orjson
import pytest
from conftest import jsonl

from arie.rules.step import TagRules
from arie.schema import Schema

GRAPH = Schema(("PER", "ORG", "GPE", "LOC"), ("DATE", "MONEY"), kinds=("name", "nominal"))
PIPE = "arie segment | arie tokenize | arie tag-rules"


def node(text, mention, label, score=0.9):
    start = text.index(mention)
    return {"start": start, "end": start + len(mention), "role": "entity", "scores": {label: score}}


def tagged(text, *nodes, schema=GRAPH, **options):
    record = {"text": text, "tokens": [], "nodes": [node(text, *own) for own in nodes]}
    TagRules(schema=schema, **options).prepare(record)
    return [(text[n["start"] : n["end"]], *n["scores"], n.get("rule")) for n in record["nodes"]]


@pytest.mark.parametrize(
    ("schema", "labels"),
    [
        (None, ["PER", "LOC", "LOC", "PERCENT"]),
        (GRAPH, ["PER", "GPE", "LOC", "PERCENT"]),
        (Schema(("PERS", "LOC")), ["PERS", "LOC", "LOC", "PERCENT"]),
    ],
)
def test_types_take_the_schemas_names(schema, labels):
    assert [label for _, label, _ in tagged("محمد في دمشق عند الفرات 5%", schema=schema)] == labels


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (("جامعة حلب", "ORG"), [("جامعة حلب", "ORG", "headed")]),
        (("جامعة حلب", "LOC"), [("جامعة حلب", "LOC", None)]),
        (("جامعة", "ORG"), [("جامعة", "ORG", None)]),
        (("رئيس جامعة", "PER"), [("رئيس جامعة", "PER", None)]),
        (("حلب", "GPE"), [("جامعة حلب", "ORG", "headed"), ("حلب", "GPE", None)]),
        (("رئيس جامعة", "PER", 0.2), [("رئيس جامعة", "PER", None), ("جامعة حلب", "ORG", "headed")]),
    ],
)
def test_overlaps_with_a_taggers_nodes(own, expected):
    assert tagged("رئيس جامعة حلب", own) == expected


def test_only_missing_types():
    assert tagged("في دمشق عام 2019 بنسبة 5%", only_missing=True) == [("5%", "PERCENT", "percent")]


def test_edges_follow_their_nodes_and_a_second_run_changes_nothing():
    text = "5% قال فلان هناك"
    nodes = [node(text, "فلان", "PER"), node(text, "هناك", "LOC")]
    record = {
        "text": text,
        "tokens": [],
        "nodes": nodes,
        "edges": [{"source": 0, "target": 1}],
        "entities": [],
    }
    step = TagRules(schema=GRAPH, only_missing=True)
    step.prepare(record)
    assert record["edges"] == [{"source": 1, "target": 2}]
    assert "entities" not in record
    once = orjson.dumps(record)
    step.prepare(record)
    assert orjson.dumps(record) == once


def test_the_pipe_needs_no_model(shell, tmp_path):
    (tmp_path / "a.txt").write_text("نخلة\n")
    (tmp_path / "b.txt").write_text("سدرة\n")
    options = "--gazetteer ORG=a.txt --gazetteer ORG=b.txt"
    [record] = shell(f"{PIPE} {options} | arie decode", "دفعت نخلة لسدرة 3 ملايين يورو").records
    assert [entity["rule"] for entity in record["entities"]] == ["gazetteer-ORG", "gazetteer-ORG", "sum"]
    assert record["entities"][2] == {
        "id": "e3",
        "start": 16,
        "end": 29,
        "text": "3 ملايين يورو",
        "type": "MONEY",
        "kind": "value",
        "value": {"amount": 3_000_000, "currency": "EUR"},
        "rule": "sum",
        "score": 1.0,
    }


def test_a_schema_file_is_stamped_for_decode(shell, tmp_path):
    (tmp_path / "schema.json").write_bytes(orjson.dumps(GRAPH.to_json()))
    [record] = shell(f"{PIPE} --schema schema.json", "في دمشق").records
    assert (record["nodes"][0]["scores"], record["arie"]["schema"]) == ({"GPE": 1.0}, "schema.json")


def test_failed_and_empty_records_go_through(shell):
    failed = {"id": "1", "error": "bad", "raw": "x"}
    records = shell("arie tag-rules", jsonl(failed, {"id": "2", "text": "", "tokens": []})).records
    assert records == [failed, {"id": "2", "text": "", "tokens": [], "nodes": []}]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "run `arie tokenize` first"),
        ("--rules bad.rules", "bad.rules:2: "),
        ("--gazetteer names.txt", "PER=names.txt"),
        ("--gazetteer PER=absent.txt", "absent.txt: No such file"),
        ("--rules -", "name a file"),
    ],
)
def test_refusals(shell, tmp_path, options, message):
    (tmp_path / "bad.rules").write_text("# mine\nrule x PER = (a\n")
    assert message in shell(f"arie tag-rules {options}", "في دمشق").refusal()
