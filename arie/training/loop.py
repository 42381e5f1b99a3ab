"""The training loop."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from tqdm import tqdm

from arie.errors import ArieError
from arie.nn.low_rank import LowRankLinear
from arie.nn.network import Network
from arie.nn.quantized import watch_input_ranges
from arie.runtime.config import ModelConfig
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend
from arie.steps import Tokenize
from arie.text.schemes import cuts_for
from arie.text.subwords import SubwordSplitter
from arie.training.augment import Augmenter
from arie.training.checkpoint import CHECKPOINT_FILE, Progress, TrainingState
from arie.training.corpus import Batch, Corpus, deal, make_examples
from arie.training.evaluation import evaluate
from arie.training.examples import Example, ExampleMaker
from arie.training.losses import joint_loss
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
    ) -> None:
        self.recipe, self.options, self.corpora = recipe, recipe.optimizer, corpora
        self.network, self.config, self.splitter = network, config, splitter
        self.tokenize = Tokenize(config.scheme, cuts_for(config.scheme, lambda: splitter.cuts))
        self.augmenters = {corpus.name: Augmenter(recipe.augment, corpus.train) for corpus in corpora}
        self.parts = 1  # into which each batch is split
        self.plain = {}
        for corpus in corpora:
            maker = ExampleMaker(corpus.head, splitter)
            self.plain[corpus.name] = make_examples(corpus.train, maker, self.tokenize)
            say(f"{corpus.name}: {len(corpus.train)} records to train on, {len(corpus.dev)} for dev")
            for cause, count in (+maker.unreachable).items():
                say(f"{corpus.name}: cannot learn {count} {cause}")
        self.sample = deal(self.plain, self.options.batch_subwords, Random(recipe.seed))
        self.epochs = self.options.epochs or max(
            DEFAULT_EPOCHS, math.ceil(MIN_DEFAULT_STEPS / len(self.sample))
        )

    def train(self, run: str, folder: Path) -> Progress:
        """Leaves the network with the weights that scored best on dev."""
        options, network = self.options, self.network
        precision = self._choose_precision()
        weights: dict[str, Tensor] = {name: p for name, p in network.named_parameters() if p.requires_grad}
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
            for (name, batch), before, after in self._schedule(progress):
                # Seeding each step makes a resumed run the same as an unbroken one.
                torch.manual_seed(hash((self.recipe.seed, progress.epoch, progress.batch)))
                middle = (before + after) / 2
                rate = min(middle / max(options.warmup, 1e-9), (1 - middle) / (1 - options.warmup))
                for group in state.optimizer.param_groups:
                    group["lr"] = group["peak"] * rate
                loss = self._backward(name, batch, precision == "bf16")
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
        _assign(weights, state.best)
        return progress

    def _backward(self, name: str, batch: list[Example], bf16: bool) -> float:
        """The loss is a sum, so a batch that does not fit in memory can be taken in parts."""
        network, schema = self.network.train(), self.config.heads[name].schema
        while True:
            total = 0.0
            try:
                for first in range(min(self.parts, len(batch))):
                    with torch.autocast(network.device.type, torch.bfloat16, enabled=bf16):
                        loss = joint_loss(
                            network, name, schema, batch[first :: self.parts], self.options.consistency
                        )
                    loss = loss / self.options.batch_subwords
                    loss.backward()
                    total += loss.item()
                break
            except torch.OutOfMemoryError:
                if self.parts >= len(batch):
                    raise ArieError("out of memory on one sentence; free some, or use --device cpu") from None
                network.zero_grad()
                self.parts *= 2
        if not math.isfinite(total):
            raise ArieError("the loss is no longer a number; lower encoder_rate and head_rate")
        return total

    def _schedule(self, progress: Progress) -> Iterator[tuple[Batch, float, float]]:
        """The batches still to do, each with the share of the run that is done before and after it."""
        while progress.epoch < self.epochs:
            batches = self._batches(progress.epoch)
            while progress.batch < len(batches):
                before, after = (
                    (progress.epoch + (progress.batch + k) / len(batches)) / self.epochs for k in (0, 1)
                )
                if before >= 1:
                    return
                yield batches[progress.batch], before, min(after, 1.0)
            progress.epoch, progress.batch = progress.epoch + 1, 0

    def _batches(self, epoch: int) -> list[Batch]:
        random, examples = Random(f"{self.recipe.seed}/{epoch}"), self.plain
        if self.recipe.augment.spelling or self.recipe.augment.names:
            examples = {
                corpus.name: make_examples(
                    [self.augmenters[corpus.name](record, random) for record in corpus.train],
                    ExampleMaker(corpus.head, self.splitter),
                    self.tokenize,
                )
                for corpus in self.corpora
            }
        return deal(examples, self.options.batch_subwords, random)

    def _optimizer(self, weights: dict[str, Tensor]) -> torch.optim.Optimizer:
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in weights.items():
            rate = (
                self.options.encoder_rate
                if name.startswith("encoder.transformer")
                else self.options.head_rate
            )
            groups.setdefault((rate, self.options.weight_decay * (weight.ndim > 1)), []).append(weight)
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
            for _, batch in self.sample[:RANGE_BATCHES]:
                self.network.encode([example.window for example in batch])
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
