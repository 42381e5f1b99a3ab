"""Sentence boundaries, by rule."""

import re
from collections.abc import Iterator

from arie.text.normalize import INVISIBLE, MARKS, TATWEEL, normalize

_LINE = re.compile("[^\n\r\x0b\x0c\x85\u2028\u2029]+")
_BLANK = f"\\s\u200b{INVISIBLE}"
_CONTENT = re.compile(f"[^{_BLANK}](?:.*[^{_BLANK}])?")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
# A quotation or an aside is one piece with its sentence, if it closes soon enough to be trusted.
_STOP_OR_ASIDE = re.compile(
    r"""
      (?P<aside> «[^«»]{1,300}+» | “[^“”]{1,300}+” | \([^()]{1,300}+\)
               | "(?![\s.،,])[^"]{1,300}+(?<!\s)"(?!\w) )
    | (?P<stop> [.!?؟۔…]++ ) (?: [»”)\]] | ["'](?!\w) )*+
    """,
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(f"((?:[^\\W\\d_]|[{MARKS}])++)\\s?$")
_WORD_AFTER = re.compile(f"[{_BLANK}]*+([\\w{MARKS}]*+)")
_CONTINUES = re.compile(r"\s*+[،,؛;:.]")
_LIST_NUMBER = re.compile(r"\s*+\d{1,3}\s?")
_INSIDE_TOKEN = re.compile(r"(?<=\d)\.\d|(?<=\d )\.\d|(?<=[A-Za-z0-9/])[.?!][a-z0-9/]|(?<=[A-Z])\.[A-Z]")

_TITLES = frozenset("ود لد وأ dr mr mrs ms prof st no vs jr sr gen sen rep gov col lt".split())
# These abbreviations can also be a sentence's last word.
_CLOSING_ABBREVIATIONS = frozenset("م ه إلخ الخ etc inc ltd co corp".split())
_OPENERS = frozenset("كان كانت كما ثم لكن لقد قد هذا هذه هو هي أما بعد في تم يعد تعد يذكر".split())


def split_sentences(text: str) -> list[list[int]]:
    """[start, end] of each sentence, without the space around it. A line's end ends a sentence."""
    sentences: list[list[int]] = []
    for line in _LINE.finditer(text):
        origin, content = line.start(), line[0]
        start, first = 0, len(sentences)
        for end in (*_boundaries(content), len(content)):
            if piece := _CONTENT.search(content, start, end):
                if len(sentences) > first and not _LETTER_OR_DIGIT.search(piece[0]):
                    sentences[-1][1] = origin + piece.end()
                else:
                    sentences.append([origin + piece.start(), origin + piece.end()])
            start = end
    return sentences


def _boundaries(line: str) -> Iterator[int]:
    for match in _STOP_OR_ASIDE.finditer(line):
        if _CONTINUES.match(line, match.end()):
            continue
        if match["aside"]:
            if match[0][0] != "(" and match[0][-2] == "." and _is_stop(line, match.end() - 2):
                yield match.end()
        elif match["stop"] == ".":
            if _is_stop(line, match.start()):
                yield match.end()
        # Two dots join a headline's halves; an ellipsis is a pause.
        elif match["stop"].strip(".…") and not _INSIDE_TOKEN.match(line, match.start()):
            yield match.end()


def _is_stop(line: str, dot: int) -> bool:
    """Whether the full stop at `dot` ends a sentence."""
    if _INSIDE_TOKEN.match(line, dot) or (dot < 8 and _LIST_NUMBER.fullmatch(line, 0, dot)):
        return False
    before = _WORD_BEFORE.search(line, max(0, dot - 16), dot)
    if not before:
        return line[dot - 1 : dot] != "."
    word = normalize(before[1]).lower()
    lead = line[max(0, before.start() - 2) : before.start()].rstrip(" " + TATWEEL)[-1:]
    if word in _CLOSING_ABBREVIATIONS and (len(word) > 1 or lead.isdigit() or lead == "."):
        after = _WORD_AFTER.match(line, dot + 1)
        following = normalize(after[1]) if after else ""
        return following in _OPENERS or (len(following) > 2 and following[0] in "وف")
    return len(word) != 1 and word not in _TITLES
