import click

from arie.cli import options
from arie.cli.filters import filter_command
from arie.runtime.loading import Bundle
from arie.steps import Step, extraction


@filter_command("extract")
@options.model
@options.schema
@options.device
@options.threads
@click.option(
    "--rules", is_flag=True, help="Add by rule the types that the model lacks, such as PERCENT and PHONE."
)
@options.min_score
@options.keep_working
@click.option(
    "--ray",
    metavar="ADDRESS",
    help="Run on this Ray cluster (HOST:PORT), with --jobs actors. Needs arie[ray].",
)
def command(
    model: str,
    schema: str | None,
    device: str,
    threads: int | None,
    min_score: float,
    keep_working: bool,
    rules: bool,
) -> Step:
    """Find entities, relations and events in raw text.

    Runs segment, tokenize, tag-nodes, classify-edges and decode in one process, and writes the
    same bytes as their pipe.

    \b
    Example:
      echo 'اعتقلت الشرطة المصرية صحفيا بالقاهرة' | arie extract
    """
    return extraction(Bundle(model, device, threads), schema, min_score, keep_working, rules)
