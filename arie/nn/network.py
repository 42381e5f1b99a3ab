"""ArabIE (El Khbir 2024, ch. 3): one encoder, and for each schema a tagger, nodes and edges."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel

from arie.nn.crf import ChainCRF
from arie.nn.edges import edge_scorer
from arie.nn.encoder import TokenEncoder, token_mask
from arie.nn.graphs import Graphs, Input, nodes_input, vectors_input
from arie.nn.low_rank import add_deltas
from arie.nn.nodes import NodeClassifier
from arie.nn.span_scorer import SpanScorer
from arie.runtime.config import HeadConfig, ModelConfig, Shape
from arie.runtime.windows import FEATURES, Window


class Encoded(NamedTuple):
    """Token vectors, [batch, tokens, width]. The two are one tensor, except in a staged network."""

    tagging: Tensor  # for boundaries
    typing: Tensor  # for labels and edges
    mask: Tensor  # [batch, tokens]


class Head(nn.Module):
    def __init__(self, shape: Shape, config: HeadConfig) -> None:
        super().__init__()
        self.shape, self.config = shape, config
        self.tags = (
            SpanScorer(shape.width, config.schema)
            if config.tagger == "span"
            else ChainCRF(shape.width, len(config.chains))
        )
        self.nodes = NodeClassifier(shape.width, config.schema)
        if len(config.schema.edge_labels) > 1:
            self.edges = edge_scorer(shape, config)

    def graphs(self) -> Graphs:
        vectors = vectors_input(self.shape.width)
        graphs = {"tags": {"vectors": vectors}, "nodes": {"vectors": vectors, "spans": nodes_input(2)}}
        if len(self.config.schema.edge_labels) > 1:
            graphs |= {f"edges.{path}".rstrip("."): inputs for path, inputs in self.edges.graphs().items()}
        return graphs


class Network(nn.Module):
    def __init__(self, config: ModelConfig, transformer: PreTrainedModel | None = None) -> None:
        """Without a `transformer`, one of the configured shape is made, for weights to be loaded."""
        super().__init__()
        transformer = transformer or AutoModel.from_config(AutoConfig.for_model(**config.transformer))
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        shape = self.shape = config.shape
        second = TokenEncoder(deepcopy(transformer), shape.layers, shape.width) if shape.staged else None
        self.encoder = TokenEncoder(transformer, shape.layers, shape.width, second)
        self.heads = nn.ModuleDict({name: Head(shape, head) for name, head in config.heads.items()})

    def head(self, name: str) -> Head:
        head = self.heads[name]
        assert isinstance(head, Head)
        return head

    @property
    def device(self) -> torch.device:
        return self.encoder.norm.weight.device

    @property
    def stages(self) -> list[TokenEncoder]:
        return [stage for stage in (self.encoder, self.encoder.second) if stage is not None]

    def add_deltas(self, rank: int) -> None:
        for stage in self.stages:
            add_deltas(stage.transformer, rank)

    def graphs(self) -> Graphs:
        """The modules that are exported, each as a graph of its own."""
        features = torch.ones(1, 7, FEATURES + self.shape.parts_of_speech, dtype=torch.long)
        graphs = {
            "encoder": {"subwords": Input(torch.zeros(1, 9, dtype=torch.long)), "features": Input(features)}
        }
        for name in self.heads:
            graphs |= {f"heads.{name}.{path}": inputs for path, inputs in self.head(name).graphs().items()}
        return graphs

    def pad(self, rows: Sequence[NDArray[Any]], value: int = 0) -> Tensor:
        """Arrays of one rank as one batch on this network's device."""
        shape = np.max([row.shape for row in rows], axis=0).clip(1)  # torch cannot reduce over nothing
        batch = np.full((len(rows), *shape), value, rows[0].dtype)
        for padded, row in zip(batch, rows, strict=True):
            padded[tuple(map(slice, row.shape))] = row
        return torch.from_numpy(batch).to(self.device)

    def encode(self, windows: Sequence[Window]) -> Encoded:
        subwords = self.pad([window.subwords for window in windows], -1)
        features = self.pad([window.features for window in windows])
        padding = self.encoder.transformer.config.pad_token_id or 0
        present = subwords >= 0
        vectors = self.encoder(subwords.where(present, padding), features, present.long())
        return Encoded(vectors[0], vectors[-1], token_mask(features))
