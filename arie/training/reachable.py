"""The gold that is left after segmentation, and after tokenization: the best that a model could write."""

from collections.abc import Iterable

from arie.records import SAME_AS, Record
from arie.runtime.joined_labels import part_spans
from arie.text.words import WORD
from arie.training.examples import layers_of
from arie.training.projection import Joins, never, project, sentence_of

_MENTION_KEYS = ("entities", "events")


def within_sentences(record: Record) -> Record:
    """`record`, which has sentences, without the mentions and edges that cross them."""
    kept = {
        key: [mention for mention in record[key] if sentence_of(record, mention) is not None]
        for key in _MENTION_KEYS
        if key in record
    }
    return _with_mentions(record, kept)


def on_tokens(record: Record, joins: Joins = never) -> Record:
    """`record`, which has tokens, as training sees it. Joined mentions are cut as a model would cut them."""
    kept = {}
    for key in _MENTION_KEYS:
        if key in record:
            by_span: dict[tuple[int, int], Record] = {}  # a span is one node, however deep
            for layer in layers_of(record[key]):
                for group in project(record, layer, joins if key == "entities" else never):
                    for mention in _apart(record["text"], group):
                        by_span.setdefault((mention["start"], mention["end"]), mention)
            kept[key] = [by_span[span] for span in sorted(by_span)]
    return _with_mentions(record, kept)


def _apart(text: str, group: list[Record]) -> Iterable[Record]:
    start, end = group[0]["start"], group[-1]["end"]
    *_, last_word = WORD.finditer(text, start, end)
    for mention, (low, high) in zip(
        group, part_spans(text, start, last_word.span(), len(group)), strict=False
    ):
        yield mention | {"start": low, "end": high, "text": text[low:high]}


def _with_mentions(record: Record, kept: dict[str, list[Record]]) -> Record:
    """An edge stays if both of its ends do, in one sentence."""
    homes = {entity["id"]: sentence_of(record, entity) for entity in kept.get("entities", ())}

    def is_beside(name: object, home: int | None) -> bool:
        return name in homes and homes[name] == home

    def linked(entity: Record) -> Record:
        is_kept = is_beside(entity.get(SAME_AS), homes[entity["id"]])
        return {key: value for key, value in entity.items() if key != SAME_AS or is_kept}

    def argued(event: Record) -> Record:
        if "arguments" not in event:
            return event
        home = sentence_of(record, event)
        return event | {"arguments": [a for a in event["arguments"] if is_beside(a["entity"], home)]}

    result = record | {key: list(map(linked if key == "entities" else argued, kept[key])) for key in kept}
    if "relations" in record:
        result["relations"] = [r for r in record["relations"] if is_beside(r["tail"], homes.get(r["head"]))]
    return result
