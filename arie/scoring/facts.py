"""A record's facts, as one set for each task (El Khbir 2024, section 3.4)."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from arie.errors import RecordError
from arie.records import Record, Span
from arie.scoring.settings import THESIS, Settings

VALUE_ROLES = ("Time", "Money")
ANY_LABEL = "*"


class Fact(NamedTuple):
    spans: tuple[Span, ...]  # a mention; a relation's two ends; an argument and, if strict, its trigger
    given: tuple[str, ...]  # labels that must be right too: a role's event, a strict relation's ends
    label: str


_new_fact = partial(tuple.__new__, Fact)  # twice as quick as calling the class

Facts = dict[str, dict[Fact, float]]  # task: {fact: its score}


def labelled_tasks(record: Record) -> list[str]:
    """An absent list means "not labelled"; an empty one means "none"."""
    tasks = ["entity", "value"] if "entities" in record else []
    if "relations" in record:
        tasks.append("relation")
    if "events" in record:
        tasks.append("trigger")
        if all("arguments" in event for event in record["events"]):
            tasks += ("role", "value-role")
    return tasks


def facts_of(record: Record, settings: Settings = THESIS) -> Facts:
    """The keys are the tasks that the record is labelled for, or has a fact of."""
    facts: Facts = defaultdict(dict, {task: {} for task in labelled_tasks(record)})
    filtered = settings.only or settings.ignore
    for task, item, spans, given, label, event in _statements(record, settings):
        if filtered and not _passes(settings, _names(label) | _names(event)):
            continue
        score = item.get("score")
        if score is None:
            score = 1.0
        elif not isinstance(score, float | int):
            score = _as_score(score)
        fact = _new_fact((spans, given, ANY_LABEL if settings.identification else _shown(label, settings)))
        known = facts[task]
        if known.setdefault(fact, score) < score:
            known[fact] = score
    return dict(facts)


def scored_label(item: Record, settings: Settings) -> str:
    return ANY_LABEL if settings.identification else _shown(_label(item, settings), settings)


def label_names(record: Record, settings: Settings) -> set[str]:
    """Every name by which an option could refer to one of the record's labels, mapped or not."""
    labels = {label for own in (THESIS, settings) for *_, label, _ in _statements(record, own)}
    return {name for label in labels for name in _names(label)}


Label = tuple[str, str]  # type, and subtype or ""
# The task, the record's item, the fact's spans and given labels, its own label, and its event's.
Statement = tuple[str, Record, tuple[Span, ...], tuple[str, ...], Label, Label]
_NO_EVENT = ("", "")


def _statements(record: Record, settings: Settings) -> Iterator[Statement]:
    entities: dict[Any, tuple[Span, Label]] = {}
    for entity in record.get("entities", ()):
        span, label = entities[entity["id"]] = (entity["start"], entity["end"]), _label(entity, settings)
        yield "value" if entity.get("kind") == "value" else "entity", entity, (span,), (), label, _NO_EVENT
    for relation in record.get("relations", ()):
        ends, label = [entities[relation["head"]], entities[relation["tail"]]], _label(relation, settings)
        if not settings.strict or not _names(label).isdisjoint(settings.symmetric):
            ends.sort()
        typed = settings.strict and not settings.identification
        given = tuple(_shown(end, settings) for _, end in ends) if typed else ()
        yield "relation", relation, (ends[0][0], ends[1][0]), given, label, _NO_EVENT
    for event in record.get("events", ()):
        trigger, label = (event["start"], event["end"]), _label(event, settings)
        yield "trigger", event, (trigger,), (), label, _NO_EVENT
        for argument in event.get("arguments", ()):
            span, role = entities[argument["entity"]][0], argument["role"].strip()
            role = settings.label_map.get(role, role)
            task = "value-role" if role in VALUE_ROLES else "role"
            spans = (span, trigger) if settings.strict else (span,)
            yield task, argument, spans, (_shown(label, settings),), (role, ""), label


def _label(item: Record, settings: Settings) -> Label:
    main, subtype = item["type"].strip(), (item.get("subtype") or "").strip()
    if not settings.label_map:
        return main, subtype
    if subtype and (mapped := settings.label_map.get(f"{main}/{subtype}")):
        main, _, subtype = mapped.partition("/")
    elif mapped := settings.label_map.get(main):
        main, _, mapped_subtype = mapped.partition("/")
        subtype = mapped_subtype or subtype
    return main, subtype


def _shown(label: Label, settings: Settings) -> str:
    return "/".join(label) if settings.subtypes and label[1] else label[0]


def _names(label: Label) -> set[str]:
    return {label[0], "/".join(label)} if label[1] else {label[0]}


def _passes(settings: Settings, names: set[str]) -> bool:
    return names.isdisjoint(settings.ignore) and not (settings.only and names.isdisjoint(settings.only))


def _as_score(score: Any) -> float:
    try:
        return float(score)
    except (TypeError, ValueError):
        raise RecordError(f'the "score" {score!r} is not a number; give a probability, or none') from None
