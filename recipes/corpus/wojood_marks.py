#!/usr/bin/env python3
"""Turn the notation of WOJOOD.md into arie records: wojood_marks.py SENTENCES.tsv MARKS.txt... > out.jsonl"""

import re
import sys

from marks import Fields, convert, is_letter, locate

TYPES = (
    "PERS|NORP|OCC|ORG|GPE|LOC|FAC|PRODUCT|EVENT|DATE|TIME|LANGUAGE|WEBSITE|LAW"
    "|CARDINAL|ORDINAL|PERCENT|QUANTITY|UNIT|MONEY|CURR"
)
LINE = re.compile(rf"([>\s]*)({TYPES})\s+(.+)")
IN_WORDS = "LMN"  # digits too, so that [5] is not found in 1958


def parse(text: str, lines: list[str]) -> Fields:
    entities: list[Fields] = []
    latest: list[tuple[int, int]] = []  # the last span at each depth
    for line in lines:
        parts = LINE.fullmatch(line)
        if not parts:
            raise ValueError(f"{line!r} is not one of the 21 types and its [words]")
        depth = parts[1].count(">")
        if depth > len(latest):
            raise ValueError(f"{line!r} has no outer mention")
        outer = latest[depth - 1] if depth else None
        floor, ceiling = outer or (0, len(text))
        if depth < len(latest):
            floor = latest[depth][1]
        start, end = locate(text, parts[3], floor, [], IN_WORDS)
        if end > ceiling or (start, end) == outer:
            raise ValueError(f"{line!r} is not a smaller part of its outer mention")
        if any(is_letter(text, at - 1, IN_WORDS) and is_letter(text, at, IN_WORDS) for at in (start, end)):
            raise ValueError(f"{line!r} cuts a word; clitics belong inside")
        latest[depth:] = [(start, end)]
        name = f"e{len(entities) + 1}"
        entities.append({"id": name, "start": start, "end": end, "text": text[start:end], "type": parts[2]})
    return {"entities": entities}


if __name__ == "__main__":
    sys.exit(convert(parse, *sys.argv[1:]))
