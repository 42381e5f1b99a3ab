"""Label Studio's tasks: predictions out, corrections in. Its offsets count code points, as arie's do."""

from typing import Any

from arie.errors import RecordError
from arie.formats.building import mention
from arie.formats.label_sets import LabelSets
from arie.formats.losses import Losses
from arie.formats.markup import xml_attribute
from arie.formats.options import FormatOptions
from arie.formats.output import JsonArray, Writer
from arie.formats.parts import FACT_KEYS, TOKENIZED, by_id, own_keys
from arie.formats.sources import expect, json_reader
from arie.formats.standoff import LABELLED, same_words, without_unlabelled
from arie.records import SAME_AS, Record, label_fields, label_of

# The control that labels each list's regions has that list's name; these are their choices.
_CHOICES = {"entities": "kind", "events": "realis"}


def _choose_labels(task: Record, options: FormatOptions, losses: Losses) -> tuple[Record | None, bool]:
    """The annotation or prediction to read, and whether it is a prediction."""
    done = [a for a in task.get("annotations") or task.get("completions") or () if not a.get("was_cancelled")]
    predictions = [p for p in task.get("predictions") or () if isinstance(p, dict)]  # exports may give ids
    if done and options.labels != "predicted":
        losses.add("annotations left out for a ground truth or a later one", len(done) - 1)
        return max(
            reversed(done), key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at") or "")
        ), False
    if predictions and options.labels != "gold":
        unchecked = (
            "tasks with no annotation, read from their prediction (--labels gold leaves them unlabelled)"
        )
        losses.add(unchecked, options.labels == "any")
        return predictions[-1], True
    losses.add("tasks read as not labelled")
    return None, False


def _convert(task: Record, options: FormatOptions, losses: Losses) -> Record:
    key = options.reading.text_key
    if "data" not in task:
        raise RecordError('no "data" key; export from Label Studio as JSON, not JSON-MIN')
    if not isinstance(task["data"].get(key), str):
        raise RecordError(f"the task's data has no \"{key}\" string; name the text's field with --text-key")
    record = {options.reading.renames.get(name, name): v for name, v in task["data"].items() if name != key}
    record = ({"id": task["id"]} if "id" in task else {}) | record | {"text": task["data"][key]}
    chosen, predicted = _choose_labels(task, options, losses)
    if chosen is None:
        return without_unlabelled(record | {LABELLED: []})
    labelled = record.get(LABELLED, []) + ["entities"] * (not predicted or LABELLED not in record)
    lists = _read_results(expect(chosen["result"], list), record["text"], predicted, losses)
    return without_unlabelled(record | lists | {LABELLED: labelled})


def _read_results(results: list[Record], text: str, predicted: bool, losses: Losses) -> Record:
    lists: dict[str, list[Record]] = {key: [] for key in FACT_KEYS}
    regions: dict[Any, Record] = {}

    def score(result: Record) -> Record:
        """A correction keeps the score of the prediction that it began as, which means nothing now."""
        return {"score": result["score"]} if predicted and result.get("score") is not None else {}

    for result in results:
        if result["type"] != "labels":
            continue
        value, key = result["value"], "events" if result.get("from_name") == "events" else "entities"
        start, end = expect(value["start"], int), expect(value["end"], int)
        given, found = (
            words.replace("\\n", "") for words in (value.get("text") or text[start:end], text[start:end])
        )
        if not same_words(given, found):
            raise RecordError(
                f"a region is {given[:60]!r} but its offsets give {found[:60]!r}; count code points"
            )
        losses.add("regions dropped for having no label", not value.get("labels"))
        for label in expect(value.get("labels", []), list):
            name = f"{'v' if key == 'events' else 'e'}{len(lists[key]) + 1}"
            found_mention = mention(name, text, start, end, label) | score(result)
            lists[key].append(found_mention | {"arguments": []} if key == "events" else found_mention)
            regions.setdefault(result.get("id"), lists[key][-1])
    for result in results:
        if result["type"] == "relation":
            _read_relation(result, regions, lists["relations"], score(result), losses)
        elif result["type"] == "choices" and result.get("from_name") in _CHOICES.values():
            if result.get("id") in regions and result["value"]["choices"]:
                regions[result["id"]][result["from_name"]] = result["value"]["choices"][0]
        elif result["type"] != "labels":
            losses.add(f"results of the type {result['type']} dropped")
    return lists


