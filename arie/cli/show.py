import os
import sys

import click

from arie.streams.files import STDIN
from arie.streams.reading import ReadOptions, read_items
from arie.viewing import as_page, as_terminal_text, views_of

_PATH = click.Path(allow_dash=True, readable=False)


@click.command("show")
@click.argument("files", nargs=-1, type=_PATH)
@click.option("--html", is_flag=True, help="Write one self-contained web page.")
@click.option("--gold", type=_PATH, help="Labelled records to compare with, paired by id.")
@click.option("--min-score", type=click.FloatRange(0, 1), default=0.0, help="Leave out what scores less.")
@click.option("--title", help="The page's title. By default the first file's name.")
@click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    show_default=True,
    help="auto colours a terminal, unless NO_COLOR is set.",
)
@click.option("--encoding", default="utf-8", show_default=True, help="The inputs' encoding.")
def command(
    files: tuple[str, ...],
    html: bool,
    gold: str | None,
    min_score: float,
    title: str | None,
    color: str,
    encoding: str,
) -> None:
    """Show decoded records in a terminal, or as a web page.

    The page has nested mentions, arcs for relations and arguments, filters and a search. With
    --gold, a terminal marks what was missed with - and what is spurious with +.

    \b
    Example:
      echo 'وصل الوفد إلى تونس' | arie extract | arie show
      echo 'وصل الوفد إلى تونس' | arie extract | arie link | arie show --html > page.html
    """
    paths, options = files or (STDIN,), ReadOptions(encoding=encoding)
    if gold == STDIN and STDIN in paths:
        raise click.UsageError("gold and predictions cannot both come from stdin")
    views = views_of(read_items(paths, options), read_items([gold], options) if gold else None, min_score)
    # Its own buffer: sys.stdout's may be a raw file, which can write short without an error.
    with open(sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", closefd=False) as output:
        if html:
            output.write(
                as_page(views, title or ("arie" if paths[0] == STDIN else os.path.basename(paths[0])))
            )
            return
        coloured = color == "always" or (
            color == "auto" and output.isatty() and not os.environ.get("NO_COLOR")
        )
        for view in views:
            click.echo(as_terminal_text(view), output, color=coloured)
