"""A loaded model: records in, their nodes and edges out, however long their sentences are."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from arie.decoding.spans import without_overlaps
from arie.errors import ModelError
from arie.records import Record
from arie.runtime.backend import Backend
from arie.runtime.config import ModelConfig
from arie.runtime.edge_reader import EdgeReader
from arie.runtime.graph_reader import GraphReader
from arie.runtime.node_reader import NodeReader, Reading
from arie.runtime.tagger import Graph
from arie.runtime.windows import Window, WindowMaker
from arie.text.subwords import SubwordSplitter


class Model:
    def __init__(self, config: ModelConfig, splitter: SubwordSplitter, backend: Backend) -> None:
        self.config, self.splitter, self.backend = config, splitter, backend
        self.windows = WindowMaker(splitter, config.shape.parts_of_speech)
        self.nodes = {name: NodeReader(backend, name, head) for name, head in config.heads.items()}
        self.edges = {
            name: (GraphReader if head.edges.scorer == "rnn" else EdgeReader)(backend, name, head)
            for name, head in config.heads.items()
        }

    @property
    def batch_characters(self) -> int:
        """Text for a few dozen batches on each thread, so that sorting by length pays."""
        return 50 * self.backend.threads * self.backend.batch_subwords

    def find_graphs(self, records: Sequence[Record], schema: str) -> list[Graph]:
        """Nodes and edges together, from one pass of the encoder."""
        windows = [list(self.windows(record)) for record in records]
        readings = iter(self._read(schema, [window for own in windows for window in own], None))
        graphs = []
        for own in windows:
            seen = [(window, next(readings)) for window in own]
            nodes = _merge_nodes(seen)
            # A window may see a node that its neighbour owns: they meet by span and role.
            index = {_identity(node): at for at, node in enumerate(nodes)}
            places = [[index.get(_identity(node)) for node in reading.nodes] for _, reading in seen]
            graphs.append(_with_edges(seen, places, nodes))
        return graphs

    def find_edges(self, records: Sequence[Record], schema: str) -> list[Graph]:
        placed = [list(self._place_nodes(record, schema)) for record in records]
        windows = [window for own in placed for window, _ in own]
        given = [
            [record["nodes"][at] for at in places]
            for record, own in zip(records, placed, strict=True)
            for _, places in own
        ]
        readings = iter(self._read(schema, windows, given))
        return [
            _with_edges([(w, next(readings)) for w, _ in own], [places for _, places in own], record["nodes"])
            for record, own in zip(records, placed, strict=True)
        ]

    def _place_nodes(self, record: Record, schema: str) -> Iterator[tuple[Window, list[int]]]:
        """Each window that holds two nodes or more, with their indexes in text order."""
        known = self.edges[schema].label_id
        nodes = sorted((*_identity(n), at) for at, n in enumerate(record["nodes"]) if known(n) is not None)
        for window in self.windows(record):
            low = bisect_left(nodes, (min(window.core[0], window.starts[0]),))
            high = bisect_left(nodes, (max(window.core[1], window.ends[-1]),))
            places = [at for start, end, _, at in nodes[low:high] if window.holds(start, end)]
            if len(places) > 1:
                yield window, places

    def _read_batch(
        self, schema: str, windows: list[Window], given: list[list[Record]] | None
    ) -> list[Reading]:
        """Find each window's nodes, unless they are `given` (in text order), then their edges."""
        vectors = self.backend.encode(windows)
        readings = self.nodes[schema].read(windows, vectors) if given is None else list(map(Reading, given))
        self.edges[schema].add_edges(windows, vectors[-1], readings)
        return readings

    def _read(self, schema: str, windows: list[Window], given: list[list[Record]] | None) -> list[Reading]:
        def read(batch: list[int]) -> list[Reading]:
            nodes = None if given is None else [given[at] for at in batch]
            try:
                return self._read_batch(schema, [windows[at] for at in batch], nodes)
            except MemoryError:
                if len(batch) == 1:
                    raise ModelError(
                        "out of memory on one sentence; free some, or use --device cpu"
                    ) from None
            # Outside the handler, so that the failed attempt's tensors are freed first.
            half = len(batch) // 2
            self.backend.batch_subwords = min(self.backend.batch_subwords, half * lengths[batch[-1]])
            return read(batch[:half]) + read(batch[half:])

        lengths = [len(window.subwords) for window in windows]
        # Small inputs are still shared between the cores.
        budget = min(self.backend.batch_subwords, sum(lengths) // self.backend.threads + 1)
        batches = batch_by_length(lengths, budget)[::-1]  # the longest first, so cores end together
        with ThreadPoolExecutor(self.backend.threads) as pool:
            try:
                results = list(pool.map(read, batches))
            finally:
                pool.shutdown(cancel_futures=True)
        by_place = {
            at: r
            for batch, own in zip(batches, results, strict=True)
            for at, r in zip(batch, own, strict=True)
        }
        return [by_place[at] for at in range(len(windows))]


def batch_by_length(lengths: Sequence[float], budget: int) -> list[list[int]]:
    """Indexes in batches of like lengths, each within `budget` once padded."""
    batches: list[list[int]] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[at] > budget:
            batches.append([])
        batches[-1].append(at)
    return batches


def _identity(node: Record) -> tuple[int, int, str]:
    return node["start"], node["end"], node["role"]


def _merge_nodes(seen: list[tuple[Window, Reading]]) -> list[Record]:
    """Each node from the window in whose core it starts; where two disagree, the likelier."""
    owned = {
        (sum(node["scores"].values()), chain, node["start"], node["end"] - 1): node
        for window, reading in seen
        for node, chain in zip(reading.nodes, reading.chains, strict=True)
        if window.owns(node["start"])
    }
    # Two depths of a nested schema may find one span: the likelier comes last, and stays.
    nodes = {_identity(owned[span]): owned[span] for span in reversed(without_overlaps(list(owned)))}
    return [nodes[identity] for identity in sorted(nodes)]


def _with_edges(
    seen: list[tuple[Window, Reading]], places: Sequence[Sequence[int | None]], nodes: list[Record]
) -> Graph:
    """Each edge from the window whose core holds the point midway between its nodes, if it can."""
    edges: dict[tuple[int, int], Record] = {}
    for (window, reading), place in zip(seen, places, strict=True):
        for edge in reading.edges:
            source, target = place[edge["source"]], place[edge["target"]]
            if source is None or target is None or source == target:
                continue
            middle = (reading.nodes[edge["source"]]["start"] + reading.nodes[edge["target"]]["start"]) // 2
            if window.owns(middle) or (source, target) not in edges:
                edges[source, target] = {"source": source, "target": target, "scores": edge["scores"]}
    beams = [
        _placed_beam(window, reading, place, nodes, edges)
        for (window, reading), place in zip(seen, places, strict=True)
        if reading.hypotheses
    ]
    return Graph(nodes, [edges[pair] for pair in sorted(edges)], beams)


def _placed_beam(
    window: Window,
    reading: Reading,
    place: Sequence[int | None],
    nodes: list[Record],
    edges: dict[tuple[int, int], Record],
) -> Record:
    """A window's hypotheses in the record's indexes: of the nodes that it owns, and the kept edges."""
    placed = {own: at for own, at in enumerate(place) if at is not None}
    owned = [
        own
        for own, at in placed.items()
        if nodes[at] is reading.nodes[own] and window.owns(nodes[at]["start"])
    ]
    hypotheses = []
    for hypothesis in reading.hypotheses:
        moved = [(placed[a], placed[b], k) for a, b, k in hypothesis["edges"] if a in placed and b in placed]
        kept = sorted([a, b, k] for a, b, k in moved if (a, b) in edges and k in edges[a, b]["scores"])
        hypotheses.append(
            hypothesis | {"labels": [hypothesis["labels"][own] for own in owned], "edges": kept}
        )
    return {"nodes": [placed[own] for own in owned], "hypotheses": hypotheses}
