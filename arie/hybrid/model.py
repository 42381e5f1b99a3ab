"""A trained hybrid: a classifier for each group of types, and its one file of weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from arie.hybrid.analysis import load_analyser
from arie.hybrid.classifiers import Classifier, Floats, Linear, Tree
from arie.hybrid.encoding import Vocabulary
from arie.hybrid.proclitics import Cuts, mention_start
from arie.hybrid.sentences import Observer, Sentence
from arie.hybrid.smoothing import smoothed
from arie.hybrid.tags import Run, TagSet
from arie.records import Record
from arie.runtime.config import WEIGHTS_FILE
from arie.runtime.tagger import Graph

MIN_LISTED_SCORE = 0.01

_KINDS: dict[str, type[Classifier]] = {"Linear": Linear, "Tree": Tree}


@dataclass
class Group:
    vocabulary: Vocabulary
    classifier: Classifier
    tags: TagSet
    moves: Floats  # [tag, next tag], for smoothing

    def probabilities(self, sentence: Sentence) -> Floats:
        return np.concatenate([*map(self.classifier.probabilities, self.vocabulary.encode(sentence))])


@dataclass
class Hybrid:
    groups: dict[str, Group]
    observer: Observer
    cuts: Cuts
    values: list[str]  # the labels whose kind is "value"

    batch_characters = 1  # a batch gains nothing, but 0 would tell a Chain that `run` does no work

    def runs(self, sentence: Sentence) -> Iterator[tuple[Run, dict[str, float]]]:
        for group in self.groups.values():
            yield from group.tags.decode(smoothed(group.probabilities(sentence), group.moves))

    def nodes(self, record: Record) -> list[Record]:
        found = [self._node(s, *scored) for s in self.observer.sentences(record) for scored in self.runs(s)]
        return sorted(found, key=lambda node: (node["start"], node["end"]))

    def _node(self, sentence: Sentence, run: Run, scores: dict[str, float]) -> Record:
        node = {
            "start": mention_start(sentence, run.first, self.cuts),
            "end": sentence.spans[run.stop - 1][1],
            "role": "entity",
            "scores": {label: round(p, 3) for label, p in scores.items() if p >= MIN_LISTED_SCORE},
        }
        return node | ({"kind": "value"} if run.label in self.values else {})

    def find_graphs(self, records: Sequence[Record], schema: str) -> list[Graph]:
        return [Graph(self.nodes(record), [], []) for record in records]

    def find_edges(self, records: Sequence[Record], schema: str) -> list[Graph]:
        return [Graph(record["nodes"], [], []) for record in records]

    def save(self, folder: Path) -> None:
        """What is not an array goes in as JSON, so that one checksum covers all that decides a result."""
        arrays: dict[str, NDArray[Any]] = {}
        groups = {}
        for name, group in self.groups.items():
            classifier, kept = group.classifier.compacted()
            own = vars(classifier) | {"moves": group.moves}
            arrays |= {f"{name}.{key}": np.ascontiguousarray(array) for key, array in own.items()}
            groups[name] = {
                "kind": type(classifier).__name__,
                "tags": [group.tags.labels, group.tags.boundaries],
                "vocabulary": group.vocabulary.keeping(kept.tolist()).numbers,
            }
        fields = {
            "groups": groups,
            "analyses": self.observer.analyses,
            "lists": self.observer.lists,
            "cuts": self.cuts,
            "values": self.values,
        }
        arrays["description"] = np.frombuffer(orjson.dumps(fields), np.uint8)
        (folder / WEIGHTS_FILE).write_bytes(save(arrays))

    @classmethod
    def load(cls, folder: Path) -> "Hybrid":
        arrays = load_file(folder / WEIGHTS_FILE)
        fields, groups = orjson.loads(arrays.pop("description").tobytes()), {}
        for name, group in fields["groups"].items():
            own = {key.partition(".")[2]: a for key, a in arrays.items() if key.startswith(f"{name}.")}
            moves = own.pop("moves")
            classifier = _KINDS[group["kind"]](**own)
            groups[name] = Group(Vocabulary(group["vocabulary"]), classifier, TagSet(*group["tags"]), moves)
        observer = Observer(load_analyser() if fields["analyses"] else None, fields["lists"])
        return cls(groups, observer, fields["cuts"], fields["values"])
