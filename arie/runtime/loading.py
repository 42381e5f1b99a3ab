"""A model by name, whose heavy parts are loaded only when a step needs them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from arie.errors import ModelError
from arie.hybrid.config import HybridConfig, read_config
from arie.runtime.bundles import fingerprint, locate, stamp_name, verify
from arie.runtime.config import DELTAS_FILE, TOKENIZER_FILE

if TYPE_CHECKING:
    from arie.hybrid.model import Hybrid
    from arie.runtime.model import Model
    from arie.text.subwords import SubwordSplitter


class Bundle:
    def __init__(self, name: str, device: str = "auto", threads: int | None = None) -> None:
        self.source = locate(name)
        self.name = stamp_name(name)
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
    def tagger(self) -> "Model | Hybrid":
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
