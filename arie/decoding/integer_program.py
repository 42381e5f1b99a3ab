"""The best of some conflicting choices, as a 0-1 program over edge options and node labels."""

import time
from collections import defaultdict
from collections.abc import Iterator

from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from arie.decoding.options import EdgeOption, NodeGains, rings
from arie.errors import RecordError
from arie.records import SAME_AS

# The problem is NP-hard. Past these limits a record is refused, never given a second-best graph.
MAX_OPTIONS = 10_000
MAX_SECONDS = 30

Row = tuple[list[int], list[int], int]  # the sum of some variables, less the sum of others, is at most this


def solve(
    gains: list[NodeGains], options: list[EdgeOption]
) -> tuple[dict[int, str | None], list[EdgeOption]]:
    """The labels of the options' nodes, and the options that are taken."""
    if len(options) > MAX_OPTIONS:
        raise _too_hard(f"is over the limit of {MAX_OPTIONS:,}", options)
    nodes = sorted({node for option in options for node in option.pair})
    labels = [(node, label) for node in nodes for label in gains[node]]
    column = {label: at for at, label in enumerate(labels, len(options))}
    costs = [-option.gain for option in options] + [-gains[node][label] for node, label in labels]
    rows = list(_rows(gains, options, column))
    deadline = time.monotonic() + MAX_SECONDS
    # Fractions are allowed until one is used: that is far quicker, and a whole answer is still the best.
    whole = False
    while True:
        limits = {"mip_rel_gap": 0, "time_limit": max(deadline - time.monotonic(), 0), "presolve": False}
        constraints = _constraints(rows, len(costs))
        result = milp(costs, integrality=whole, bounds=Bounds(0, 1), constraints=constraints, options=limits)
        if not result.success:
            raise _too_hard(f"was not solved in {MAX_SECONDS} seconds", options)
        if not whole and abs(result.x - result.x.round()).max() > 1e-9:
            whole = True
            continue
        chosen = [option for at, option in enumerate(options) if result.x[at] > 0.5]
        if not (found := rings(chosen)):
            return dict(label for label in labels if result.x[column[label]] > 0.5), chosen
        for ring in found:  # there are too many possible rings to forbid them beforehand
            inside = [at for at, o in enumerate(options) if o.label == SAME_AS and ring.issuperset(o.pair)]
            rows.append((inside, [], len(ring) - 1))


def _rows(
    gains: list[NodeGains], options: list[EdgeOption], column: dict[tuple[int, str | None], int]
) -> Iterator[Row]:
    needs, links = defaultdict(list), defaultdict(list)
    for at, option in enumerate(options):
        for node, accepted in option.ends:
            needs[node, option.pair].append((at, accepted))
        if option.label == SAME_AS:
            links[option.source].append(at)
    for node in sorted({node for node, _ in needs}):
        own = [column[node, label] for label in gains[node]]
        yield from ((own, [], 1), ([], own, -1))  # exactly one label, or None
    # A pair's edges that need a label from some set are, together, no more than those labels.
    # With the set of them all, this also leaves the pair one edge.
    for (node, _), needed in needs.items():
        sets = [accepted for _, accepted in needed]
        for allowed in dict.fromkeys([*sets, frozenset().union(*sets)]):
            edges = [at for at, accepted in needed if accepted <= allowed]
            yield edges, [column[node, label] for label in sorted(allowed)], 0
    yield from ((own, [], 1) for own in links.values())


def _constraints(rows: list[Row], width: int) -> LinearConstraint:
    cells = [
        (sign, row, column)
        for row, (added, subtracted, _) in enumerate(rows)
        for sign, columns in ((1.0, added), (-1.0, subtracted))
        for column in columns
    ]
    signs, *places = zip(*cells, strict=True)
    matrix = csr_array((signs, tuple(places)), shape=(len(rows), width))
    return LinearConstraint(matrix, ub=[most for *_, most in rows])


def _too_hard(cause: str, options: list[EdgeOption]) -> RecordError:
    return RecordError(
        f"a knot of {len(options):,} likely edges that depend on each other {cause}; "
        "raise --min-score, or use --strategy greedy"
    )
