"""The record: its reserved keys and the checks on their shapes. See docs/record.md."""

from collections.abc import Callable
from operator import index
from typing import Any

from arie.errors import RecordError

Record = dict[str, Any]
Span = tuple[int, int]

MAX_TEXT_BYTES = 20 * 2**20
RESULT_KEYS = ("entities", "relations", "events", "clusters")
WORKING_KEYS = ("tokens", "nodes", "edges", "arie")
SAME_AS = "same_as"

_ADDED_BY = {
    "sentences": "segment",
    "tokens": "tokenize",
    "nodes": "tag-nodes",
    "edges": "classify-edges",
    "entities": "decode",
}


def is_failed(record: Record) -> bool:
    """Whether this stands in for a bad record that `--on-error keep` let through."""
    return "error" in record and "raw" in record and "text" not in record


def require(record: Record, key: str) -> Any:
    if key not in record:
        raise RecordError(f'no "{key}" key; run `arie {_ADDED_BY[key]}` first')
    return record[key]


def discard(record: Record, *keys: str) -> None:
    for key in keys:
        record.pop(key, None)


def label_of(item: Record) -> str:
    """`Type` or `Type/Subtype`, for an entity, a relation or an event."""
    return f"{item['type']}/{item['subtype']}" if item.get("subtype") else item["type"]


def label_fields(label: str) -> dict[str, str]:
    main, _, subtype = label.partition("/")
    return {"type": main, "subtype": subtype} if subtype else {"type": main}


def best_label(scores: dict[str, float]) -> str | None:
    """The likeliest label; ties go to the first by name, so the keys' order never matters."""
    if len(scores) == 1:  # as most are
        return next(iter(scores))
    return min(scores, key=lambda label: (-scores[label], label), default=None)


def check_record(record: Record) -> None:
    """Raise RecordError unless `text`, `id` and every reserved key have their documented shapes."""
    text = record.get("text")
    if not isinstance(text, str):
        cause = '"text" is not a string' if "text" in record else 'no "text" key'
        raise RecordError(f"{cause}; give each record a text, or name its field with --text-key")
    if len(text) > MAX_TEXT_BYTES // 4 and len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise RecordError("the text is over the limit of 20 MB; split it into several records")
    if "id" in record and not _is_id(record["id"]):
        raise RecordError('"id" must be a string or an integer; move it with --rename id=NEW')
    for key, check in _CHECKS.items():
        if key in record:
            try:
                check(record, record[key])
            except (TypeError, KeyError, ValueError, AttributeError) as error:
                detail = f" (an item has no {error})" if isinstance(error, KeyError) else ""
                raise RecordError(
                    f'"{key}" is a reserved key and does not have arie\'s shape{detail}; '
                    f"if it is your own, move it with --rename {key}=NEW"
                ) from None


def _is_id(value: Any) -> bool:
    return isinstance(value, str | int) and not isinstance(value, bool)


