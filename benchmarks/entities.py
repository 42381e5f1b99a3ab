"""The tables of docs/entities.md, once make has trained the models: `entities.py TABLE`."""

import sys
from collections.abc import Sequence
from typing import Any

import arie
from arie.streams.reading import read_records

FOLDER = "build/entities"
DIALECTS = ("syrian", "egyptian", "moroccan")
ACE_TYPES = ("PER", "GPE", "ORG", "LOC", "FAC", "VEH", "WEA")


def scores(models: Sequence[str], gold: str, flat: bool = False, **options: Any) -> dict[str, float]:
    """F1 by label, and over all of them under "all"."""
    records = list(read_records([f"{gold}.jsonl"]))
    found = arie.load([f"{FOLDER}/{name}" for name in models]).extract(records, flat=flat)
    rows = arie.score(records, found, tasks="entity", per_label=True, **options)
    return {row.get("label", "all"): row["f1"] or 0.0 for row in rows if row["task"] == "entity"}


def show(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def wojood() -> None:
    for model in ("wojood-per-type", "wojood-by-depth"):
        show(model, scores([model], "build/names/wojood.test")["all"])


def staged() -> None:
    for models in (["wojood-by-depth"], ["staged"], ["staged-pos"], ["staged", "staged-pos"]):
        show(" + ".join(models), scores(models, f"{FOLDER}/flat.test", flat=True)["all"])


def spans() -> None:
    show("Encoder", "Trained on", "Scored on", "All", *ACE_TYPES)
    routes = [("standard", gold) for gold in ("standard.test", *DIALECTS)]
    routes += [(dialect, "standard.test") for dialect in DIALECTS]
    for encoder in ("minilm", "xlmr", "mbert"):
        for source, gold in routes:
            found = scores([f"span-{encoder}.{source}"], f"{FOLDER}/{gold}", words=True, ignore_initial=True)
            show(encoder, source, gold, *(found.get(label, 0.0) for label in ("all", *ACE_TYPES)))


def conner() -> None:
    show("Losses", "English dev", "Arabic dev", "Arabic test", "PERS", "LOC", "ORG")
    for losses in ("neither", "dropout", "translation", "both", "one-way"):
        english = scores([f"conner-{losses}"], f"{FOLDER}/english.dev")
        dev, arabic = (
            scores([f"conner-{losses}"], f"build/names/anercorp.{split}", ignore="MISC")
            for split in ("dev", "test")
        )
        show(losses, english["all"], dev["all"], *(arabic[label] for label in ("all", "PERS", "LOC", "ORG")))


if __name__ == "__main__":
    {table.__name__: table for table in (wojood, staged, spans, conner)}[sys.argv[1]]()
