"""A record's facts, as one set for each task (El Khbir 2024, section 3.4)."""

from collections.abc import Hashable

from arie.records import Record

VALUE_ROLES = ("Time", "Money")

Facts = dict[str, dict[Hashable, float]]  # task: {fact: its score}


def facts_of(record: Record) -> Facts:
    """Only the tasks that the record is labelled for are keys."""
    facts: Facts = {}
    spans = {entity["id"]: (entity["start"], entity["end"]) for entity in record.get("entities", ())}
    if "entities" in record:
        facts |= {"entity": {}, "value": {}}
        for entity in record["entities"]:
            task = "value" if entity.get("kind") == "value" else "entity"
            facts[task][spans[entity["id"]], entity["type"]] = entity.get("score", 1.0)
    if "relations" in record:
        facts["relation"] = {
            (*sorted((spans[relation["head"]], spans[relation["tail"]])), relation["type"]): relation.get(
                "score", 1.0
            )
            for relation in record["relations"]
        }
    if "events" in record:
        events = record["events"]
        facts["trigger"] = {(e["start"], e["end"], e["type"]): e.get("score", 1.0) for e in events}
        if all("arguments" in event for event in events):
            facts |= {"role": {}, "value-role": {}}
            for event in events:
                for argument in event["arguments"]:
                    task = "value-role" if argument["role"] in VALUE_ROLES else "role"
                    fact = (spans[argument["entity"]], argument["role"], event["type"])
                    facts[task][fact] = argument.get("score", 1.0)
    return facts
