"""One record as one line of JSON, with the user's numbers kept exactly."""

import json
import re
from decimal import Decimal
from typing import Any

import orjson

from arie.errors import RecordError

# orjson reads a number that 64 bits cannot hold as the nearest float.
_WIDE_NUMBERS = (b"0" * 17, b"0e000", b"0e-000")
_AS_ZEROS = bytes.maketrans(b"123456789.E", b"0000000000e")  # far quicker than a regular expression


class WideInteger(int):
    """An integer past 64 bits, which orjson writes only as a fragment."""


def _integer(digits: str) -> int:
    return int(digits) if -(2**63) <= int(digits) < 2**64 else WideInteger(digits)


def _fraction(digits: str) -> float | Decimal:
    return float(digits) if Decimal(repr(float(digits))) == Decimal(digits) else Decimal(digits)


def _fragment(value: Any) -> orjson.Fragment:
    if isinstance(value, WideInteger | Decimal):
        return orjson.Fragment(str(value))
    return orjson.Fragment(json.dumps(value, ensure_ascii=False))


def parse_json(line: bytes) -> Any:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise RecordError(f"malformed JSON at column {error.colno}: {_explain(error)}") from None
    if any(map(line.translate(_AS_ZEROS).__contains__, _WIDE_NUMBERS)):
        return json.loads(line, parse_int=_integer, parse_float=_fraction)
    return value


def _explain(error: orjson.JSONDecodeError) -> str:
    if word := re.match(r"-?(NaN|Infinity)", error.doc[error.pos :]):
        return f"{word[1]} is not JSON; write null instead (in pandas, use to_json with lines=True)"
    if "surrogate" in error.msg:
        return "half of a surrogate pair, as a cut emoji leaves; remove that \\u escape"
    return f"{error.msg}; check its quotes and brackets, and that each record is on one line"


def dump_json(value: Any) -> bytes:
    """With the closing newline."""
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_SUBCLASS
    try:
        return orjson.dumps(value, default=_fragment, option=options)
    except orjson.JSONEncodeError as error:  # orjson reads deeper nesting than it writes
        raise RecordError(f"cannot be written as JSON ({error}); nest its values less deeply") from None
