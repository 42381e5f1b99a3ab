"""Gold and predictions as one view, in which each mark and arc is correct, missed or spurious."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from arie.errors import ArieError, RecordError
from arie.records import SAME_AS, Record, is_failed
from arie.streams.reading import Item
from arie.viewing.views import ARGUMENT, ENTITY, EVENT, RELATION, Arc, Mark, View, view_of

CORRECT, MISSED, SPURIOUS = "correct", "missed", "spurious"

_LISTS = {ENTITY: "entities", EVENT: "events", RELATION: "relations", ARGUMENT: "events"}

Drawn = TypeVar("Drawn", Mark, Arc)


def views_of(items: Iterable[Item], gold: Iterable[Item] | None, min_score: float = 0.0) -> Iterator[View]:
    """Records pair by id. One without a partner is shown with that as its `problem`, never left out."""
    waiting: dict[str, Item] = {}
    for item in gold or ():
        if waiting.setdefault(str(_checked(item).get("id")), item) is not item:
            raise ArieError(
                f"{item.place}: the id {item.record['id']!r} is repeated; give each record its own"
            )
    paired = set()
    for item in items:
        name = str(_checked(item).get("id"))
        partner = waiting.pop(name, None)
        try:
            view = compare_views(partner.record, item.record, min_score) if partner else None
            view = view or view_of(item.record, min_score)
        except RecordError as error:
            places = f"{item.place} or {partner.place}" if partner else item.place
            raise ArieError(f"{places}: {error}") from None
        if gold is not None and not partner and not view.problem:
            view.problem = "an earlier record has this id" if name in paired else "no gold record has this id"
        paired.update([name] * bool(partner))
        yield view
    for item in waiting.values():
        try:
            yield compare_views(item.record, {"error": "no prediction has this id", "raw": ""})
        except RecordError as error:
            raise ArieError(f"{item.place}: {error}") from None


def _checked(item: Item) -> Record:
    if item.problem:
        raise ArieError(f"{item.place}: {item.problem}")
    return item.record


def compare_views(gold: Record, predicted: Record, min_score: float = 0.0) -> View:
    """Spans must be equal, and labels as far as gold gives them. Relations have no direction here."""
    if is_failed(gold):
        raise RecordError("a failed record cannot be gold; mend it or remove it")
    truth, view = view_of(gold), view_of(predicted, min_score)
    if is_failed(predicted):
        view = replace(truth, problem=view.problem, marks=[], arcs=[], clusters=[])
    elif view.text != truth.text:
        raise RecordError("the prediction's text differs from gold's; predict on the gold's own text")

    def place_of_arc(arc: Arc) -> Hashable:
        source, target = view.marks[arc.source], view.marks[arc.target]
        ends = (source.start, source.end), (target.start, target.end)
        return (arc.group, *(sorted(ends) if arc.group == RELATION else ends))

    labelled = {group for group, key in _LISTS.items() if key in gold}
    if gold.get("events") and not any("arguments" in event for event in gold["events"]):
        labelled.remove(ARGUMENT)
    gold_marks = [replace(mark, cluster=None) for mark in truth.marks]
    moved = _merge(view.marks, gold_marks, labelled, lambda mark: (mark.group, mark.start, mark.end))
    gold_arcs = [
        replace(arc, source=moved[arc.source], target=moved[arc.target])
        for arc in truth.arcs
        if arc.group != SAME_AS
    ]
    _merge(view.arcs, gold_arcs, labelled, place_of_arc)
    return view


def _merge(
    predicted: list[Drawn], gold: Sequence[Drawn], labelled: set[str], place: Callable[[Drawn], Hashable]
) -> list[int]:
    """Set each status, and append what was missed. Gives the index at which each gold item now lies."""
    alike: dict[Hashable, list[int]] = {}
    for at, item in enumerate(predicted):
        item.status = SPURIOUS if item.group in labelled else None
        for label in {item.label, item.label.partition("/")[0]}:
            alike.setdefault((place(item), label), []).append(at)
    moved = []
    for item in gold:
        key = place(item), item.label
        if key not in alike:
            alike[key] = [len(predicted)]
            predicted.append(replace(item, status=MISSED, score=None))
        for at in alike[key]:
            if predicted[at].status == SPURIOUS:
                predicted[at].status = CORRECT
        moved.append(alike[key][0])
    return moved
