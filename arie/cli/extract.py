import click

from arie.cli import options
from arie.cli.filters import filter_command
from arie.runtime.loading import open_model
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
@options.flat
@options.keep_working
@click.option(
    "--ray",
    metavar="ADDRESS",
    help="Run on this Ray cluster (HOST:PORT), with --jobs actors. Needs arie[ray].",
)
def command(
    model: tuple[str, ...],
    schema: str | None,
    device: str,
    threads: int | None,
    min_score: float,
    keep_working: bool,
    rules: bool,
    flat: bool,
) -> Step:
    """Find entities, relations and events in raw text.

    Runs segment, tokenize, tag-nodes, classify-edges and decode in one process, and writes the
    same bytes as their pipe.

    \b
    Example:
      echo 'اعتقلت الشرطة المصرية صحفيا بالقاهرة' | arie extract
    """
    return extraction(open_model(model, device, threads), schema, min_score, keep_working, rules, flat)
