import sys

import click

from arie.errors import ArieError
from arie.scoring.scores import score_pairs
from arie.streams.jsonl import dump_json
from arie.streams.reading import ReadOptions, read_records


@click.command("score")
@click.argument("gold")
@click.argument("predicted", default="-")
def command(gold: str, predicted: str) -> None:
    """Score predictions against gold records.

    \b
    Example:
      arie extract gold.jsonl | arie score gold.jsonl
    """
    options = ReadOptions(form="jsonl")
    wanted = list(read_records([gold], options))
    found = {record["id"]: record for record in read_records([predicted], options)}
    if missing := [record["id"] for record in wanted if record["id"] not in found]:
        raise ArieError(f"{predicted}: no prediction for {missing[0]!r}")
    for row in score_pairs((record, found[record["id"]]) for record in wanted):
        sys.stdout.buffer.write(dump_json(row))
