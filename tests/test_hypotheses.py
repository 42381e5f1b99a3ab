"""`decode` on a Graph RNN's hypotheses, with no model."""

from conftest import jsonl

import arie
from arie.decoding.hypotheses import choose_hypotheses, keep_beams
from arie.schema import Schema

NODES = [
    {"start": 0, "end": 4, "role": "entity", "scores": {"ORG": 0.6, "PER": 0.4}},
    {"start": 5, "end": 9, "role": "entity", "scores": {"GPE": 1.0}},
    {"start": 10, "end": 13, "role": "entity", "scores": {"PER": 0.9}},
]
EDGES = [
    {"source": 0, "target": 1, "scores": {"LIVES": 0.45, "OWNS": 0.3}},
    {"source": 2, "target": 0, "scores": {"same_as": 0.6}},
    {"source": 2, "target": 1, "scores": {"same_as": 0.7}},
]


def beam(*hypotheses, nodes=(0, 1)):
    listed = [
        {"log_probability": -rank, "labels": labels, "edges": edges}
        for rank, (labels, edges) in enumerate(hypotheses)
    ]
    return {"nodes": list(nodes), "hypotheses": listed}


def searched():
    record = {"text": "سمير لندن هدى", "nodes": [*NODES], "edges": [*EDGES]}
    keep_beams(record, [beam((["PER", "GPE"], [[0, 1, "LIVES"]]), (["ORG", "GPE"], [[0, 1, "OWNS"]]))])
    return record


def choose(beams, schema=None, min_score=0):
    return choose_hypotheses(NODES, EDGES, beams, schema and Schema.from_json(schema), min_score)


def test_the_best_hypothesis_that_obeys_the_schema_is_chosen():
    beams, labels = searched()["arie"]["search"]["beams"], {0: "PER", 1: "GPE", 2: "PER"}
    entities = {"entities": ["PER", "ORG", "GPE"]}
    assert choose(beams) == (labels, [(0, 1, "LIVES")])
    assert choose(beams, entities | {"relations": {"OWNS": {}}}) == (labels | {0: "ORG"}, [(0, 1, "OWNS")])
    assert choose(beams, entities) == (labels, [])
    assert choose(beams, min_score=0.5) == ({1: "GPE", 2: "PER"}, [])


def test_an_entity_keeps_one_same_as_and_a_dropped_node_no_edge():
    links, labels = [[2, 0, "same_as"], [2, 1, "same_as"]], ["PER", "GPE"]
    assert choose([beam((labels, links), (labels, links[:1]))]).edges == [(2, 0, "same_as")]
    assert choose([beam((labels, links))]).edges == [(2, 1, "same_as")]
    doubtful = [*NODES[:2], NODES[2] | {"scores": {"PER": 0.4}}]
    beams = [beam(([*labels, "PER"], links), nodes=range(3))]
    assert choose_hypotheses(doubtful, EDGES, beams, None, 0) == ({0: "PER", 1: "GPE"}, [])


def test_hypotheses_are_ignored_once_the_record_changes():
    def first_type(record, **options):
        return arie.decode(record, **options)[0]["entities"][0]["type"]

    record = searched()
    assert first_type(record) == "PER"
    assert first_type(record | {"nodes": [NODES[0], NODES[1] | {"scores": {"GPE": 1}}, NODES[2]]}) == "PER"
    for change in ({"text": "سمير لندن ندى"}, {"nodes": [*NODES, NODES[2]]}, {"edges": EDGES[:1]}):
        assert first_type(record | change) == "ORG"
    assert first_type(record, strategy="constrained") == "ORG"


def test_broken_hypotheses_are_refused(shell):
    record = searched()
    record["arie"]["search"]["beams"][0]["nodes"][0] = 7
    assert "run `arie classify-edges` again" in shell("arie decode", jsonl(record)).refusal()
