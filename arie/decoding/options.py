"""What constrained decoding chooses among, each with its gain in log-probability over nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from arie.records import SAME_AS

NodeGains = dict[str | None, float]  # the label None is "nothing here"


class EdgeOption(NamedTuple):
    source: int
    target: int
    label: str
    gain: float
    heads: frozenset[str]  # the labels that the source may have
    tails: frozenset[str]

    @property
    def pair(self) -> tuple[int, int]:
        return min(self.source, self.target), max(self.source, self.target)

    @property
    def ends(self) -> tuple[tuple[int, frozenset[str]], ...]:
        return (self.source, self.heads), (self.target, self.tails)


def rings(chosen: Iterable[EdgeOption]) -> list[set[int]]:
    """The nodes of each ring of `same_as`, given that a node has one at most."""
    following = {option.source: option.target for option in chosen if option.label == SAME_AS}
    found = []
    for node in list(following):
        path = []
        while node in following:
            path.append(node)
            node = following.pop(node)
        if node in path:
            found.append(set(path[path.index(node) :]))
    return found
