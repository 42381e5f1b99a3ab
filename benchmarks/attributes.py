"""How often kind, realis and same_as are right, which `arie score` leaves out."""

import sys
from collections import Counter

from arie.records import SAME_AS, Record
from arie.streams.reading import read_records


def attributes(record: Record) -> set[tuple[str, int, int, object]]:
    spans = {entity["id"]: (entity["start"], entity["end"]) for entity in record["entities"]}
    found: set[tuple[str, int, int, object]] = set()
    for mention in record["entities"] + record["events"]:
        found.add((mention.get("kind") or mention["realis"], mention["start"], mention["end"], None))
        if SAME_AS in mention:
            found.add((SAME_AS, mention["start"], mention["end"], spans[mention[SAME_AS]]))
    return found


def main(gold: str, predicted: str) -> None:
    wanted, found, right = Counter(), Counter(), Counter()
    for pair in zip(read_records([gold]), read_records([predicted]), strict=True):
        first, second = map(attributes, pair)
        for counts, facts in ((wanted, first), (found, second), (right, first & second)):
            counts.update(name for name, *_ in facts)
    for name, count in wanted.most_common():
        print(f"{name}\t{count}\t{200 * right[name] / (count + found[name]):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
