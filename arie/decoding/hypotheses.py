"""A Graph RNN's best hypotheses: kept in a record's stamp, and chosen among without a model."""

from collections import ChainMap
from collections.abc import Container, Mapping
from hashlib import blake2b

import orjson

from arie.decoding.greedy import Choice, choose_greedily, consistent
from arie.errors import RecordError
from arie.records import Record
from arie.schema import Schema

Edge = tuple[int, int, str]


def keep_beams(record: Record, beams: list[Record]) -> None:
    """For the record's present nodes and edges, in place of any that it had."""
    record.get("arie", {}).pop("search", None)
    if beams:
        record.setdefault("arie", {})["search"] = {"for": _digest(record), "beams": beams}


def kept_beams(record: Record) -> list[Record]:
    """None are left once the text, the nodes, the edges or the stamped model have changed."""
    search = record.get("arie", {}).get("search")
    return (
        search.get("beams", []) if isinstance(search, dict) and search.get("for") == _digest(record) else []
    )


def comparable_scores(item: Record) -> list[tuple[str, float]]:
    """The same after a tool such as jq has sorted the keys, or rewritten 1.0 as 1."""
    return sorted((label, float(score)) for label, score in item["scores"].items())


def _digest(record: Record) -> str:
    nodes = [(n["start"], n["end"], n["role"], comparable_scores(n)) for n in record["nodes"]]
    edges = [(e["source"], e["target"], comparable_scores(e)) for e in record.get("edges", ())]
    stamp = record.get("arie", {})
    parts = (record["text"], nodes, edges, stamp.get("model"), stamp.get("schema"))
    return blake2b(orjson.dumps(parts), digest_size=8).hexdigest()


def choose_hypotheses(
    nodes: list[Record], edges: list[Record], beams: list[Record], schema: Schema | None, min_score: float
) -> Choice:
    """Of each beam, the likeliest hypothesis that obeys the schema; or else the part of its best that does.

    The mentions are those of greedy decoding, and one in no beam has its likeliest label. `min_score` then
    removes facts, and never brings in others.
    """
    scores = {(edge["source"], edge["target"]): edge["scores"] for edge in edges}
    labels = choose_greedily(nodes, [], schema, 0).labels

    def lawful(edges: list[Edge], labels: Mapping[int, str]) -> list[Edge]:
        kept = [
            (source, target, label)
            for source, target, label in edges
            if source != target
            and source in labels
            and target in labels
            and nodes[target]["role"] == "entity"
            if not schema or schema.allows(nodes[source]["role"], labels[source], label, labels[target])
        ]
        return consistent(sorted(kept, key=lambda edge: (-scores[edge[:2]][edge[2]], edge)))

    chosen: list[Edge] = []
    for ranked in _ranked(beams, nodes, scores, labels.keys()):
        whole = (h for h in ranked if len(lawful(h[1], ChainMap(h[0], labels))) == len(h[1]))
        own_labels, own_edges = next(whole, ranked[0])
        labels |= own_labels
        chosen += own_edges
    sure = {at: label for at, label in labels.items() if nodes[at]["scores"][label] >= min_score}
    # Windows overlap, so two beams may disagree.
    return Choice(sure, lawful([edge for edge in chosen if scores[edge[:2]][edge[2]] >= min_score], sure))


def _ranked(
    beams: list[Record],
    nodes: list[Record],
    scores: dict[tuple[int, int], dict[str, float]],
    mentions: Container[int],
) -> list[list[tuple[dict[int, str], list[Edge]]]]:
    """Each beam's hypotheses, likeliest first, as labels by node and edges. Users may have edited them."""
    try:
        found = []
        for beam in beams:
            ranked = []
            for hypothesis in sorted(beam["hypotheses"], key=lambda h: -h["log_probability"]):
                labels = dict(zip(beam["nodes"], hypothesis["labels"], strict=True))
                edges = [(source, target, label) for source, target, label in hypothesis["edges"]]
                if not (
                    all(at >= 0 and label in nodes[at]["scores"] for at, label in labels.items())
                    and all(label in scores[a, b] and type(a) is type(b) is int for a, b, label in edges)
                ):
                    raise ValueError
                labels = {at: label for at, label in labels.items() if at in mentions}
                ranked.append((labels, [e for e in edges if e[0] in mentions and e[1] in mentions]))
            found += [ranked] if ranked else []
        return found
    except (TypeError, LookupError, ValueError):
        raise RecordError(
            'the hypotheses under "arie" do not fit the nodes and edges; run `arie classify-edges` again'
        ) from None
