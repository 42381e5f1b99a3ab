"""Users' text inside XML."""

import re
from typing import Any

from arie.formats.losses import Losses

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A parser reads a bare carriage return as a line feed, and either as a space in an attribute.
_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def xml_text(value: Any, losses: Losses) -> str:
    text, replaced = _FORBIDDEN.subn("\ufffd", str(value))
    losses.add("control characters that XML forbids, written as U+FFFD", replaced)
    return text.translate(_TEXT)


def xml_attribute(value: Any, losses: Losses) -> str:
    """With its quotation marks."""
    return f'"{xml_text(value, losses).translate(_ATTRIBUTE)}"'
