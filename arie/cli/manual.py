"""Man pages, generated from the commands: `python -m arie.cli.manual man`."""

import inspect
import sys
from pathlib import Path

import click

from arie import __version__
from arie.cli.main import COMMANDS, arie, find_command

_EXIT_STATUS = (
    "0 on success, 1 if a gate of score fails, 2 on bad usage, bad input or a failed write, "
    "141 on a closed pipe."
)


def _roff(text: str) -> str:
    """Escaped for every formatter: some read only ASCII."""
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")
    escaped = "".join(c if c.isascii() else f"\\[u{ord(c):04X}]" for c in escaped)
    return "\n".join(r"\&" + line if line.startswith(".") else line for line in escaped.splitlines())


def _page(context: click.Context) -> str:
    command, name = context.command, context.command_path.replace(" ", "-")
    lines = [f'.TH {name.upper()} 1 "" "arie {__version__}" "arie manual"', ".SH NAME"]
    lines += [f"{_roff(name)} \\- {_roff(command.get_short_help_str(200))}", ".SH SYNOPSIS"]
    lines += [f".B {_roff(context.command_path)}", _roff(" ".join(command.collect_usage_pieces(context)))]
    lines.append(".SH DESCRIPTION")
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        verbatim = paragraph.startswith("\b")
        lines += [".PP", ".nf", _roff(paragraph[2:]), ".fi"] if verbatim else [".PP", _roff(paragraph)]
    lines.append(".SH OPTIONS")
    for parameter in command.get_params(context):
        if entry := parameter.get_help_record(context):
            lines += [".TP", f"\\fB{_roff(entry[0])}\\fR", _roff(entry[1])]
    if command is arie:
        lines.append(".SH COMMANDS")
        for sub in COMMANDS:
            lines += [".TP", f".BR arie\\-{_roff(sub)} (1)", _roff(find_command(sub).get_short_help_str(200))]
    else:
        lines += [".SH SEE ALSO", ".BR arie (1)"]
    return "\n".join([*lines, ".SH EXIT STATUS", _EXIT_STATUS, ""])


def pages() -> dict[str, str]:
    """Each page's text, by file name."""
    root = click.Context(arie, info_name="arie", **arie.context_settings)
    children = {f"arie-{name}.1": _page(click.Context(find_command(name), root, name)) for name in COMMANDS}
    return {"arie.1": _page(root), **children}


if __name__ == "__main__":
    for file_name, text in pages().items():
        (Path(sys.argv[1]) / file_name).write_text(text, encoding="ascii")
