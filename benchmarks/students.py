"""Plot dev F1 against words a second: `students.py GOLD PICTURE MODEL...`. Run it on an idle machine."""

import sys
import time
from pathlib import Path

import matplotlib.pyplot as plt

import arie
from arie.streams.reading import read_records


def main(gold: str, picture: str, *models: str) -> None:
    records = list(read_records([gold]))
    words = sum(len(record["text"].split()) for record in records)
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(6, 3.4), layout="constrained")
    for model in models:
        extractor, name = arie.load(model), Path(model).name
        extractor.extract("وصل الوفد إلى تونس")
        started = time.perf_counter()
        found = extractor.extract(records)
        speed = words / (time.perf_counter() - started)
        overall = arie.score(records, found)[-1]["f1"]
        print(f"| {name} | {overall:.1f} | {speed:,.0f} |", flush=True)
        axes.scatter(speed, overall, color="tab:blue")
        axes.annotate(name, (speed, overall), xytext=(5, 3), textcoords="offset points")
    axes.set(xlabel="Words a second", ylabel="Overall F1 on dev")
    axes.margins(0.15)
    figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
