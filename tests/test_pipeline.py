"""The shipped model, through real pipes and the Python API."""

import select
import shutil
import subprocess

import orjson
import pytest
from conftest import BIN, ROOT, jsonl

import arie
from arie.runtime.bundles import SHIPPED

NEWS = (ROOT / "examples/news.txt").read_text()
ARREST = "اعتقلت الشرطة المصرية صحفيا بالقاهرة"
TO_NODES = "arie segment | arie tokenize | arie tag-nodes"


@pytest.fixture(scope="module")
def extractor():
    return arie.load(device="cpu")


def mentions(record):
    return [(entity["start"], entity["end"], entity["type"]) for entity in record["entities"]]


def facts(record):
    text = {entity["id"]: entity["text"] for entity in record["entities"]}
    relations = {(text[r["head"]], r["subtype"], text[r["tail"]]) for r in record["relations"]}
    return relations | {
        (e["subtype"], a["role"], text[a["entity"]]) for e in record["events"] for a in e["arguments"]
    }


def test_the_readme_example(extractor):
    (record,) = extractor.extract(ARREST)
    assert mentions(record) == [(7, 13, "ORG"), (14, 21, "GPE"), (22, 27, "PER"), (29, 36, "GPE")]
    assert facts(record) == {
        ("الشرطة", "Subsidiary", "المصرية"),
        ("Arrest-Jail", "Agent", "الشرطة"),
        ("Arrest-Jail", "Person", "صحفيا"),
        ("Arrest-Jail", "Place", "القاهرة"),
    }


@pytest.mark.parametrize("keep", ["", "--keep-working"])
def test_the_pipe_extract_and_python_agree(shell, extractor, keep):
    piped = shell(
        f"arie-segment | arie-tokenize | arie-tag-nodes | arie-classify-edges | arie-decode {keep}", NEWS
    )
    assert piped.stdout == shell(f"arie extract {keep}", NEWS).stdout
    assert piped.records == extractor.extract(NEWS.splitlines(), keep_working=bool(keep))


def test_prepared_edges_equal_fresh_ones_and_go_stale(extractor):
    tagged = extractor.tag_nodes(arie.tokenize(arie.segment(NEWS)))
    (prepared,) = extractor.classify_edges(tagged)
    del tagged[0]["arie"]["prepared"]
    assert extractor.classify_edges(tagged) == [prepared]

    (tagged,) = extractor.tag_nodes(arie.tokenize(arie.segment(ARREST)))
    tagged["nodes"].reverse()
    assert facts(arie.decode(extractor.classify_edges(tagged))[0]) == facts(extractor.extract(ARREST)[0])


def test_a_result_depends_on_its_record_alone(extractor):
    records = [
        {"id": at, "text": text} for at, text in enumerate([NEWS.replace("\n", " ") * 3, "نعم", ARREST])
    ]
    alone = [extractor.extract(record, keep_working=True)[0] for record in records]
    assert extractor.extract(records, keep_working=True) == alone
    assert arie.load(threads=1).extract(records[::-1], keep_working=True) == alone[::-1]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("وصل \u0651 الوفد \u0670 إلى تونس", [(18, 22)]),
        ("زار \u200f الوفد \ufffd مدينة \u200b حلب", [(14, 25)]),
        ("بدنا نروووووح عبيروت بكرااا", [(15, 20)]),
        ("وصلنا 🎉🎉 إلى مسقط", [(13, 17)]),
        ("سافر للقاهرة وبغداد", [(6, 12), (14, 19)]),
        ("  من   حلب إلى حلب في 2031-04-09", [(7, 10), (15, 18)]),
        ("زار ﻣﺼﺮ أمس", [(4, 7)]),
    ],
)
def test_offsets_survive_odd_characters(extractor, text, places):
    assert [
        (start, end) for start, end, kind in mentions(extractor.extract(text)[0]) if kind == "GPE"
    ] == places


def test_a_date_keeps_its_own_characters(extractor):
    assert (22, 32, "DATE") in mentions(extractor.extract("  من   حلب إلى حلب في 2031-04-09")[0])


def test_a_trigger_of_two_words(extractor):
    (record,) = extractor.extract("أصيب السائق بعد إطلاق النار")
    assert [event["text"] for event in record["events"]] == ["أصيب", "إطلاق النار"]


def test_diacritics_and_digits_change_only_offsets(extractor):
    plain, marked = extractor.extract(["قتل 3 جنود في حمص.", "قُتِلَ ٣ جُنُودٍ فِي حِمْـــصَ ."])
    assert [(e["type"], e["score"]) for e in plain["entities"]] == [
        (e["type"], e["score"]) for e in marked["entities"]
    ]
    assert marked["entities"][-1]["text"] == "حِمْـــصَ"


