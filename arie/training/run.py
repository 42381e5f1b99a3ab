"""A whole run: from a recipe to an exported, calibrated and scored bundle."""

from hashlib import blake2b
from pathlib import Path

import orjson
import torch

from arie.errors import ArieError
from arie.records import Record
from arie.runtime.backend import resolve_device
from arie.runtime.config import ModelConfig
from arie.runtime.cores import default_threads
from arie.runtime.loading import Bundle
from arie.streams.jsonl import dump_json
from arie.text.subwords import SubwordSplitter
from arie.training.checkpoint import CHECKPOINT_FILE
from arie.training.corpus import Corpus
from arie.training.evaluation import evaluate, fit_calibration
from arie.training.export import export_bundle, export_merged, save_deltas
from arie.training.loop import Trainer
from arie.training.recipe import Recipe
from arie.training.start import ancestor, starting_point

DELTAS_FOLDER = "deltas"
REPORT_FILE = "report.json"


def train(recipe: Recipe, output: Path, device: str = "auto", threads: int | None = None) -> list[Record]:
    """Train into `output`, going on from its checkpoint if it has one. Gives the export's dev scores."""
    recipe.check()
    in_the_way = [path for path in output.glob("*") if path.suffix in (".json", ".onnx", ".safetensors")]
    if in_the_way and not (output / CHECKPOINT_FILE).exists():
        raise ArieError(f"{output}: {min(in_the_way).name} is already there; choose an empty --output")
    device = resolve_device(device)
    torch.set_num_threads(threads or min(torch.get_num_threads(), default_threads()))
    init = Bundle(recipe.init) if recipe.init else None
    corpora = [
        Corpus.read(data, recipe.seed, init.config.heads[ancestor(init, data.name)] if init else None)
        for data in recipe.data
    ]
    output.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(recipe.seed)
    network, config, tokenizer = starting_point(recipe, {c.name: c.head for c in corpora}, init)
    trainer = Trainer(recipe, corpora, network.to(device), config, SubwordSplitter(tokenizer))
    progress = trainer.train(_digest(recipe, corpora, init), output)

    folders = [output]
    if config.base.rank:
        folders.append(output / DELTAS_FOLDER)
        save_deltas(network, config, tokenizer, trainer.input_ranges(), folders[1])
        export_merged(folders[1], config, output)  # as `arie fetch` will, so the scores are its scores
    else:
        export_bundle(network, config, tokenizer, trainer.input_ranges(), output)

    model = Bundle(str(output.resolve()), "cpu", threads).model
    for corpus in corpora:
        model.config.heads[corpus.name].calibration = fit_calibration(
            model, corpus.name, trainer.tokenize, corpus.dev
        )
    for folder in folders:
        stored = ModelConfig.read(folder)
        stored.heads = model.config.heads
        stored.write(folder)
    rows = [
        row | {"schema": c.name} for c in corpora for row in evaluate(model, c.name, trainer.tokenize, c.dev)
    ]
    held_out = {
        c.name: [r["id"] for r in c.dev] for c, data in zip(corpora, recipe.data, strict=True) if not data.dev
    }
    report = {"scores": rows, "history": progress.history, "held_out": held_out}
    (output / REPORT_FILE).write_bytes(dump_json(report))
    (output / CHECKPOINT_FILE).unlink()
    return rows


def _digest(recipe: Recipe, corpora: list[Corpus], init: Bundle | None) -> str:
    digest = blake2b(orjson.dumps([recipe, init and init.fingerprint]), digest_size=16)
    for corpus in corpora:
        digest.update(dump_json([corpus.train, corpus.dev, corpus.head.schema.to_json()]))
    return digest.hexdigest()
