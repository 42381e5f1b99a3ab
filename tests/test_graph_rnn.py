"""The Graph RNN's algorithms, on small random networks, against brute force."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch

from arie.decoding.beam import Problem, beam_search, log_probabilities
from arie.decoding.linear_graph import LinearGraph, Linearizer
from arie.errors import ArieError
from arie.nn.graph_rnn import GraphRNN
from arie.runtime.config import Base, HeadConfig, Shape
from arie.runtime.edge_settings import ORDERS, EdgeSettings
from arie.runtime.scores import calibrate
from arie.schema import Schema
from arie.training.edge_losses import edge_loss
from arie.training.examples import IGNORED
from arie.training.exposure import exposure_bias, visited_states
from arie.training.recipe import Data, Recipe
from arie.training.relaxed_beam import relaxed_step, stable_bound
from arie.training.unrolling import gold_graph, gold_steps, unroll

SCHEMA = Schema.from_json(
    {
        "entities": ["PER", "ORG", "DATE"],
        "relations": {
            "WORKS": {"head": ["PER"], "tail": ["ORG"]},
            "KNOWS": {"head": ["PER"], "tail": ["PER"]},
        },
        "events": {"Hire": {}, "Meet": {"roles": ["Who"]}},
        "roles": {"Who": ["PER", "ORG"], "When": ["DATE"]},
    }
)
PER, ORG, DATE, HIRE, MEET = range(5)
SETTINGS = EdgeSettings("rnn", hidden=6)
LINEARIZER = Linearizer(SCHEMA, SETTINGS.reach)
WIDTH = 4


def network(seed):
    torch.manual_seed(seed)
    scorer = GraphRNN(
        Shape(width=WIDTH, pair_width=4, table_layers=1), HeadConfig(SCHEMA, [], edges=SETTINGS)
    )
    scorer.output.bias.data.zero_()
    scorer.cell.output.weight.data *= 8  # so that earlier decisions matter
    return scorer.requires_grad_(False)


def possible(*nodes):
    """From each node's labels."""
    table = np.zeros((len(nodes), LINEARIZER.node_classes), bool)
    for row, labels in zip(table, nodes, strict=True):
        row[[1 + label for label in labels]] = True
    return table


def gold_batch(*sentences):
    """Vectors, spans, labels, and a random edge or none for each pair."""
    count = max(map(len, sentences))
    labels = torch.tensor([[*own, *[IGNORED] * (count - len(own))] for own in sentences])
    edges = torch.zeros(len(sentences), count, count, dtype=torch.long)
    for row, own in enumerate(sentences):
        for a, b in itertools.permutations(range(len(own)), 2):
            fitting = [at for at in range(1, len(SCHEMA.edge_labels)) if obeys(own[a], at, own[b])]
            if fitting and not edges[row, b, a] and torch.rand(()) < 0.5:
                edges[row, a, b] = fitting[0]
    spans = torch.arange(count)[None, :, None].expand(len(sentences), -1, 2)
    return torch.randn(len(sentences), count, WIDTH), spans, labels, edges


def obeys(source, edge, target):
    (role, head), (edge_role, label) = SCHEMA.node_labels[source], SCHEMA.edge_labels[edge]
    return (
        role == edge_role
        and target < HIRE
        and SCHEMA.allows(role, head, label, SCHEMA.node_labels[target][1])
    )


def plain_problem(graph, inputs):
    return Problem(graph, inputs, np.zeros(graph.allowed.shape), np.tile([1.0, 0.0], (len(inputs), 1)))


def problem(scorer, nodes, order="left-to-right"):
    graph = LINEARIZER(possible(*nodes), order, 1)
    vectors, spans, labels, _ = gold_batch([PER] * len(nodes))
    return plain_problem(graph, scorer(vectors, spans, labels, torch.tensor(graph.ends)[None])[0].numpy())


