import click

from arie.cli import options
from arie.cli.filters import filter_command
from arie.runtime.bundles import DEFAULT_MODEL
from arie.runtime.loading import open_model
from arie.steps import ClassifyEdges, Step


@filter_command("classify-edges")
@click.option("--given", is_flag=True, help='Take the nodes from the record\'s "entities" and "events".')
@click.option(
    "--model",
    multiple=True,
    help=f"As for tag-nodes. By default the stamped one, or {DEFAULT_MODEL}.",
)
@options.schema
@options.device
@options.threads
def command(
    given: bool, model: tuple[str, ...], schema: str | None, device: str, threads: int | None
) -> Step:
    """Score the relations, roles and same_as links between nodes.

    Needs "nodes"; adds "edges". The encoder runs again only if the text, the nodes or the model
    have changed since tag-nodes.

    \b
    Example:
      echo 'وصل الوفد إلى تونس' | arie extract | arie classify-edges --given | arie decode
    """
    if device not in ("auto", "cpu"):  # refuse a missing GPU now, even if no record will need it
        from arie.runtime.backend import resolve_device

        resolve_device(device)
    step = ClassifyEdges(lambda name: open_model(name, device, threads), model, schema, given)
    if model:
        step.open_bundle(model).config.head_name(schema)
    return step
