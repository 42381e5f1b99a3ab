"""Several models as one, whose scores are the mean of theirs."""

from collections import defaultdict
from collections.abc import Sequence

from arie.records import Record
from arie.runtime.tagger import Graph, Tagger


class Ensemble:
    """The nodes are agreed first; each member then scores the edges between those."""

    def __init__(self, members: Sequence[Tagger], with_edges: set[str]) -> None:
        self.members, self.with_edges = members, with_edges
        self.batch_characters = min(member.batch_characters for member in members)

    def find_graphs(self, records: Sequence[Record], schema: str) -> list[Graph]:
        graphs = zip(*(member.find_graphs(records, schema) for member in self.members), strict=True)
        agreed = [
            record | {"nodes": agree_nodes([graph.nodes for graph in opinions])}
            for record, opinions in zip(records, graphs, strict=True)
        ]
        return self.find_edges(agreed, schema)

    def find_edges(self, records: Sequence[Record], schema: str) -> list[Graph]:
        members = self.members if schema in self.with_edges else ()
        graphs = []
        for record, *opinions in zip(records, *(m.find_edges(records, schema) for m in members), strict=True):
            edges = _averaged([graph.edges for graph in opinions], ("source", "target"))
            graphs.append(Graph(record["nodes"], [edge for edge, _ in edges], []))
        return graphs


def agree_nodes(opinions: Sequence[list[Record]]) -> list[Record]:
    """Likeliest first, each kept unless it overlaps a kept one of its role that no member found beside it."""
    nodes = _averaged(opinions, ("start", "end", "role"))
    covering: dict[tuple[str, int], list[set[int]]] = defaultdict(list)
    kept = set()
    for at in sorted(range(len(nodes)), key=lambda at: -sum(nodes[at][0]["scores"].values())):
        node, members = nodes[at]
        cells = [covering[node["role"], offset] for offset in range(node["start"], node["end"])]
        if all(members & others for cell in cells for others in cell):
            kept.add(at)
            for cell in cells:
                cell.append(members)
    return [nodes[at][0] for at in sorted(kept)]


def _averaged(opinions: Sequence[list[Record]], identity: tuple[str, ...]) -> list[tuple[Record, set[int]]]:
    """Each item in order, with the members that list it. Its other fields are those of the surest."""
    found: dict[tuple[object, ...], dict[int, Record]] = defaultdict(dict)
    for member, listed in enumerate(opinions):
        for item in listed:
            found[tuple(item[key] for key in identity)][member] = item
    results = []
    for _, items in sorted(found.items()):
        sums: dict[str, float] = defaultdict(float)
        for item in items.values():
            for label, score in item["scores"].items():
                sums[label] += score
        labels = sorted(sums, key=lambda label: (-sums[label], label))
        surest = max(items.values(), key=lambda item: item["scores"].get(labels[0], 0))
        scores = {label: round(sums[label] / len(opinions), 3) for label in labels}
        results.append((surest | {"scores": scores}, set(items)))
    return results
