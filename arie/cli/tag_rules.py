import click

from arie.cli.filters import filter_command
from arie.steps import Step
from arie.streams.files import STDIN


def _parse_gazetteers(
    _: click.Context, __: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, str]]:
    """Unlike other KEY=VALUE options, one type may come with several files."""
    pairs = [value.partition("=")[::2] for value in values]
    if not all(map(all, pairs)):
        raise click.BadParameter("it needs a type and a file, as in PER=names.txt")
    return pairs


@filter_command("tag-rules")
@click.option(
    "--gazetteer",
    "gazetteers",
    multiple=True,
    metavar="TYPE=FILE",
    callback=_parse_gazetteers,
    help="Names of your own, one a line, to tag as TYPE. May be repeated.",
)
@click.option(
    "--rules", "rule_files", multiple=True, metavar="FILE", help="Rules of your own. May be repeated."
)
@click.option(
    "--schema",
    help="Use the labels of this label set of the model, or schema file (.json). By default the stamped one.",
)
@click.option("--model", help="The model whose schema to use; it is not run. By default the stamped one.")
@click.option("--only-missing", is_flag=True, help="Add only the types that the schema lacks, and your own.")
def command(
    gazetteers: list[tuple[str, str]],
    rule_files: tuple[str, ...],
    schema: str | None,
    model: str | None,
    only_missing: bool,
) -> Step:
    """Find entities by rules and gazetteers, with normalised values.

    Needs "tokens" and adds to "nodes"; runs no model. It can replace tag-nodes or follow it. The
    types are PER, LOC, ORG, DATE, TIME, MONEY, QUANTITY, PERCENT, PHONE, ISBN and FILE, and each
    node names the rule that found it.

    \b
    Example:
      echo 'دفع 3 ملايين يورو في 5 آذار 2019' | arie segment | arie tokenize | arie tag-rules | arie decode
    """
    if STDIN in (*rule_files, *(path for _, path in gazetteers)):
        raise click.UsageError("stdin is for the records; name a file of rules or names")
    from arie.rules import load_rules
    from arie.rules.step import TagRules

    return TagRules(load_rules(gazetteers, rule_files), schema, model, only_missing)
