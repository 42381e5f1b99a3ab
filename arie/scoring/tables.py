"""Score rows as tables, for a terminal and for Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arie.records import Record
from arie.scoring.gates import Verdict
from arie.scoring.scores import COUNTS, METRICS
from arie.streams.jsonl import dump_json

_NOTHING = "(none)"
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@#!]")


class Table(NamedTuple):
    title: str
    lines: list[list[str]]  # the first is the header


def as_text(rows: Sequence[Record]) -> str:
    blocks = []
    for title, lines in _tables(rows):
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = (
            "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
            for line in lines
        )
        blocks.append("\n".join([title, *padded]).lstrip("\n"))
    return "\n\n".join([*blocks, printable(rows[0]["signature"])]) + "\n"


def as_markdown(rows: Sequence[Record], verdicts: Sequence[Verdict]) -> str:
    failures = sum(not verdict.passed for verdict in verdicts)
    outcome = f": {failures} of {len(verdicts)} gates failed" if failures else ": passed" if verdicts else ""
    blocks = [f"## arie score{outcome}"]
    if verdicts:
        marked = (f"- {'passed' if v.passed else '**FAILED**'}: {_escaped(v.detail)}" for v in verdicts)
        blocks.append("\n".join(marked))
    for title, lines in _tables(rows):
        cells = [
            [_escaped(cell).replace("  ", "&emsp;", at == 0) for at, cell in enumerate(ln)] for ln in lines
        ]
        cells.insert(1, [":--", *["--:"] * (len(lines[0]) - 1)])
        blocks += [f"### {_escaped(title)}"] if title else []
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in cells))
    return "\n\n".join([*blocks, f"Signature: {_escaped(rows[0]['signature'])}"]) + "\n"


def printable(value: Any) -> str:
    """A label or a group on one line, with no character that a terminal or XML would act on."""
    if value is None:
        return _NOTHING
    text = value if isinstance(value, str) else dump_json(value).decode().strip()
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _tables(rows: Sequence[Record]) -> Iterator[Table]:
    sections = defaultdict(list)
    for row in rows:
        group = f"{printable(row['by'])} = {printable(row['group'])}" if "by" in row else ""
        sections[group, row["task"] if "count" in row else ""].append(row)
    for (group, task), own in sections.items():
        if task:
            yield Table(f"{task} confusion{', ' * bool(group)}{group}", _matrix(own))
        else:
            compared = ("baseline", "change", "95% interval", "p") if "change" in own[0] else ()
            yield Table(group, [["task", *METRICS, *COUNTS, *compared], *map(_score_line, own)])


def _score_line(row: Record) -> list[str]:
    name = (
        f"  {printable(row['label'])}" if "label" in row else "  (macro)" if "average" in row else row["task"]
    )
    line = [name, *(_figure(row[metric]) for metric in METRICS), *(str(row[count]) for count in COUNTS)]
    if "change" in row:
        line += (_figure(row["baseline"]), _figure(row["change"], "+"))
        line += (f"{row['low']:+.2f} to {row['high']:+.2f}", f"{row['p']:g}") if "p" in row else ("", "")
    return line


def _figure(value: float | None, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}.2f}"


def _matrix(rows: Sequence[Record]) -> list[list[str]]:
    """Gold labels down, predicted across. Columns are numbered, since labels can be long."""
    cells = {(row["gold_label"], row["predicted_label"]): row["count"] for row in rows}
    labels = [*sorted({label for pair in cells for label in pair} - {None}), None]
    lines = [["gold / predicted", *(str(number) for number in range(1, len(labels) + 1))]]
    for number, gold in enumerate(labels, 1):
        lines.append([f"{number} {printable(gold)}", *(str(cells.get((gold, p), ".")) for p in labels)])
    return lines
