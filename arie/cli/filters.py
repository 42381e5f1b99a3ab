"""What every filter shares: its input options, its output, and its progress bar."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import click

from arie.steps import Step
from arie.streams.files import STDIN, open_text
from arie.streams.filtering import run_filter
from arie.streams.reading import ReadOptions, read_items


def parse_pairs(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The callback for an option of the form KEY=VALUE that may be repeated."""
    pairs = [value.partition("=") for value in values]
    if not all(key and value for key, _, value in pairs):
        raise click.BadParameter("it needs two parts with = between them")
    return {key: value for key, _, value in pairs}


_INPUT_OPTIONS = [
    click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False)),
    click.option(
        "--files-from", type=click.Path(allow_dash=True), help="A file that lists inputs, one a line."
    ),
    click.option(
        "--from",
        "form",
        type=click.Choice(["text", "jsonl"]),
        help="The input's form. By default its first line decides.",
    ),
    click.option("--whole", is_flag=True, help="One document for each text file, not for each line."),
    click.option("--encoding", default="utf-8", show_default=True, help="The input's encoding."),
    click.option("--text-key", default="text", metavar="KEY", help="The JSON field that holds the text."),
    click.option("--id-prefix", default="", help="Put this before the ids that arie makes."),
    click.option(
        "--rename",
        "renames",
        multiple=True,
        metavar="OLD=NEW",
        callback=parse_pairs,
        help="Move a key of yours that arie reserves.",
    ),
    click.option(
        "--on-error",
        type=click.Choice(["stop", "keep"]),
        default="stop",
        show_default=True,
        help='With keep, a bad record goes on as {"id", "error", "raw"}.',
    ),
]


def filter_command(name: str) -> Callable[[Callable[..., Step]], click.Command]:
    """Make a filter of a function that takes the filter's own options and returns its Step."""

    def decorate(make_step: Callable[..., Step]) -> click.Command:
        @functools.wraps(make_step)
        def run(files: tuple[str, ...], files_from: str | None, on_error: str, **options: Any) -> None:
            reading = ReadOptions(**{key: options.pop(key) for key in ReadOptions.__dataclass_fields__})
            paths = chain(files, _listed(files_from)) if files_from else files or (STDIN,)
            step = make_step(**options)
            with _output(name) as write:
                failures = run_filter(step, read_items(paths, reading), write, on_error == "keep")
            if failures:
                click.echo(f"arie: {failures} bad record{'s' * (failures > 1)} kept as errors", err=True)

        command = click.command(name)(run)
        for option in _INPUT_OPTIONS:
            option(command)
        return command

    return decorate


def _listed(path: str) -> Iterator[str]:
    with open_text(path, "utf-8-sig") as lines:
        yield from (line.removesuffix("\n") for line in lines if line.strip())


@contextmanager
def _output(name: str) -> Iterator[Callable[[bytes, int], None]]:
    bar = None
    # Records on the same terminal are progress enough, and a bar would garble them.
    if sys.stderr.isatty() and not sys.stdout.isatty():
        from tqdm import tqdm

        bar = tqdm(desc=name, unit=" records", delay=1, leave=False)
    # Its own buffer: sys.stdout's may be a raw file, which can write short without an error.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stream:

        def write(lines: bytes, count: int) -> None:
            stream.write(lines)
            stream.flush()
            if bar is not None:
                bar.update(count)

        try:
            yield write
        finally:
            if bar is not None:
                bar.close()
