"""Writing bundles: int8 weights in one safetensors file, and ONNX graphs that point into it."""

import logging
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
import orjson
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor, nn

from arie.nn.graphs import Input
from arie.nn.low_rank import merge_deltas
from arie.nn.network import Network
from arie.nn.quantized import quantize
from arie.runtime.bundles import checksum
from arie.runtime.config import DELTAS_FILE, TOKENIZER_FILE, WEIGHTS_FILE, ModelConfig
from arie.training.pretrained import load_pretrained

OPSET = 20
_RANGE = "input_range."


def export_bundle(
    network: Network, config: ModelConfig, tokenizer: Tokenizer, ranges: dict[str, Tensor], folder: Path
) -> None:
    """`ranges` are those of the encoder's linear layers. The network is quantised in place."""
    folder.mkdir(parents=True, exist_ok=True)
    network.cpu().eval().requires_grad_(False)
    for stage in network.stages:
        stage.transformer.set_attn_implementation("eager")
    merge_deltas(network)
    quantize(network.encoder, ranges)
    stored = save({name: tensor.contiguous() for name, tensor in network.state_dict().items()})
    (folder / WEIGHTS_FILE).write_bytes(stored)
    places = _tensor_places(stored)

    files = [WEIGHTS_FILE]
    for path, inputs in network.graphs().items():
        graph = trace(network.get_submodule(path), inputs)
        _share_weights(graph, f"{path}.", places)
        files.append(f"{path.removeprefix('heads.')}.onnx")
        (folder / files[-1]).write_bytes(graph.SerializeToString())
    _seal(folder, config, tokenizer, files)


def save_deltas(
    network: Network, config: ModelConfig, tokenizer: Tokenizer, ranges: dict[str, Tensor], folder: Path
) -> None:
    """All that training changed, in half precision, and the input ranges that export needs."""
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {name: value.detach() for name, value in network.named_parameters() if value.requires_grad}
    tensors |= {_RANGE + name: value for name, value in ranges.items()}
    (folder / DELTAS_FILE).write_bytes(save({name: value.cpu().half() for name, value in tensors.items()}))
    _seal(folder, config, tokenizer, [DELTAS_FILE])


def load_deltas(folder: Path, config: ModelConfig) -> tuple[Network, dict[str, Tensor]]:
    transformer, _ = load_pretrained(config.base)
    network = Network(config, transformer)
    network.add_deltas(config.base.rank)
    tensors = load_file(folder / DELTAS_FILE)
    ranges = {
        name.removeprefix(_RANGE): tensors.pop(name).float()
        for name in list(tensors)
        if name.startswith(_RANGE)
    }
    network.load_state_dict({name: tensors.get(name, kept) for name, kept in network.state_dict().items()})
    return network, ranges


def export_merged(source: Path, config: ModelConfig, folder: Path) -> None:
    """The runnable bundle for a bundle of deltas."""
    network, ranges = load_deltas(source, config)
    export_bundle(network, config, Tokenizer.from_file(str(source / TOKENIZER_FILE)), ranges, folder)


def _seal(folder: Path, config: ModelConfig, tokenizer: Tokenizer, files: list[str]) -> None:
    """The config comes last: a folder that has one is whole."""
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
    replace(config, checksums={name: checksum(folder / name) for name in [*files, TOKENIZER_FILE]}).write(
        folder
    )


def trace(module: nn.Module, inputs: dict[str, Input]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            module,
            tuple(sample for sample, _ in inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=tuple(
                dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for _, axes in inputs.values()
            ),
            opset_version=OPSET,
            optimize=False,  # folding would copy weights; ONNX Runtime optimises as it loads
            verbose=False,
        )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    # Stack traces are most of the file, and hold the paths of the machine that exported it.
    parts: list[Any] = [graph, graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output]
    for part in parts:
        part.ClearField("metadata_props")
    graph.graph.ClearField("value_info")
    return graph


def _tensor_places(stored: bytes) -> dict[str, tuple[int, int]]:
    """Offset and length of each tensor. The file is a header's length, the header, then the data."""
    header_end = 8 + int.from_bytes(stored[:8], "little")
    offsets = {name: entry["data_offsets"] for name, entry in orjson.loads(stored[8:header_end]).items()}
    return {name: (header_end + start, end - start) for name, (start, end) in offsets.items()}


def _share_weights(graph: onnx.ModelProto, prefix: str, places: dict[str, tuple[int, int]]) -> None:
    for tensor in graph.graph.initializer:
        if place := places.get(prefix + tensor.name):
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS_FILE, *place)
            tensor.ClearField("raw_data")
