"""What every filter shares: its input options, its output, and its progress bar."""

import functools
import inspect
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import Any

import click

from arie.cli.main import find_command
from arie.errors import ArieError
from arie.runtime.cores import usable_cores
from arie.steps import Step
from arie.streams.files import STDIN, binary_stdout, open_text
from arie.streams.filtering import Outcome, in_process
from arie.streams.reading import Item, ReadOptions, read_items


def parse_pairs(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The callback for an option of the form KEY=VALUE that may be repeated."""
    pairs = [value.partition("=") for value in values]
    if not all(key and value for key, _, value in pairs):
        raise click.BadParameter("it needs two parts with = between them")
    return {key: value for key, _, value in pairs}


_SHARED_OPTIONS = [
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
    click.option(
        "--output",
        type=click.Path(dir_okay=False),
        help="Write to this file, which appears only when it is whole.",
    ),
    click.option("--resume", is_flag=True, help="Go on from where an unfinished --output stopped."),
    click.option(
        "--jobs",
        type=click.IntRange(min=0),
        metavar="N",
        help="Run N worker processes; 0 for one on each core. The output is the same.",
    ),
]


_SPEED_OPTIONS = ("threads", "ray")  # they never change a result


def filter_command(name: str) -> Callable[[Callable[..., Step]], click.Command]:
    """Make a filter of a function that takes the filter's own options and returns its Step."""

    def decorate(make_step: Callable[..., Step]) -> click.Command:
        @functools.wraps(make_step)
        def run(**options: Any) -> None:
            _run(name, **options)

        command = click.command(name)(run)
        for option in _SHARED_OPTIONS:
            option(command)
        return command

    return decorate


def _make_step(name: str, options: dict[str, Any]) -> Step:
    """By name, so that another process can do it."""
    step: Step = inspect.unwrap(find_command(name).callback)(**options)  # type: ignore[arg-type]
    return step


def _run(
    name: str,
    files: tuple[str, ...],
    files_from: str | None,
    on_error: str,
    output: str | None,
    resume: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    reading = ReadOptions(**{key: options.pop(key) for key in ReadOptions.__dataclass_fields__})
    paths: Iterable[str] = chain(files, listed_paths(files_from)) if files_from else files or (STDIN,)
    if resume and not output:
        raise click.UsageError("--resume needs --output FILE")
    write: Callable[[Outcome], None]
    with ExitStack() as stack:
        if output and output != "-":
            from arie.streams.resuming import ResumableFile, describe_run

            paths = list(paths)
            settings = {key: value for key, value in options.items() if key not in _SPEED_OPTIONS}
            run = describe_run(paths, {"command": name, "on_error": on_error, **vars(reading)}, settings)
            file = stack.enter_context(ResumableFile(output, run, resume, paths))
            items, write = file.still_to_do(read_items(paths, reading)), file.write
        else:
            items, write = read_items(paths, reading), stack.enter_context(_stdout())
        advance = stack.enter_context(_progress(name, on_terminal=not output and sys.stdout.isatty()))
        outcomes = stack.enter_context(closing(_outcomes(name, options, jobs, items, on_error == "keep")))
        failures = 0
        for outcome in outcomes:
            write(outcome)
            advance(outcome.records)
            failures += outcome.failures
            if outcome.stop:
                raise ArieError(outcome.stop)
    if failures:
        click.echo(f"arie: {failures} bad record{'s' * (failures > 1)} kept as errors", err=True)


def _outcomes(
    name: str, options: dict[str, Any], jobs: int | None, items: Iterator[Item], keep_errors: bool
) -> Generator[Outcome, None, None]:
    address = options.pop("ray", None)
    if not address and jobs is None:
        return in_process(functools.partial(_make_step, name, options), items, keep_errors)
    if "threads" in options:
        options["threads"] = options["threads"] or 1
    if address:
        from arie.streams.cluster import on_cluster

        return on_cluster(address, functools.partial(_make_step, name), options, jobs, items, keep_errors)
    from arie.streams.workers import in_workers

    return in_workers(
        functools.partial(_make_step, name, options), jobs or usable_cores(), items, keep_errors
    )


def listed_paths(path: str) -> Iterator[str]:
    with open_text(path, "utf-8-sig") as lines:
        yield from (line.removesuffix("\n") for line in lines if line.strip())


@contextmanager
def _stdout() -> Iterator[Callable[[Outcome], None]]:
    with binary_stdout() as stream:

        def write(outcome: Outcome) -> None:
            stream.write(outcome.lines)
            stream.flush()

        yield write


@contextmanager
def _progress(name: str, on_terminal: bool) -> Iterator[Callable[[int], object]]:
    """Records that go to the terminal are progress enough, and a bar would garble them."""
    if on_terminal or not sys.stderr.isatty():
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(desc=name, unit=" records", delay=1, leave=False) as bar:
        yield bar.update
