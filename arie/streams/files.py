"""Opening the files that users name: `-`, compressed files and folders."""

import importlib
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import BinaryIO, TextIO

from arie.errors import ArieError, first_line

STDIN = "-"
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2", ".zst": _ZSTD}


def display_name(path: str) -> str:
    return "stdin" if path == STDIN else path.encode(errors="backslashreplace").decode()


def compression_of(path: str) -> ModuleType | None:
    """The module that reads and writes a file with this name, if the name is a compressed file's."""
    module = _COMPRESSORS.get(Path(path).suffix.lower())
    return importlib.import_module(module) if module else None


@contextmanager
def open_text(path: str, encoding: str = "utf-8", newline: str | None = None) -> Iterator[TextIO]:
    """A byte that does not decode becomes a lone surrogate, so that its line can be named.

    A failure to open or read the file, in the `with` block too, is raised as an ArieError.
    """
    library = compression_of(path) or io
    damaged = getattr(library, "LZMAError", None) or getattr(library, "ZstdError", EOFError)
    try:
        binary = open(0, "rb", closefd=False) if path == STDIN else library.open(path, "rb")  # noqa: SIM115
        with binary, io.TextIOWrapper(binary, encoding, "surrogateescape", newline) as stream:
            yield stream
    except UnicodeError as error:
        raise ArieError(
            f"{display_name(path)}: not {encoding} ({first_line(error)}); name its encoding with --encoding"
        ) from None
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise ArieError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1256") from None
    except (OSError, EOFError, damaged, zlib.error) as error:
        cause = (
            getattr(error, "strerror", None) or f"cut short or damaged ({first_line(error)}); copy it again"
        )
        raise ArieError(f"{display_name(path)}: {cause}") from None


def binary_stdout() -> BinaryIO:
    """With its own buffer: sys.stdout's may be a raw file, which can write short without an error."""
    return open(sys.stdout.fileno(), "wb", closefd=False)


def files_under(folder: str) -> list[str]:
    """Every file below a folder, in order of name. Hidden files and folders are not the user's text."""
    root = Path(folder)
    return [
        str(path)
        for path in sorted(root.rglob("*"))
        if not path.is_dir() and not any(part.startswith(".") for part in path.relative_to(root).parts)
    ]
