"""The formats by name. Each is `module:attribute`, imported only when it is used."""

import importlib
from typing import Any

READERS = {
    "conll": "conll_reading:read_conll",
    "wojood": "conll_reading:read_wojood",
    "cross-dialect": "cross_dialect:read_cross_dialect",
}


def load(target: str) -> Any:
    module, _, attribute = target.partition(":")
    return getattr(importlib.import_module(f"arie.formats.{module}"), attribute)
