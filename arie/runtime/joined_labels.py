"""The `concat` scheme's joined labels, such as PER+ORG on مراسلتنا, taken apart into their mentions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from arie.records import Span
from arie.text.clitics import clitic_cuts
from arie.text.normalize import normalize_with_offsets

LONGEST_PRONOUN = 3


def joined_label(parts: Sequence[str]) -> str:
    return "+".join(parts)


def part_shares(
    labels: Sequence[str], shares: Sequence[float], joined: Mapping[str, list[str]]
) -> list[list[float]]:
    """For each mention of the likeliest label, the shares of the labels that it may have."""
    parts = [joined.get(label, [label]) for label in labels]
    found = [dict.fromkeys(labels, 0.0) for _ in parts[shares.index(max(shares))]]
    for own, share in zip(parts, shares, strict=True):
        for sums, label in zip(found, own, strict=False):
            sums[label] += share
    return [list(sums.values()) for sums in found]


def part_spans(text: str, start: int, last_word: Span, count: int) -> list[Span]:
    """Up to `count` spans that tile the text from `start` to the word's end.

    A joined label gives its mentions' order but not their boundaries. So the last mention is the
    word's attached pronoun, or else its last letter; those between it and the first get a letter each.
    """
    origin, end = last_word
    if count == 1:
        return [(start, end)]
    word = text[origin:end]
    places = sorted(set(normalize_with_offsets(word)[1]) - {0, len(word)})
    endings = set(places[-LONGEST_PRONOUN:])
    final = max(endings.intersection(clitic_cuts(word)) or endings, default=0)
    cuts = [origin + place for place in places if place <= final][1 - count :]
    return list(pairwise([start, *cuts, end]))
