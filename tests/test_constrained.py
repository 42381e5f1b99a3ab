import math
import random
from itertools import product

import pytest

from arie.decoding import integer_program
from arie.decoding.constrained import LEAST_PROBABILITY, choose_constrained
from arie.decoding.greedy import Choice, choose_greedily
from arie.errors import RecordError
from arie.schema import Schema

SCHEMA = Schema.from_json(
    {
        "entities": ["PER", "ORG", "GPE"],
        "relations": {
            "Employment": {"head": ["PER"], "tail": ["ORG", "GPE"]},
            "Subsidiary": {"head": ["ORG"], "tail": ["ORG", "GPE"]},
            "Family": {"head": ["PER"], "tail": ["PER"]},
        },
        "events": {"Die": {"roles": ["Victim", "Place"]}, "Meet": {"roles": ["Entity", "Place"]}},
        "roles": {"Victim": ["PER"], "Place": ["GPE"], "Entity": ["PER", "ORG"]},
        "same_as": True,
    }
)
NODE_LABELS = {"entity": list(SCHEMA.entities), "trigger": list(SCHEMA.events)}
EDGE_LABELS = {"entity": [*SCHEMA.relations, "same_as"], "trigger": list(SCHEMA.roles)}


def node(role="entity", **scores):
    return {"role": role, "scores": scores}


def edge(source, target, **scores):
    return {"source": source, "target": target, "scores": scores}


def random_scores(rng, labels):
    chosen = rng.sample(labels, min(len(labels), rng.randint(1, 2)))
    weights = [rng.random() ** 2 for _ in range(len(chosen) + 1)]
    return {label: int(1000 * w / sum(weights)) / 1000 for label, w in zip(chosen, weights, strict=False)}


def random_graph(rng, size, edge_count, reach):
    roles = rng.choices(["entity", "trigger"], [3, 1], k=size)
    pairs = [(a, b) for a in range(size) for b in range(max(0, a - reach), min(size, a + reach + 1))]
    nodes = [node(role, **random_scores(rng, NODE_LABELS[role])) for role in roles]
    return nodes, [
        edge(a, b, **random_scores(rng, EDGE_LABELS[roles[a]])) for a, b in rng.sample(pairs, edge_count)
    ]


def log_probability(nodes, edges, choice):
    chosen = {(source, target): label for source, target, label in choice.edges}
    said = [(n["scores"], choice.labels.get(at)) for at, n in enumerate(nodes)]
    said += [(e["scores"], chosen.get((e["source"], e["target"]))) for e in edges]
    return sum(
        math.log(scores[label] if label else max(1 - sum(scores.values()), LEAST_PROBABILITY))
        for scores, label in said
    )


def is_legal(nodes, schema, choice):
    links = [(source, target) for source, target, label in choice.edges if label == "same_as"]
    following = dict(links)
    for start in following:
        at = start
        for _ in following:
            if (at := following.get(at)) == start:
                return False
    return (
        len(following) == len(links)
        and len({frozenset(chosen[:2]) for chosen in choice.edges}) == len(choice.edges)
        and all(
            source != target
            and {source, target} <= choice.labels.keys()
            and nodes[target]["role"] == "entity"
            and (
                not schema
                or schema.allows(nodes[source]["role"], choice.labels[source], label, choice.labels[target])
            )
            for source, target, label in choice.edges
        )
    )


def every_graph(nodes, edges, schema, min_score):
    def options(item):
        return [None, *(label for label, score in item["scores"].items() if score and score >= min_score)]

    for node_labels in product(*map(options, nodes)):
        labels = {at: label for at, label in enumerate(node_labels) if label}
        ends = [(e["source"], e["target"]) for e in edges]
        legal = [
            [k for k in options(e) if not k or is_legal(nodes, schema, Choice(labels, [(*pair, k)]))]
            for e, pair in zip(edges, ends, strict=True)
        ]
        for edge_labels in product(*legal):
            choice = Choice(labels, [(*pair, k) for pair, k in zip(ends, edge_labels, strict=True) if k])
            if is_legal(nodes, schema, choice):
                yield choice


