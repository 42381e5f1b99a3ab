import click

from arie.cli import options
from arie.cli.filters import filter_command
from arie.steps import STRATEGIES, Decode, Step


@filter_command("decode")
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES),
    default="greedy",
    show_default=True,
    help="How labels are chosen.",
)
@click.option(
    "--schema", help="A label set of the model, or a schema file (.json). By default the stamped one."
)
@click.option("--model", help="The model whose schema to obey. By default the stamped one.")
@options.min_score
@options.flat
@options.keep_working
def command(
    strategy: str, schema: str | None, model: str | None, min_score: float, flat: bool, keep_working: bool
) -> Step:
    """Choose entities, relations and events from the scores.

    Needs "nodes", and "edges" if there are any; runs no model. greedy gives each node its
    likeliest label, then each edge the likeliest that the schema allows. constrained finds the
    likeliest whole graph, so a sure edge can change a node's label.

    \b
    Example:
      echo 'وصل الوفد إلى تونس' | arie extract --keep-working | arie decode --min-score 0.9
    """
    return Decode(schema, model, min_score, keep_working, strategy, flat)
