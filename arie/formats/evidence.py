"""A record as tables and graphs see it: each entity's cluster, and each fact's sentence."""

from bisect import bisect_right
from hashlib import blake2b
from typing import Any

from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import by_id
from arie.formats.sentences import sentences_of
from arie.linking import link_record
from arie.records import Record, Span
from arie.streams.jsonl import dump_json

# Without a limit, a text with no full stops would be copied once for each of its facts.
MAX_CONTEXT = 500


def plain(value: Any) -> str:
    """Any JSON value as the text of a cell."""
    return "" if value is None else value if isinstance(value, str) else dump_json(value)[:-1].decode()


def asserted_name(fact: Record) -> str:
    """`Arrest-Jail` for what happened; `negated:Arrest-Jail` or `potential:Arrest-Jail` for what did not."""
    name: str = fact.get("subtype") or fact["type"]
    return name if (fact.get("realis") or "actual") == "actual" else f"{fact['realis']}:{name}"


def category(fact: Record) -> str:
    """The type above a subtype. A type alone is the fact's name, and must not appear without its realis."""
    return fact["type"] if fact.get("subtype") else ""


class Evidence:
    def __init__(self, record: Record, options: FormatOptions, losses: Losses) -> None:
        if "entities" in record and "clusters" not in record:
            link_record(record, date_key=options.date_key)
        losses.add('records with no "entities" key (run `arie extract` first)', "entities" not in record)
        losses.drop_keys(record, ("id", options.date_key, *options.columns))
        self.record, self.options, self.losses = record, options, losses
        self.entities = by_id(record)
        self.source = {"source": plain(record["id"]), "date": plain(record.get(options.date_key))}
        self.own = {key: plain(record.get(key)) for key in options.columns}
        self.key = blake2b(dump_json([record["id"], record["text"]]), digest_size=6).hexdigest()
        self._clusters = {
            name: cluster for cluster in record.get("clusters", ()) for name in cluster["mentions"]
        }
        self._sentences = sentences_of(record)
        self._starts = [start for start, _ in self._sentences]

    def text(self, mention: Record) -> str:
        return str(self.record["text"][mention["start"] : mention["end"]])

    def cluster(self, name: Any) -> Record:
        """The `id`, `name` and `type` of the thing that an entity mentions."""
        entity, cluster = self.entities[name], self._clusters.get(name, {})
        first = cluster["mentions"][0] if cluster else name
        return {
            "id": plain(cluster.get("id", f"{self.key}/{first}")),
            "name": plain(cluster.get("name") or self.text(entity)),
            "type": plain(cluster.get("type") or entity["type"]),
        }

    def events(self) -> list[Record]:
        """Those that --event and --realis ask for. A type alone means the events that happened."""
        wanted = {name.casefold() for name in self.options.events}
        realis = self.options.realis or (("actual",) if wanted else ())
        kept = []
        for event in self.record.get("events", ()):
            names = (event["type"], event.get("subtype") or "", f"{event['type']}/{event.get('subtype')}")
            if wanted and wanted.isdisjoint(name.casefold() for name in names):
                self.losses.add("events of other types left out (--event)")
            elif realis and (event.get("realis") or "actual") not in realis:
                self.losses.add(f"{event.get('realis') or 'actual'} events left out (--realis lists them)")
            else:
                kept.append(event)
        return kept

    def sentence(self, *mentions: Record) -> str:
        """The sentences that hold the mentions, in order."""
        text = self.record["text"]
        spans: list[Span] = []
        for mention in sorted(mentions, key=lambda mention: mention["start"]):
            start, end = mention["start"], mention["end"]
            if spans and end <= spans[-1][1]:
                continue
            at = bisect_right(self._starts, start) - 1
            first, last = self._sentences[at] if at >= 0 and start < self._sentences[at][1] else (start, end)
            if last - first > 2 * MAX_CONTEXT:
                self.losses.add(f"long sentences cut to {MAX_CONTEXT} characters on each side of a fact")
                first, last = max(first, start - MAX_CONTEXT), min(last, end + MAX_CONTEXT)
            spans.append((max(first, spans[-1][1] if spans else 0), max(last, end)))
        return " ".join(text[first:last] for first, last in spans)
