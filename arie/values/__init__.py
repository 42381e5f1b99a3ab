"""Machine-readable values of dates, times, amounts and identifiers. See docs/values.md."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

Value = dict[str, Any]

MAX_CHARACTERS = 300
_MODULES = {
    "DATE": "dates",
    "TIME": "times",
    "MONEY": "amounts",
    "QUANTITY": "amounts",
    "PERCENT": "amounts",
    "PHONE": "identifiers",
    "ISBN": "identifiers",
    "FILE": "identifiers",
}
VALUE_TYPES = tuple(_MODULES)


def value_of(type: str, text: str) -> Value | None:
    """What is certain about a mention, from its text alone; None if nothing is, or for another type."""
    if type not in _MODULES or len(text) > MAX_CHARACTERS:
        return None
    value = _remembered(type, text)
    return dict(value) if value else None


@lru_cache(maxsize=2**14)
def _remembered(type: str, text: str) -> Value | None:
    return _reader(type)(text)


@cache
def _reader(type: str) -> Callable[[str], Value | None]:
    module = import_module(f"arie.values.{_MODULES[type]}")
    reader: Callable[[str], Value | None] = getattr(module, f"read_{type.lower()}")
    return reader
