"""Tables, graphs and XML, read back by other people's parsers."""

import csv
import io
from xml.etree import ElementTree

import networkx
import pytest
from conftest import jsonl
from converting import arrest, at, counted, write

DENIED = arrest("news/2", "لم تعتقل", "negated")


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def president(name, text="قال الرئيس المصري عبد الفتاح السيسي كلمة."):
    entities = [
        at(text, "الرئيس", "e1", "PER", kind="nominal", same_as="e3"),
        at(text, "المصري", "e2", "GPE", kind="name"),
        at(text, "عبد الفتاح السيسي", "e3", "PER", kind="name"),
    ]
    relation = {"type": "ORG-AFF", "subtype": "Employment", "head": "e1", "tail": "e2", "score": 0.97}
    return {"id": name, "text": text, "entities": entities, "relations": [relation]}


def test_who_was_arrested_where_and_when(shell):
    result = shell("arie convert --to events-csv --event arrest-jail", jsonl(arrest(), DENIED))
    assert result.stdout.startswith(b"\xef\xbb\xbfevent,Person,Agent,Place,Time,when,realis,score,")
    (row,) = rows(result.stdout.decode())
    wanted = ("Person", "Place", "when", "score", "source", "sentence")
    sentence = "اعتقلت الشرطة المصرية صحفيا بالقاهرة أمس."
    assert [row[key] for key in wanted] == ["صحفيا", "القاهرة", "2031-04-08", "0.7", "news/1", sentence]
    assert "negated events left out (--realis lists them): 1 (at stdin:2)" in result.stderr


@pytest.mark.parametrize("label", [{}, {"type": "Arrest-Jail", "subtype": None}])
def test_a_denied_arrest_is_never_named_an_arrest(label, tmp_path):
    record = DENIED | {"events": [DENIED["events"][0] | label]}
    (row,) = rows(write("events-csv", [record])[0])
    assert (row["event"], row["realis"]) == (
        "negated:Arrest-Jail",
        "negated",
    ) and "Arrest-Jail" not in row.values()
    assert ">Arrest-Jail<" not in write("graphml", [record])[0]
    write("neo4j", [record], tmp_path)
    assert rows((tmp_path / "nodes.csv").read_text())[-1][":LABEL"] == "Event;negated_Arrest_Jail"
    assert {row["realis:string"] for row in rows((tmp_path / "relationships.csv").read_text())[1:]} == {
        "negated"
    }


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@A1", " =1", "\t1", "1234567890123456789", "007"])
def test_a_spreadsheet_keeps_text_as_text(cell):
    record = {"id": cell, "text": "حلب", "url": cell, "entities": [at("حلب", "حلب", 1, cell)]}
    (row,) = rows(write("entities-csv", [record], columns=("url",))[0])
    assert row["source"] == row["type"] == row["url"] == f"'{cell}" and row["start"] == "0"


def test_three_tables_in_a_folder(tmp_path):
    write("csv", [president("a"), arrest()], tmp_path)
    entities, relations, events = (
        rows((tmp_path / f"{k}.csv").read_text()) for k in ("entities", "relations", "events")
    )
    assert (len(entities), len(events), entities[0]["name"]) == (9, 2, "عبد الفتاح السيسي")
    assert [relations[0][key] for key in ("head", "relation", "tail")] == [
        "عبد الفتاح السيسي",
        "Employment",
        "مصر",
    ]


def test_a_text_without_stops_is_not_copied_for_each_fact():
    text = "وصل الوفد إلى تونس " * 300
    entities = [{"id": n, "start": 19 * n + 14, "end": 19 * n + 18, "type": "GPE"} for n in range(300)]
    table, losses = write("entities-csv", [{"id": 1, "text": text, "entities": entities}])
    assert (
        max(len(row["sentence"]) for row in rows(table)) == 1004 and counted(losses, "long sentences") == 300
    )


def test_the_graph_merges_documents_and_keeps_each_facts_evidence():
    records = [president("a"), president("b", "وصل الوفد.\nواستقبله الرئيس المصري عبد الفتاح السيسي <&>")]
    graph = networkx.parse_graphml(write("graphml", records)[0])
    names = networkx.get_node_attributes(graph, "label")
    assert sorted(names.values()) == ["عبد الفتاح السيسي", "مصر"] and graph.number_of_edges() == 2
    for record, (head, tail, fact) in zip(records, graph.edges(data=True), strict=True):
        assert (names[head], fact["label"], names[tail]) == ("عبد الفتاح السيسي", "Employment", "مصر")
        assert (fact["source_id"], fact["score"]) == (record["id"], 0.97)
        assert record["text"][fact["tail_start"] : fact["tail_end"]] == "المصري"
        assert fact["sentence"] == record["text"].splitlines()[-1]


def test_given_clusters_are_used_as_they_are():
    record = president("a") | {
        "clusters": [{"id": "Q1", "type": "PER", "name": "Sisi", "mentions": ["e1", "e3"]}]
    }
    graph = networkx.parse_graphml(write("graphml", [record])[0])
    assert [graph.nodes[name]["label"] for name in ("Q1", *graph["Q1"])] == ["Sisi", "المصري"]


def test_neo4j_relationships_join_nodes_that_exist(tmp_path):
    write("neo4j", [arrest("a\nb"), DENIED, president("c")], tmp_path)
    nodes, edges = ((tmp_path / name).read_text() for name in ("nodes.csv", "relationships.csv"))
    ids = [row["id:ID"] for row in rows(nodes)]
    assert len(ids) == len(set(ids)) == len(nodes.splitlines()) - 1 and nodes.startswith("id:ID,:LABEL,")
    assert {row[end] for row in rows(edges) for end in (":START_ID", ":END_ID")} <= set(ids)
    assert {row[":TYPE"] for row in rows(edges)} == {
        "SUBSIDIARY",
        "EMPLOYMENT",
        "AGENT",
        "PERSON",
        "PLACE",
        "TIME",
    }


def test_inline_xml_nests_and_keeps_text_as_text():
    text = "<b> بنك مصر & غيره\r\n\x07"
    spans = [("بنك مصر", "ORG"), ("مصر", "GPE/Nation"), ("مصر &", "X"), ("غيره", 'a "b"')]
    record = {
        "id": '"1"',
        "text": text,
        "entities": [at(text, words, words, label) for words, label in spans],
    }
    xml, losses = write("xml", [record])
    document = ElementTree.fromstring(xml)[0]
    assert document.get("id") == '"1"' and "".join(document.itertext()) == text.replace("\x07", "\ufffd")
    assert document.find("ORG/GPE").attrib == {"subtype": "Nation"} and document[1].get("type") == 'a "b"'
    assert counted(losses, "crossing") == counted(losses, "control characters") == 1
