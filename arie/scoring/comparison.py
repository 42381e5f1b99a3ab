"""Gold documents, and their facts beside a system's."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from arie.records import Record, is_failed
from arie.scoring.facts import Facts, facts_of, labelled_tasks, scored_label
from arie.scoring.mentions import aligned, prepared
from arie.scoring.settings import Settings


class Comparison(NamedTuple):
    """`wanted` and `found` have the same keys: the tasks that `gold` is labelled for."""

    gold: Record
    wanted: Facts
    found: Facts


class Comparer:
    def __init__(self, gold: Iterable[Record], settings: Settings) -> None:
        self.settings = settings
        kinds = defaultdict(set)
        for record in gold:
            for entity in record.get("entities", ()):
                kinds[self._type(entity)].add(entity.get("kind") or None)
        self._kindless_types = {name for name, seen in kinds.items() if seen == {None}}
        self._value_types = {name for name, seen in kinds.items() if seen == {"value"}}

    def compare(self, gold: Record, predicted: Record | None) -> Comparison:
        """With no prediction, or a failed one, every gold fact is a miss."""
        settings = self.settings
        ready = prepared(gold, gold, settings)
        facts = facts_of(ready, settings)
        wanted = {t: facts[t] for t in labelled_tasks(gold) if not settings.tasks or t in settings.tasks}
        facts = {} if predicted is None or is_failed(predicted) else self._found(predicted, ready)
        found = {task: facts.get(task, {}) for task in wanted}
        if least := settings.min_score:
            found = {task: {f: s for f, s in own.items() if s >= least} for task, own in found.items()}
        return Comparison(gold, wanted, found)

    def _found(self, predicted: Record, gold: Record) -> Facts:
        if "entities" in predicted:
            predicted = predicted | {"entities": list(map(self._in_gold_task, predicted["entities"]))}
        predicted = prepared(predicted, gold, self.settings)
        if self.settings.tolerant:
            predicted = aligned(predicted, gold, partial(scored_label, settings=self.settings))
        return facts_of(predicted, self.settings)

    def _in_gold_task(self, entity: Record) -> Record:
        """`kind` is optional, so a right DATE must not be wrong because only one side calls it a value."""
        kind = entity.get("kind")
        if kind == "value" and self._type(entity) in self._kindless_types:
            return entity | {"kind": None}
        if not kind and self._type(entity) in self._value_types:
            return entity | {"kind": "value"}
        return entity

    def _type(self, entity: Record) -> str:
        name: str = entity["type"]
        return self.settings.label_map.get(name, name)