def search(scorer, problems, width, between=LINEARIZER.between):
    def cell(*arrays):
        return scorer.cell(*map(torch.tensor, arrays)).numpy()

    return beam_search(problems, cell, between, width, SETTINGS.hidden)


def every_labelling(scorer, nodes, task, said=(), state=None):
    """(log-probability, classes) of each graph that obeys the schema, one path at a time."""
    if len(said) == len(task.inputs):
        yield 0.0, said
        return
    state = torch.zeros(1, 1, SETTINGS.hidden) if state is None else state
    output = scorer.cell(torch.tensor(task.inputs[len(said)])[None], state, torch.tensor([said[-1:] or (0,)]))
    later, earlier = task.graph.ends[len(said)]
    labels = {a: chosen - 1 for (a, b), chosen in zip(task.graph.ends, said, strict=False) if a == b}
    options = [1 + label for label in nodes[later]] if later == earlier else [0]
    if later != earlier:
        ways = {"from": (labels[later], labels[earlier]), "to": (labels[earlier], labels[later])}
        for at, (way, *label) in enumerate(LINEARIZER.classes):
            if way in ways and obeys(ways[way][0], SCHEMA.edge_labels.index(tuple(label)), ways[way][1]):
                options.append(at)
    state, logits = output[..., : SETTINGS.hidden], output[0, 0, SETTINGS.hidden :]
    for chosen, score in zip(options, logits[options].log_softmax(0).tolist(), strict=True):
        for rest, classes in every_labelling(scorer, nodes, task, (*said, chosen), state):
            yield score + rest, classes


def test_the_orders_move_pairs_and_leave_nodes():
    nodes = possible([PER], [HIRE], [PER], [PER])
    ends = {order: LINEARIZER(nodes, order, 3).ends.tolist() for order in ORDERS}
    assert ends["left-to-right"] == [
        [0, 0],
        [2, 2],
        [2, 0],
        [3, 3],
        [3, 0],
        [3, 2],
        [1, 1],
        [1, 0],
        [1, 2],
        [1, 3],
    ]
    assert ends["right-to-left"] == [
        [0, 0],
        [2, 2],
        [2, 0],
        [3, 3],
        [3, 2],
        [3, 0],
        [1, 1],
        [1, 3],
        [1, 2],
        [1, 0],
    ]
    shuffled = {tuple(map(tuple, LINEARIZER(nodes, "random", seed).ends)) for seed in range(100)}
    assert len(shuffled) == 2 * 6
    assert {tuple(later for later, _ in own) for own in shuffled} == {(0, 2, 2, 3, 3, 3, 1, 1, 1, 1)}


def test_pairs_that_can_have_no_edge_or_are_out_of_reach_have_no_step():
    assert LINEARIZER(possible([ORG], [ORG], [DATE], [MEET]), ORDERS[0]).ends[3:].tolist() == [
        [3, 3],
        [3, 0],
        [3, 1],
    ]
    assert len(LINEARIZER(possible([ORG], [ORG, PER]), ORDERS[0]).ends) == 3
    assert len(Linearizer(SCHEMA, 3)(possible(*[[PER]] * 100), ORDERS[0]).ends) == 100 + 99 + 98 + 97


def test_gold_edges_keep_their_direction_and_unlabelled_pairs_are_left_out():
    edges = np.zeros((4, 4), np.int64)
    edges[0, 1], edges[2, 1], edges[3] = 1, 1, IGNORED
    graph, classes = gold_graph(LINEARIZER, np.array([PER, ORG, PER, HIRE]), edges, ORDERS[0], 0)
    ways = [(LINEARIZER.classes[at][0], LINEARIZER.classes[at][2]) for at in classes[~graph.is_node]]
    assert ways == [("to", "WORKS"), ("nothing", ""), ("from", "WORKS")]
    assert graph.allowed[np.arange(len(classes)), classes].all()


