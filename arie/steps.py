"""The five steps. Each changes a record in place; the commands and the Python API both run these."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path

import orjson

from arie.decoding.constrained import choose_constrained
from arie.decoding.flat import outermost
from arie.decoding.greedy import choose_greedily
from arie.decoding.hypotheses import choose_hypotheses, comparable_scores, keep_beams, kept_beams
from arie.decoding.results import COPIED_FIELDS, write_results
from arie.errors import ArieError, RecordError
from arie.records import RESULT_KEYS, WORKING_KEYS, Record, best_label, discard, label_of, require
from arie.runtime.bundles import DEFAULT_MODEL
from arie.runtime.loading import Bundle, ModelNames, open_model, stamped_model
from arie.schema import Schema
from arie.text.schemes import Cuts, cuts_for
from arie.text.sentences import split_sentences
from arie.text.words import cut_words
from arie.values import VALUE_TYPES, value_of

MAX_NODE_DEPTH = 8
BATCH_CHARACTERS = 60_000
STRATEGIES = ("greedy", "constrained")


class Step:
    """`prepare` does the work that one record can fail at; `run` does the rest, for many at once."""

    batch_characters = 0  # how much text `run` likes at once; 0 if it gains nothing from a batch

    def prepare(self, record: Record) -> None:
        pass

    def run(self, records: Sequence[Record]) -> None:
        pass


class Segment(Step):
    def prepare(self, record: Record) -> None:
        discard(record, *WORKING_KEYS)
        record["sentences"] = split_sentences(record["text"])


class Tokenize(Step):
    def __init__(self, scheme: str, wordpiece: Callable[[], Cuts], database: str | None = None) -> None:
        self.scheme, self.cuts = scheme, cuts_for(scheme, wordpiece, database)

    @classmethod
    def named(cls, scheme: str, model: str = DEFAULT_MODEL, database: str | None = None) -> "Tokenize":
        return cls(scheme, lambda: Bundle(model).splitter.cuts, database)

    def prepare(self, record: Record) -> None:
        record["tokens"] = cut_words(record["text"], require(record, "sentences"), self.cuts)
        record.setdefault("arie", {})["scheme"] = self.scheme


class TagNodes(Step):
    """Also scores the edges while the encoder's output is at hand, and leaves them in the stamp."""

    def __init__(self, bundle: Bundle, schema: str | None = None) -> None:
        self.bundle, self.schema = bundle, bundle.config.head_name(schema)
        self.model = bundle.tagger
        self.batch_characters = self.model.batch_characters

    def prepare(self, record: Record) -> None:
        require(record, "tokens")
        _check_tokens(record, self.bundle)

    def run(self, records: Sequence[Record]) -> None:
        for record, graph in zip(records, self.model.find_graphs(records, self.schema), strict=True):
            discard(record, "edges", *RESULT_KEYS)
            record["nodes"] = graph.nodes
            _add_values(record)
            digest, _ = _digest(record, self.bundle, self.schema)
            prepared: Record = {"for": digest, "edges": graph.edges}
            if graph.beams:
                prepared["beams"] = graph.beams
            keep_beams(record, [])
            record.setdefault("arie", {}).update(
                model=self.bundle.name, schema=self.schema, prepared=prepared
            )