def _read_relation(
    result: Record, regions: dict[Any, Record], relations: list[Record], score: Record, losses: Losses
) -> None:
    head, tail = regions.get(result["from_id"]), regions.get(result["to_id"])
    if not (head and tail and result.get("labels")) or ("arguments" in head and "arguments" in tail):
        losses.add("relations dropped for having no label, or no entity at an end")
        return
    # An argument may be drawn from either end.
    if "arguments" in tail or (result.get("direction") == "left" and "arguments" not in head):
        head, tail = tail, head
    for label in expect(result["labels"], list):
        if "arguments" in head:
            head["arguments"].append({"entity": tail["id"], "role": label} | score)
        elif label == SAME_AS:
            losses.add("same_as links dropped, since an entity has one", SAME_AS in head)
            head[SAME_AS] = tail["id"]
        else:
            relations.append({**label_fields(label), "head": head["id"], "tail": tail["id"]} | score)
            losses.add("two-way relations read one way", result.get("direction") == "bi")


read_label_studio = json_reader("Label Studio's JSON", _convert)


class LabelStudioWriter(Writer):
    def start(self) -> None:
        self.labels = LabelSets(self.options.schema)
        self.array = JsonArray(self.output.main("tasks.json"))
        self.config = self.output.file("config.xml") if self.output.folder else None

    def write(self, record: Record) -> None:
        self.losses.drop_facts(
            record,
            entities=("kind", "score", SAME_AS),
            relations=("score",),
            events=("realis", "score"),
            arguments=("score",),
        )
        self.labels.add(record)
        data = own_keys(record) | {
            key: record[key] for key in ("text", "sentences", TOKENIZED) if key in record
        }
        data[LABELLED] = [key for key in FACT_KEYS if key in record]
        predictions = [{"model_version": "arie", "result": _results(record)}] if data[LABELLED] else []
        self.array.append({"data": data, "predictions": predictions})

    def finish(self) -> None:
        self.array.close()
        if self.config:
            self.config.write(self._configuration().encode())

    def _configuration(self) -> str:
        def control(tag: str, attributes: str, values: Any) -> list[str]:
            items = [f"    <{tag} value={xml_attribute(value, self.losses)}/>" for value in sorted(values)]
            return [f"  <{tag}s{attributes}>", *items, f"  </{tag}s>"]

        labels = self.labels
        lines = ["<View>", "  <Style>.htx-text { white-space: pre-wrap; unicode-bidi: plaintext; }</Style>"]
        lines += control("Relation", ' choice="multiple"', labels.relations.union(*labels.events.values()))
        shown = [
            (key, found) for key, found in (("entities", labels.entities), ("events", labels.events)) if found
        ]
        for key, found in shown:
            lines += control("Label", f' name="{key}" toName="text"', found)
        lines.append('  <Text name="text" value="$text"/>')
        for key, _ in shown:
            when = f'perRegion="true" visibleWhen="region-selected" whenTagName="{key}"'
            values = labels.kinds if key == "entities" else labels.realis
            lines += control("Choice", f' name="{_CHOICES[key]}" toName="text" {when}', values)
        return "\n".join([*lines, "</View>", ""])


def _results(record: Record) -> list[Record]:
    results: list[Record] = []
    names = {name: f"e{number}" for number, name in enumerate(by_id(record), 1)}

    def score(item: Record) -> Record:
        return {"score": item["score"]} if "score" in item else {}

    def region(name: str, key: str, item: Record) -> None:
        span = {
            "start": item["start"],
            "end": item["end"],
            "text": record["text"][item["start"] : item["end"]],
        }
        common = {"id": name, "to_name": "text"}
        value = span | {"labels": [label_of(item)]}
        results.append(common | {"from_name": key, "type": "labels", "value": value} | score(item))
        if choice := item.get(_CHOICES[key]):
            value = span | {"choices": [choice]}
            results.append(common | {"from_name": _CHOICES[key], "type": "choices", "value": value})

    links = [(names[r["head"]], r["tail"], label_of(r), score(r)) for r in record.get("relations", ())]
    for name, entity in by_id(record).items():
        region(names[name], "entities", entity)
        if entity.get(SAME_AS) is not None:
            links.append((names[name], entity[SAME_AS], SAME_AS, {}))
    for number, event in enumerate(record.get("events", ()), 1):
        region(f"v{number}", "events", event)
        links += [(f"v{number}", a["entity"], a["role"], score(a)) for a in event.get("arguments", ())]
    # Label Studio keeps one relation between two regions, with any number of labels.
    arrows: dict[tuple[str, str], Record] = {}
    for head, tail, label, fields in links:
        arrow = {
            "type": "relation",
            "from_id": head,
            "to_id": names[tail],
            "direction": "right",
            "labels": [],
        }
        arrows.setdefault((head, names[tail]), arrow | fields)["labels"].append(label)
    return [*results, *arrows.values()]
