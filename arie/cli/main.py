"""The `arie` command: finds a subcommand, and turns failures into one line and an exit status."""

import gc
import importlib
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from arie import __version__
from arie.errors import ArieError

COMMANDS = (
    "extract",
    "segment",
    "tokenize",
    "tag-nodes",
    "classify-edges",
    "tag-rules",
    "decode",
    "link",
    "score",
    "convert",
    "show",
    "train",
    "fetch",
)
BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


def find_command(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"arie.cli.{name.replace('-', '_')}").command
    return command


class LazyGroup(click.Group):
    """Imports only the module of the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return find_command(cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # click's own handler would exit with 1, which means a failed gate
            _leave(CLOSED_PIPE)
        return result


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="arie", message="%(prog)s %(version)s")
def arie() -> None:
    """Entities, relations and events from Arabic text, as JSONL with character offsets.

    \b
    Example:
      arie extract news.txt > news.jsonl
      arie segment news.txt | arie tokenize | arie tag-nodes | arie classify-edges | arie decode

    \b
    Shell completion (for zsh or fish, write that name in place of bash):
      eval "$(_ARIE_COMPLETE=bash_source arie)"
    """


def _leave(status: int) -> NoReturn:
    """Exit without flushing stdout again, since writing to it has failed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _complain(message: str) -> None:
    click.echo(f"arie: {' '.join(message.splitlines())}", err=True)


def main(arguments: Sequence[str] | None = None) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread a core, for nothing
    gc.set_threshold(200_000)  # records have no cycles, and word lists would be walked again and again
    try:
        if sys.stdout is None:
            raise ArieError("stdout is closed; send it to /dev/null instead")
        sys.exit(arie.main(arguments, "arie", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "arie"
        _complain(f"{error.format_message().rstrip('.')}; see `{path} --help`")
    except click.ClickException as error:
        _complain(error.format_message())
    except ArieError as error:
        _complain(str(error))
    except click.Abort:
        sys.exit(INTERRUPTED)
    except OSError as error:
        _complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
        _leave(BAD_INPUT)
    sys.exit(BAD_INPUT)


def run_filter_script(name: str) -> None:
    """What `bin/arie-NAME` runs."""
    main(["--version"] if sys.argv[1:] == ["--version"] else [name, *sys.argv[1:]])
