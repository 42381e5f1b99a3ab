"""CoNLL04 read as the thesis reads it: by the corpus's own sentences and words."""

import re
from collections.abc import Sequence

from arie.records import Record
from arie.runtime.model import Model
from arie.runtime.tagger import Graph
from arie.steps import Tokenize


class OneSentence(Tokenize):
    """`segment` would cut some of the corpus's sentences at an abbreviation."""

    def prepare(self, record: Record) -> None:
        record["sentences"] = [[0, len(record["text"])]]
        super().prepare(record)


class OnCorpusWords(Model):
    """The corpus writes both `Kosovo.` and `Rwanda .`, and its mentions are runs of its words.

    The encoder cannot see that space, so a span loses a last full stop that stands alone, and grows to words.
    """

    def find_graphs(self, records: Sequence[Record], schema: str) -> list[Graph]:
        graphs = super().find_graphs(records, schema)
        for record, graph in zip(records, graphs, strict=True):
            words = [word.span() for word in re.finditer(r"\S+", record["text"])]
            for node in graph.nodes:
                own = [(start, end) for start, end in words if start < node["end"] and node["start"] < end]
                if len(own) > 1 and record["text"][slice(*own[-1])] == ".":
                    own.pop()
                node["start"], node["end"] = own[0][0], own[-1][1]
        return graphs
