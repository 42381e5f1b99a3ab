"""Choosing among overlapping spans: of a span classifier, of an ensemble, and for `decode --flat`."""

import itertools
import random

import numpy as np
import pytest
from conftest import jsonl

from arie.decoding.selection import heaviest_apart, select_spans
from arie.runtime.ensemble import agree_nodes


def apart(spans):
    return all(a[3] < b[2] or b[3] < a[2] for a, b in itertools.combinations(spans, 2))


@pytest.mark.parametrize("seed", range(30))
def test_the_selection_is_the_heaviest(seed):
    generator = random.Random(seed)
    starts = [generator.randrange(10) for _ in range(generator.randrange(9))]
    spans = [(generator.random(), 0, start, start + generator.randrange(4)) for start in starts]
    subsets = (s for size in range(len(spans) + 1) for s in itertools.combinations(spans, size) if apart(s))
    chosen = heaviest_apart(spans)
    assert apart(chosen)
    assert sum(s[0] for s in chosen) == pytest.approx(max(sum(s[0] for s in subset) for subset in subsets))


def test_two_likely_spans_outweigh_one_surer_and_none_passes_the_end():
    logits = np.full((3, 10, 2), -9, np.float32)
    logits[0, 1, 0], logits[0, 0, 1], logits[1, 0, 0], logits[2, 1, 0] = 9, 1, 1, 9
    found = select_spans(logits, 0)
    assert [(span[2:], shares.index(max(shares))) for span, shares in found] == [((0, 0), 1), ((1, 1), 0)]
    assert found[0][0][0] == pytest.approx(0.731, abs=1e-3)


def node(start, end, **scores):
    return {"start": start, "end": end, "role": "entity", "scores": scores}


def test_an_ensemble_averages_and_keeps_only_the_nesting_that_a_member_saw():
    first = [node(0, 9, ORG=0.9), node(5, 9, GPE=0.8), node(10, 14, PER=1.0)]
    second = [node(0, 9, ORG=0.5, FAC=0.4), node(10, 19, PER=0.9)]
    assert agree_nodes([first, second]) == [
        node(0, 9, ORG=0.7, FAC=0.2),
        node(5, 9, GPE=0.4),
        node(10, 14, PER=0.5),
    ]


def test_an_ensemble_of_one_model_twice_is_that_model(shell):
    text, twice = "اعتقلت الشرطة المصرية صحفيا بالقاهرة\n", "--model fast --model fast"
    pipe = f"arie segment | arie tokenize | arie tag-nodes {twice} | arie tag-rules --only-missing"
    alone = shell("arie extract", text).records
    assert alone[0]["relations"]
    assert shell(f"arie extract {twice}", text).records == alone
    assert shell(f"{pipe} | arie classify-edges | arie decode", text).records == alone


def test_flat_keeps_the_outermost_entities_and_their_edges(shell):
    nodes = [node(0, 9, ORG=0.6), node(5, 9, GPE=0.9), node(10, 14, PER=0.9)]
    edges = [{"source": 2, "target": target, "scores": {"OF": 0.9}} for target in (0, 1)]
    record = jsonl({"text": "بلدية صور سمير", "nodes": nodes, "edges": edges})
    (flat,) = shell("arie decode --flat", record).records
    assert [entity["type"] for entity in flat["entities"]] == ["ORG", "PER"]
    assert [(relation["head"], relation["tail"]) for relation in flat["relations"]] == [("e2", "e1")]
