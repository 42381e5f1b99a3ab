"""A view as text: each mention in brackets with its type, then the relations and events."""

import re
from collections import defaultdict
from collections.abc import Iterator

import click

from arie.viewing.colours import hue_of, terminal_colour
from arie.viewing.views import ARGUMENT, EVENT, RELATION, Arc, Mark, View

# The text must not command the terminal, nor turn the rest of a line round.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SIGNS = {"missed": "-", "spurious": "+"}


def as_terminal_text(view: View) -> str:
    """With ANSI colours; `click.unstyle` removes them, and nothing is lost."""
    lines = [click.style(_safe(" ".join(filter(None, ("#", view.id, view.date)))), bold=True)]
    if view.problem:
        lines.append(click.style(f"! {_safe(view.problem)}", fg="red"))
    if view.text.strip():
        lines.append("".join(_bracketed(view)).rstrip())
    return "\n".join([*lines, *_facts(view)]) + "\n"


def _safe(text: str) -> str:
    return _CONTROLS.sub("\ufffd", re.sub("\r\n?", "\n", text))


def _coloured(text: str, mark: Mark, bold: bool = False) -> str:
    return click.style(_safe(text), fg=terminal_colour(hue_of(mark)), bold=bold or None) if text else ""


def _tag(item: Mark | Arc) -> str:
    """A denied or planned event says so wherever its name is written."""
    sign, subtype = _SIGNS.get(item.status or "", ""), item.label.rpartition("/")[2]
    if isinstance(item, Arc):
        return sign + subtype
    if item.group == EVENT:
        return sign + subtype + (f"({item.quality})" if item.quality and item.quality != "actual" else "")
    return sign + item.label + (f"={item.value}" if item.value else "")


def _bracketed(view: View) -> Iterator[str]:
    marks = sorted(view.marks, key=lambda mark: (mark.start, -mark.end))
    # At one offset, marks close before others open, and the inner closes first.
    edges = sorted(
        edge for at, mark in enumerate(marks) for edge in ((mark.start, True, at), (mark.end, False, -at))
    )
    inside: dict[int, Mark] = {}
    done = 0
    for offset, opens, signed in edges:
        piece, mark = view.text[done:offset], marks[abs(signed)]
        yield _coloured(piece, next(reversed(inside.values())), bold=True) if inside else _safe(piece)
        yield _coloured("[" if opens else f" {_tag(mark)}]", mark)
        done = offset
        if opens:
            inside[signed] = mark
        else:
            del inside[-signed]
    yield _safe(view.text[done:])


def _facts(view: View) -> Iterator[str]:
    def words(at: int) -> str:
        mark = view.marks[at]
        text = " ".join(view.text[mark.start : mark.end].split())
        name = view.clusters[mark.cluster] if mark.cluster is not None else ""
        known = mark.value or name or text
        return _coloured(known if known.startswith(text) else f"{text} ({known})", mark)

    arguments = defaultdict(list)
    for arc in view.arcs:
        if arc.group == RELATION:
            yield f"  {_safe(_tag(arc))}  head: {words(arc.source)}  tail: {words(arc.target)}"
        elif arc.group == ARGUMENT:
            arguments[arc.source].append(f"  {_safe(_tag(arc))}: {words(arc.target)}")
    for at, mark in enumerate(view.marks):
        if mark.group == EVENT:
            yield f"  {_coloured(_tag(mark), mark, bold=True)}: {words(at)}{''.join(arguments[at])}"
