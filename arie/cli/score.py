import gc
import os
import sys
from collections.abc import Iterable
from typing import Any

import click

from arie.errors import ArieError
from arie.scoring.api import Evaluation, evaluate
from arie.scoring.gates import Verdict, judge_drops, judge_floor, parse_drop, parse_floor
from arie.scoring.mistakes import mistakes
from arie.scoring.settings import KINDS, TASKS
from arie.scoring.tables import as_markdown, as_text
from arie.streams.files import STDIN, binary_stdout
from arie.streams.jsonl import dump_json

FAILED_GATE = 1
STDOUT = "-"
_PATH = click.Path(allow_dash=True, readable=False)


def _comma_separated(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def _label_map(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [[name.strip() for name in pair.split("=")] for pair in _comma_separated(context, option, values)]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise click.BadParameter("write it as OLD=NEW")
    return dict(pairs)


def _names(*names: str, metavar: str = "LABEL,...", help: str) -> Any:
    return click.option(*names, multiple=True, metavar=metavar, callback=_comma_separated, help=help)


@click.command("score")
@click.argument("gold", type=_PATH)
@click.argument("predicted", type=_PATH, default=STDIN)
# What is right
@click.option("--subtypes", is_flag=True, help="Labels are Type/Subtype, not Type.")
@click.option(
    "--strict", is_flag=True, help="Relations need their direction and entity types, arguments their trigger."
)
@_names("--symmetric", help="Relations that have no direction under --strict.")
@click.option("--identification", is_flag=True, help="Score finding the facts, not labelling them.")
@click.option("--words", is_flag=True, help="Widen every mention to whole words, as spaces part them.")
@click.option("--tolerant", is_flag=True, help="Forgive a boundary that is wrong inside its word.")
# What is scored
@click.option(
    "--map", "label_map", multiple=True, metavar="OLD=NEW,...", callback=_label_map, help="Rename labels."
)
@_names("--only", help="Score only these labels.")
@_names("--ignore", help="Leave out these labels.")
@_names("--ignore-kind", "ignore_kinds", metavar="KIND,...", help=f"Leave out: {', '.join(KINDS)}.")
@click.option("--ignore-initial", is_flag=True, help="Leave out mentions that start a sentence.")
@click.option("--min-score", type=float, default=0.0, help="Leave out predicted facts that score less.")
@_names("--task", "tasks", metavar="TASK,...", help=f"Score only these of: {', '.join(TASKS)}.")
# Pairing
@click.option("--by-order", is_flag=True, help="Pair records by their order, not by id.")
@click.option("--allow-missing", is_flag=True, help="Count gold records that have no prediction as misses.")
@click.option("--allow-extra", is_flag=True, help="Leave out predictions that have no gold record.")
@click.option("--encoding", default="utf-8", show_default=True, help="The inputs' encoding.")
@click.option("--text-key", default="text", metavar="KEY", help="The JSON field that holds the text.")
# Breakdowns
@click.option("--per-label", is_flag=True, help="Add a row for each label.")
@click.option("--macro", is_flag=True, help="Add each task's mean over its labels.")
@click.option("--confusion", is_flag=True, help="Add each task's confusion matrix.")
@click.option("--by", multiple=True, metavar="KEY", help="Add rows for each value of this key of the gold.")
# Gates
@click.option(
    "--min",
    "floors",
    multiple=True,
    metavar="TASK=F1",
    help="Fail under this percentage. Also TASK:LABEL=F1, TASK.precision=P and TASK.recall=R.",
)
@click.option("--baseline", type=_PATH, help="Earlier predictions, to compare by a paired bootstrap.")
@click.option(
    "--max-drop", "drops", multiple=True, metavar="[TASK=]POINTS", help="Fail if F1 falls by more than this."
)
@click.option(
    "--alpha", type=click.FloatRange(0, 1), help="A drop fails only if its p-value is this or less."
)
@click.option(
    "--samples", type=click.IntRange(100, 100_000), default=1000, show_default=True, help="Bootstrap samples."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Their seed.")
# Reports
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "table"]), help="By default a table on a terminal."
)
@click.option("--junit", type=_PATH, help="Write the gates there as JUnit XML.")
@click.option("--markdown", type=_PATH, help="Write the gates and tables there as Markdown.")
@click.option(
    "--errors",
    type=_PATH,
    is_flag=False,
    flag_value=STDOUT,
    help="List each miss and false alarm as JSONL: there, or with no path in place of the scores.",
)
def command(
    gold: str,
    predicted: str,
    baseline: str | None,
    floors: tuple[str, ...],
    drops: tuple[str, ...],
    alpha: float | None,
    form: str | None,
    **options: Any,
) -> None:
    """Score PREDICTED records (by default stdin) against GOLD, in percent.

    Records are paired by id. By default spans are exact, labels are types, relations have no
    direction, and a role needs its span and its event's type. Exits with 1 if a gate fails.

    \b
    Example:
      arie extract gold.jsonl | arie score gold.jsonl --per-label --min entity=80
      arie score gold.jsonl new.jsonl --baseline old.jsonl --max-drop 0.5 --junit scores.xml
    """
    reports = {name: path for name in ("junit", "markdown", "errors") if (path := options.pop(name))}
    _check_paths([path for path in (gold, predicted, baseline) if path], list(reports.values()))
    least, limits = list(map(parse_floor, floors)), dict(map(parse_drop, drops))
    if limits and not baseline:
        raise click.UsageError("--max-drop needs --baseline, the earlier predictions")
    if alpha is not None and not (limits and alpha >= 2 / (options["samples"] + 1)):
        raise click.UsageError("--alpha needs --max-drop, and at least 2 / alpha --samples")
    for floor in least:
        if 0 < floor.least < 1:
            _note(f"--min is in percent: {floor.least:g} asks for less than one point")

    gc.disable()  # all that is built stays to the end, so looking for garbage only costs time
    result = evaluate(gold, predicted, baseline, _note, **options)
    gc.freeze()
    gc.enable()
    verdicts = [judge_floor(floor, *result) for floor in least] + judge_drops(limits, alpha, result.rows)
    if STDOUT not in reports.values():
        reports[form or ("table" if sys.stdout.isatty() else "jsonl")] = STDOUT
    for name, path in sorted(reports.items(), key=lambda report: report[1] == STDOUT):  # a pipe may close
        _write(path, _report(name, result, verdicts))
    if failures := [verdict for verdict in verdicts if not verdict.passed]:
        for verdict in failures:
            _note(f"gate failed: {verdict.detail}")
        sys.exit(FAILED_GATE)


