"""Dev scores from raw text, through the steps and the scorer that users run; and calibration."""

import math
from collections import Counter
from collections.abc import Sequence

from scipy.optimize import minimize_scalar

from arie.decoding.hypotheses import keep_beams
from arie.records import Record
from arie.runtime.model import Model
from arie.runtime.scores import calibrate, edge_task
from arie.scoring.facts import facts_of
from arie.scoring.scores import score_pairs
from arie.steps import Chain, Decode, Segment, Tokenize

MIN_FACTS_TO_CALIBRATE = 200
_NODES_FIRST = ("entity", "trigger", "relation", "role")
_PIVOTS = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.3, 0.25, 0.2)  # the first of equals wins


def predict(model: Model, name: str, tokenize: Tokenize, gold: Sequence[Record]) -> list[Record]:
    """Records with nodes and edges, made from the gold's text alone."""
    records = [{"id": record["id"], "text": record["text"]} for record in gold]
    for record in records:
        Chain(Segment(), tokenize).prepare(record)
    for record, graph in zip(records, model.find_graphs(records, name), strict=True):
        record.update(nodes=graph.nodes, edges=graph.edges)
        keep_beams(record, graph.beams)
    return records


def decoded(model: Model, name: str, records: list[Record]) -> list[Record]:
    decode, copies = Decode(model.config.heads[name].schema), [dict(record) for record in records]
    for record in copies:
        decode.prepare(record)
    return copies


def evaluate(model: Model, name: str, tokenize: Tokenize, gold: Sequence[Record]) -> list[Record]:
    return score_pairs(zip(gold, decoded(model, name, predict(model, name, tokenize, gold)), strict=True))


def fit_calibration(
    model: Model, name: str, tokenize: Tokenize, gold: Sequence[Record]
) -> dict[str, list[float]]:
    """For each task: a slope, by likelihood; then the raw probability that should read 0.5, by F1."""
    counts = Counter(task for record in gold for task, facts in facts_of(record).items() for _ in facts)
    tasks = [task for task in _NODES_FIRST if counts[task] >= MIN_FACTS_TO_CALIBRATE]
    if not tasks:
        return {}
    raw = predict(model, name, tokenize, gold)

    def results(calibration: dict[str, list[float]]) -> list[Record]:
        return decoded(model, name, [_recalibrated(record, calibration) for record in raw])

    def overall(calibration: dict[str, list[float]]) -> float:
        """Not the task's own F1: a node that is dropped takes its edges with it."""
        return score_pairs(zip(gold, results(calibration), strict=True))[-1]["f1"]

    fitted: dict[str, list[float]] = {}
    uncalibrated = results({})
    for task in tasks:
        slope = round(_best_slope(task, gold, uncalibrated), 3)
        biases = [round(slope * math.log((1 - pivot) / pivot), 3) for pivot in _PIVOTS]
        fitted = max((fitted | {task: [slope, bias]} for bias in biases), key=overall)
    return fitted


def _best_slope(task: str, gold: Sequence[Record], results: list[Record]) -> float:
    outcomes = []
    for wanted, result in zip(map(facts_of, gold), results, strict=True):
        if task in wanted:
            outcomes += [
                (score, fact in wanted[task]) for fact, score in facts_of(result).get(task, {}).items()
            ]

    def surprise(slope: float) -> float:
        # Rounding has hidden how near to 1 the surest scores are.
        scaled = ((calibrate(min(score, 0.9995), slope, 0.0), right) for score, right in outcomes)
        return -sum(math.log(score if right else 1 - score) for score, right in scaled)

    return float(minimize_scalar(surprise, bounds=(0.2, 2.0)).x)


def _recalibrated(record: Record, calibration: dict[str, list[float]]) -> Record:
    def rescored(item: Record, task: str) -> Record:
        total = sum(item["scores"].values())
        factor = calibrate(total, *calibration.get(task, (1.0, 0.0))) / total
        return item | {"scores": {label: score * factor for label, score in item["scores"].items()}}

    nodes = record["nodes"]
    edges = [rescored(e, edge_task(nodes[e["source"]])) for e in record["edges"]]
    # With no stamp, a Graph RNN's hypotheses do not overrule the new scores.
    return record | {"nodes": [rescored(node, node["role"]) for node in nodes], "edges": edges, "arie": {}}
