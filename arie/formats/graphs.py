"""One graph of all the records, as GraphML or as CSV for `neo4j-admin database import`.

A node is a cluster or an event. An edge is one statement of a relation or a role, with its evidence.
"""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from arie.formats.evidence import Evidence, asserted_name, category, plain
from arie.formats.markup import DECLARATION, xml_attribute, xml_text
from arie.formats.output import Spool, Writer
from arie.records import Record

# `source` and `target` name an edge's ends in most tools, so the record's id is `source_id`.
_EVIDENCE = {
    "realis": "string",
    "score": "double",
    "sentence": "string",
    "source_id": "string",
    "date": "string",
}
_NODE_FIELDS = {
    **dict.fromkeys(("label", "kind", "type", "category", "text", "value"), "string"),
    **dict.fromkeys(("mentions", "start", "end"), "int"),
    **_EVIDENCE,
}
_EDGE_FIELDS = {
    **dict.fromkeys(("label", "kind", "category", "head_text", "tail_text"), "string"),
    **dict.fromkeys(("head_start", "head_end", "tail_start", "tail_end"), "int"),
    **_EVIDENCE,
}


class _GraphWriter(Writer):
    """Only the nodes stay in memory; the edges wait on disk."""

    def start(self) -> None:
        self.nodes: dict[str, Record] = {}
        self.edges = Spool(self.output)
        own = {f"source_{key}": "string" for key in self.options.columns}
        self.node_fields, self.edge_fields = _NODE_FIELDS | own, _EDGE_FIELDS | own

    def write(self, record: Record) -> None:
        evidence = Evidence(record, self.options, self.losses)
        source = {"source_id": evidence.source["source"], "date": evidence.source["date"]}
        source |= {f"source_{key}": value for key, value in evidence.own.items()}

        def stated(fact: Record, realis: Any, *mentions: Record) -> Record:
            score = fact.get("score") if type(fact.get("score")) in (int, float) else None
            return source | {"realis": realis, "score": score, "sentence": evidence.sentence(*mentions)}

        def edge(origin: str, fields: Record, head: Record, tail: Record) -> None:
            for end, mention in (("head", head), ("tail", tail)):
                fields |= {f"{end}_start": mention["start"], f"{end}_end": mention["end"]}
                fields[f"{end}_text"] = evidence.text(mention)
            self.edges.append([origin, evidence.cluster(tail["id"])["id"], fields])

        for name, entity in evidence.entities.items():
            cluster = evidence.cluster(name)
            fields = {"label": cluster["name"], "kind": "entity", "type": cluster["type"], "mentions": 0}
            node = self.nodes.setdefault(cluster["id"], fields)
            node["mentions"] += 1
            node["value"] = node.get("value") or plain(entity.get("value"))
        for relation in record.get("relations", ()):
            head, tail = evidence.entities[relation["head"]], evidence.entities[relation["tail"]]
            fields = {"label": asserted_name(relation), "kind": "relation", "category": category(relation)}
            fields |= stated(relation, relation.get("realis"), head, tail)
            edge(evidence.cluster(head["id"])["id"], fields, head, tail)
        for event in evidence.events():
            name, label, realis = (
                f"event/{evidence.key}/{event['id']}",
                asserted_name(event),
                event.get("realis"),
            )
            fields = {"label": label, "kind": "event", "type": label, "category": category(event)}
            fields |= {"text": evidence.text(event), "start": event["start"], "end": event["end"]}
            self.nodes[name] = fields | stated(event, realis, event)
            for argument in event.get("arguments", ()):
                entity = evidence.entities[argument["entity"]]
                fields = {"label": argument["role"], "kind": "role", "category": label}
                edge(name, fields | stated(argument, realis, event, entity), event, entity)


class GraphmlWriter(_GraphWriter):
    def start(self) -> None:
        super().start()
        self.stream = self.output.main("graph.graphml")

    def finish(self) -> None:
        self.stream.writelines(f"{line}\n".encode() for line in self._lines())

    def _lines(self) -> Iterator[str]:
        def quoted(value: str) -> str:
            return xml_attribute(value, self.losses)

        def data(prefix: str, declared: Iterable[str], fields: Record) -> str:
            return "".join(
                f'<data key="{prefix}{at}">{xml_text(fields[name], self.losses)}</data>'
                for at, name in enumerate(declared)
                if fields.get(name) not in (None, "")
            )

        yield f'{DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        for owner, declared in (("node", self.node_fields), ("edge", self.edge_fields)):
            for at, (name, kind) in enumerate(declared.items()):
                yield f'<key id="{owner[0]}{at}" for="{owner}" attr.name={quoted(name)} attr.type="{kind}"/>'
        yield '<graph edgedefault="directed">'
        for name, fields in self.nodes.items():
            yield f"<node id={quoted(name)}>{data('n', self.node_fields, fields)}</node>"
        for number, (head, tail, fields) in enumerate(self.edges, 1):
            ends = f"source={quoted(head)} target={quoted(tail)}"
            yield f'<edge id="fact{number}" {ends}>{data("e", self.edge_fields, fields)}</edge>'
        yield "</graph>\n</graphml>"


class Neo4jWriter(_GraphWriter):
    def start(self) -> None:
        super().start()
        self.files = self.output.file("nodes.csv"), self.output.file("relationships.csv")

    def finish(self) -> None:
        nodes = (
            ([name, f"{fields['kind'].title()};{_identifier(fields['type'])}"], fields)
            for name, fields in self.nodes.items()
        )
        edges = (
            ([head, tail, _identifier(fields["label"]).upper()], fields) for head, tail, fields in self.edges
        )
        self._save(self.files[0], ["id:ID", ":LABEL"], self.node_fields, nodes)
        self._save(self.files[1], [":START_ID", ":END_ID", ":TYPE"], self.edge_fields, edges)

    def _save(
        self,
        stream: BinaryIO,
        first: list[str],
        declared: dict[str, str],
        rows: Iterable[tuple[list[str], Record]],
    ) -> None:
        writer = csv.writer(codecs.getwriter("utf-8")(stream), lineterminator="\n")
        writer.writerow([*first, *(f"{_identifier(name)}:{kind}" for name, kind in declared.items())])
        for cells, fields in rows:
            writer.writerow([self._one_line(plain(cell)) for cell in (*cells, *map(fields.get, declared))])

    def _one_line(self, cell: str) -> str:
        """The importer refuses a cell of several lines unless it is given a slow option."""
        if "\n" not in cell and "\r" not in cell:
            return cell
        self.losses.add("cells written with spaces for their line ends")
        return cell.replace("\n", " ").replace("\r", " ")


def _identifier(label: str) -> str:
    """A name that Cypher reads without backticks, and that holds none of the importer's delimiters."""
    return re.sub(r"\W+", "_", label) or "_"
