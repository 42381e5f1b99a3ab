"""The figures in docs/hybrid.md: python hybrid.py FIGURE..., after `make hybrid-data`."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import arie
from arie.hybrid.derived import DERIVED_RULES, Derived, runs_with
from arie.hybrid.features import RULE_FAMILIES, THESIS_FAMILIES
from arie.hybrid.folds import cross_validate
from arie.hybrid.gold import Example, examples_of, keeping_types, rule_runs
from arie.hybrid.recipe import HybridRecipe, Settings
from arie.hybrid.sentences import Observer
from arie.hybrid.tags import TagSet, labels_of
from arie.hybrid.training import fit_hybrid, observer_for, tabulate
from arie.records import Record
from arie.rules import rule_matches
from arie.schema import Schema
from arie.scoring.api import score
from arie.scoring.scores import measures
from arie.streams.jsonl import parse_json
from arie.streams.reading import read_records

DATA = Path("build/hybrid-data")
MODEL = Path("build/hybrid")

System = Callable[[Record], list[Record]]  # from a text to its entities


class Experiment:
    """A recipe's training words, observed once, so that several settings can be fitted on them."""

    def __init__(self, name: str) -> None:
        self.recipe = recipe = HybridRecipe.read(Path(f"recipes/{name}.toml"))
        self.settings, self.types = recipe.hybrid, recipe.hybrid.types
        self.observer = observer_for(self.settings)
        self._training = keeping_types(read_records(recipe.data[0].train), self.types)
        self.examples = cache(lambda: list(examples_of(self._training, self.observer)))

    def gold(self, name: str) -> list[Record]:
        return keeping_types(read_records([str(DATA / f"{name}.jsonl")]), self.types)

    def fitted(self, settings: Settings) -> System:
        schema = Schema(tuple(sorted(self.types)))
        model = fit_hybrid(self.examples(), self.observer, schema, settings, self.recipe.seed)
        return lambda record: arie.decode(record | {"nodes": model.nodes(record)})[0]["entities"]

    def whole_word_rules(self, record: Record, derived: Iterable[Derived] = ()) -> list[Record]:
        """ANERcorp's mentions keep their proclitics, so the rules' are widened to whole words."""
        return [
            {"start": sentence.spans[first][0], "end": sentence.spans[stop - 1][1], "type": label}
            for sentence in self.observer.sentences(record)
            for first, stop, label in runs_with(list(derived), sentence, self.types)
        ]

    def show(self, title: str, gold: list[Record], system: System) -> None:
        """Span F1, by arie's scorer, from the text alone."""
        predicted = [{"id": record["id"], "text": record["text"]} for record in gold]
        for record in predicted:
            record["entities"] = [entity | {"id": at} for at, entity in enumerate(system(record))]
        rows = [row for row in score(gold, predicted, per_label=True) if row["task"] == "entity"]
        whole, by_label = rows[0], {row.get("label"): row for row in rows}
        types = [f"{t} {by_label[t]['f1']:5.1f}" for t in self.types if by_label.get(t, {}).get("gold")]
        print(f"{title:58} {'  '.join(types)}  all {whole['f1']:5.1f} of {whole['gold']}", flush=True)


names = cache(lambda: Experiment("hybrid"))


def thesis() -> Settings:
    return HybridRecipe.read(Path("recipes/hybrid-thesis.toml")).hybrid


def without(settings: Settings, *families: str) -> Settings:
    return replace(settings, features=[family for family in settings.features if family not in families])


def classifiers() -> None:
    """The thesis's three classifiers under its three settings, on dev."""
    run, dev = names(), names().gold("anercorp.dev")
    for classifier in ("tree", "svm", "logistic"):
        for title, left_out in (("all", ()), ("no rules", RULE_FAMILIES), ("no morphology", ("morphology",))):
            settings = without(replace(thesis(), classifier=classifier), *left_out)
            run.show(f"{classifier}, {title}", dev, run.fitted(settings))


def features() -> None:
    """From the thesis's system to the chosen one, a step at a time, on dev."""
    run, dev = names(), names().gold("anercorp.dev")
    unsmoothed = replace(run.settings, smoothing=0, other_weight=1)
    for title, settings in {
        "svm, the thesis's features, with boundaries": replace(
            unsmoothed, features=THESIS_FAMILIES, lists=[]
        ),
        "with words, analyses and rule names": replace(unsmoothed, lists=[]),
        "with lists": unsmoothed,
        "with smoothing and other_weight": run.settings,
    }.items():
        run.show(title, dev, run.fitted(settings))


