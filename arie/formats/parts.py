"""Views of a record that several formats need."""

from collections.abc import Iterable
from typing import Any

from arie.records import RESULT_KEYS, SAME_AS, WORKING_KEYS, Record

FACT_KEYS = ("entities", "relations", "events")
# A record has this key, set to true, if its text is another format's words joined by spaces.
TOKENIZED = "tokenized"
# The type of a mention whose source gives it none.
UNTYPED = "ENTITY"
ACE_KINDS = {"NAM": "name", "NOM": "nominal", "PRO": "pronoun", "VALUE": "value"}

_RESERVED = frozenset({"text", "sentences", TOKENIZED, *RESULT_KEYS, *WORKING_KEYS})
_STRUCTURE = frozenset("id start end text type subtype head tail arguments entity role".split())


def own_keys(record: Record) -> Record:
    """The id, and the keys that arie does not reserve."""
    return {key: value for key, value in record.items() if key not in _RESERVED}


def extra_fields(item: Record) -> Record:
    """What an entity, relation, event or argument has beyond its span, label and ends."""
    return {key: value for key, value in item.items() if key not in _STRUCTURE and value is not None}


def arguments_of(record: Record) -> list[Record]:
    return [argument for event in record.get("events", ()) for argument in event.get("arguments", ())]


def by_id(record: Record) -> dict[Any, Record]:
    return {entity["id"]: entity for entity in record.get("entities", ())}


def chain_same_as(entities: Iterable[Record]) -> None:
    """Make each of one thing's mentions point at the one before it."""
    previous = None
    for entity in sorted(entities, key=lambda entity: (entity["start"], entity["end"])):
        if previous and previous is not entity:
            entity[SAME_AS] = previous["id"]
        previous = entity
