"""From logits to the sparse, calibrated scores that records hold."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arie.records import Record
from arie.runtime.config import HeadConfig
from arie.runtime.windows import Floats

LABEL_FLOOR = 0.01


def calibrate(probability: float, slope: float, bias: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return 1 / (1 + math.exp(-slope * math.log(probability / (1 - probability)) - bias))


def edge_task(source: Record) -> str:
    """The task whose calibration an edge from this node takes."""
    return "relation" if source["role"] == "entity" else "role"


def likeliest_node_label(head: HeadConfig, chain: int, logits: Any) -> int:
    """Among the labels of the role that the chain tags. `logits` are the node classifier's, for one span."""
    own = head.schema.label_range(head.chains[chain])
    return int(own.start + logits[own].argmax())


def softmax(logits: Floats) -> Any:
    weights = np.exp((logits - logits.max(-1, keepdims=True)).astype(np.float64))
    return weights / weights.sum(-1, keepdims=True)


def sparse_scores(
    head: HeadConfig, task: str, total: float, labels: Sequence[str], shares: list[float]
) -> dict[str, float]:
    """Scores, likeliest first, that share the calibrated probability `total`."""
    total = calibrate(total, *head.calibration.get(task, (1.0, 0.0)))
    listed = [(-share * total, at) for at, share in enumerate(shares) if share * total >= LABEL_FLOOR]
    return {labels[at]: round(-score, 3) for score, at in sorted(listed)}
