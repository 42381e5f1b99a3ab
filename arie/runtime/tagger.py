"""What finds a record's nodes and edges: a neural model, a hybrid, or an ensemble of them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from arie.records import Record


class Graph(NamedTuple):
    nodes: list[Record]
    edges: list[Record]
    beams: list[Record]  # those that a Graph RNN's search of each window ended on


class Tagger(Protocol):
    @property
    def batch_characters(self) -> int: ...

    def find_graphs(self, records: Sequence[Record], schema: str) -> list[Graph]: ...

    def find_edges(self, records: Sequence[Record], schema: str) -> list[Graph]:
        """Between the `nodes` that the records have."""
