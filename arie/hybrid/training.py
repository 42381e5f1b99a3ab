"""A whole run: from a recipe to a stored and scored hybrid bundle."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from arie import __version__
from arie.api import load
from arie.errors import ArieError
from arie.hybrid.analysis import load_analyser
from arie.hybrid.classifiers import Integers
from arie.hybrid.config import HybridConfig
from arie.hybrid.encoding import Rows, Vocabulary
from arie.hybrid.features import feature_names, group_of
from arie.hybrid.fitting import fit
from arie.hybrid.gold import Example, examples_of, keeping_types
from arie.hybrid.lists import read_list
from arie.hybrid.model import Group, Hybrid
from arie.hybrid.patterns import rank_patterns
from arie.hybrid.proclitics import learn_cuts
from arie.hybrid.recipe import HybridRecipe, Settings
from arie.hybrid.sentences import Observer
from arie.hybrid.smoothing import affinities
from arie.hybrid.tags import TagSet
from arie.records import Record
from arie.runtime.bundles import checksum
from arie.runtime.config import CONFIG_FILE, WEIGHTS_FILE
from arie.schema import Schema
from arie.scoring.comparison import Comparer
from arie.scoring.scores import task_rows
from arie.scoring.settings import THESIS
from arie.streams.jsonl import dump_json
from arie.training.corpus import Corpus

REPORT_FILE = "report.json"


def train(recipe: HybridRecipe, output: Path, note: Callable[[str], None] = lambda _: None) -> list[Record]:
    """Gives the stored bundle's dev scores. `note` hears of gold that a word classifier cannot learn."""
    recipe.check()
    if (output / CONFIG_FILE).exists():
        raise ArieError(f"{output}: a model is already there; delete it, or choose another --output")
    [data], settings = recipe.data, recipe.hybrid
    corpus = Corpus.read(data, recipe.seed, None)
    records, dev = keeping_types(corpus.train, settings.types), keeping_types(corpus.dev, settings.types)
    inferred = Schema.infer(records)
    schema = Schema(inferred.entities, inferred.values)
    if missing := set(settings.types) - {label.partition("/")[0] for label in schema.entity_labels}:
        raise ArieError(
            f"{data.train[0]}: no mention to train on has the type {min(missing)!r}; mend `types`"
        )
    if not schema.entity_labels:
        raise ArieError(f'{data.train[0]}: no labelled mentions; a hybrid learns only "entities"')
    output.mkdir(parents=True, exist_ok=True)

    observer = observer_for(settings)
    examples = list(examples_of(records, observer))
    model = fit_hybrid(examples, observer, schema, settings, recipe.seed)
    total = sum(len(record["entities"]) for record in records)
    learned = sum(len(e.runs(group.tags.labels)) for group in model.groups.values() for e in examples)
    if learned < total:
        note(f"{total - learned} of {total} mentions are not learned: they overlap another, or are enclitics")
    model.save(output)
    HybridConfig.of(corpus.name, schema, checksum(output / WEIGHTS_FILE)).write(output)

    predicted = load(output.resolve()).extract({"id": r["id"], "text": r["text"]} for r in dev)
    comparisons = list(map(Comparer(dev, THESIS).compare, dev, predicted))
    rows = [row | {"schema": corpus.name} for row in task_rows(comparisons)]
    report = {
        "scores": rows,
        "arie": __version__,
        "settings": asdict(settings),
        "held_out": {} if data.dev else {corpus.name: [record["id"] for record in dev]},
        "patterns": rank_patterns(model, examples_of(dev, observer)),
    }
    (output / REPORT_FILE).write_bytes(dump_json(report))
    return rows


def observer_for(settings: Settings) -> Observer:
    lists = [read_list(path) for path in settings.lists]
    return Observer(load_analyser() if settings.needs_analyser else None, lists)


def fit_hybrid(
    examples: Sequence[Example], observer: Observer, schema: Schema, settings: Settings, seed: int
) -> Hybrid:
    members: dict[str, list[str]] = {}
    for label in schema.entity_labels:
        members.setdefault(group_of(label.partition("/")[0]), []).append(label)
    groups = {}
    for name, labels in members.items():
        tags = TagSet(labels, settings.boundaries)
        vocabulary, rows, gold = tabulate(examples, name, tags, settings)
        if len(np.unique(gold)) < 2:
            raise ArieError(f"every word has the same tag for {', '.join(labels)}; add more varied gold")
        moves = affinities(gold, tags, settings.smoothing, settings.other_weight)
        groups[name] = Group(vocabulary, fit(rows, gold, tags.count, settings, seed), tags, moves)
    return Hybrid(groups, observer, learn_cuts(examples), list(schema.values))


def tabulate(
    examples: Sequence[Example], group: str, tags: TagSet, settings: Settings
) -> tuple[Vocabulary, Rows, Integers]:
    """The thesis's "feature set data file": a row of features and a tag for each word."""
    features = feature_names(group, settings.features, len(settings.lists))
    vocabulary, rows = Vocabulary.learn(features, (example.sentence for example in examples))
    gold = [tags.encode(example.runs(tags.labels), len(example.sentence.spans)) for example in examples]
    return vocabulary, rows, np.concatenate(gold)
