"""A record reduced to what is drawn: marks on the text, and arcs between marks."""

from dataclasses import dataclass, field
from decimal import Decimal

from arie.records import SAME_AS, Record, is_failed, label_of, require
from arie.streams.jsonl import dump_json
from arie.text.sentences import split_sentences

ENTITY, EVENT, RELATION, ARGUMENT = "entity", "event", "relation", "argument"


@dataclass(slots=True)
class Mark:
    group: str  # ENTITY or EVENT
    start: int
    end: int
    label: str
    score: float | None = None
    quality: str | None = None  # an entity's kind, or an event's realis
    value: str | None = None
    cluster: int | None = None  # an index into the view's clusters
    status: str | None = None  # against gold: "correct", "missed" or "spurious"


@dataclass(slots=True)
class Arc:
    group: str  # RELATION, ARGUMENT or SAME_AS
    source: int  # indexes into the view's marks
    target: int
    label: str
    score: float | None = None
    status: str | None = None


@dataclass(slots=True)
class View:
    id: str
    text: str = ""
    date: str | None = None
    problem: str | None = None
    sentences: list[list[int]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    clusters: list[str] = field(default_factory=list)  # their names


def view_of(record: Record, min_score: float = 0.0) -> View:
    """Whatever scores under `min_score` is left out, with the arcs that it ends."""
    name = str(record.get("id", ""))
    if is_failed(record):
        return View(name, problem=str(record["error"]))
    if "events" not in record:
        require(record, "entities")
    text, written = record["text"], record.get("date")
    sentences = record.get("sentences") or split_sentences(text)
    view = View(name, text, written if isinstance(written, str) else None, None, sentences)

    cluster_of = {}
    for cluster in record.get("clusters", ()):
        cluster_of.update(dict.fromkeys(cluster["mentions"], len(view.clusters)))
        view.clusters.append(str(cluster.get("name", "")))

    def is_kept(item: Record) -> bool:
        return (score := _score(item)) is None or score >= min_score

    def add_mark(group: str, item: Record, quality: str, cluster: int | None = None) -> int:
        span = item["start"], item["end"]
        view.marks.append(
            Mark(group, *span, label_of(item), _score(item), item.get(quality), _value(item), cluster)
        )
        return len(view.marks) - 1

    def add_arc(group: str, source: int | None, target: int | None, label: str, item: Record) -> None:
        if source is not None and target is not None and is_kept(item):
            view.arcs.append(Arc(group, source, target, label, _score(item)))

    entities = list(filter(is_kept, record.get("entities", ())))
    at = {e["id"]: add_mark(ENTITY, e, "kind", cluster_of.get(e["id"])) for e in entities}
    for entity in entities:
        add_arc(SAME_AS, at[entity["id"]], at.get(entity.get(SAME_AS)), SAME_AS, {})
    for relation in record.get("relations", ()):
        add_arc(RELATION, at.get(relation["head"]), at.get(relation["tail"]), label_of(relation), relation)
    for event in filter(is_kept, record.get("events", ())):
        trigger = add_mark(EVENT, event, "realis")
        for argument in event.get("arguments", ()):
            add_arc(ARGUMENT, trigger, at.get(argument["entity"]), argument["role"], argument)
    return view


def _score(item: Record) -> float | None:
    score = item.get("score")
    return float(score) if isinstance(score, int | float | Decimal) else None


def _value(item: Record) -> str | None:
    value = item.get("value")
    if value is None:
        return None
    parts = value.values() if isinstance(value, dict) else [value]
    return " ".join(part if isinstance(part, str) else dump_json(part).decode().strip() for part in parts)
