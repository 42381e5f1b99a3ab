"""A model by name, whose heavy parts are loaded only when a step needs them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from arie.errors import ModelError
from arie.hybrid.config import HybridConfig, read_config
from arie.records import Record
from arie.runtime.bundles import fingerprint, locate, stamp_name, verify
from arie.runtime.config import DELTAS_FILE, TOKENIZER_FILE
from arie.runtime.ensemble import Ensemble
from arie.runtime.tagger import Tagger
from arie.schema import Schema

if TYPE_CHECKING:
    from arie.runtime.model import Model
    from arie.text.subwords import SubwordSplitter

ModelNames = str | Sequence[str]  # several are an ensemble


class Bundle:
    def __init__(self, name: str, device: str = "auto", threads: int | None = None) -> None:
        self.source = locate(name)
        self.name: str | list[str] = stamp_name(name)
        self.config = read_config(self.source)
        self.fingerprint = fingerprint(self.config)
        self.device, self.threads = device, threads

    @property
    def is_deltas(self) -> bool:
        return DELTAS_FILE in self.config.checksums

    @property
    def is_hybrid(self) -> bool:
        return isinstance(self.config, HybridConfig)

    def require_encoder(self) -> None:
        if self.is_hybrid:
            raise ModelError(f"{self.source}: a hybrid model has no encoder or subwords; name a neural one")

    @cached_property
    def verified_source(self) -> Path:
        verify(self.source, self.config)
        return self.source

    @cached_property
    def runnable(self) -> Path:
        """The folder with the whole weights; deltas are merged into the cache at first use."""
        if not self.is_deltas:
            return self.verified_source
        from arie.runtime.fetching import fetch

        return fetch(self.verified_source, self.config)

    @cached_property
    def splitter(self) -> "SubwordSplitter":
        from tokenizers import Tokenizer

        from arie.text.subwords import SubwordSplitter

        self.require_encoder()
        return SubwordSplitter(Tokenizer.from_file(str(self.verified_source / TOKENIZER_FILE)))

    @cached_property
    def tagger(self) -> Tagger:
        """What finds the nodes and edges."""
        if not self.is_hybrid:
            return self.model
        from arie.hybrid.model import Hybrid

        return Hybrid.load(self.verified_source)

    @cached_property
    def model(self) -> "Model":
        from arie.runtime.backend import open_backend, resolve_device
        from arie.runtime.model import Model

        device = resolve_device(self.device)
        return Model(
            self.config, self.splitter, open_backend(self.runnable, self.config, device, self.threads)
        )


class Bundles(Bundle):
    """An ensemble. It has the schemas that all its members have, with the same labels."""

    def __init__(self, names: Sequence[str], device: str, threads: int | None) -> None:
        super().__init__(names[0], device, threads)
        self.members = [Bundle(name, device, threads) for name in names]
        self.name = list(map(stamp_name, names))
        self.fingerprint = "+".join(member.fingerprint for member in self.members)
        configs = [member.config for member in self.members]
        if len(schemes := {config.scheme for config in configs}) > 1:
            raise ModelError(
                f"the models read different tokens ({', '.join(sorted(schemes))}); choose alike ones"
            )
        heads = {
            name: head
            for name, head in self.config.heads.items()
            if all(name in c.heads and _labels(c.heads[name].schema) == _labels(head.schema) for c in configs)
        }
        if not heads:
            raise ModelError("the models share no schema of one name and the same labels; choose alike ones")
        self.config = replace(self.config, heads=heads)

    @cached_property
    def tagger(self) -> Tagger:
        with_edges = {name for name, head in self.config.heads.items() if len(head.schema.edge_labels) > 1}
        return Ensemble([member.tagger for member in self.members], with_edges)


def _labels(schema: Schema) -> tuple[set[tuple[str, str]], ...]:
    return set(schema.node_labels), set(schema.edge_labels)


def open_model(names: ModelNames, device: str = "auto", threads: int | None = None) -> Bundle:
    if isinstance(names, str):
        return Bundle(names, device, threads)
    return Bundle(names[0], device, threads) if len(names) == 1 else Bundles(names, device, threads)


def stamped_model(stamp: Record) -> str | tuple[str, ...] | None:
    """In a form that can be a cache's key."""
    model = stamp.get("model")
    return tuple(model) if isinstance(model, list) else model
