"""ArabIE (El Khbir 2024, ch. 3): one encoder, and for each schema CRFs, nodes and edges."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel

from arie.nn.crf import ChainCRF
from arie.nn.edges import PairwiseEdges
from arie.nn.encoder import TokenEncoder
from arie.nn.nodes import NodeClassifier
from arie.runtime.config import HeadConfig, ModelConfig, Shape
from arie.runtime.windows import Window


class Head(nn.Module):
    def __init__(self, shape: Shape, config: HeadConfig) -> None:
        super().__init__()
        self.tags = ChainCRF(shape.width, len(config.chains))
        self.nodes = NodeClassifier(shape.width, config.schema)
        self.edges = PairwiseEdges(shape.width, shape.pair_width, shape.table_layers, config.schema)


class Network(nn.Module):
    def __init__(self, config: ModelConfig, transformer: PreTrainedModel | None = None) -> None:
        """Without a `transformer`, one of the configured shape is made, for weights to be loaded."""
        super().__init__()
        transformer = transformer or AutoModel.from_config(AutoConfig.for_model(**config.transformer))
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        self.encoder = TokenEncoder(transformer, config.shape.layers, config.shape.width)
        self.heads = nn.ModuleDict({name: Head(config.shape, head) for name, head in config.heads.items()})

    def head(self, name: str) -> Head:
        head = self.heads[name]
        assert isinstance(head, Head)
        return head

    @property
    def device(self) -> torch.device:
        return self.encoder.norm.weight.device

    def pad(self, rows: Sequence[NDArray[Any]], value: int = 0) -> Tensor:
        """Arrays of one rank as one batch on this network's device."""
        shape = np.max([row.shape for row in rows], axis=0).clip(1)  # torch cannot reduce over nothing
        batch = np.full((len(rows), *shape), value, rows[0].dtype)
        for padded, row in zip(batch, rows, strict=True):
            padded[tuple(map(slice, row.shape))] = row
        return torch.from_numpy(batch).to(self.device)

    def encode(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """Token vectors [batch, tokens, width], and the padded features that they came from."""
        subwords = self.pad([window.subwords for window in windows], -1)
        features = self.pad([window.features for window in windows])
        padding = self.encoder.transformer.config.pad_token_id or 0
        present = subwords >= 0
        return self.encoder(subwords.where(present, padding), features, present.long()), features
