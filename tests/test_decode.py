import random

from conftest import jsonl

import arie
from arie.records import check_record, label_of
from arie.runtime.loading import Bundle

TEXT = "اعتقلت الشرطة المصرية صحفيا"


def node(start, end, role="entity", **scores):
    return {"start": start, "end": end, "role": role, "scores": scores}


def edge(source, target, scores):
    return {"source": source, "target": target, "scores": scores}


RECORD = {
    "text": TEXT,
    "nodes": [
        node(22, 27, PER=0.6, ORG=0.3) | {"kind": "nominal"},
        node(0, 6, "trigger", **{"Justice/Arrest-Jail": 0.99}) | {"realis": "actual"},
        node(7, 13, ORG=0.95),
        node(14, 21, GPE=0.4),
    ],
    "edges": [
        edge(1, 0, {"Person": 0.9}),
        edge(1, 2, {"Person": 0.55, "Agent": 0.4}),
        edge(2, 3, {"PART-WHOLE/Subsidiary": 0.9}),
    ],
}


def test_decode(shell):
    (record,) = shell("arie decode --schema graph", jsonl(RECORD)).records
    assert record == {
        "id": "1",
        "text": TEXT,
        "entities": [
            {"id": "e1", "start": 7, "end": 13, "text": "الشرطة", "type": "ORG", "score": 0.95},
            {
                "id": "e2",
                "start": 22,
                "end": 27,
                "text": "صحفيا",
                "type": "PER",
                "kind": "nominal",
                "score": 0.6,
            },
        ],
        "relations": [],
        "events": [
            {
                "id": "v1",
                "start": 0,
                "end": 6,
                "text": "اعتقلت",
                "type": "Justice",
                "subtype": "Arrest-Jail",
                "realis": "actual",
                "score": 0.99,
                "arguments": [
                    {"entity": "e1", "role": "Agent", "score": 0.4},  # the schema bars an ORG as Person
                    {"entity": "e2", "role": "Person", "score": 0.9},
                ],
            }
        ],
    }


def test_min_score_drops_a_node_with_its_edges(shell):
    (record,) = shell("arie decode --schema graph --min-score 0.7", jsonl(RECORD)).records
    assert [entity["type"] for entity in record["entities"]] == ["ORG"]
    assert record["events"][0]["arguments"] == []


def test_nodes_alone_claim_no_relations(shell):
    (record,) = shell("arie decode", jsonl({"text": TEXT, "nodes": [node(7, 13, POLICE=1)]})).records
    assert list(record) == ["id", "text", "entities"]


def test_random_scores_give_a_valid_graph():
    schema, generator = Bundle("fast").config.heads["graph"].schema, random.Random(3)
    links = 0
    for _ in range(200):
        picked = generator.choices(schema.node_labels[:14], k=6)
        nodes = [node(at, at + 1, role, **{label: 0.9}) for at, (role, label) in enumerate(picked)]
        labels = [label for _, label in schema.edge_labels[1:]] + ["same_as"] * 20
        edges = [
            edge(a, b, {generator.choice(labels): generator.random()}) for a in range(6) for b in range(6)
        ]
        (record,) = arie.decode({"text": TEXT, "nodes": nodes, "edges": edges}, "graph")
        check_record(record)
        entities = {entity["id"]: entity for entity in record["entities"]}
        for relation in record["relations"]:
            rule = schema.relations[label_of(relation)]
            assert entities[relation["head"]]["type"] in rule.head
            assert entities[relation["tail"]]["type"] in rule.tail
        for entity in entities.values():
            seen = set()
            while "same_as" in entity:
                assert entity["id"] not in seen
                seen.add(entity["id"])
                entity, links = entities[entity["same_as"]], links + 1
    assert links > 100
