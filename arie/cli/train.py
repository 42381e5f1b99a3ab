import sys
from pathlib import Path

import click

from arie.cli import options
from arie.hybrid.recipe import CLASSIFIERS, HybridRecipe
from arie.records import Record
from arie.runtime.loading import Bundle
from arie.streams.jsonl import dump_json
from arie.training.recipe import Data, Recipe


@click.command("train")
@click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the new model.",
)
@click.option(
    "--recipe",
    "recipe_file",
    type=click.Path(exists=True, dir_okay=False),
    help="A TOML recipe; it may also be named among FILES.",
)
@click.option("--init", metavar="MODEL", help="Start from this model: a shipped name, a folder or a hub id.")
@click.option("--encoder", metavar="NAME", help="Start from this Hugging Face encoder.")
@click.option(
    "--teacher", metavar="MODEL", help="Distil this model into the new one. FILES are then unlabelled text."
)
@click.option(
    "--classifier",
    type=click.Choice(CLASSIFIERS),
    help="Train a hybrid of the rules and this word classifier, in place of a neural model.",
)
@click.option(
    "--dev",
    multiple=True,
    type=click.Path(exists=True),
    help="Gold to choose the best checkpoint on. By default a tenth of the records.",
)
@click.option(
    "--schema",
    type=click.Path(exists=True, dir_okay=False),
    help="A schema file. By default the labels in the records.",
)
@click.option("--epochs", type=click.FloatRange(min=0, min_open=True), help="Passes over the records.")
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), help="Runs with one seed, on one machine, give one model."
)
@options.device
@options.threads
def command(
    files: tuple[str, ...],
    output: Path,
    recipe_file: str | None,
    init: str | None,
    encoder: str | None,
    teacher: str | None,
    classifier: str | None,
    dev: tuple[str, ...],
    schema: str | None,
    epochs: float | None,
    seed: int | None,
    device: str,
    threads: int | None,
) -> None:
    """Train a model on records with gold, or distil one on plain text.

    FILES are JSONL records, a TOML recipe, or both; options override the recipe. Writes an int8
    bundle, and prints its scores on dev. After a kill, the same command goes on from the last
    checkpoint. With --classifier, or a recipe that has a [hybrid] table, it trains a hybrid, which
    finds entities only.

    \b
    Example:
      arie train gold.jsonl --init fast --output my-model
      arie extract --model my-model news.txt
      arie train news.txt --init fast --teacher accurate --output my-student
      arie train gold.jsonl --classifier svm --output my-hybrid
    """
    recipes = [
        name for name in (*files, recipe_file) if name and (name == recipe_file or name.endswith(".toml"))
    ]
    if len(recipes) > 1:
        raise click.UsageError("give one recipe")
    recipe: Recipe | HybridRecipe = HybridRecipe() if classifier else Recipe()
    if recipes:
        recipe = HybridRecipe.read(Path(recipes[0])) or Recipe.read(Path(recipes[0]))
    inputs = [name for name in files if name not in recipes]
    if teacher and isinstance(recipe, Recipe):
        recipe.distil.teacher, recipe.distil.text, inputs = teacher, inputs or recipe.distil.text, []
        if (dev or schema) and not recipe.data:
            raise click.UsageError("with --teacher, gold and its schema go in a recipe's [[data]]")
    elif not recipe.data and (inputs or isinstance(recipe, HybridRecipe)):
        recipe.data = [Data("hybrid") if isinstance(recipe, HybridRecipe) else Data()]
    for data in recipe.data[:1]:
        data.train, data.dev, data.schema = inputs or data.train, list(dev) or data.dev, schema or data.schema
    recipe.seed = recipe.seed if seed is None else seed
    if isinstance(recipe, HybridRecipe):
        if init or encoder or teacher or epochs:
            raise click.UsageError(
                "--init, --encoder, --teacher and --epochs are for neural models, not for a hybrid"
            )
        rows = _train_hybrid(recipe, classifier, output)
    elif classifier:
        raise click.UsageError("--classifier needs a recipe with a [hybrid] table, or none")
    else:
        if init or encoder:
            recipe.init, recipe.encoder.name = init or "", encoder or ""
            recipe.encoder.revision = "main"
        recipe.optimizer.epochs = epochs or recipe.optimizer.epochs
        rows = _train_neural(recipe, output, device, threads)
    sys.stdout.buffer.writelines(map(dump_json, rows))


def _train_neural(recipe: Recipe, output: Path, device: str, threads: int | None) -> list[Record]:
    recipe.check()  # before torch is imported, which takes seconds
    if recipe.init:
        Bundle(recipe.init).require_encoder()

    from arie.training.run import train

    return train(recipe, output, device, threads)


def _train_hybrid(recipe: HybridRecipe, classifier: str | None, output: Path) -> list[Record]:
    recipe.hybrid.classifier = classifier or recipe.hybrid.classifier
    recipe.check()

    from arie.hybrid.training import train

    return train(recipe, output, lambda text: click.echo(f"arie: {text}", err=True))
