"""Score `arie link` on the model-labelled articles of linking.jsonl. See docs/linking.md.

A label's mention is [start, end, type, kind, cluster], and a date is [start, end, ISO 8601 or null].
"""

import sys
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable
from hashlib import sha256
from pathlib import Path

import click
import orjson
from coreference import Clusters, b_cubed, ceaf_e, muc, score

from arie.linking import link_record
from arie.records import MAX_TEXT_BYTES, SAME_AS, Record
from arie.runtime.loading import Bundle
from arie.steps import Chain, ClassifyEdges, Decode
from arie.text.sentences import split_sentences

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "recipes" / "corpus"))
from sources import Texts  # noqa: E402

Grouping = Callable[[Record], dict[int, Hashable]]  # from a mention's start to its cluster


def read_labels(data: Path | None) -> list[Record]:
    texts, documents = Texts(data), []
    for line in (HERE / "linking.jsonl").read_bytes().splitlines():
        labels = orjson.loads(line)
        text = texts.text(f"{labels['id']}:0", MAX_TEXT_BYTES)
        if not sha256(text.encode()).hexdigest().startswith(labels["sha256"]):
            raise click.ClickException(f"{labels['id']} is not the text that was labelled")
        documents.append(labels | {"text": text})
    return documents


def unlinked(labels: Record) -> Record:
    entities = [
        {"id": start, "start": start, "end": end, "type": label, "kind": kind}
        for start, end, label, kind, _ in labels["mentions"]
    ]
    return {"text": labels["text"], "entities": entities}


def linked(record: Record) -> dict[int, Hashable]:
    link_record(record)
    starts = {entity["id"]: entity["start"] for entity in record["entities"]}
    return {
        starts[mention]: cluster["id"] for cluster in record["clusters"] for mention in cluster["mentions"]
    }


def by_labels(labels: Record) -> dict[int, Hashable]:
    return {start: cluster for start, *_, cluster in labels["mentions"]}


def by_equal_strings(labels: Record) -> dict[int, Hashable]:
    return {
        start: start if kind == "pronoun" else (label, labels["text"][start:end])
        for start, end, label, kind, _ in labels["mentions"]
    }


def with_labelled_same_as(labels: Record) -> Record:
    """What a faultless model would give: the links inside each sentence."""
    record, first, clusters = unlinked(labels), {}, by_labels(labels)
    starts = [start for start, _ in split_sentences(labels["text"])]
    for entity in record["entities"]:
        at = entity["start"]
        if (earlier := first.setdefault((bisect(starts, at), clusters[at]), at)) != at:
            entity[SAME_AS] = earlier
    return record


def by_model(name: str) -> Grouping:
    steps = Chain(ClassifyEdges(Bundle, name, None, given=True), Decode())

    def group(labels: Record) -> dict[int, Hashable]:
        steps.prepare(record := unlinked(labels))
        steps.run([record])
        return linked(record)

    return group


def clusters_of(grouped: dict[int, Hashable], labels: Record, names_only: bool) -> Clusters:
    """Without singletons, as in OntoNotes: the mentions are given, so those would be easy marks."""
    members = defaultdict(set)
    for start, _, _, kind, _ in labels["mentions"]:
        if kind == "name" or not names_only:
            members[grouped[start]].add(start)
    return [frozenset(group) for group in members.values() if len(group) > 1]


def print_row(title: str, group: Grouping, documents: list[Record], names_only: bool = False) -> None:
    pairs = [
        (clusters_of(by_labels(labels), labels, names_only), clusters_of(group(labels), labels, names_only))
        for labels in documents
    ]
    scores = [score(metric, pairs) for metric in (muc, b_cubed, ceaf_e)]
    cells = [" / ".join(f"{figure:.1f}" for figure in figures) for figures in scores]
    mean = sum(f1 for *_, f1 in scores) / len(scores)
    print(f"| {'Names' if names_only else 'All'} | {title} | {' | '.join(cells)} | {mean:.1f} |")


def print_dates(documents: list[Record]) -> None:
    pairs = []
    for labels in documents:
        dates = [
            {"id": start, "start": start, "end": end, "type": "DATE"} for start, end, _ in labels["dates"]
        ]
        link_record({"text": labels["text"], "date": labels["date"], "entities": dates})
        found = [entity.get("value", {}).get("iso") for entity in dates]
        pairs += zip(found, (iso for *_, iso in labels["dates"]), strict=True)
    given, right = sum(bool(found) for found, _ in pairs), sum(found == iso for found, iso in pairs if found)
    datable = sum(bool(iso) for _, iso in pairs)
    print(
        f"\nDates: {len(pairs)} labelled, {datable} with a value; link gives {given}, {right} of them equal"
    )


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A local folder of corpora.")
@click.option("--model", help="Add a row with this model's same_as links.")
def main(data: Path | None, model: str | None) -> None:
    documents = read_labels(data)
    print(f"{len(documents)} documents, {sum(len(labels['mentions']) for labels in documents)} mentions\n")
    print("| Mentions | System | MUC P / R / F1 | B³ P / R / F1 | CEAF-e P / R / F1 | CoNLL F1 |")
    print("|---" * 6 + "|")
    for names_only in (True, False):
        print_row("equal strings", by_equal_strings, documents, names_only)
        print_row("`link`, no `same_as`", lambda labels: linked(unlinked(labels)), documents, names_only)
    if model:
        print_row(f"`link`, `same_as` from `{model}`", by_model(model), documents)
    print_row(
        "`link`, `same_as` from the labels", lambda labels: linked(with_labelled_same_as(labels)), documents
    )
    print_dates(documents)


if __name__ == "__main__":
    main()
