import click

from arie.cli import options
from arie.cli.filters import filter_command
from arie.errors import ModelError
from arie.runtime.bundles import DEFAULT_MODEL
from arie.runtime.edge_settings import MAX_BEAM
from arie.runtime.loading import Bundle, Bundles, open_model
from arie.steps import ClassifyEdges, Step


@filter_command("classify-edges")
@click.option("--given", is_flag=True, help='Take the nodes from the record\'s "entities" and "events".')
@click.option(
    "--model",
    multiple=True,
    help=f"As for tag-nodes. By default the stamped one, or {DEFAULT_MODEL}.",
)
@options.schema
@click.option(
    "--beam", type=click.IntRange(1, MAX_BEAM), help="A Graph RNN's beam size. By default the model's own."
)
@options.device
@options.threads
def command(
    given: bool,
    model: tuple[str, ...],
    schema: str | None,
    beam: int | None,
    device: str,
    threads: int | None,
) -> Step:
    """Score the relations, roles and same_as links between nodes.

    Needs "nodes"; adds "edges". The encoder runs again only if the text, the nodes or the model
    have changed since tag-nodes. A Graph RNN also leaves its best hypotheses under "arie", for decode.

    \b
    Example:
      echo 'وصل الوفد إلى تونس' | arie extract | arie classify-edges --given | arie decode
    """
    if device not in ("auto", "cpu"):  # refuse a missing GPU now, even if no record will need it
        from arie.runtime.backend import resolve_device

        resolve_device(device)
    step = ClassifyEdges(
        lambda name: _with_beam(open_model(name, device, threads), beam), model, schema, given
    )
    if model:
        step.open_bundle(model).config.head_name(schema)
    return step


def _with_beam(bundle: Bundle, beam: int | None) -> Bundle:
    if beam:
        members = [bundle, *bundle.members] if isinstance(bundle, Bundles) else [bundle]
        searching = [h.edges for m in members for h in m.config.heads.values() if h.edges.scorer == "rnn"]
        if not searching:
            raise ModelError(f"{bundle.source}: the model has no Graph RNN, and so no beam; leave out --beam")
        for settings in searching:
            settings.beam = beam
    return bundle