class ClassifyEdges(Step):
    batch_characters = BATCH_CHARACTERS

    def __init__(
        self,
        open_bundle: Callable[[ModelNames], Bundle],
        model: ModelNames | None,
        schema: str | None,
        given: bool = False,
    ) -> None:
        self.open_bundle, self.model, self.schema, self.given = cache(open_bundle), model, schema, given

    def _choose(self, record: Record) -> tuple[Bundle, str]:
        stamp = record.get("arie", {})
        bundle = self.open_bundle(self.model or stamped_model(stamp) or DEFAULT_MODEL)
        return bundle, bundle.config.head_name(self.schema or stamp.get("schema"))

    def prepare(self, record: Record) -> None:
        bundle, schema = self._choose(record)
        if self.given:
            record["nodes"] = _nodes_from_mentions(record, bundle.config.heads[schema].schema)
        require(record, "nodes")
        check_depth(record["nodes"])
        if "tokens" not in record:
            if "sentences" not in record:
                record["sentences"] = split_sentences(record["text"])
            _own_tokenizer(bundle).prepare(record)
        _check_tokens(record, bundle)

    def run(self, records: Sequence[Record]) -> None:
        waiting = defaultdict(list)
        for record in records:
            bundle, schema = self._choose(record)
            discard(record, "edges", *RESULT_KEYS)
            stamp = record.setdefault("arie", {})
            prepared = stamp.pop("prepared", None)
            stamp.update(model=bundle.name, schema=schema)
            digest, places = _digest(record, bundle, schema)
            if isinstance(prepared, dict) and prepared.get("for") == digest:
                record["edges"] = [
                    edge | {"source": places[edge["source"]], "target": places[edge["target"]]}
                    for edge in prepared["edges"]
                ]
                keep_beams(record, prepared.get("beams", []))
            else:
                waiting[bundle, schema].append(record)
        for (bundle, schema), group in waiting.items():
            for record, graph in zip(group, bundle.tagger.find_edges(group, schema), strict=True):
                record["edges"] = graph.edges
                keep_beams(record, graph.beams)


class Decode(Step):
    def __init__(
        self,
        schema: str | Schema | None = None,
        model: str | None = None,
        min_score: float = 0.0,
        keep_working: bool = False,
        strategy: str = "greedy",
        flat: bool = False,
    ) -> None:
        """`schema` is a name in the model, or a schema file. With none, and no stamp, any label goes."""
        self.schema, self.model, self.min_score, self.keep_working = schema, model, min_score, keep_working
        self.flat, self._find_schema = flat, cache(find_schema)
        if strategy not in STRATEGIES:
            raise ArieError(f"unknown strategy {strategy!r}; choose one of: {', '.join(STRATEGIES)}")
        self.choose = choose_constrained if strategy == "constrained" else choose_greedily

    def prepare(self, record: Record) -> None:
        nodes, stamp, schema = require(record, "nodes"), record.get("arie", {}), self.schema
        if not isinstance(schema, Schema):
            schema = self._find_schema(self.model or stamped_model(stamp), schema or stamp.get("schema"))
        edges = record.get("edges", [])
        if self.choose is choose_greedily and (beams := kept_beams(record)):
            choice = choose_hypotheses(nodes, edges, beams, schema, self.min_score)
        else:
            choice = self.choose(nodes, edges, schema, self.min_score)
        discard(record, *RESULT_KEYS)
        write_results(record, outermost(nodes, choice) if self.flat else choice, schema)
        if not self.keep_working:
            discard(record, *WORKING_KEYS)


class Chain(Step):
    """Steps in one process. Those after the first batched one must not fail on its output."""

    def __init__(self, *steps: Step) -> None:
        first_batched = next((at for at, step in enumerate(steps) if step.batch_characters), len(steps) - 1)
        self.early, self.late = steps[: first_batched + 1], steps[first_batched + 1 :]
        self.batch_characters = self.early[-1].batch_characters

    def prepare(self, record: Record) -> None:
        for step in self.early:
            step.prepare(record)

    def run(self, records: Sequence[Record]) -> None:
        self.early[-1].run(records)
        for step in self.late:
            for record in records:
                step.prepare(record)
            step.run(records)


def extraction(
    bundle: Bundle,
    schema: str | None = None,
    min_score: float = 0.0,
    keep_working: bool = False,
    rules: bool = False,
    flat: bool = False,
) -> Chain:
    """The five steps, with the model's own tokens. `rules` adds the types that its schema lacks."""
    tag = TagNodes(bundle, schema)
    taggers: list[Step] = [tag]
    if rules:
        from arie.rules.step import TagRules

        taggers.append(TagRules(only_missing=True))
    return Chain(
        Segment(),
        _own_tokenizer(bundle),
        *taggers,
        ClassifyEdges(lambda _: bundle, None, None),
        Decode(bundle.config.heads[tag.schema].schema, None, min_score, keep_working, flat=flat),
    )


