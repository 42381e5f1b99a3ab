import sys
from pathlib import Path

import click

from arie.cli import options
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
    dev: tuple[str, ...],
    schema: str | None,
    epochs: float | None,
    seed: int | None,
    device: str,
    threads: int | None,
) -> None:
    """Train a model on records with gold.

    FILES are JSONL records, a TOML recipe, or both; options override the recipe. Writes an int8
    bundle, and prints its scores on dev. After a kill, the same command goes on from the last
    checkpoint.

    \b
    Example:
      arie train gold.jsonl --init fast --output my-model
      arie extract --model my-model news.txt
    """
    recipes = [
        name for name in (*files, recipe_file) if name and (name == recipe_file or name.endswith(".toml"))
    ]
    if len(recipes) > 1:
        raise click.UsageError("give one recipe")
    recipe = Recipe.read(Path(recipes[0])) if recipes else Recipe()
    recipe.data = recipe.data or [Data()]
    data = recipe.data[0]
    data.train = [name for name in files if name not in recipes] or data.train
    data.dev, data.schema = list(dev) or data.dev, schema or data.schema
    if init or encoder:
        recipe.init, recipe.encoder.name = init or "", encoder or ""
        recipe.encoder.revision = "main"
    recipe.optimizer.epochs = epochs or recipe.optimizer.epochs
    recipe.seed = recipe.seed if seed is None else seed
    recipe.check()

    from arie.training.run import train

    for row in train(recipe, output, device, threads):
        sys.stdout.buffer.write(dump_json(row))
