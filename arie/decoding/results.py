"""A chosen graph, written as a record's `entities`, `relations` and `events`."""

from functools import lru_cache, partial

from arie.decoding.greedy import Choice
from arie.records import SAME_AS, Record, label_fields
from arie.schema import Schema

COPIED_FIELDS = ("kind", "realis", "value", "rule")

# Labels and three-decimal scores repeat, and looking them up is quicker than working them out.
_label_fields = lru_cache(2**10)(label_fields)
_rounded = lru_cache(2**12, typed=True)(partial(round, ndigits=3))


def write_results(record: Record, choice: Choice, schema: Schema | None) -> None:
    """Add every list that the schema has, and any other that is not empty."""
    text, nodes = record["text"], record["nodes"]
    entities: list[Record] = []
    events: list[Record] = []
    mentions = {}
    for at in sorted(choice.labels, key=lambda at: (nodes[at]["start"], -nodes[at]["end"])):
        node, label = nodes[at], choice.labels[at]
        listed, prefix = (entities, "e") if node["role"] == "entity" else (events, "v")
        start, end = node["start"], node["end"]
        mention = mentions[at] = {
            "id": f"{prefix}{len(listed) + 1}",
            "start": start,
            "end": end,
            "text": text[start:end],
            **_label_fields(label),
        }
        for key in COPIED_FIELDS:
            if key in node:
                mention[key] = node[key]
        mention["score"] = _rounded(node["scores"][label])
        if listed is events:
            mention["arguments"] = []
        listed.append(mention)

    scores = {(edge["source"], edge["target"]): edge["scores"] for edge in record.get("edges", ())}
    relations = []
    place = {at: rank for rank, at in enumerate(mentions)}
    for source, target, label in sorted(choice.edges, key=lambda edge: (place[edge[0]], place[edge[1]])):
        head, tail, score = mentions[source], mentions[target]["id"], _rounded(scores[source, target][label])
        if "arguments" in head:
            head["arguments"].append({"entity": tail, "role": label, "score": score})
        elif label == SAME_AS:
            head[SAME_AS] = tail
        else:
            relations.append({**_label_fields(label), "head": head["id"], "tail": tail, "score": score})

    if entities or not schema or schema.entity_labels:
        record["entities"] = entities
    if relations or (schema.relations if schema else "edges" in record):
        record["relations"] = relations
    if events or (schema.events if schema else "edges" in record):
        record["events"] = events
