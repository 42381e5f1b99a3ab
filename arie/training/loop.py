"""The training loop."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from arie.errors import ArieError
from arie.nn.low_rank import LowRankLinear
from arie.nn.network import Network
from arie.nn.quantized import watch_input_ranges
from arie.records import Record
from arie.runtime.config import ModelConfig
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend
from arie.runtime.windows import WindowMaker
from arie.steps import Tokenize
from arie.text.subwords import SubwordSplitter
from arie.training.batches import Dealer, deal
from arie.training.checkpoint import CHECKPOINT_FILE, Progress, TrainingState
from arie.training.consistency import make_pairs
from arie.training.corpus import Corpus
from arie.training.distillation import Imitation, Teacher
from arie.training.evaluation import evaluate
from arie.training.objective import Objective
from arie.training.recipe import Recipe

DEFAULT_EPOCHS = 5
MIN_DEFAULT_STEPS = 60
CHECKPOINT_SECONDS = 60
RANGE_BATCHES = 12


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        corpora: list[Corpus],
        network: Network,
        config: ModelConfig,
        splitter: SubwordSplitter,
        teacher: Teacher | None = None,
        unlabelled: Sequence[Record] = (),
        translated: Sequence[Record] = (),
    ) -> None:
        self.recipe, self.options, self.corpora = recipe, recipe.optimizer, corpora
        self.network, self.config, self.splitter, self.teacher = network, config, splitter, teacher
        self.tokenize = Tokenize(config.scheme, lambda: splitter.cuts)
        self.parts = 1  # into which each batch is split
        windows, imitation = WindowMaker(splitter, config.shape.parts_of_speech), None
        if teacher:
            widths = config.shape.width, teacher.model.config.shape.width
            imitation = Imitation(recipe.distil, *widths).to(network.device)
        self.objective = Objective(recipe, network, imitation)
        self.dealer = Dealer(
            recipe,
            corpora,
            list(unlabelled),
            self.tokenize,
            windows,
            teacher.model.windows if teacher else None,
        )
        if unlabelled:
            say(f"{len(unlabelled)} unlabelled records to learn from the teacher")
        for corpus in corpora:
            say(f"{corpus.name}: {len(corpus.train)} gold records to train on, {len(corpus.dev)} for dev")
            for cause, count in self.dealer.unreachable[corpus.name].items():
                say(f"{corpus.name}: cannot learn {count} {cause}")
        self.pairs = [pair for record in translated for pair in make_pairs(record, self.tokenize, windows)]
        if translated:
            paired, spans = sum(len(p.spans) for p in self.pairs), sum(len(r["entities"]) for r in translated)
            say(f"{paired} of {spans} spans have a partner in their translation")
        self.sample = self.dealer.batches(None)
        self.epochs = self.options.epochs or max(
            DEFAULT_EPOCHS, math.ceil(MIN_DEFAULT_STEPS / len(self.sample))
        )

    def train(self, run: str, folder: Path) -> Progress:
        """Leaves the network with the weights that scored best on dev, or the last if none was scored."""
        options = self.options
        precision = self._choose_precision()
        weights = self.objective.weights()
        state = TrainingState(Progress(run), weights, self._optimizer(weights))
        if options.average:
            state.average = {name: weight.detach().clone() for name, weight in weights.items()}
        if (folder / CHECKPOINT_FILE).exists():
            state.restore(folder)
            say(f"resuming at epoch {state.progress.epoch + 1}, batch {state.progress.batch + 1}")
        progress, saved = state.progress, time.monotonic()

        with tqdm(
            total=self.epochs, disable=None, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
        ) as bar:
            for batch, before, after in self._schedule(progress):
                # Seeding each step makes a resumed run the same as an unbroken one.
                torch.manual_seed(hash((self.recipe.seed, progress.epoch, progress.batch)))
                middle = (before + after) / 2
                falling = 1 - (1 - options.final_rate) * (middle - options.warmup) / (1 - options.warmup)
                rate = min(middle / max(options.warmup, 1e-9), falling)
                for group in state.optimizer.param_groups:
                    group["lr"] = group["peak"] * rate
                loss = self._backward(batch, precision == "bf16")
                torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
                state.optimizer.step()
                state.optimizer.zero_grad()
                for key, average in state.average.items():
                    average.lerp_(weights[key].detach(), 1 - options.average)

                progress.batch += 1
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update(after * self.epochs - bar.n)
                is_due = int(after * options.evaluations) > progress.evaluations
                if is_due:
                    self._evaluate(state, after)
                if is_due or time.monotonic() - saved > CHECKPOINT_SECONDS:
                    state.save(folder)
                    saved = time.monotonic()
        _assign(weights, state.best or state.average)
        return progress

    def _backward(self, batch: list[Any], bf16: bool) -> float:
        """The loss is a sum, so a batch that does not fit in memory can be taken in parts."""
        network = self.network.train()
        while True:
            total = 0.0
            try:
                for first in range(min(self.parts, len(batch))):
                    with torch.autocast(network.device.type, torch.bfloat16, enabled=bf16):
                        loss = self.objective(batch[first :: self.parts])
                    loss = loss / self.options.batch_subwords
                    loss.backward()
                    total += loss.item()
                break
            except torch.OutOfMemoryError:
                if self.parts >= len(batch):
                    raise ArieError("out of memory on one sentence; free some, or use --device cpu") from None
                for weight in self.objective.weights().values():
                    weight.grad = None
                self.parts *= 2
        if not math.isfinite(total):
            raise ArieError("the loss is no longer a number; lower encoder_rate and head_rate")
        return total

    def _schedule(self, progress: Progress) -> Iterator[tuple[list[Any], float, float]]:
        """The batches still to do, each with the share of the run that is done before and after it."""
        while progress.epoch < self.epochs:
            batches = self._batches(progress.epoch)
            rest = batches[progress.batch :]
            for batch in self.teacher.ahead(rest) if self.teacher else rest:
                before, after = (
                    (progress.epoch + (progress.batch + k) / len(batches)) / self.epochs for k in (0, 1)
                )
                if before >= 1:
                    return
                yield batch, before, min(after, 1.0)
            progress.epoch, progress.batch = progress.epoch + 1, 0

    def _batches(self, epoch: int) -> list[list[Any]]:
        random = Random(f"{self.recipe.seed}/{epoch}/pairs")
        lengths = (sum(len(window.subwords) for window in pair.windows) for pair in self.pairs)
        batches: list[list[Any]] = [*self.dealer.batches(epoch)]
        batches += deal(self.pairs, lengths, 2 * self.options.batch_subwords, random)
        random.shuffle(batches)
        return batches

    def _optimizer(self, weights: dict[str, Tensor]) -> torch.optim.Optimizer:
        groups: dict[tuple[float, float], list[Tensor]] = {}
        options = self.options
        embeddings = [stage.transformer.get_input_embeddings().weight for stage in self.network.stages]
        for name, weight in weights.items():
            rate = options.encoder_rate if ".transformer." in name else options.head_rate
            if any(weight is rows for rows in embeddings):
                rate = options.embedding_rate or rate
            groups.setdefault((rate, options.weight_decay * (weight.ndim > 1)), []).append(weight)
        settings = [
            {"params": own, "peak": rate, "weight_decay": decay} for (rate, decay), own in groups.items()
        ]
        return torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True)

    def _choose_precision(self) -> str:
        precision, on_gpu = self.options.precision, self.network.device.type == "cuda"
        if precision == "auto":
            if on_gpu:
                precision = "bf16" if torch.cuda.is_bf16_supported() else "fp32"
            elif (has := torch.cpu.get_capabilities()).get("avx512_bf16") or has.get("amx_bf16"):
                precision = "bf16"
            else:
                precision = "int8" if self.config.base.rank and has.get("avx2") else "fp32"
        if precision == "int8":
            if on_gpu or not self.config.base.rank:
                raise ArieError('precision = "int8" is for low-rank deltas on a CPU; use "auto"')
            for name, input_range in self.input_ranges().items():
                if isinstance(layer := self.network.encoder.get_submodule(name), LowRankLinear):
                    layer.use_int8(input_range)
        say(f"training for {self.epochs:g} epochs on {self.network.device.type}, in {precision}")
        return precision

    def input_ranges(self) -> dict[str, Tensor]:
        self.network.eval()
        with torch.no_grad(), watch_input_ranges(self.network.encoder) as ranges:
            for batch in self.sample[:RANGE_BATCHES]:
                self.network.encode([sample.window for sample in batch])
        return ranges

    def _evaluate(self, state: TrainingState, done: float) -> None:
        progress = state.progress
        progress.evaluations = int(done * self.options.evaluations)
        scores, overall = {"epoch": round(done * self.epochs, 2)}, 0.0
        with _swapped(state.weights, state.average):
            model = Model(self.config, self.splitter, TorchBackend(self.network.eval()))
            for corpus in self.corpora:
                for row in evaluate(model, corpus.name, self.tokenize, corpus.dev):
                    prefix = f"{corpus.name} " if len(self.corpora) > 1 else ""
                    scores[prefix + row["task"]] = row["f1"] or 0.0
                overall += scores[prefix + "overall"]
            if overall >= progress.best_score:
                progress.best_score = overall
                state.best = {name: weight.detach().clone() for name, weight in state.weights.items()}
        progress.history.append(scores)
        say("  ".join(f"{name} {value:g}" for name, value in scores.items()))


def _assign(weights: dict[str, Tensor], values: dict[str, Tensor]) -> None:
    for name, value in values.items():
        weights[name].data.copy_(value)


@contextmanager
def _swapped(weights: dict[str, Tensor], values: dict[str, Tensor]) -> Iterator[None]:
    before = {name: weights[name].detach().clone() for name in values}
    _assign(weights, values)
    yield
    _assign(weights, before)
