from pathlib import Path
from typing import Any

import click

from arie.cli.filters import listed_paths, parse_pairs
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import FACT_KEYS
from arie.formats.reading import read_format
from arie.formats.registry import FOLDER_READERS, OWN_FORMS, READERS, WRITERS
from arie.formats.tags import SCHEMES
from arie.formats.writing import write_format
from arie.streams.files import STDIN, binary_stdout
from arie.streams.reading import ReadOptions


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _delimiter(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    value = "\t" if value in ("tab", "\\t") else value
    if value is not None and (len(value) != 1 or value in '"\r\n'):
        raise click.BadParameter("it needs one character, or the word tab")
    return value


@click.command("convert")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--from",
    "source",
    type=_choice(*OWN_FORMS, *READERS, *FOLDER_READERS),
    default="jsonl",
    metavar="FORMAT",
    show_default=True,
    help=f"One of {', '.join((*OWN_FORMS, *READERS, *FOLDER_READERS))}.",
)
@click.option(
    "--to",
    "target",
    type=_choice(*WRITERS),
    default="jsonl",
    metavar="FORMAT",
    show_default=True,
    help=f"One of {', '.join(WRITERS)}.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder to write in; brat, csv and neo4j need one. For others, a name with a suffix is a file.",
)
@click.option("--force", is_flag=True, help="Replace files that are in --output already.")
@click.option("--files-from", type=click.Path(allow_dash=True), help="A file that lists inputs, one a line.")
@click.option("--encoding", default="utf-8", show_default=True, help="The input's encoding.")
@click.option("--whole", is_flag=True, help="A record for each document, not for each sentence or line.")
@click.option("--by-sentence", is_flag=True, help="A record for each sentence of each document.")
@click.option("--text-key", default="text", metavar="KEY", help="The column or field that holds the text.")
@click.option("--id-key", default="id", metavar="KEY", help="csv, tsv: the column that holds the id.")
@click.option("--id-prefix", default="", help="Put this before the ids that arie makes.")
@click.option(
    "--rename",
    "renames",
    multiple=True,
    metavar="OLD=NEW",
    callback=parse_pairs,
    help="Move a key or column of yours that arie reserves.",
)
@click.option(
    "--on-error",
    type=_choice("stop", "keep"),
    default="stop",
    show_default=True,
    help='With keep, a bad record goes on as {"id", "error", "raw"}, or is counted if --to is not jsonl.',
)
@click.option(
    "--drop-subtypes",
    type=_choice(*FACT_KEYS, "all"),
    multiple=True,
    help="Keep only the types of this list.",
)
@click.option(
    "--tags", type=_choice(*SCHEMES), help="The tag scheme. By default any is read, and iob2 is written."
)
@click.option(
    "--stray-tags",
    type=_choice("start", "drop", "refuse"),
    default="start",
    show_default=True,
    help="An I- tag that continues nothing starts a mention, as in conlleval; or its mention is dropped.",
)
@click.option("--word-column", type=click.IntRange(1), default=1, help="conll: the words' column, from 1.")
@click.option("--tag-column", type=click.IntRange(1), help="conll: the tags' column. By default the last.")
@click.option(
    "--comments", is_flag=True, help="conll, wojood: keep ids, your keys and spacing in comment lines."
)
@click.option(
    "--split",
    type=_choice("spaces", "punctuation"),
    help="Where words end. By default at punctuation too, unless the record came as words.",
)
@click.option("--whole-words", is_flag=True, help="Widen mentions to whole words, rather than cut the words.")
@click.option("--pieces", metavar="FILE", help="oneie: the tokenizer.json that gives pieces and token_lens.")
@click.option(
    "--delimiter", callback=_delimiter, metavar="CHAR", help="Between columns: a character, or tab."
)
@click.option(
    "--event", "events", multiple=True, metavar="TYPE", help="Tables, graphs: only events of this type."
)
@click.option(
    "--realis",
    type=_choice("actual", "negated", "potential"),
    multiple=True,
    help="Tables, graphs: only such events. By default all, or with --event the actual ones.",
)
@click.option(
    "--column", "columns", multiple=True, metavar="KEY", help="Tables, graphs: add this key of yours."
)
@click.option(
    "--date-key", default="date", metavar="KEY", help="Tables, graphs: the key of the document's date."
)
@click.option(
    "--labels",
    type=_choice("any", "gold", "predicted"),
    default="any",
    show_default=True,
    help="label-studio, dygie: which to read. With any, gold where there is some.",
)
@click.option(
    "--schema", help="brat, label-studio, spert: offer all the labels of this schema, or schema file."
)
@click.option("--extents", is_flag=True, help="ace: each mention's extent, not its head.")
@click.option("--values", is_flag=True, help="ace: read times and values, and the arguments that they fill.")
@click.option("--split-list", metavar="FILE", help="ace: only the documents named here, one a line.")
@click.option(
    "--mismatch",
    type=_choice("move", "drop", "refuse"),
    default="move",
    show_default=True,
    help="ace: for a mention whose offsets do not give its text. Each is reported.",
)
def command(
    files: tuple[str, ...],
    files_from: str | None,
    source: str,
    target: str,
    output: Path | None,
    force: bool,
    on_error: str,
    **settings: Any,
) -> None:
    """Read and write other tools' formats, tables and graphs.

    Whatever the target cannot hold, and whatever had to be mended in the source, is counted on
    stderr. Runs no model.

    \b
    Example:
      printf 'زار O\\nتونس B-GPE\\n' | arie convert --from conll
      echo 'اعتقلت الشرطة صحفيا في تونس' | arie extract | arie convert --to events-csv --event Arrest-Jail
    """
    reading = ReadOptions(
        **{key: settings.pop(key) for key in ReadOptions.__dataclass_fields__ if key in settings}
    )
    settings["columns"] = tuple(dict.fromkeys(settings["columns"]))
    options, losses = FormatOptions(reading, keep_errors=on_error == "keep", **settings), Losses()
    if target in ("conll", "wojood") and source != "csv" and options.delimiter not in (None, " ", "\t"):
        raise click.UsageError("CoNLL's --delimiter is a space or tab")
    paths = [*files, *listed_paths(files_from)] if files_from else files or [STDIN]
    if output and output.is_file() and any(Path(path).exists() and output.samefile(path) for path in paths):
        raise click.UsageError(f"{output} is an input too; name another --output")
    items = read_format(source, paths, options, losses)
    with binary_stdout() as stdout:
        write_format(
            target, items, stdout if output in (None, Path(STDIN)) else output, options, losses, force
        )
    for line in losses.lines():
        click.echo(f"arie: {line}", err=True)