def patterns() -> None:
    ranked = parse_json((MODEL / "report.json").read_bytes())["patterns"]
    print(*ranked[0], sep="\t")
    for pattern in ranked:
        print(*(pattern | {"examples": " | ".join(pattern["examples"])}).values(), sep="\t")


def derived() -> None:
    run, dev = names(), names().gold("anercorp.dev")
    trials = {"rules alone": [], **{name: [rule] for name, rule in DERIVED_RULES.items()}}
    for title, rules in (trials | {"all four": list(DERIVED_RULES.values())}).items():
        run.show(title, dev, partial(run.whole_word_rules, derived=rules))


def folds() -> None:
    """Word-level F1 over the whole corpus, test split included. These classifiers are never stored."""
    run = names()
    rest = examples_of(run.gold("anercorp.dev") + run.gold("anercorp.test"), run.observer)
    examples: list[Example] = [*run.examples(), *rest]
    bare = TagSet(run.types, boundaries=False)
    gold = np.concatenate([bare.encode(e.runs(run.types), len(e.sentence.spans)) for e in examples])

    def show(title: str, found: np.ndarray) -> None:
        pairs = [(gold == at, found == at) for at in range(1, bare.count)]
        scores = [measures((a.sum(), b.sum(), (a & b).sum())) for a, b in pairs]
        cells = [f"{t} {p:.1f} / {r:.1f} / {f:.1f}" for t, (p, r, f) in zip(run.types, scores, strict=True)]
        print(f"{title:12} {'   '.join(cells)}   (P / R / F1 on {len(gold)} words)", flush=True)

    rules = [bare.encode(rule_runs(e.sentence, run.types), len(e.sentence.spans)) for e in examples]
    show("rules alone", np.concatenate(rules))
    for title, settings in (("ML alone", without(run.settings, *RULE_FAMILIES)), ("hybrid", run.settings)):
        tags = TagSet(run.types, settings.boundaries)
        _, rows, wanted = tabulate(examples, "names", tags, settings)
        show(title, cross_validate(rows, wanted, tags, settings, run.recipe.seed))


def consistency() -> None:
    """F1 between the gold labels of one word's successive occurrences with the same words on both sides."""
    run, last = names(), {}
    counts = {type: np.zeros(3, int) for type in run.types}
    for example in examples_of(run.gold("anercorp.train"), Observer(None)):
        length = len(example.sentence.spans)
        words = example.sentence.column("word", -1, length + 1)
        for at, label in enumerate(labels_of(example.runs(run.types), length)):
            if before := last.get(context := tuple(words[at : at + 3])):
                for type in counts.keys() & {before, label}:
                    counts[type] += (before == type, label == type, before == label)
            last[context] = label
    print(*(f"{type} {measures(own)[2]:.1f} of {own[0]}" for type, own in counts.items()), sep="   ")


def test() -> None:
    run, gold = names(), names().gold("anercorp.test")
    run.show("rules alone", gold, run.whole_word_rules)
    for title, settings in (("the thesis's tree", thesis()), ("chosen", run.settings)):
        run.show(f"ML alone, {title}", gold, run.fitted(without(settings, *RULE_FAMILIES)))
        run.show(f"hybrid, {title}", gold, run.fitted(settings))


def values() -> None:
    """On the test sets of the value types."""
    run = Experiment("hybrid-values")

    def rules(record: Record) -> list[Record]:
        matches = (match for match in rule_matches(record) if match.type in run.types)
        return [{"start": match.start, "end": match.end, "type": match.type} for match in matches]

    systems = {
        "rules alone": rules,
        "ML alone": run.fitted(without(run.settings, *RULE_FAMILIES)),
        "hybrid, the thesis's tree": run.fitted(thesis()),
        "hybrid": run.fitted(run.settings),
    }
    for name in sorted(
        path.stem for kind in ("values", "wojood") for path in DATA.glob(f"{kind}.test*.jsonl")
    ):
        for title, system in systems.items():
            run.show(f"{name}: {title}", run.gold(name), system)


def speed() -> None:
    texts = [record["text"] for record in read_records([str(DATA / "anercorp.train.jsonl")])]
    model, words = arie.load(MODEL), sum(len(text.split()) for text in texts)
    for title in ("first pass", "words already analysed"):
        start = time.perf_counter()
        model.extract(texts)
        print(f"{title}: {words / (time.perf_counter() - start):.0f} words a second")


FIGURES = (classifiers, features, patterns, derived, folds, consistency, test, values, speed)

if __name__ == "__main__":
    for name in sys.argv[1:]:
        {figure.__name__: figure for figure in FIGURES}[name]()
