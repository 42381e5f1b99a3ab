"""Score the rules on the value types: python evaluate.py DATA [SET... wojood].

A set is a .jsonl file beside this one; by default all are scored.

A span is right if its offsets and type are. A value is right if it equals the label's in every
key, where having none is a value too. `--records SET` prints a set as records, with its text.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sample import documents

from arie.records import Record
from arie.rules import rule_matches
from arie.streams.jsonl import dump_json, parse_json
from arie.values import VALUE_TYPES

HERE = Path(__file__).parent


def labelled(data: Path, name: str) -> list[Record]:
    """The labels of corpus text are stored alone, under the id DOCUMENT:START:END."""
    records = [parse_json(line) for line in (HERE / f"{name}.jsonl").read_bytes().splitlines()]
    texts = {} if "text" in records[0] else dict(documents(data))
    for record in records:
        if texts:
            document, start, end = record["id"].rsplit(":", 2)
            record["text"] = texts[document][int(start) : int(end)]
    return records


def report(name: str, records: list[Record]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for record in records:
        gold = {(e["start"], e["end"], e["type"]): e.get("value") for e in record["entities"]}
        found = {match[:3]: match.value for match in rule_matches(record) if match.type in VALUE_TYPES}
        both = gold.keys() & found.keys()
        valued = [span for span in both if gold[span] == found[span]]
        for column, spans in (("gold", gold), ("found", found), ("spans", both), ("values", valued)):
            counts.update((type, column) for *_, own in spans for type in (own, "all"))
    for type in (*VALUE_TYPES, "all"):
        gold, found, spans, values = (counts[type, column] for column in ("gold", "found", "spans", "values"))
        if gold:
            scores = f"F1 {200 * spans / (gold + found):5.1f}  values {100 * values / max(spans, 1):5.1f}"
            print(f"{name:12} {type:9} gold {gold:4}  found {found:4}  right {spans:4}  {scores}")


def wojood_dates(path: Path) -> Iterator[tuple[str, set[tuple[int, int]]]]:
    """Each sentence, and its outermost DATE spans in words."""
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split() for line in block.splitlines() if line.strip()]
        spans: list[list[int]] = []
        for at, (_, *tags) in enumerate(rows):
            if "I-DATE" in tags and spans and spans[-1][1] == at:
                spans[-1][1] += 1
            elif "B-DATE" in tags:
                spans.append([at, at + 1])
        yield " ".join(row[0] for row in rows), {(first, last) for first, last in spans}


def report_wojood(data: Path) -> None:
    for split in ("val", "test"):
        gold = found = exact = touched = touching = 0
        for text, spans in wojood_dates(data / "entities" / "wojood-sample" / f"{split}.txt"):
            dates = [match for match in rule_matches({"text": text}) if match.type == "DATE"]
            own = {(text.count(" ", 0, date.start), text.count(" ", 0, date.end) + 1) for date in dates}
            pairs = [(a, b) for a in spans for b in own if a[0] < b[1] and b[0] < a[1]]
            gold, found, exact = gold + len(spans), found + len(own), exact + len(spans & own)
            touched, touching = touched + len({a for a, _ in pairs}), touching + len({b for _, b in pairs})
        overlap = 200 / (gold / touched + found / touching)
        scores = f"F1 {200 * exact / (gold + found):5.1f}  by overlap {overlap:5.1f}"
        print(f"wojood {split:4} DATE  gold {gold:4}  found {found:4}  right {exact:4}  {scores}")


def main(data: Path, *names: str) -> None:
    if names[:1] == ("--records",):
        sys.stdout.buffer.writelines(map(dump_json, labelled(data, names[1])))
        return
    for name in names or (*sorted(path.stem for path in HERE.glob("*.jsonl")), "wojood"):
        if name == "wojood":
            report_wojood(data)
        else:
            report(name, labelled(data, name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
