"""Records from formats that count in words."""

from collections.abc import Sequence
from typing import Any

from arie.errors import RecordError
from arie.formats.losses import Losses
from arie.formats.parts import TOKENIZED
from arie.formats.sources import expect
from arie.records import Record, Span, label_fields
from arie.text.words import WORD

_EDGE_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\ufeff"


def mention(name: Any, text: str, start: int, end: int, label: str) -> Record:
    if not expect(label, str).partition("/")[0].strip():
        raise RecordError(f"the mention {text[start:end][:40]!r} has no type; give it one")
    return {"id": name, "start": start, "end": end, "text": text[start:end], **label_fields(label)}


def align(words: Sequence[str], text: str) -> list[Span] | None:
    """Where each word is in `text`, if nothing visible lies between the words."""
    spans, at = [], 0
    for word in words:
        start = text.find(word, at)
        if start < 0 or WORD.search(text, at, start):
            return None
        spans.append((start, at := start + len(word)))
    return None if WORD.search(text, at) else spans


class WordRecord:
    """A record under construction. Its text is the one given, if the words fit it, or else the words."""

    def __init__(self, sentences: Sequence[Sequence[str]], losses: Losses, text: Any = None) -> None:
        self.losses = losses
        words = [expect(word, str) for sentence in sentences for word in expect(sentence, list)]
        spans = align(words, text) if isinstance(text, str) else None
        if spans is None:
            if text is not None:
                losses.add("texts rebuilt from their words, which do not match them")
            text, spans = self._join(sentences)
        self.text, self.spans = text, spans
        self.record: Record = {"text": text, "sentences": []}
        first = 0
        for sentence in sentences:
            if sentence and spans[first][0] < spans[first + len(sentence) - 1][1]:
                self.record["sentences"].append([spans[first][0], spans[first + len(sentence) - 1][1]])
            first += len(sentence)
        if words and len(text.split()) == len(words):
            self.record[TOKENIZED] = True
        self._ids: dict[tuple[int, int, str], str] = {}

    def _join(self, sentences: Sequence[Sequence[str]]) -> tuple[str, list[Span]]:
        lines, spans, at, marked = [], [], 0, 0
        for sentence in filter(None, sentences):
            bare = [word.strip(_EDGE_MARKS) or word for word in sentence]
            marked += sum(map(str.__ne__, bare, sentence))
            for word in bare:
                spans.append((at, at + len(word)))
                at += len(word) + 1
            lines.append(" ".join(bare))
        self.losses.add("words read without the invisible direction marks at their edges", marked)
        return "\n".join(lines), spans

    def labelled(self, *keys: str) -> None:
        """Say that the source has these lists, even if they stay empty."""
        for key in keys:
            self.record.setdefault(key, [])

    def characters(self, first: int, last: int) -> Span | None:
        """The span of words `first` to `last`, inclusive; None, and counted, if there are none such."""
        if 0 <= expect(first, int) <= expect(last, int) < len(self.spans):
            start, end = self.spans[first][0], self.spans[last][1]
            if start < end:
                return start, end
        self.losses.add("mentions dropped because their offsets are outside the words")
        return None

    def add_entity(self, first: int, last: int, label: str, fields: Record | None = None) -> str | None:
        """Gives its id, or None if it was dropped."""
        span = self.characters(first, last)
        if span is None:
            return None
        if (first, last, expect(label, str)) in self._ids:
            self.losses.add("repeated mentions read once")
        else:
            entities = self.record.setdefault("entities", [])
            name = self._ids[first, last, label] = f"e{len(entities) + 1}"
            entities.append(mention(name, self.text, *span, label) | (fields or {}))
        return self._ids[first, last, label]

    def add_relation(self, head: str | None, tail: str | None, label: str, fields: Record) -> None:
        if head is None or tail is None:
            self.losses.add("relations dropped with one of their entities")
        else:
            relation = {**label_fields(expect(label, str)), "head": head, "tail": tail}
            self.record.setdefault("relations", []).append(relation | fields)

    def add_event(self, first: int, last: int, label: str, arguments: list[Record], fields: Record) -> None:
        span = self.characters(first, last)
        kept = [argument for argument in arguments if span and argument["entity"] is not None]
        self.losses.add("arguments dropped with their entity or trigger", len(arguments) - len(kept))
        if span:
            events = self.record.setdefault("events", [])
            events.append(
                mention(f"v{len(events) + 1}", self.text, *span, label) | fields | {"arguments": kept}
            )
