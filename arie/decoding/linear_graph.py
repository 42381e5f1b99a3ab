"""A graph as a sequence of decisions (El Khbir 2024, 5.3.2).

The entities come first, then the triggers. Each is followed by its pairs with the entities before it,
so a pair comes after both its nodes. A pair is one step, whose class also says which way the edge runs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arie.schema import Schema

NOTHING = 0  # the class of a pair with no edge


class LinearGraph(NamedTuple):
    ends: NDArray[np.int64]  # [steps, 2]: the later node and the earlier; a node's own step names it twice
    allowed: NDArray[np.bool_]  # [steps, classes]

    @property
    def is_node(self) -> NDArray[np.bool_]:
        return self.ends[:, 0] == self.ends[:, 1]


def allowed_edges(schema: Schema) -> NDArray[np.bool_]:
    """[source label, target label, edge labels]."""
    return np.array(
        [
            [
                [
                    edge_role == role
                    and target_role == "entity"
                    and schema.allows(role, source, label, target)
                    for edge_role, label in schema.edge_labels
                ]
                for target_role, target in schema.node_labels
            ]
            for role, source in schema.node_labels
        ]
    )


def step_classes(schema: Schema) -> list[tuple[str, str, str]]:
    """(kind, role, label). An edge "from" leaves the later node; only an entity's can come "to" it."""
    return [
        ("nothing", "", ""),
        *(("node", *label) for label in schema.node_labels),
        *(("from", *label) for label in schema.edge_labels[1:]),
        *(("to", role, label) for role, label in schema.edge_labels if role == "entity"),
    ]


class Linearizer:
    def __init__(self, schema: Schema, reach: int) -> None:
        self.reach, self.classes = reach, step_classes(schema)
        self.node_classes = 1 + len(schema.node_labels)  # with NOTHING
        self.first_trigger = 1 + len(schema.entity_labels)
        self.first_reversed = self.node_classes + len(schema.edge_labels) - 1
        edges = allowed_edges(schema)[..., 1:]
        reversed_edges = edges.transpose(1, 0, 2)[..., : len(self.classes) - self.first_reversed]
        # The classes that a pair may have, by those of its later node and of its earlier one.
        self.between = np.zeros((self.node_classes, self.node_classes, len(self.classes)), bool)
        self.between[1:, 1:, self.node_classes :] = np.concatenate([edges, reversed_edges], -1)
        self.between[..., NOTHING] = True

    def __call__(self, possible: NDArray[np.bool_], order: str, seed: int = 0) -> LinearGraph:
        """possible: [nodes in text order, node classes]. A pair that can have no edge has no step."""
        is_trigger = possible[:, self.first_trigger :].sum(1) > 0
        entities, ends = np.flatnonzero(~is_trigger).tolist(), []
        random = np.random.default_rng(seed) if order == "random" else None
        for node in entities + np.flatnonzero(is_trigger).tolist():
            last = node + self.reach if is_trigger[node] else node - 1
            partners = [other for other in entities if node - self.reach <= other <= last]
            if random:
                random.shuffle(partners)
            elif order == "right-to-left":
                partners.reverse()
            ends += [(node, other) for other in (node, *partners)]
        steps = np.array(ends, np.int64).reshape(-1, 2)

        with_earlier = np.array([self.between[own].any(0) for own in possible])  # [node, label, class]
        allowed = np.zeros((len(steps), len(self.classes)), bool)
        for label in np.flatnonzero(possible[entities].any(0)):
            allowed |= with_earlier[steps[:, 0], label] & possible[steps[:, 1], label, None]
        is_node = steps[:, 0] == steps[:, 1]
        allowed[is_node] = False
        allowed[is_node, : self.node_classes] = possible[steps[is_node, 0]]
        kept = is_node | allowed[:, 1:].any(1)
        return LinearGraph(steps[kept], allowed[kept])
