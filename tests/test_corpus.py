"""The published labels, and joining them to their text."""

import io
import tarfile
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import orjson
import pytest
from conftest import ROOT, jsonl

from arie.records import label_of
from arie.schema import Schema

CORPUS = ROOT / "recipes/corpus"
BUILD = f"python {CORPUS}/assemble.py"
ARTICLE = "عنوان\nوصل الوفد إلى تونس. وغادر."
RECORD = {
    "id": "sanad:Politics/0001:6",
    "text": "وصل الوفد إلى تونس.",
    "entities": [{"id": "e1", "start": 14, "end": 18, "text": "تونس", "type": "GPE", "kind": "name"}],
    "relations": [],
    "events": [],
}


def labels(split):
    paths = sorted((CORPUS / "labels" / split).glob("*.jsonl"))
    return [orjson.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def test_the_labels_obey_the_schema_and_hold_only_our_own_text():
    schema, counts = Schema.read(CORPUS / "schema.json"), Counter()
    for record in labels("train") + labels("train-more"):
        assert ("text" in record) == record["id"].startswith("written:")
        types = {entity["id"]: entity["type"] for entity in record["entities"]}
        for relation in record["relations"]:
            assert schema.allows(
                "entity", types[relation["head"]], label_of(relation), types[relation["tail"]]
            )
        for event in record["events"]:
            for argument in event["arguments"]:
                assert schema.allows("trigger", label_of(event), argument["role"], types[argument["entity"]])
        counts.update(map(label_of, record["relations"] + record["events"]))
    assert min(counts[label] for label in (*schema.relations, *schema.events)) >= 80


def test_no_held_out_text_is_trained_on():
    def texts(split):
        return {record.get("sha256") or record["text"] for record in labels(split)}

    trained = texts("train") | texts("train-more") | texts("wojood-train")
    assert trained.isdisjoint(texts("dev") | texts("dialect-dev") | texts("test"))


@pytest.fixture
def packed(shell, tmp_path):
    (tmp_path / "labels/train").mkdir(parents=True)
    lines = shell(f"{BUILD} pack -", jsonl(RECORD)).stdout
    assert "تونس" not in lines.decode()
    (tmp_path / "labels/train/sanad.jsonl").write_bytes(lines)


def test_joining_from_a_folder(shell, tmp_path, packed):
    (tmp_path / "data/text/sanad/Politics").mkdir(parents=True)
    article, join = (
        tmp_path / "data/text/sanad/Politics/0001.txt",
        f"{BUILD} join out --labels labels --data data",
    )
    article.write_text(ARTICLE)
    assert shell(f"{join} && cat out/train.jsonl").records == [RECORD]
    article.write_text(ARTICLE.replace("تونس", "ليبيا"))
    assert "not the one that was labelled" in shell(join).stderr


def test_joining_from_an_address(shell, packed):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        member = tarfile.TarInfo("repository-commit/data2/Politics/0001.txt")
        member.size = len(ARTICLE.encode())
        tar.addfile(member, io.BytesIO(ARTICLE.encode()))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if "/tar.gz/" in self.path else 404)
            self.end_headers()
            self.wfile.write(archive.getvalue())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        join = f"no_proxy=127.0.0.1 {BUILD} join out --labels labels --address http://127.0.0.1:{server.server_port}"
        assert shell(f"{join} && cat out/train.jsonl").records == [RECORD]


def test_marks_become_records(shell, tmp_path):
    (tmp_path / "sentences.tsv").write_text(f"{RECORD['id']}\t{RECORD['text']}\n")
    (tmp_path / "marks.txt").write_text(f"# {RECORD['id']}\n1 GPE N [تونس]\n")
    assert shell(f"python {CORPUS}/marks.py sentences.tsv marks.txt").records == [RECORD]


@pytest.fixture
def wojood_marks(shell, tmp_path):
    def check(marks):
        (tmp_path / "sentences.tsv").write_text(
            "written:1\tفي 1958 زار رئيس بلدية صيدا 5 مدارس قرب صيدا وصور\n"
        )
        (tmp_path / "marks.txt").write_text(f"# written:1\n{marks}\n")
        return shell(f"python {CORPUS}/wojood_marks.py sentences.tsv marks.txt")

    return check


def test_wojood_marks_nest_only_where_they_say_so(wojood_marks):
    def spans(marks):
        [record] = wojood_marks(marks).records
        assert set(record) == {"id", "text", "entities"}
        return [(entity["start"], entity["end"]) for entity in record["entities"]]

    nested = "OCC [رئيس بلدية صيدا]\n> ORG [بلدية صيدا]\n>> GPE [صيدا]\nGPE [صيدا]"
    assert spans(nested) == [(12, 27), (17, 27), (23, 27), (40, 44)]
    assert spans("ORG [بلدية صيدا]\nGPE [صيدا]") == [(17, 27), (40, 44)]
    assert spans("CARDINAL [5]") == [(28, 29)]


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ("PER [رئيس]", "21 types"),
        ("GPE و[صور]", "cuts a word"),
        ("> GPE [صيدا]", "no outer mention"),
        ("OCC [رئيس]\n> GPE [صيدا]", "not a smaller part"),
    ],
)
def test_faulty_wojood_marks_are_named(wojood_marks, marks, cause):
    assert cause in wojood_marks(marks).stderr


def test_records_with_entities_only_are_packed_and_joined(shell, tmp_path):
    record = {"id": "written:1", "text": RECORD["text"], "entities": RECORD["entities"]}
    (tmp_path / "labels/train").mkdir(parents=True)
    command = f"{BUILD} pack - > labels/train/written.jsonl && {BUILD} join out --labels labels --data ."
    assert shell(f"{command} && cat out/train.jsonl", jsonl(record)).records == [record]