def _own_tokenizer(bundle: Bundle) -> Tokenize:
    return Tokenize(bundle.config.scheme, lambda: bundle.splitter.cuts)


def find_schema(model: ModelNames | None, name: str | None) -> Schema | None:
    if name and name.endswith(".json"):
        return Schema.read(Path(name))
    if not (model or name):
        return None
    config = open_model(model or DEFAULT_MODEL).config
    return config.heads[config.head_name(name)].schema


def _add_values(record: Record) -> None:
    for node in record["nodes"]:
        label = best_label(node["scores"])
        if label in VALUE_TYPES and (value := value_of(label, record["text"][node["start"] : node["end"]])):
            node["value"] = value


def _digest(record: Record, bundle: Bundle, schema: str) -> tuple[str, list[int]]:
    """Of all that edges depend on; and the indexes of the nodes that count.

    The pairwise scorer reads only a node's likeliest label, and no node whose type the schema lacks.
    """
    head = bundle.config.heads[schema]
    searches, nodes = head.edges.scorer == "rnn", {}
    for at, node in enumerate(record["nodes"]):
        label = best_label(node["scores"]) or ""
        if searches or head.schema.node_id(node["role"], label) is not None:
            nodes[at] = (
                node["start"],
                node["end"],
                node["role"],
                comparable_scores(node) if searches else label,
            )
    parts = [
        record["text"],
        record["sentences"],
        record["tokens"],
        [*nodes.values()],
        bundle.fingerprint,
        schema,
    ]
    parts += [head.edges] if searches else []
    return blake2b(orjson.dumps(parts), digest_size=8).hexdigest(), list(nodes)


def _check_tokens(record: Record, bundle: Bundle) -> None:
    scheme = record.get("arie", {}).get("scheme", bundle.config.scheme)
    if scheme != bundle.config.scheme:
        raise RecordError(
            f"the tokens are of the scheme {scheme}, but the model was trained on {bundle.config.scheme}; "
            f"run `arie tokenize --scheme {bundle.config.scheme}`"
        )
    sentences = iter(require(record, "sentences"))
    sentence_start = sentence_end = 0
    for start, end in record["tokens"]:
        while start >= sentence_end:
            sentence_start, sentence_end = next(sentences, (end, end))
        if start < sentence_start or end > sentence_end:
            raise RecordError(
                f"the token [{start}, {end}) is not inside a sentence; run `arie tokenize` again"
            )


def check_depth(nodes: list[Record]) -> None:
    """Pairs grow with the square of the nodes in a window, so their number there must be bounded."""
    changes = sorted(change for node in nodes for change in ((node["start"], 1), (node["end"], -1)))
    depth = 0
    for offset, change in changes:
        depth += change
        if depth > MAX_NODE_DEPTH:
            raise RecordError(f"more than {MAX_NODE_DEPTH} nodes cover character {offset}; remove some")


def _nodes_from_mentions(record: Record, schema: Schema) -> list[Record]:
    if "entities" not in record:
        raise RecordError(
            '--given needs an "entities" key; add the mentions, or run `arie tag-nodes` instead'
        )
    nodes = []
    for role, key in (("entity", "entities"), ("trigger", "events")):
        for mention in record.get(key, ()):
            label = label_of(mention)
            if (
                role == "trigger"
                and label not in schema.events
                and any(known.startswith(f"{label}/") for known in schema.events)
            ):
                raise RecordError(
                    f'the {label} event {mention["id"]!r} needs a "subtype", which decides its roles'
                )
            node = {"start": mention["start"], "end": mention["end"], "role": role, "scores": {label: 1.0}}
            nodes.append(node | {name: mention[name] for name in COPIED_FIELDS if name in mention})
    return sorted(nodes, key=lambda node: (node["start"], node["end"], node["role"]))