def _expect(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _check_span(key: str, start: Any, end: Any, length: int) -> None:
    if type(start) is not int or type(end) is not int:
        if not all(
            isinstance(offset, int | float | str) and str(offset)[:1].isdigit() for offset in (start, end)
        ):
            raise TypeError
        raise RecordError(f'"{key}" has the offsets {start!r} and {end!r}; write them as integers')
    if not 0 <= start < end <= length:
        raise RecordError(
            f'"{key}" has offsets [{start}, {end}), empty or outside the text of {length} '
            "characters; count code points, end exclusive"
        )


def _ordered_spans(key: str) -> Callable[[Record, Any], None]:
    def check(record: Record, spans: Any) -> None:
        floor, length = 0, len(record["text"])
        for start, end in _expect(spans, list):
            if not (type(start) is type(end) is int and floor <= start < end <= length):
                _check_span(key, start, end, length)
                raise RecordError(f'"{key}" overlap or are out of order at [{start}, {end}); sort them')
            floor = end

    return check


def _check_scores(key: str, scores: Any) -> None:
    for score in scores.values():
        if not 0 <= score <= 1:
            raise RecordError(f'"{key}" has the score {score}; scores are probabilities, 0 to 1')


def _check_nodes(record: Record, nodes: Any) -> None:
    length = len(record["text"])
    for node in _expect(nodes, list):
        _check_span("nodes", node["start"], node["end"], length)
        _check_scores("nodes", node["scores"])
        if node["role"] not in ("entity", "trigger"):
            raise RecordError(f'a node has the role {node["role"]!r}; use "entity" or "trigger"')


def _check_edges(record: Record, edges: Any) -> None:
    count = len(record.get("nodes", ()))
    for edge in _expect(edges, list):
        source, target = index(edge["source"]), index(edge["target"])
        if not (0 <= source < count and 0 <= target < count):
            raise RecordError(
                f"an edge joins nodes {source} and {target}, but there are {count} nodes; "
                "run `arie classify-edges` again"
            )
        _check_scores("edges", edge["scores"])


def _check_labelled(item: Any) -> None:
    # Joining is the quickest test that all are strings.
    "".join((item["type"], item.get("subtype") or "", item.get("kind") or "", item.get("realis") or ""))


def _check_mentions(key: str, record: Record, mentions: Any) -> None:
    text, seen = record["text"], set()
    for mention in _expect(mentions, list):
        name, start, end = mention["id"], mention["start"], mention["end"]
        _check_span(key, start, end, len(text))
        _check_labelled(mention)
        if name in seen:
            raise RecordError(f'"{key}" repeats the id {name!r}; give each mention its own')
        seen.add(name)
        if "text" in mention and mention["text"] != text[start:end]:
            raise RecordError(
                f"mention {name!r} has the text {mention['text']!r} but its offsets give "
                f"{text[start:end][:60]!r}; count code points, end exclusive"
            )


def _check_references(key: str, record: Record, names: list[Any]) -> None:
    if names:
        known = {entity["id"] for entity in record.get("entities", ())}
        for name in names:
            if name not in known:
                raise RecordError(f'"{key}" refers to {name!r}, which is not an id in "entities"')


def _check_entities(record: Record, entities: Any) -> None:
    _check_mentions("entities", record, entities)
    links = [entity[SAME_AS] for entity in entities if entity.get(SAME_AS) is not None]
    _check_references(SAME_AS, record, links)


def _check_relations(record: Record, relations: Any) -> None:
    for relation in _expect(relations, list):
        _check_labelled(relation)
    _check_references("relations", record, [r[end] for r in relations for end in ("head", "tail")])


def _check_events(record: Record, events: Any) -> None:
    _check_mentions("events", record, events)
    arguments = [a for event in events for a in _expect(event.get("arguments", []), list)]
    for argument in arguments:
        _expect(argument["role"], str)
    _check_references("events", record, [argument["entity"] for argument in arguments])


def _check_clusters(record: Record, clusters: Any) -> None:
    names = [name for cluster in _expect(clusters, list) for name in cluster["mentions"]]
    _check_references("clusters", record, names)


def _check_stamp(record: Record, stamp: Any) -> None:
    model = stamp.get("model", "")  # an ensemble's is a list
    for name in (
        stamp.get("scheme", ""),
        stamp.get("schema", ""),
        *(model if type(model) is list else [model]),
    ):
        _expect(name, str)


def _refuse(record: Record, value: Any) -> None:
    raise TypeError


_CHECKS: dict[str, Callable[[Record, Any], None]] = {
    "sentences": _ordered_spans("sentences"),
    "tokens": _ordered_spans("tokens"),
    "nodes": _check_nodes,
    "edges": _check_edges,
    "entities": _check_entities,
    "relations": _check_relations,
    "events": _check_events,
    "clusters": _check_clusters,
    "arie": _check_stamp,
    "error": _refuse,
}
