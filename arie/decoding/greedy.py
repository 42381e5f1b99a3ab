"""Greedy decoding: each node's likeliest label, then each edge's likeliest that the schema allows."""

from typing import NamedTuple

from arie.records import SAME_AS, Record, best_label
from arie.schema import Schema


class Choice(NamedTuple):
    """A labelled graph: labels by node index, and (source, target, label) for each edge."""

    labels: dict[int, str]
    edges: list[tuple[int, int, str]]


def likeliest(scores: dict[str, float], allowed: dict[str, float], min_score: float) -> str | None:
    """The best `allowed` label, unless "nothing here" (what `scores` leaves over) is likelier."""
    label = best_label(allowed)
    if label is None or (score := allowed[label]) < min_score:
        return None
    return label if score > 0.5 or score >= round(1 - sum(scores.values()), 3) else None


def choose_greedily(
    nodes: list[Record], edges: list[Record], schema: Schema | None, min_score: float
) -> Choice:
    labels = {}
    for at, node in enumerate(nodes):
        if label := likeliest(node["scores"], node["scores"], min_score):
            labels[at] = label
    candidates = []
    for edge in edges:
        source, target, scores = edge["source"], edge["target"], edge["scores"]
        if source == target or source not in labels or target not in labels:
            continue
        if nodes[target]["role"] != "entity":
            continue
        role, ends = nodes[source]["role"], (labels[source], labels[target])
        allowed = {k: v for k, v in scores.items() if not schema or schema.allows(role, ends[0], k, ends[1])}
        if label := likeliest(scores, allowed, min_score):
            candidates.append((-scores[label], source, target, label))
    return Choice(labels, consistent([candidate[1:] for candidate in sorted(candidates)]))


def consistent(edges: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """From edges, best first: one for each pair; one `same_as` for each entity, and no ring of them."""
    kept, joined = [], set()
    roots: dict[int, int] = {}  # for an entity that has a `same_as`, a node further up its chain
    for source, target, label in edges:
        pair = (source, target) if source < target else (target, source)
        if pair in joined:
            continue
        if label == SAME_AS:
            root = target
            while root in roots:
                roots[root] = roots.get(roots[root], roots[root])  # shortens long chains
                root = roots[root]
            if source in roots or root == source:
                continue
            roots[source] = root
        joined.add(pair)
        kept.append((source, target, label))
    return sorted(kept)