@pytest.mark.parametrize("order", ORDERS)
def test_a_wide_beam_is_exhaustive_search(order):
    scorer = network(ORDERS.index(order))
    sentences = [
        ([PER, ORG], [PER, ORG, DATE]),
        ([PER, ORG], [HIRE, MEET], [ORG, DATE], [PER]),
        ([DATE], [PER]),
    ]
    problems = [problem(scorer, nodes, order) for nodes in sentences]
    for nodes, task, beam in zip(sentences, problems, search(scorer, problems, 400), strict=True):
        expected = {classes: score for score, classes in every_labelling(scorer, nodes, task)}
        assert dict(zip(map(tuple, beam.classes), beam.scores, strict=True)) == pytest.approx(
            expected, abs=1e-4
        )
        assert (np.diff(beam.scores) <= 0).all()
        marginals = np.zeros_like(beam.probabilities)
        for classes, score in expected.items():
            marginals[np.arange(len(classes)), classes] += np.exp(score)
        assert beam.probabilities == pytest.approx(marginals, abs=1e-4)


def test_a_batch_gives_each_graph_its_own_result_and_a_beam_beats_greedy_search():
    scorer = network(0)
    problems = [problem(scorer, [[PER, ORG]] * count + [[HIRE, MEET]]) for count in (2, 5, 1, 5, 3, 4)]
    together = search(scorer, problems, 8)
    for task, beam in zip(problems, together, strict=True):
        assert search(scorer, [task], 8)[0].classes.tolist() == beam.classes.tolist()
    assert sum(b.scores[0] for b in together) > sum(b.scores[0] for b in search(scorer, problems, 1)) + 0.1


def test_calibration_moves_the_odds_of_an_edge_and_keeps_the_labels_shares():
    logits, allowed = np.array([[[0.5, 1.0, -1.0, 9.0]]]), np.array([[[True, True, True, False]]])
    raw, moved = (
        np.exp(log_probabilities(logits, allowed, np.array([c]))[0, 0]) for c in ([1, 0], [0.5, -1])
    )
    assert 1 - moved[0] == pytest.approx(calibrate(1 - raw[0], 0.5, -1))
    assert (moved[1] / moved[2], moved[3], moved.sum()) == pytest.approx((raw[1] / raw[2], 0, 1))


def test_the_relaxed_beam_tends_to_the_hard_one_as_the_temperature_falls():
    scorer = network(1)
    steps = gold_steps(scorer, ORDERS[0], *gold_batch([PER, ORG, PER, HIRE]))
    task = plain_problem(
        LinearGraph(steps.ends[0].numpy(), steps.allowed[0].numpy()), steps.inputs[0].numpy()
    )
    (hard,) = search(scorer, [task], 5, np.ones_like(LINEARIZER.between))
    errors = []
    for temperature in (1, 1e-2, 1e-6):
        settings = replace(SETTINGS, training="sslbs", training_beam=5, temperature=temperature)
        *_, last = unroll(scorer.cell, settings, steps)
        errors.append(np.abs(last.scores[0].numpy() - (hard.scores - hard.scores[0])).max())
    assert errors[0] > errors[1] > errors[2] and errors[2] < 1e-4


def test_the_stable_bound_is_the_formula_and_bounds_the_loss():
    torch.manual_seed(0)
    scores, local, gold = torch.randn(6, 3), torch.randn(6, 3, 4), torch.randint(4, (6,))
    bound = stable_bound(relaxed_step(scores, local, 2.0), gold, torch.full((6, 3), 1 / 3))
    for extended, wanted, found in zip(scores[..., None] + local, gold, bound, strict=True):
        weights = [(-((extended - top) ** 2) / 2).exp() for top in extended.flatten().topk(3).values]
        shares = torch.stack([own[:, wanted].sum() / own.sum() for own in weights])
        assert found.isclose(-shares.log().mean(), rtol=1e-4) and found >= -shares.mean().log()


