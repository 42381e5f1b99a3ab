"""Gold mentions, moved onto whole tokens by the majority of characters (El Khbir 2024, section 3.3)."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from arie.records import Record, Span, label_of
from arie.text.normalize import normalize

Joins = Callable[[list[str]], bool]  # whether mentions with these labels, in order, may share a token


class _Claim(NamedTuple):
    mention: Record
    first: int  # tokens, inclusive
    last: int


def never(labels: list[str]) -> bool:
    return False


def sentence_of(record: Record, mention: Record) -> int | None:
    """None if the mention touches several sentences, or none."""
    first, last = _touched(record["sentences"], mention)
    return first if first == last else None


def project(record: Record, layer: Sequence[Record], joins: Joins = never) -> list[list[Record]]:
    """The mentions of `layer`, which do not overlap, in text order and with their tokens' offsets.

    Those that share a token form one group if `joins` allows it. Otherwise the token goes to the one
    with most of its letters. A mention that is left no token, or that crosses a sentence, is lost.
    """
    tokens, groups = record["tokens"], []
    for rivals in _rivals(record, layer):
        if len(rivals) == 1 or joins([label_of(claim.mention) for claim in rivals]):
            groups.append(rivals)
        else:
            groups += ([claim] for claim in _winners(record, rivals))
    return [
        [mention | {"start": tokens[first][0], "end": tokens[last][1]} for mention, first, last in group]
        for group in groups
    ]


def _touched(spans: Sequence[Span], mention: Record) -> Span:
    first = bisect_right(spans, mention["start"], key=itemgetter(1))
    return first, bisect_left(spans, mention["end"], key=itemgetter(0)) - 1


def _letters(record: Record, start: int, end: int) -> int:
    """Diacritics have no vote, so a vowelled text projects as the plain one does."""
    return len(normalize(record["text"][start:end]))


def _shared_letters(record: Record, mention: Record, token: int) -> int:
    start, end = record["tokens"][token]
    return _letters(record, max(start, mention["start"]), min(end, mention["end"]))


def _claim(record: Record, mention: Record) -> _Claim | None:
    """The tokens that lie mostly in the mention, or hold most of it; failing those, the one with most."""

    def takes(token: int) -> bool:
        start, end = record["tokens"][token]
        if mention["start"] <= start and end <= mention["end"]:
            return True
        smaller = min(_letters(record, start, end), _letters(record, mention["start"], mention["end"]))
        return 2 * _shared_letters(record, mention, token) > smaller

    first, last = _touched(record["tokens"], mention)
    if first > last or sentence_of(record, mention) is None:
        return None
    low, high = first + (not takes(first)), last - (not takes(last))
    if low > high:
        low = high = max((first, last), key=lambda token: _shared_letters(record, mention, token))
    return _Claim(mention, low, high)


def _rivals(record: Record, layer: Sequence[Record]) -> list[list[_Claim]]:
    """Runs of claims in which each shares a token with the next."""
    runs: list[list[_Claim]] = []
    for mention in sorted(layer, key=itemgetter("start")):
        if claim := _claim(record, mention):
            if not runs or runs[-1][-1].last < claim.first:
                runs.append([])
            runs[-1].append(claim)
    return runs


def _winners(record: Record, rivals: list[_Claim]) -> Iterator[_Claim]:
    """The thesis draws lots for a token; a fixed rule gives the tagger something that it can learn."""
    owners: dict[int, tuple[int, int]] = {}  # of each token at a claim's end: its letters there, and who
    for at, (mention, first, last) in enumerate(rivals):
        for token in (first, last):
            bid = _shared_letters(record, mention, token), -at
            owners[token] = max(bid, owners.get(token, bid))
    for at, (mention, first, last) in enumerate(rivals):
        low, high = first + (owners[first][1] != -at), last - (owners[last][1] != -at)
        if low <= high:
            yield _Claim(mention, low, high)
