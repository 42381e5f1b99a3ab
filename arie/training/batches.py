"""Each epoch's batches: augmented, merged across heads, and dealt by length."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

from arie.records import Record
from arie.runtime.model import batch_by_length
from arie.runtime.windows import Window, WindowMaker
from arie.steps import Tokenize
from arie.training.augment import Augmenter
from arie.training.corpus import Corpus
from arie.training.examples import ExampleMaker, Sample, tokenized
from arie.training.recipe import Recipe

Item = TypeVar("Item")


def window_key(window: Window) -> tuple[bytes, bytes]:
    """Equal for windows that the encoder cannot tell apart."""
    return window.subwords.tobytes(), window.features.tobytes()


def deal(items: list[Item], lengths: Iterable[int], budget: int, random: Random) -> list[list[Item]]:
    """Batches of like lengths, so that little is padding."""
    shuffled = [length + random.random() for length in lengths]
    return [[items[at] for at in batch] for batch in batch_by_length(shuffled, budget)]


class Dealer:
    def __init__(
        self,
        recipe: Recipe,
        corpora: list[Corpus],
        unlabelled: list[Record],
        tokenize: Tokenize,
        windows: WindowMaker,
        teacher_windows: WindowMaker | None,
    ) -> None:
        self.recipe, self.corpora = recipe, corpora
        self.tokenize, self.windows, self.teacher_windows = tokenize, windows, teacher_windows
        self.augmenters = {corpus.name: Augmenter(recipe.augment, corpus.train) for corpus in corpora}
        self.unreachable: dict[str, Counter[str]] = {}
        self.unlabelled = [self._sample(w) for r in unlabelled for w in windows(tokenized(r, tokenize))]
        self.plain = self._samples(None)

    def batches(self, epoch: int | None) -> list[list[Sample]]:
        """In a random order; a batch's samples have gold for the same heads. `None` is not augmented."""
        augment, random = self.recipe.augment, Random(f"{self.recipe.seed}/{epoch}")
        is_plain = epoch is None or not (augment.spelling or augment.names)
        groups = defaultdict(list)
        for sample in self.plain if is_plain else self._samples(epoch):
            groups[tuple(sample.gold)].append(sample)
        batches = []
        for own in groups.values():
            lengths = (len(sample.window.subwords) for sample in own)
            batches += deal(own, lengths, self.recipe.optimizer.batch_subwords, random)
        random.shuffle(batches)
        return batches

    def _samples(self, epoch: int | None) -> list[Sample]:
        """A text that several heads label is encoded once. One that a head lists twice stays twice."""
        samples: dict[tuple[tuple[bytes, bytes], int], Sample] = {}
        for corpus in self.corpora:
            maker = ExampleMaker(corpus.head, self.windows)
            copies: Counter[tuple[bytes, bytes]] = Counter()
            for record in self._varied(corpus, epoch):
                for example in maker.examples(record):
                    copies[key := window_key(example.window)] += 1
                    if (key, copies[key]) not in samples:
                        samples[key, copies[key]] = self._sample(example.window)
                    samples[key, copies[key]].gold[corpus.name] = example
            self.unreachable.setdefault(corpus.name, +maker.unreachable)
        for sample in self.unlabelled:
            samples.setdefault((window_key(sample.window), 1), sample)
        return list(samples.values())

    def _varied(self, corpus: Corpus, epoch: int | None) -> Iterator[Record]:
        for record in corpus.train:
            if epoch is not None:  # seeded by the text, so that heads which share it vary it alike
                random = Random(f"{self.recipe.seed}/{epoch}/{record['text']}")
                record = self.augmenters[corpus.name](record, random)
            yield tokenized(record, self.tokenize)

    def _sample(self, window: Window) -> Sample:
        teacher = self.teacher_windows
        return Sample(window, {}, teacher.same_tokens(window) if teacher else None)
