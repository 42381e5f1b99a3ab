"""Spans to and from tags on words: IOB1, IOB2, BIOES and BILOU, with any number of tags a word."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arie.errors import RecordError
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.sources import PlacedError

SCHEMES = ("iob1", "iob2", "bioes", "bilou")
TAG = re.compile(r"[Oo]|[BIESLUMbieslum][-_][^\s/]\S*")

_PREFIXES = {"L": "E", "U": "S", "M": "I"}
_STRAY = {
    "start": "stray tags read as the start of a mention, as conlleval does (--stray-tags start)",
    "drop": "mentions dropped for a stray tag (--stray-tags drop)",
}


_Open = tuple[int, str, bool]  # first word, label, whether it is kept


class Chunk(NamedTuple):
    first: int
    last: int  # inclusive
    label: str


def read_tags(
    words: Sequence[Sequence[str]],
    options: FormatOptions,
    losses: Losses,
    place_of: Callable[[int], str] | None = None,
) -> list[Chunk]:
    """Outer spans come first. Of several open spans with one label, the outer one goes on longest."""
    chunks, must_close = [], options.tags in ("bioes", "bilou")
    opened: list[_Open] = []

    def stray(at: int, cause: str) -> bool:
        place = place_of(at) if place_of else losses.place
        if options.stray_tags == "refuse":
            raise PlacedError(place, f"{cause}; mend it, or choose --stray-tags start or drop")
        losses.add(_STRAY[options.stray_tags], place=place)
        return options.stray_tags == "start"

    for at, tags in enumerate([*words, ()]):
        going_on: list[_Open] = []
        ending: list[_Open] = []
        for tag in tags:
            if tag in ("O", "o"):
                continue
            if not TAG.fullmatch(tag):
                raise RecordError(f"{tag[:40]!r} is not a tag; write O, or one such as B-PER")
            prefix, label = _PREFIXES.get(tag[0].upper(), tag[0].upper()), tag[2:]
            span = (at, label, True)
            if prefix in "IE":
                same = [other for other in opened if other[1] == label]
                if same:
                    opened.remove(span := same[0 if prefix == "I" else -1])
                elif options.tags != "iob1":
                    span = (at, label, stray(at, f"{tag} does not follow a tag of its type"))
            (ending if prefix in "ES" else going_on).append(span)
        for first, label, kept in opened:
            if kept and (not must_close or stray(at - 1, f"the {label} mention has no closing tag")):
                chunks.append(Chunk(first, at - 1, label))
        chunks += [Chunk(first, at, label) for first, label, kept in ending if kept]
        opened = sorted(going_on, key=lambda span: span[0])
    return sorted(chunks, key=outer_first)


def outer_first(chunk: Chunk) -> tuple[int, int]:
    return chunk.first, -chunk.last


def write_tags(chunks: Sequence[Chunk], length: int, scheme: str) -> list[list[str]]:
    """Each word's tags, from the outer span inwards; none for a word outside every span."""
    words: list[list[str]] = [[] for _ in range(length)]
    single, begin, close = tuple({"bioes": "SBE", "bilou": "UBL"}.get(scheme, "BBI"))
    for first, last, label in sorted(chunks, key=outer_first):
        prefixes = single if first == last else begin + "I" * (last - first - 1) + close
        # IOB1 has B only where I would continue another span.
        if scheme == "iob1" and not (first and any(tag[2:] == label for tag in words[first - 1])):
            prefixes = "I" * len(prefixes)
        for at, prefix in enumerate(prefixes, first):
            words[at].append(f"{prefix}-{label}")
    return words
