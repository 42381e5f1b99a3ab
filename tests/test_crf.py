"""The CRF's loss and its span probabilities, against a sum over every tag sequence."""

import itertools
import math
import random
import re

import numpy as np
import pytest
import torch

from arie.decoding.spans import expected_counts, likely_spans, without_overlaps
from arie.nn.crf import ChainCRF

LETTERS = "OBIES"


def enumerate_paths(emissions, transitions):
    """Each well-formed tag sequence, with its probability."""
    weights = {}
    for tags in itertools.product(range(5), repeat=len(emissions)):
        if re.fullmatch("(O|S|BI*E)*", "".join(LETTERS[tag] for tag in tags)):
            moves = sum(transitions[a, b] for a, b in itertools.pairwise((0, *tags, 0)))
            weights[tags] = math.exp(moves + sum(emissions[at, tag] for at, tag in enumerate(tags)))
    total = sum(weights.values())
    return {tags: weight / total for tags, weight in weights.items()}


def ragged_batch(seed):
    generator = np.random.default_rng(seed)
    emissions = [generator.normal(0, 2, (length, 2, 5)).astype(np.float32) for length in (1, 5, 3)]
    return emissions, generator.normal(0, 1, (2, 5, 5)).astype(np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_span_probabilities(seed):
    emissions, transitions = ragged_batch(seed)
    for scores, found in zip(emissions, likely_spans(emissions, transitions, 0.05), strict=True):
        expected = {}
        for chain in range(2):
            for tags, probability in enumerate_paths(scores[:, chain], transitions[chain]).items():
                for span in re.finditer("S|BI*E", "".join(LETTERS[tag] for tag in tags)):
                    key = (chain, span.start(), span.end() - 1)
                    expected[key] = expected.get(key, 0) + probability
        likely = {key: value for key, value in expected.items() if value >= 0.05}
        assert {span[1:]: span[0] for span in found} == pytest.approx(likely, abs=1e-5)


def test_a_sequence_does_not_feel_its_batch():
    emissions, transitions = ragged_batch(0)
    together = likely_spans(emissions, transitions, 0.05)
    for scores, found in zip(emissions, together, strict=True):
        (alone,) = likely_spans([scores], transitions, 0.05)
        assert np.allclose(alone, found, rtol=0, atol=1e-12)


def test_extreme_scores_stay_finite():
    emissions = np.random.default_rng(0).normal(0, 300, (400, 1, 5)).astype(np.float32)
    (found,) = likely_spans([emissions], np.zeros((1, 5, 5), np.float32), 0.5)
    assert found
    assert all(0.5 <= span[0] <= 1 + 1e-9 for span in found)


@pytest.mark.parametrize("seed", range(5))
def test_loss(seed):
    emissions, transitions = ragged_batch(seed)
    crf = ChainCRF(4, 2)
    crf.transitions.data = torch.tensor(transitions)
    padded, tags = torch.randn(3, 5, 2, 5), torch.zeros(3, 5, 2, dtype=torch.long)
    mask, expected = torch.zeros(3, 5, dtype=torch.bool), torch.zeros(3, 2)
    for row, scores in enumerate(emissions):
        padded[row, : len(scores)], mask[row, : len(scores)] = torch.tensor(scores), True
        for chain in range(2):
            paths = enumerate_paths(scores[:, chain], transitions[chain])
            path = random.Random(seed).choice(list(paths))
            tags[row, : len(path), chain], expected[row, chain] = torch.tensor(path), -math.log(paths[path])
    assert torch.allclose(crf.negative_log_likelihood(padded, tags, mask), expected, atol=1e-3)


def test_overlaps_go_to_the_likelier_span_of_a_chain():
    spans = [(0.4, 0, 0, 2), (0.5, 0, 2, 3), (0.3, 0, 0, 1), (0.2, 1, 0, 3)]
    assert without_overlaps(spans) == [(0.5, 0, 2, 3), (0.3, 0, 0, 1), (0.2, 1, 0, 3)]


def padded_batch(emissions, transitions):
    crf = ChainCRF(4, 2)
    crf.transitions.data = torch.tensor(transitions)
    padded = torch.nn.utils.rnn.pad_sequence([*map(torch.tensor, emissions)], True, padding_value=7)
    return crf, padded, torch.arange(5) < torch.tensor([[len(scores)] for scores in emissions])


@pytest.mark.parametrize("seed", range(3))
def test_cross_entropy_against_a_teacher(seed):
    (taught, moves), (learned, transitions) = ragged_batch(seed), ragged_batch(seed + 10)
    crf, padded, mask = padded_batch(learned, transitions)
    counts = expected_counts([scores / 2 for scores in taught], moves / 2)
    tags = torch.nn.utils.rnn.pad_sequence([torch.tensor(tags) for tags, _ in counts], True)
    found = crf.cross_entropy(padded, tags, torch.tensor(np.stack([m for _, m in counts])), mask, 2)
    for row, chain in itertools.product(range(3), range(2)):
        teacher = enumerate_paths(taught[row][:, chain] / 2, moves[chain] / 2)
        student = enumerate_paths(learned[row][:, chain] / 2, transitions[chain] / 2)
        expected = -sum(share * math.log(student[path]) for path, share in teacher.items())
        assert found[row, chain].item() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("spans", [[(0, 0), (0, 4), (1, 2)], [(0, 0), (2, 2), (0, 2)]])
def test_differentiable_span_probabilities(spans):
    emissions, transitions = ragged_batch(1)
    crf, padded, mask = padded_batch(emissions, transitions)
    found = crf.span_log_probability(padded, mask, torch.tensor(spans)).exp()
    for row, listed in enumerate(likely_spans(emissions, transitions, 1e-12)):
        expected = {chain: share for share, chain, *span in listed if tuple(span) == spans[row]}
        assert dict(enumerate(found[row].tolist())) == pytest.approx(expected, rel=1e-3)
