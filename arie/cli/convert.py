import sys

import click

from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.reading import read_format
from arie.formats.registry import READERS
from arie.streams.files import STDIN
from arie.streams.jsonl import dump_json
from arie.streams.reading import ReadOptions


@click.command("convert")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--from", "source", type=click.Choice(["jsonl", *READERS]), default="jsonl")
@click.option("--id-prefix", default="", help="Put this before the ids that arie makes.")
@click.option("--stray-tags", type=click.Choice(["start", "drop", "refuse"]), default="start")
def command(files: tuple[str, ...], source: str, id_prefix: str, stray_tags: str) -> None:
    """Read other tools' formats.

    \b
    Example:
      printf 'زار O\\nتونس B-GPE\\n' | arie convert --from conll
    """
    losses, options = Losses(), FormatOptions(ReadOptions(id_prefix=id_prefix), stray_tags=stray_tags)
    for item in read_format(source, files or [STDIN], options, losses):
        sys.stdout.buffer.write(dump_json(item.record))
    for line in losses.lines():
        click.echo(f"arie: {line}", err=True)
