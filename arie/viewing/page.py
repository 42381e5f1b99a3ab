"""Views as one HTML page that needs no network. Its script draws a document when it scrolls into sight."""

import html
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

import orjson

from arie.viewing.colours import hue_of
from arie.viewing.views import Arc, Mark, View

_SCRIPTS = ("documents.js", "lines.js", "drawing.js", "cards.js", "controls.js")


class _Styles:
    """What many marks or arcs have in common is written once, and counted for the side panel."""

    def __init__(self) -> None:
        self.table: list[dict[str, Any]] = []
        self._places: dict[tuple[str | None, ...], int] = {}

    def place_of(self, item: Mark | Arc) -> int:
        key = item.group, item.label, item.status, item.quality if isinstance(item, Mark) else None
        at = self._places.setdefault(key, len(self.table))
        if at == len(self.table):
            style: dict[str, Any] = dict(zip(("group", "label", "status", "quality"), key, strict=True))
            self.table.append(
                style | {"count": 0} | ({"hue": hue_of(item)} if isinstance(item, Mark) else {})
            )
        self.table[at]["count"] += 1
        if item.score is not None:
            self.table[at]["isScored"] = True
        return at


def _document(view: View, styles: _Styles) -> dict[str, Any]:
    """documents.js reads these rows."""
    return {
        "id": view.id,
        "date": view.date,
        "problem": view.problem,
        "text": view.text,
        "breaks": [start for start, _ in view.sentences],
        "clusters": view.clusters,
        "marks": [_row(styles.place_of(m), m.start, m.end, m.score, m.cluster, m.value) for m in view.marks],
        "arcs": [_row(styles.place_of(arc), arc.source, arc.target, arc.score) for arc in view.arcs],
    }


def _row(*cells: Any) -> tuple[Any, ...]:
    while cells[-1] is None:
        cells = cells[:-1]
    return cells


def as_page(views: Iterable[View], title: str = "arie") -> str:
    styles = _Styles()
    # A line for each document, so that the page parses only those that it draws.
    lines = [orjson.dumps(_document(view, styles)) for view in views]
    data = b"\n".join((orjson.dumps(styles.table), *lines)).decode()
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=html.escape(title),
        style=_asset("page.css"),
        # With no < in the data, no text can end its element.
        data=data.replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
