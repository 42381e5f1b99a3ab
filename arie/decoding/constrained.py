"""Constrained decoding: the likeliest graph that obeys the schema, exactly.

A graph scores the sum of the log-probabilities of what it says of every node and every edge:
a label, or "nothing here". Against the empty graph, each label therefore gains its log-odds.
Labels that cannot win are pruned, the rest falls into independent parts, and only a part whose
separate best choices conflict is given to an integer program (Roth and Yih 2004).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from math import log

from arie.decoding.greedy import Choice
from arie.decoding.options import EdgeOption, NodeGains, rings
from arie.records import SAME_AS, Record
from arie.schema import Schema

# Scores have three decimals, so when they leave nothing over, up to this much was rounded away.
LEAST_PROBABILITY = 0.0005


def choose_constrained(
    nodes: list[Record], edges: list[Record], schema: Schema | None, min_score: float
) -> Choice:
    """As in greedy decoding, a pair has one edge, an entity one `same_as`, and these form no ring."""
    gains = [_gains(node["scores"], min_score) for node in nodes]
    options = _prune(gains, list(_edge_options(nodes, edges, gains, schema, min_score)))
    labels = {at: _best(own) for at, own in enumerate(gains)}
    chosen: list[EdgeOption] = []
    for part in _independent_parts(gains, options):
        best = list({option.pair: option for option in sorted(part, key=lambda o: o.gain)}.values())
        if not _is_valid(labels, best):
            from arie.decoding.integer_program import solve  # scipy is slow to import

            solved, best = solve(gains, part)
            labels |= solved
        chosen += best
    return Choice(
        {at: label for at, label in labels.items() if label is not None},
        sorted((option.source, option.target, option.label) for option in chosen),
    )


def _gains(scores: dict[str, float], min_score: float) -> NodeGains:
    """In the order that breaks ties as greedy decoding does: labels by name, then nothing."""
    nothing = max(round(1 - sum(scores.values()), 3), LEAST_PROBABILITY)
    gains: NodeGains = {k: log(v / nothing) for k, v in sorted(scores.items()) if v > 0 and v >= min_score}
    return gains | {None: 0.0}


def _best(gains: NodeGains) -> str | None:
    return max(gains, key=gains.__getitem__)


def _edge_options(
    nodes: list[Record], edges: list[Record], gains: list[NodeGains], schema: Schema | None, min_score: float
) -> Iterator[EdgeOption]:
    """An edge is never needed, so one that is less likely than nothing is no option. Ties go to the last."""
    scores = {(edge["source"], edge["target"]): edge["scores"] for edge in edges}
    for source, target in sorted(scores, reverse=True):
        if source == target or nodes[target]["role"] != "entity":
            continue
        for label, gain in reversed(_gains(scores[source, target], min_score).items()):
            if label is None or gain < 0:
                continue
            ends = [
                (head, tail)
                for head in gains[source]
                for tail in gains[target]
                if head is not None and tail is not None
                if not schema or schema.allows(nodes[source]["role"], head, label, tail)
            ]
            if ends:  # a schema's rule tests each end by itself, so the two sets say it all
                heads, tails = map(frozenset, zip(*ends, strict=True))
                yield EdgeOption(source, target, label, gain, heads, tails)


def _prune(gains: list[NodeGains], options: list[EdgeOption]) -> list[EdgeOption]:
    """Remove from `gains` each label whose edges cannot make up for its being less likely."""
    at_stake: dict[tuple[int, str | None], float] = defaultdict(float)
    for option in options:
        for node, accepted in option.ends:
            if _best(gains[node]) not in accepted:
                for label in accepted:
                    at_stake[node, label] += option.gain
    for node, own in enumerate(gains):
        best = _best(own)
        gains[node] = {
            k: v for k, v in own.items() if k == best or v + at_stake.get((node, k), 0) > own[best]
        }
    narrowed = (
        o._replace(heads=o.heads.intersection(gains[o.source]), tails=o.tails.intersection(gains[o.target]))
        for o in options
    )
    return [option for option in narrowed if option.heads and option.tails]


def _independent_parts(gains: list[NodeGains], options: list[EdgeOption]) -> Iterator[list[EdgeOption]]:
    """Options depend on each other through a pair, an undecided node, or a chain of `same_as`."""
    ties: list[list[Hashable]] = []
    tied = defaultdict(list)
    for at, option in enumerate(options):
        ties.append([option.pair, *(node for node in option.pair if len(gains[node]) > 1)])
        if option.label == SAME_AS:
            ties[at] += ((SAME_AS, node) for node in option.pair)
        for tie in ties[at]:
            tied[tie].append(at)
    for first, option in enumerate(options):
        if option.pair in tied:
            part, waiting = set(), [first]
            while waiting:
                if (at := waiting.pop()) not in part:
                    part.add(at)
                    waiting += (other for tie in ties[at] for other in tied.pop(tie, ()))
            yield [options[at] for at in sorted(part)]


def _is_valid(labels: dict[int, str | None], chosen: list[EdgeOption]) -> bool:
    sources = [option.source for option in chosen if option.label == SAME_AS]
    return (
        all(labels[node] in accepted for option in chosen for node, accepted in option.ends)
        and len(sources) == len(set(sources))
        and not rings(chosen)
    )
