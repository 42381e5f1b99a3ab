import click

from arie.cli.filters import filter_command
from arie.runtime.bundles import DEFAULT_MODEL
from arie.steps import Step, Tokenize
from arie.text.schemes import SCHEMES


@filter_command("tokenize")
@click.option(
    "--scheme", type=click.Choice(SCHEMES), default="clitic", show_default=True, help="How words are cut."
)
@click.option(
    "--model", default=DEFAULT_MODEL, show_default=True, help="For wordpiece: whose subwords to use."
)
@click.option(
    "--database",
    type=click.Path(),
    help="For morph: a camel-tools database. By default $ARIE_MORPHOLOGY_DB, or the one from camel_data.",
)
def command(scheme: str, model: str, database: str | None) -> Step:
    """Split sentences into tokens.

    Needs "sentences"; adds "tokens", a [start, end] pair for each. clitic cuts wherever a clitic
    could be attached, morph where camel-tools' analyser finds one, wordpiece at the subwords of
    --model, and word only at spaces and punctuation. concat cuts as word does, for a model that
    joins the labels of a word's mentions.

    \b
    Example:
      echo 'سافر للقاهرة وبغداد' | arie segment | arie tokenize
    """
    return Tokenize.named(scheme, model, database)
