"""A tiny Graph RNN: trained through the relaxed beam, exported, and run through the pipe."""

import pytest
from conftest import jsonl, run_shell
from tiny_training import GOLD, prepare, tiny_recipe

import arie
from arie.runtime.edge_settings import EdgeSettings
from arie.runtime.loading import Bundle
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend, load_network
from arie.training.run import train

TAGGED = "arie segment | arie tokenize | arie tag-nodes --model rnn"
LONG = " ".join(record["text"] for record in GOLD)  # one sentence, in several windows
TEXTS = [*(record["text"] for record in GOLD[:4]), "", "وصف", LONG]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = prepare(tmp_path_factory.mktemp("rnn"))
    recipe = tiny_recipe(folder)
    recipe.data[0].edges = EdgeSettings("rnn", "sslbs", training_beam=3, beam=4, hidden=16)
    assert {row["f1"] for row in train(recipe, folder / "rnn", "cpu", 1)} == {100}
    return folder


@pytest.fixture(scope="module")
def extractor(folder):
    return arie.load(folder / "rnn", device="cpu", threads=1)


def test_extract_gives_the_bytes_of_the_pipe(folder):
    stdin = jsonl(*({"text": text} for text in TEXTS))
    whole = run_shell("arie extract --model rnn --keep-working", stdin, folder)
    piped = run_shell(f"{TAGGED} | arie classify-edges | arie decode --keep-working", stdin, folder)
    assert piped.stdout == whole.stdout
    (beam,) = whole.records[0]["arie"]["search"]["beams"]
    assert beam["hypotheses"][0]["edges"] == [[0, 1, "Doctor"], [1, 3, "USES"]]
    beams = whole.records[-1]["arie"]["search"]["beams"]
    owned = [node for beam in beams for node in beam["nodes"]]
    assert len(beams) > 1 and len(owned) == len(set(owned))


def test_a_result_depends_on_its_record_alone_and_prepared_searches_equal_fresh_ones(extractor):
    records = [{"id": 1, "text": text} for text in TEXTS[:-1]]
    together = extractor.extract(records, keep_working=True)
    assert together == [extractor.extract(record, keep_working=True)[0] for record in records]
    assert [r.get("arie") for r in extractor.classify_edges(together)] == [r["arie"] for r in together]


def test_the_beam_can_be_narrowed_and_unsure_labels_are_searched(folder, extractor):
    (record,) = extractor.tag_nodes(arie.tokenize(arie.segment(TEXTS[0])))
    record["nodes"][1]["scores"] = {"PER": 0.5, "DRUG": 0.1}
    sizes = [
        len(run_shell(command, jsonl(record), folder).records[0]["arie"]["search"]["beams"][0]["hypotheses"])
        for command in ("arie classify-edges", "arie classify-edges --beam 1")
    ]
    assert sizes[0] > sizes[1] == 1
    assert "no Graph RNN" in run_shell("arie classify-edges --model fast --beam 2").refusal()


def test_given_mentions_keep_their_labels_in_a_crowded_window(extractor):
    types = ["PER", "DRUG", "UNKNOWN"]
    entities = [{"id": at, "start": 2 * at, "end": 2 * at + 1, "type": types[at % 3]} for at in range(150)]
    (record,) = arie.decode(extractor.classify_edges({"text": "س " * 150, "entities": entities}, given=True))
    assert [e["type"] for e in record["entities"]] == [e["type"] for e in entities]
    found = {e["id"]: e["type"] for e in record["entities"]}
    assert {(found[r["head"]], found[r["tail"]]) for r in record["relations"]} <= {("PER", "DRUG")}


def test_the_torch_back_end_agrees_with_the_export(folder):
    bundle = Bundle(str(folder / "rnn"), "cpu", 1)
    padded = Model(bundle.config, bundle.splitter, TorchBackend(load_network(bundle.source, bundle.config)))
    records = arie.tokenize(arie.segment(TEXTS[:-1]))
    found = [
        [graph.edges for graph in model.find_graphs(records, "graph")] for model in (bundle.model, padded)
    ]
    for exported, edges in zip(*found, strict=True):
        assert edges == [edge | {"scores": pytest.approx(edge["scores"], abs=0.02)} for edge in exported]
