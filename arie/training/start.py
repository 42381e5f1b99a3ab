"""The network that a run starts from: a pretrained encoder, or an earlier model."""

from dataclasses import replace

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from arie.decoding.linear_graph import step_classes
from arie.decoding.spans import TAG_COUNT
from arie.errors import ArieError
from arie.nn.encoder import TokenEncoder
from arie.nn.network import Network
from arie.runtime.config import HeadConfig, ModelConfig
from arie.runtime.loading import Bundle
from arie.runtime.torch_backend import load_network
from arie.schema import Schema
from arie.training.export import load_deltas
from arie.training.pretrained import load_pretrained
from arie.training.recipe import Recipe


def starting_point(
    recipe: Recipe, heads: dict[str, HeadConfig], init: Bundle | None
) -> tuple[Network, ModelConfig, Tokenizer]:
    if init:
        config = replace(init.config, heads=heads, scheme=recipe.scheme or init.config.scheme, checksums={})
        if init.is_deltas:
            earlier, _ = load_deltas(init.verified_source, init.config)
        else:
            earlier = load_network(init.verified_source, init.config)
            config.base = replace(config.base, rank=0)  # its deltas, if it had any, are merged
        if recipe.encoder.keep_layers:
            earlier.encoder = _with_fewer_layers(earlier.encoder, config, recipe.encoder.keep_layers)
        network, tokenizer = Network(config, earlier.encoder.transformer), init.splitter.tokenizer
        network.encoder = earlier.encoder
        for name, head in heads.items():
            source = ancestor(init, name)
            state = earlier.head(source).state_dict()
            carry_over(state, init.config.heads[source], network.head(name).state_dict(), head)
    else:
        transformer, tokenizer = load_pretrained(recipe.encoder)
        settings = {
            key: value for key, value in transformer.config.to_dict().items() if key != "_name_or_path"
        }
        config = ModelConfig(recipe.encoder, settings, recipe.network, recipe.scheme or "clitic", heads)
        network = Network(config, transformer)
        if config.base.rank:
            network.add_deltas(config.base.rank)
    for stage in network.stages:
        stage.transformer.get_input_embeddings().requires_grad_(recipe.optimizer.embedding_rate > 0)
        _set_dropout(stage, recipe)
    return network, config, tokenizer


def _with_fewer_layers(encoder: TokenEncoder, config: ModelConfig, count: int) -> TokenEncoder:
    """Its lowest `count` layers. `config` is changed to match."""
    if config.base.rank or count > config.transformer["num_hidden_layers"]:
        raise ArieError(
            "with `init`, keep_layers needs a model of at least that many layers, and not of deltas"
        )
    config.base = replace(config.base, keep_layers=count)
    config.transformer = config.transformer | {"num_hidden_layers": count}
    smaller, state = Network(config).encoder, encoder.state_dict()
    smaller.load_state_dict({name: state[name] for name in smaller.state_dict()})
    return smaller


def ancestor(init: Bundle, name: str) -> str:
    """The head of `init` that the head `name` starts from."""
    return init.config.head_name(name if name in init.config.heads else None)


def _set_dropout(encoder: TokenEncoder, recipe: Recipe) -> None:
    encoder.dropout.p = recipe.optimizer.dropout
    for name, module in encoder.transformer.named_modules():
        if isinstance(module, nn.Dropout):
            # Dropping attention weights would turn off the fused attention kernel.
            module.p = 0.0 if name.endswith("self.dropout") else recipe.optimizer.encoder_dropout


def _node_classes(schema: Schema) -> list[object]:
    return [
        *schema.node_labels,
        *(("kind", k) for k in schema.kinds),
        *(("realis", r) for r in schema.realis),
    ]


def _row_names(head: HeadConfig) -> dict[str, list[object]]:
    """For the tensors that have a row for each label, the rows' meanings."""
    names = head.chain_labels or head.chains
    chains: list[object] = [(name, names[:at].count(name)) for at, name in enumerate(names)]
    return {
        "tags.transitions": chains,
        "tags.emit": [(chain, tag) for chain in chains for tag in range(TAG_COUNT)],
        "tags.output": list(head.schema.node_labels),
        "nodes.output": _node_classes(head.schema),
        "edges.label": list(head.schema.node_labels),
        "edges.output": list(head.schema.edge_labels),
        "edges.allowed": [],
        "edges.cell.chosen": list(step_classes(head.schema)),
        "edges.cell.output": list(step_classes(head.schema)),
    }


@torch.no_grad()
def carry_over(
    old: dict[str, Tensor], old_head: HeadConfig, new: dict[str, Tensor], new_head: HeadConfig
) -> None:
    """Copy a head's weights; those that belong to a label follow it by name."""
    old_rows, new_rows = _row_names(old_head), _row_names(new_head)
    for key, tensor in new.items():
        if key not in old or old[key].shape[1:] != tensor.shape[1:]:  # of another tagger or edge scorer
            continue
        owner = next((owner for owner in new_rows if key.startswith(f"{owner}.") or key == owner), None)
        if owner is None:
            if len(old[key]) == len(tensor):
                tensor.copy_(old[key])
            continue
        for at, name in enumerate(new_rows[owner]):
            if name in old_rows[owner]:
                tensor[at] = old[key][old_rows[owner].index(name)]