@pytest.mark.parametrize("training", ["slbs", "sslbs"])
@pytest.mark.parametrize("teacher_forcing", [True, False])
def test_gradients_check(training, teacher_forcing):
    scorer = network(2).double()
    settings = replace(SETTINGS, training=training, teacher_forcing=teacher_forcing, training_beam=4)
    vectors, *gold = gold_batch([PER, ORG, HIRE], [PER, PER])
    steps = gold_steps(scorer, ORDERS[0], vectors.double(), *gold)

    def loss(inputs, *weights):
        return sum(step.loss.sum() for step in unroll(scorer.cell, settings, steps._replace(inputs=inputs)))

    # gradcheck moves its arguments in place, so the cell sees the changes to its weights.
    arguments = [tensor.requires_grad_() for tensor in (steps.inputs, *scorer.cell.parameters())]
    assert torch.autograd.gradcheck(loss, arguments, fast_mode=True)


@pytest.mark.parametrize("scale", [0, 1, 1000])
@pytest.mark.parametrize("temperature", [1e-6, 1, 1000])
def test_no_loss_or_gradient_becomes_nan(scale, temperature):
    scorer = network(3).requires_grad_()
    scorer.cell.output.weight.data *= scale
    batch = gold_batch([PER, ORG, HIRE, PER], [DATE], [])
    for training, forced, prior in itertools.product(("slbs", "sslbs"), (True, False), ("uniform", "scores")):
        settings = replace(
            SETTINGS, training=training, teacher_forcing=forced, prior=prior, temperature=temperature
        )
        loss, _ = edge_loss(scorer, settings, *batch)
        assert loss.isfinite() and loss >= 0
        assert all(grad.isfinite().all() for grad in torch.autograd.grad(loss, list(scorer.parameters())))
    assert edge_loss(scorer, settings, *(part[2:] for part in batch))[0] == 0


@pytest.mark.parametrize("training", ["slbs", "sslbs"])
def test_a_batchs_loss_is_the_sum_of_its_sentences(training):
    scorer, settings = network(4), replace(SETTINGS, training=training)
    batch = gold_batch([PER, ORG], [PER, MEET, ORG, PER], [ORG])
    alone = [edge_loss(scorer, settings, *(part[at : at + 1] for part in batch))[0] for at in range(3)]
    assert edge_loss(scorer, settings, *batch)[0].isclose(sum(alone), rtol=1e-4)


def test_two_passes_in_random_orders_list_the_same_decisions():
    scorer, batch = network(5), gold_batch([PER, ORG, DATE, PER, HIRE], [ORG, PER, PER])
    first, second = (edge_loss(scorer, replace(SETTINGS, order="random"), *batch)[1][0] for _ in range(2))
    assert ((first < -1000) == (second < -1000)).all() and not first.equal(second)


def test_exposure_bias_is_the_divergence_of_the_states():
    random = np.random.default_rng(0)
    states = [random.normal(size=(2000, 3)) * [1, 1, 0.01] for _ in range(2)]
    assert exposure_bias(*states) == pytest.approx((0, 2), abs=0.05)
    assert exposure_bias(states[0], states[1] + [1, 0, 0]).bias == pytest.approx(0.5, abs=0.15)


def test_only_teacher_forcing_parts_training_from_greedy_decoding():
    scorer = network(6)
    scorer.linearizer.between[:] = True  # as in training, a wrong node forbids no edge
    steps = gold_steps(scorer, ORDERS[0], *gold_batch([PER, ORG, HIRE, PER], [ORG, PER]))
    assert np.allclose(*visited_states(scorer, replace(SETTINGS, beam=1), steps), atol=1e-5)
    assert not np.allclose(*visited_states(scorer, replace(SETTINGS, beam=1, teacher_forcing=True), steps))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (EdgeSettings(training="sslbs"), 'add scorer = "rnn"'),
        (EdgeSettings("rnn", order="rtl"), "order must be one of"),
        (EdgeSettings("rnn", temperature=0), "temperature must be"),
        (EdgeSettings("rnn", beam=0), "beam and training_beam must be"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ArieError, match=message):
        Recipe(encoder=Base("any"), data=[Data(train=["any"], edges=settings)]).check()
