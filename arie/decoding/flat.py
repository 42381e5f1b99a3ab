"""The outermost layer of nested entities."""

from arie.decoding.greedy import Choice
from arie.records import Record


def outermost(nodes: list[Record], choice: Choice) -> Choice:
    """An entity goes, with its edges, if it overlaps a longer one or a likelier one of its length."""

    def rank(at: int) -> tuple[int, float]:
        return nodes[at]["start"] - nodes[at]["end"], -nodes[at]["scores"][choice.labels[at]]

    taken: set[int] = set()
    labels = dict(choice.labels)
    for at in sorted((at for at in labels if nodes[at]["role"] == "entity"), key=rank):
        cells = range(nodes[at]["start"], nodes[at]["end"])
        if taken.isdisjoint(cells):
            taken.update(cells)
        else:
            del labels[at]
    return Choice(labels, [edge for edge in choice.edges if edge[0] in labels and edge[1] in labels])
