"""What the tests of `arie convert` share."""

import copy
import io

import orjson

from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.reading import read_format
from arie.formats.writing import write_format
from arie.records import check_record, label_of
from arie.streams.reading import Item, ReadOptions


def at(text, words, name, label, **fields):
    """A mention of the first `words` in `text`."""
    start, (main, _, subtype) = text.index(words), label.partition("/")
    span = {"id": name, "start": start, "end": start + len(words), "text": words, "type": main}
    return span | ({"subtype": subtype} if subtype else {}) | fields


def arrest(name="news/1", verb="اعتقلت", realis="actual"):
    text = f"{verb} الشرطة المصرية صحفيا بالقاهرة أمس. ثم أطلقته 🎉 بعد إطلاق النار."
    roles = {"e1": "Agent", "e3": "Person", "e4": "Place", "e5": "Time"}
    pronoun = text.index("أطلقته") + 5
    return {
        "id": name,
        "text": text,
        "date": "2031-04-09",
        "entities": [
            at(text, "الشرطة", "e1", "ORG", kind="nominal", score=0.9),
            at(text, "المصرية", "e2", "GPE", kind="name"),
            at(text, "صحفيا", "e3", "PER", kind="nominal"),
            at(text, "القاهرة", "e4", "GPE/City", kind="name"),
            at(text, "أمس", "e5", "DATE", kind="value"),
            {
                "id": "e6",
                "start": pronoun,
                "end": pronoun + 1,
                "type": "PER",
                "kind": "pronoun",
                "same_as": "e3",
            },
        ],
        "relations": [
            {"type": "PART-WHOLE", "subtype": "Subsidiary", "head": "e1", "tail": "e2", "score": 0.8}
        ],
        "events": [
            at(text, verb, "v1", "Justice/Arrest-Jail", realis=realis, score=0.7)
            | {"arguments": [{"entity": entity, "role": role} for entity, role in roles.items()]},
            at(text, "إطلاق النار", "v2", "Conflict/Attack", realis="actual", arguments=[]),
        ],
    }


def facts(record):
    """Each list as a set, with spans in place of ids."""
    spans = {e["id"]: (e["start"], e["end"]) for e in record.get("entities", ())}
    events = record.get("events", ())
    return {
        "entities": {(*spans[e["id"]], label_of(e)) for e in record.get("entities", ())},
        "relations": {(spans[r["head"]], spans[r["tail"]], label_of(r)) for r in record.get("relations", ())},
        "events": {(e["start"], e["end"], label_of(e)) for e in events},
        "arguments": {(e["start"], spans[a["entity"]], a["role"]) for e in events for a in e["arguments"]},
    }


def named(record):
    return [(entity["text"], label_of(entity)) for entity in record["entities"]]


def counted(losses, words):
    return sum(count for what, count in losses.counts.items() if words in what)


def _options(settings):
    reading = {key: settings.pop(key) for key in ReadOptions.__dataclass_fields__ if key in settings}
    return FormatOptions(ReadOptions(**reading), **settings)


def read(form, path, content=None, **settings):
    """The records and losses of `path`, which is first given `content`: text, bytes or JSON."""
    if content is not None:
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(content if isinstance(content, bytes) else orjson.dumps(content))
    losses = Losses()
    return [item.record for item in read_format(form, [str(path)], _options(settings), losses)], losses


def write(form, records, folder=None, **settings):
    """What was written, unless it went to `folder`, and the losses."""
    stream, losses = io.BytesIO(), Losses()
    for record in records:
        check_record(record)
    items = [Item(f"in:{number}", copy.deepcopy(record), "") for number, record in enumerate(records, 1)]
    write_format(form, items, folder or stream, _options(settings), losses)
    return stream.getvalue().decode(), losses
