"""Exposure bias (El Khbir 2024, 5.6.3): how far the RNN's states in decoding lie from those in training."""

from typing import NamedTuple

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from arie.decoding.beam import Array, Problem, beam_search
from arie.decoding.linear_graph import LinearGraph
from arie.nn.graph_rnn import GraphRNN
from arie.runtime.edge_settings import EdgeSettings
from arie.training.unrolling import GoldSteps, unroll

VARIANCE_KEPT = 0.95
COMPONENTS = 5
SAMPLES = 10_000


class Exposure(NamedTuple):
    bias: float  # KL(training || decoding), in nats
    complexity: int  # the principal components that the training states need; the thesis's FVC


@torch.no_grad()
def visited_states(scorer: GraphRNN, settings: EdgeSettings, steps: GoldSteps) -> tuple[Array, Array]:
    """The states [count, hidden] that training reaches on these graphs, and those that beam search does."""
    training = torch.cat([step.states[step.live] for step in unroll(scorer.cell, settings, steps)])
    problems = []
    for row, length in enumerate(steps.lengths):
        inputs, ends, allowed = (part[row, :length].cpu().numpy() for part in steps[:3])
        plain = np.tile([1.0, 0.0], (length, 1))
        problems.append(Problem(LinearGraph(ends, allowed), inputs, np.zeros(allowed.shape), plain))

    def cell(*arrays: Array) -> Array:
        return scorer.cell(*(torch.tensor(a, device=training.device) for a in arrays)).cpu().numpy()

    decoding: list[Array] = []
    beam_search(problems, cell, scorer.linearizer.between, settings.beam, settings.hidden, decoding.append)
    return training.cpu().numpy(), np.concatenate(decoding)


def exposure_bias(training: Array, decoding: Array, seed: int = 0) -> Exposure:
    """By sampling, between Gaussian mixtures fitted in the training states' principal components."""
    pca = PCA(VARIANCE_KEPT).fit(training.astype(np.float64))
    trained, decoded = (
        GaussianMixture(COMPONENTS, random_state=seed).fit(pca.transform(states))
        for states in (training, decoding)
    )
    samples, _ = trained.sample(SAMPLES)
    return Exposure(float(trained.score(samples) - decoded.score(samples)), int(pca.n_components_))