def assert_best(nodes, edges, schema, min_score=0.0):
    choice, graphs = choose_constrained(nodes, edges, schema, min_score), []
    graphs += every_graph(nodes, edges, schema, min_score)
    assert choice in [Choice(graph.labels, sorted(graph.edges)) for graph in graphs]
    best = max(log_probability(nodes, edges, graph) for graph in graphs)
    assert log_probability(nodes, edges, choice) == pytest.approx(best, abs=1e-5)
    return choice


def test_equals_brute_force():
    rng, better = random.Random(0), 0
    for _ in range(200):
        nodes, edges = random_graph(rng, 4, 7, 3)
        schema, min_score = rng.choice([SCHEMA, SCHEMA, SCHEMA, None]), rng.choice([0, 0, 0.3])
        choice = assert_best(nodes, edges, schema, min_score)
        better += choice != choose_greedily(nodes, edges, schema, min_score)
    assert better > 40  # the cases are hard enough to need the search


def test_same_as_links_equal_brute_force():
    rng = random.Random(1)
    pairs = [(a, b) for a in range(4) for b in range(4) if a != b]
    for _ in range(15):
        edges = [edge(a, b, same_as=rng.randint(450, 999) / 1000) for a, b in rng.sample(pairs, 8)]
        assert_best([node(PER=0.9)] * 4, edges, SCHEMA)


def test_a_sure_edge_changes_an_unsure_label():
    nodes, edges = [node(ORG=0.55, PER=0.44), node(GPE=0.99)], [edge(0, 1, Employment=0.95)]
    assert choose_greedily(nodes, edges, SCHEMA, 0) == ({0: "ORG", 1: "GPE"}, [])
    assert choose_constrained(nodes, edges, SCHEMA, 0) == ({0: "PER", 1: "GPE"}, [(0, 1, "Employment")])
    assert choose_constrained(nodes, edges, SCHEMA, 0.5) == ({0: "ORG", 1: "GPE"}, [])


def test_a_sure_label_outweighs_an_unsure_edge():
    nodes, edges = [node(ORG=0.9, PER=0.1), node(GPE=0.99)], [edge(0, 1, Employment=0.6)]
    assert choose_constrained(nodes, edges, SCHEMA, 0) == ({0: "ORG", 1: "GPE"}, [])


def test_an_argument_brings_in_its_trigger():
    nodes, edges = [node("trigger", Die=0.4), node(PER=1.0)], [edge(0, 1, Victim=0.9)]
    assert choose_constrained(nodes, edges, SCHEMA, 0) == ({0: "Die", 1: "PER"}, [(0, 1, "Victim")])


def test_ties_and_labels_outside_the_schema_go_as_in_greedy_decoding():
    nodes = [node(PER=0.5), node(ORG=0.5, GPE=0.5), node(PHONE=1.0), node(), node(PER=1.0)]
    edges = [edge(4, 0, Family=0.9), edge(0, 4, Family=0.9), edge(0, 1, Employment=0.5)]
    assert choose_constrained(nodes, edges, SCHEMA, 0) == choose_greedily(nodes, edges, SCHEMA, 0)
    assert choose_constrained([], [], SCHEMA, 0) == ({}, [])


def test_hundreds_of_unsure_nodes(capfd):
    nodes, edges = random_graph(random.Random(2), 400, 1600, 10)
    choice = choose_constrained(nodes, edges, SCHEMA, 0)
    assert is_legal(nodes, SCHEMA, choice)
    greedy = choose_greedily(nodes, edges, SCHEMA, 0)
    assert log_probability(nodes, edges, choice) > log_probability(nodes, edges, greedy)
    assert capfd.readouterr().out == ""  # the solver must not write among the records


@pytest.mark.parametrize("limit", ["MAX_OPTIONS", "MAX_SECONDS"])
def test_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(integer_program, limit, 0)
    with pytest.raises(RecordError, match="--strategy greedy"):
        choose_constrained(*random_graph(random.Random(2), 100, 400, 10), SCHEMA, 0)
