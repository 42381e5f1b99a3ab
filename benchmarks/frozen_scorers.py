"""Many edge scorers trained in one process, on token vectors that an exported encoder gives once."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from random import Random

import orjson
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from arie.nn.network import Encoded, Network
from arie.records import Record
from arie.runtime.config import WEIGHTS_FILE, ModelConfig
from arie.runtime.loading import Bundle
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend
from arie.runtime.windows import Window
from arie.training.batches import deal, window_key
from arie.training.corpus import Corpus
from arie.training.edge_losses import edge_loss
from arie.training.examples import IGNORED, Sample
from arie.training.loop import Trainer
from arie.training.objective import Objective
from arie.training.recipe import Recipe
from arie.training.start import carry_over

FOLDER = Path("build/graph-rnn")
SUBWORDS_A_NODE = 10


class Vectors:
    """Kept on disk between runs."""

    def __init__(self, model: str) -> None:
        self.bundle = Bundle(model, "cpu", 1)
        self.path = FOLDER / f"vectors-{self.bundle.fingerprint}.safetensors"
        self.known = load_file(self.path) if self.path.exists() else {}
        self.saved = len(self.known)
        weights = load_file(self.bundle.runnable / WEIGHTS_FILE)
        self.heads = {key: tensor for key, tensor in weights.items() if key.startswith("heads.")}

    def __getitem__(self, window: Window) -> Tensor:
        key = blake2b(b"".join(window_key(window)), digest_size=16).hexdigest()
        if key not in self.known:
            self.known[key] = torch.tensor(self.bundle.model.backend.encode([window])[-1][0])
        return self.known[key]

    def save(self) -> None:
        if len(self.known) > self.saved:
            save_file(self.known, self.path)
            self.saved = len(self.known)


class FrozenNetwork(Network):
    def __init__(self, config: ModelConfig, vectors: Vectors) -> None:
        unused = config.transformer | {"num_hidden_layers": 0, "vocab_size": 8}
        super().__init__(replace(config, transformer=unused))
        self.vectors = vectors

    def encode(self, windows: Sequence[Window]) -> Encoded:
        vectors = pad_sequence([self.vectors[window] for window in windows], batch_first=True)
        return Encoded(vectors, vectors, vectors.any(-1))


class EdgeObjective(Objective):
    """The tagger stays as it is, so that scorers differ in nothing else."""

    def weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in super().weights().items() if ".edges." in name}

    def gold(self, batch: Sequence[Sample]) -> tuple[Tensor, ...]:
        """Vectors, spans, labels and edges."""
        examples, pad = [sample.gold[self.recipe.data[0].name] for sample in batch], self.network.pad
        vectors = self.network.encode([sample.window for sample in batch]).typing
        return (
            torch.dropout(vectors, self.recipe.optimizer.dropout, self.network.training),
            pad([example.spans for example in examples]),
            pad([example.classes[:, 0] for example in examples], IGNORED),
            pad([example.edges for example in examples], IGNORED),
        )

    def __call__(self, batch: Sequence[Sample]) -> Tensor:
        head = self.network.head(self.recipe.data[0].name)
        return edge_loss(head.edges, head.config.edges, *self.gold(batch))[0]


class EdgeTrainer(Trainer):
    def __init__(self, recipe: Recipe, vectors: Vectors, fresh: bool) -> None:
        """The scorer starts from that of `init`, unless it is to be `fresh`."""
        recipe.check()
        (data,), init = recipe.data, vectors.bundle
        earlier, self.name, self.fresh = init.config.heads[data.name], data.name, fresh
        corpus = Corpus.read(data, recipe.seed, earlier)
        self.head = corpus.head = replace(earlier, edges=data.edges, calibration={})
        config = replace(init.config, heads={data.name: self.head})
        torch.manual_seed(recipe.seed)
        network = FrozenNetwork(config, vectors)
        kept = {
            key.removeprefix(f"heads.{data.name}."): tensor
            for key, tensor in vectors.heads.items()
            if not (fresh and ".edges." in key)
        }
        carry_over(kept, earlier, network.head(data.name).state_dict(), self.head)
        super().__init__(recipe, [corpus], network, config, init.splitter)
        self.objective = EdgeObjective(recipe, network, None)
        self.dev: list[Record] = corpus.dev

    def _batches(self, epoch: int) -> list[list[Sample]]:
        """Of like node counts: with no encoder to run, it is those that padding wastes time on."""
        random = Random(f"{self.recipe.seed}/{epoch}")
        samples = [sample for sample in self.dealer.plain if len(sample.gold[self.name].spans) > 1]
        counts = (len(sample.gold[self.name].spans) for sample in samples)
        batches = deal(samples, counts, self.options.batch_subwords // SUBWORDS_A_NODE, random)
        random.shuffle(batches)
        return batches

    def trained(self) -> Model:
        """A finished run's weights are kept, under a digest of its recipe."""
        recipe = orjson.dumps([self.recipe, self.fresh, self.network.vectors.bundle.fingerprint])
        path = FOLDER / f"scorer-{blake2b(recipe, digest_size=8).hexdigest()}.safetensors"
        scorer = self.network.head(self.name).edges
        if not path.exists():
            with tempfile.TemporaryDirectory() as folder:
                self.train("", Path(folder))
            save_file(scorer.state_dict(), path)
            self.network.vectors.save()
        scorer.load_state_dict(load_file(path))
        return Model(self.config, self.splitter, TorchBackend(self.network.eval()))