def test_text_with_no_punctuation_is_read_to_its_end(extractor):
    (record,) = extractor.extract("وصل الوفد إلى الولايات المتحدة " * 200)
    assert [e["text"] for e in record["entities"] if e["type"] == "GPE"] == ["الولايات المتحدة"] * 200


def test_empty_records(shell):
    records = shell("arie extract", jsonl({"text": ""}, {"text": "  "}, {"text": "في دمشق"})).records
    assert [mentions(record) for record in records] == [[], [], [(3, 7, "GPE")]]
    assert all(record["relations"] == record["events"] == [] for record in records)
    assert shell("arie extract").records == []


def test_gold_never_leaks(extractor):
    gold = {"text": ARREST, "entities": [{"id": "x", "start": 0, "end": 3, "type": "GOLD"}], "note": 1}
    assert extractor.extract(gold) == [extractor.extract(ARREST)[0] | {"note": 1}]
    assert gold["entities"][0]["type"] == "GOLD"


def test_given_mentions_get_edges(shell):
    entities = [
        {"id": "a", "start": 7, "end": 13, "type": "ORG"},
        {"id": "b", "start": 14, "end": 21, "type": "GPE"},
        {"id": "c", "start": 22, "end": 27, "type": "UNKNOWN"},
    ]
    (record,) = shell(
        "arie classify-edges --given | arie decode", jsonl({"text": ARREST, "entities": entities})
    ).records
    assert [entity["type"] for entity in record["entities"]] == ["ORG", "GPE", "UNKNOWN"]
    assert facts(record) == {("الشرطة", "Subsidiary", "المصرية")}


def test_a_slow_producer_is_answered_at_once():
    with subprocess.Popen(
        [BIN / "arie", "extract"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for number in ("1", "2"):
            process.stdin.write(f"{ARREST}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert orjson.loads(process.stdout.readline())["id"] == number


def test_a_bad_line_loses_no_earlier_output(shell):
    result = shell("arie extract", NEWS.encode() + b"\xff\n" + NEWS.encode())
    assert "stdin:4" in result.refusal()
    assert len(result.written) == 3


def test_the_cpu_needs_no_torch(shell):
    script = "import arie, sys; arie.load(device='cpu').extract('وصل')"
    script += "; print({'torch', 'transformers'} & set(sys.modules))"
    assert shell(f'python -c "{script}"').stdout == b"set()\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("arie extract --model nowhere", "no model 'nowhere'"),
        ("arie extract --model .", "not an arie model"),
        ("arie extract --schema other", "choose one of: graph"),
        ("arie extract --device tpu", "unknown device"),
        ("CUDA_VISIBLE_DEVICES= arie extract --device cuda", "--device cpu"),
        ("arie segment | arie tokenize --scheme word | arie tag-nodes", "--scheme clitic"),
        ("arie segment | arie tag-nodes", "`arie tokenize`"),
    ],
)
def test_refusals(shell, command, cause):
    assert cause in shell(command, ARREST).refusal()


def test_a_damaged_or_newer_bundle_is_refused(shell, tmp_path):
    folder = shutil.copytree(SHIPPED / "fast", tmp_path / "copy")
    with (folder / "weights.safetensors").open("r+b") as weights:
        weights.seek(10**7)
        weights.write(b"damage")
    assert "corrupt" in shell("arie extract --model copy", ARREST).refusal()
    config = folder / "config.json"
    config.write_bytes(orjson.dumps(orjson.loads(config.read_bytes()) | {"format": 999}))
    assert "format 999, and this arie reads format 1" in shell("arie extract --model copy", ARREST).refusal()


def test_a_model_by_hub_id(shell, tmp_path):
    repository, commit = tmp_path / "hub/models--someone--news", "0" * 40
    shutil.copytree(SHIPPED / "fast", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    extract = "HF_HUB_OFFLINE=1 HF_HUB_CACHE=hub ARIE_CACHE=cache arie extract --model"
    assert shell(f"{extract} someone/news", ARREST).records == shell("arie extract", ARREST).records
    assert "the hub did not give someone/else" in shell(f"{extract} someone/else", ARREST).refusal()


def test_python_names_the_bad_document(extractor):
    with pytest.raises(arie.ArieError, match="document 2: a NoneType"):
        extractor.extract([ARREST, None])


def test_a_rules_node_does_not_run_the_encoder_again(extractor, monkeypatch):
    text = "بنسبة 40% وافقت الحكومة المصرية على زيارة وفد إلى تونس"
    tagged = arie.tag_rules(extractor.tag_nodes(arie.tokenize(arie.segment(text))), only_missing=True)
    assert tagged[0]["nodes"][0]["scores"] == {"PERCENT": 1.0}
    with monkeypatch.context() as patch:
        patch.setattr(extractor.bundle.model, "find_edges", None)
        (prepared,) = extractor.classify_edges(tagged)
    del tagged[0]["arie"]["prepared"]
    assert prepared["edges"]
    assert extractor.classify_edges(tagged) == [prepared]
