"""Write the hybrid's word lists: python hybrid_lists.py DATA CORPUS FOLDER.

None of them is drawn from ANERcorp: CORPUS's sentences that come from it are left out.
"""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from arie.streams.files import open_text
from arie.streams.reading import read_records
from arie.text.words import WORD
from arie.values.spelling import key_of

# WikiFANE's fifty subtypes, by the types that they belong to. The rest are products and the like.
WIKIFANE = {
    "PER": "Politician Other_PER Artist Scientist Religious_PER Police Athlete Businessperson Engineer "
    "Lawyer",
    "GROUP": "Group",
    "GPE": "Population-Center Nation State-or-Province GPE-Cluster County-or-District Continent",
    "LOC": "Water-Body Land-Region-Natural Building-Grounds Path Airport Subarea-Facility",
    "ORG": "Commercial Non-Governmental Government Sports Media Educational Religious_ORG Entertainment",
}

Tagged = Iterator[tuple[str, str]]  # a word, and its type or O


def columns(path: Path) -> Tagged:
    with open_text(str(path), "utf-8-sig") as lines:
        for word, tag, *_ in filter(lambda row: len(row) > 1, map(str.split, lines)):
            yield word, tag.removeprefix("B-").removeprefix("I-")


def encyclopedia(data: Path) -> Tagged:
    types = {subtype: type for type, subtypes in WIKIFANE.items() for subtype in subtypes.split()}
    for word, tag in columns(data / "entities/wikifane/WikiFANE_Gold_2014_500K.txt.xz"):
        yield word, tag if tag == "O" else types.get(tag, "MISC")
    yield from columns(data / "entities/aqmar/train.txt")


def news(corpus: Path) -> Tagged:
    for record in read_records([str(corpus)]):
        if record["id"].startswith("anercorp"):
            continue
        names = [entity for entity in record["entities"] if entity.get("kind") == "name"]
        names.sort(key=lambda name: name["start"] - name["end"])
        for word in WORD.finditer(record["text"]):
            name = next((n for n in names if n["start"] < word.end() and word.start() < n["end"]), None)
            yield word[0], name["type"] if name else "O"
            if name and name["start"] > word.start():
                yield record["text"][name["start"] : word.end()], name["type"]


def by_commonest_type(words: Tagged) -> Tagged:
    """A word's class is the type that it has most often, and how often it has it."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, type in words:
        counts[key_of(word)][type] += 1
    for word, own in counts.items():
        type, count = max(((t, n) for t, n in own.items() if t != "O"), key=lambda p: p[1], default=("O", 0))
        share = count / own.total()
        if word.isalpha():
            yield (
                word,
                "O" if share < 0.05 else f"{type} {('seldom', 'often', 'mostly')[min(int(share * 3), 2)]}",
            )


def names(data: Path) -> Tagged:
    with open_text(str(data / "names/wikidata/wd_arabic.normalized.aligned.tokens")) as lines:
        for line in lines:
            _, letters, count = line.split("\t")
            yield letters.replace(" ", ""), "common name" if int(count) > 3 else "name"


def cities(data: Path) -> Tagged:
    with open_text(str(data / "names/world-cities/world-cities.csv"), "utf-8-sig") as lines:
        for row in csv.DictReader(lines):
            yield row["CityNameAr"], "city" if " " not in row["CityNameAr"] else "part of a city"


def write(path: Path, entries: Iterable[tuple[str, str]]) -> None:
    path.write_text("".join(f"{name}\t{kind}\n" for name, kind in entries if name), encoding="utf-8")


def main(data: Path, corpus: Path, folder: Path) -> None:
    write(folder / "encyclopedia.tsv", by_commonest_type(encyclopedia(data)))
    write(folder / "news.tsv", by_commonest_type(news(corpus)))
    write(folder / "people.tsv", names(data))
    write(folder / "cities.tsv", cities(data))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
