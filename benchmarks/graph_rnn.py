"""The figures in docs/graph-rnn.md: python graph_rnn.py FIGURE..., as recipes/graph-rnn.mk runs it."""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np
import torch
from corpus_words import OnCorpusWords, OneSentence
from frozen_scorers import FOLDER, EdgeTrainer, Vectors
from scipy.stats import spearmanr

from arie.records import Record
from arie.runtime.edge_settings import ORDERS
from arie.runtime.model import Model
from arie.runtime.onnx_backend import OnnxBackend
from arie.scoring.settings import MAIN_TASKS, OVERALL
from arie.streams.reading import read_records
from arie.training.batches import Dealer
from arie.training.evaluation import decoded, evaluate, fit_calibration, predict
from arie.training.export import trace
from arie.training.exposure import Exposure, exposure_bias, visited_states
from arie.training.recipe import Recipe
from arie.training.unrolling import gold_steps

SCORERS = ("pairwise", "slbs", "sslbs")
SEEDS = (1, 2, 3)
BEAMS = (2, 4, 10)
TEMPERATURES = (0.1, 1.0, 10.0)
TIMINGS = 3

vectors_of = cache(Vectors)


class Run:
    def __init__(self, name: str, seed: int = 1, **edges: Any) -> None:
        recipe = replace(Recipe.read(Path(f"recipes/graph-rnn/{name}.toml")), seed=seed)
        recipe.data[0].edges = replace(recipe.data[0].edges, **edges)
        is_conll = name.startswith("conll04")
        self.trainer = trainer = EdgeTrainer(recipe, vectors_of(recipe.init), fresh=not is_conll)
        self.model = trainer.trained()
        if is_conll:
            trainer.tokenize = OneSentence(trainer.tokenize.scheme, trainer.tokenize.cuts)
            self.model = OnCorpusWords(self.model.config, self.model.splitter, self.model.backend)

    def calibrated(self) -> "Run":
        trainer = self.trainer
        trainer.head.calibration = fit_calibration(self.model, trainer.name, trainer.tokenize, trainer.dev)
        return self

    def scores(self, gold: list[Record] | None = None, **edges: Any) -> dict[str, float]:
        """F1 by task, on dev unless there is other `gold`."""
        trainer = self.trainer
        trained, trainer.head.edges = trainer.head.edges, replace(trainer.head.edges, **edges)
        rows = evaluate(self.model, trainer.name, trainer.tokenize, gold or trainer.dev)
        trainer.head.edges = trained
        return {row["task"]: row["f1"] for row in rows}

    def exported(self, folder: Path) -> Model:
        """The starting bundle, with this run's scorer."""
        trainer = self.trainer
        shutil.copytree(trainer.network.vectors.bundle.runnable, folder)
        head = trainer.network.head(trainer.name)
        for path, inputs in head.graphs().items():
            if path.startswith("edges"):
                graph = trace(head.get_submodule(path), inputs)
                (folder / f"{trainer.name}.{path}.onnx").write_bytes(graph.SerializeToString())
        return Model(trainer.config, trainer.splitter, OnnxBackend(folder, 1))

    def seconds(self, model: Model) -> float:
        """Of processor time, from text to decoded graphs, on a quarter of dev."""
        trainer, started = self.trainer, time.process_time()
        decoded(model, trainer.name, predict(model, trainer.name, trainer.tokenize, trainer.dev[::4]))
        return time.process_time() - started

    def exposure(self) -> Exposure:
        """On dev's gold nodes."""
        trainer = self.trainer
        dev = [replace(trainer.corpora[0], train=trainer.dev)]
        samples = Dealer(trainer.recipe, dev, [], trainer.tokenize, self.model.windows, None).plain
        samples.sort(key=lambda sample: len(sample.gold[trainer.name].spans))
        scorer, settings, states = trainer.network.head(trainer.name).edges, trainer.head.edges, []
        with torch.no_grad():
            for first in range(0, len(samples), 32):
                steps = gold_steps(
                    scorer, settings.order, *trainer.objective.gold(samples[first : first + 32])
                )
                states.append(visited_states(scorer, settings, steps))
        return exposure_bias(*map(np.concatenate, zip(*states, strict=True)))


def row(*cells: object) -> None:
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)


def spread(scores: list[dict[str, float]], task: str) -> str:
    values = [own[task] for own in scores]
    return f"{mean(values):.1f} ± {stdev(values):.1f}"


def conll04() -> None:
    test = list(read_records(["build/names/conll04.test.jsonl"]))
    row("Scorer", "Dev entity", "Dev relation", "Test entity", "Test relation")
    for scorer in SCORERS:
        runs = [Run(f"conll04-{scorer}", seed).calibrated() for seed in SEEDS]
        splits = [[run.scores(gold) for run in runs] for gold in (None, test)]
        row(scorer, *(spread(scores, task) for scores in splits for task in ("entity", "relation")))


def beams() -> None:
    row("Training beam", *(f"predicting with {size}" for size in (1, *BEAMS)))
    for trained in BEAMS:
        run = Run("conll04-sslbs", training_beam=trained)
        row(trained, *(run.scores(beam=size)["relation"] for size in (1, *BEAMS)))


def orders() -> None:
    row("Training order", *ORDERS)
    for trained in ORDERS:
        run = Run("conll04-sslbs", order=trained)
        row(trained, *(run.scores(prediction_order=order)["relation"] for order in ORDERS))


def exposure() -> None:
    row("Training", "Teacher forcing", "Temperature", "Exposure bias", "Components", "Entity", "Relation")
    results = []
    for forced in (True, False):
        for scorer, heat in [("slbs", {}), *(("sslbs", {"temperature": t}) for t in TEMPERATURES)]:
            run = Run(f"conll04-{scorer}", teacher_forcing=forced, **heat)
            found, scores = run.exposure(), run.scores()
            shown = "on" if forced else "off", str(heat.get("temperature", ""))
            row(scorer, *shown, *found, scores["entity"], scores["relation"])
            results.append((found.bias, scores["entity"] + scores["relation"]))
    print("Spearman's correlation with the mean F1: {:.2f} (p = {:.2f})".format(*spearmanr(results)))


def graphs() -> None:
    tasks = (*MAIN_TASKS, OVERALL)
    row("Scorer", "Beam", *tasks, "Time")
    with tempfile.TemporaryDirectory() as folder:
        runs = {scorer: Run(f"graph-{scorer}").calibrated() for scorer in SCORERS}
        models = {scorer: run.exported(Path(folder, scorer)) for scorer, run in runs.items()}
        times = {("pairwise", 1): [], **{(scorer, beam): [] for scorer in SCORERS[1:] for beam in (1, 10)}}
        for _ in range(TIMINGS):  # in turns, so that a busy machine slows all alike
            for (scorer, beam), own in times.items():
                runs[scorer].trainer.head.edges.beam = beam
                own.append(runs[scorer].seconds(models[scorer]))
    for (scorer, beam), own in times.items():
        scores, ratio = runs[scorer].scores(beam=beam), min(own) / min(times["pairwise", 1])
        row(scorer, "" if scorer == "pairwise" else beam, *(scores[task] for task in tasks), f"{ratio:.2f}")


FIGURES = {figure.__name__: figure for figure in (conll04, beams, orders, exposure, graphs)}

if __name__ == "__main__":
    torch.set_num_threads(1)
    FOLDER.mkdir(parents=True, exist_ok=True)
    for figure in sys.argv[1:]:
        FIGURES[figure]()
