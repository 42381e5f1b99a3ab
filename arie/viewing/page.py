"""Views as one HTML page that needs no network. Its script draws a document when it scrolls into sight."""

import html
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from operator import attrgetter
from string import Template

import orjson

from arie.viewing.colours import hue_of
from arie.viewing.views import Arc, Mark, View

_SCRIPTS = ("documents.js", "lines.js", "drawing.js", "cards.js", "controls.js")


def as_page(views: Iterable[View], title: str = "arie") -> str:
    # Rows in place of objects make the page less than half the size.
    mark_row, arc_row = attrgetter(*Mark.__slots__), attrgetter(*Arc.__slots__)
    hues: dict[str, int] = {}
    documents = []
    for view in views:
        hues.update((f"{mark.group} {mark.label}", hue_of(mark)) for mark in view.marks)
        rows = {"marks": list(map(mark_row, view.marks)), "arcs": list(map(arc_row, view.arcs))}
        documents.append(
            orjson.Fragment(orjson.dumps({key: getattr(view, key) for key in View.__slots__} | rows))
        )
    data = {"fields": {"mark": Mark.__slots__, "arc": Arc.__slots__}, "hues": hues, "documents": documents}
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=html.escape(title),
        style=_asset("page.css"),
        # With no < in the data, no text can end its element.
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