def _note(message: str) -> None:
    click.echo(f"arie: {message}", err=True)


def _check_paths(inputs: list[str], outputs: list[str]) -> None:
    if inputs.count(STDIN) > 1:
        raise click.UsageError("only one input can be stdin; name a file for the others")
    taken = {os.path.realpath("/dev/stdin" if path == STDIN else path) for path in inputs}
    for path in outputs:
        place = path if path == STDOUT else os.path.realpath(path)
        if place in taken and place != os.devnull:
            raise click.UsageError(f"a report would overwrite an input or another report at {path}")
        taken.add(place)


def _report(name: str, result: Evaluation, verdicts: list[Verdict]) -> Iterable[bytes]:
    if name == "junit":
        from arie.scoring.junit import as_junit

        return [as_junit(result.rows, verdicts)]
    if name == "markdown":
        return [as_markdown(result.rows, verdicts).encode()]
    if name == "table":
        return [as_text(result.rows).encode()]
    return map(dump_json, mistakes(result.comparisons) if name == "errors" else result.rows)


def _write(path: str, chunks: Iterable[bytes]) -> None:
    if path == STDOUT:
        with binary_stdout() as stream:
            stream.writelines(chunks)
        return
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as stream:
            stream.writelines(chunks)
    except OSError as error:
        raise ArieError(f"{path}: cannot write the report: {error.strerror}") from None
