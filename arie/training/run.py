"""A whole run: from a recipe to an exported, calibrated and scored bundle."""

from collections.abc import Sequence
from dataclasses import replace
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
from arie.training.teaching import open_teacher, with_teachers_heads
from arie.training.translation import read_translations
from arie.training.vocabulary import add_words

DELTAS_FOLDER = "deltas"
REPORT_FILE = "report.json"


def train(recipe: Recipe, output: Path, device: str = "auto", threads: int | None = None) -> list[Record]:
    """Train into `output`, going on from its checkpoint if it has one. Gives the export's dev scores."""
    recipe.check()
    in_the_way = [path for path in output.glob("*") if path.suffix in (".json", ".onnx", ".safetensors")]
    if in_the_way and not (output / CHECKPOINT_FILE).exists():
        raise ArieError(f"{output}: {min(in_the_way).name} is already there; choose an empty --output")
    device = resolve_device(device)
    cores = threads or min(torch.get_num_threads(), default_threads())
    teacher = open_teacher(recipe, device, cores) if recipe.distil.teacher else None
    torch.set_num_threads(cores - (teacher.workers if teacher else 0))
    init = Bundle(recipe.init) if recipe.init else None
    taught = teacher.model.config.heads if teacher else {}
    corpora = [
        Corpus.read(
            data,
            recipe.seed,
            init.config.heads[ancestor(init, data.name)] if init else None,
            taught.get(data.name),
            recipe.scheme or (init.config.scheme if init else ""),
        )
        for data in recipe.data
    ]
    unlabelled: list[Record] = []
    if teacher:
        corpora, unlabelled = with_teachers_heads(recipe, teacher, corpora)
        recipe = replace(recipe, scheme=teacher.model.config.scheme)
    _check_heads(recipe, corpora)
    output.mkdir(parents=True, exist_ok=True)
    translated = read_translations(recipe.translation, output, device)

    torch.manual_seed(recipe.seed)
    network, config, tokenizer = starting_point(recipe, {c.name: c.head for c in corpora}, init)
    if recipe.extra_words:
        texts = (
            record["text"] for records in (unlabelled, *(c.train for c in corpora)) for record in records
        )
        tokenizer = add_words(network, config, tokenizer, texts, recipe.extra_words)
    splitter = SubwordSplitter(tokenizer)
    trainer = Trainer(recipe, corpora, network.to(device), config, splitter, teacher, unlabelled, translated)
    sources = [init and init.fingerprint, teacher and teacher.model.config.checksums, unlabelled, translated]
    progress = trainer.train(_digest(recipe, corpora, sources), output)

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
    given = {data.name for data in recipe.data if data.dev}
    held_out = {c.name: [record["id"] for record in c.dev] for c in corpora if c.name not in given}
    report = {"scores": rows, "history": progress.history, "held_out": held_out}
    (output / REPORT_FILE).write_bytes(dump_json(report))
    (output / CHECKPOINT_FILE).unlink()
    return rows


def _check_heads(recipe: Recipe, corpora: list[Corpus]) -> None:
    first = corpora[0].head
    if recipe.translation.text and not (first.tagger == "crf" and first.schema.entity_labels):
        raise ArieError("[translation] needs a first [[data]] with entities and the tagger crf")
    if recipe.optimizer.predicted_nodes and any(corpus.head.tagger != "crf" for corpus in corpora):
        raise ArieError("predicted_nodes needs the tagger crf")


def _digest(recipe: Recipe, corpora: list[Corpus], sources: Sequence[object]) -> str:
    digest = blake2b(orjson.dumps(recipe) + dump_json(sources), digest_size=16)
    for corpus in corpora:
        digest.update(dump_json([corpus.train, corpus.dev, corpus.head.schema.to_json()]))
    return digest.hexdigest()
