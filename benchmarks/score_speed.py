"""Seconds for `arie score` and for seqeval, each as a whole process, on the same made-up sentences."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SEQEVAL = """import json, sys
from seqeval.metrics import classification_report
print(classification_report(*([json.loads(line) for line in open(path)] for path in sys.argv[1:])))"""
WORDS = 25


def write(folder: Path, name: str, sentences: int, error_rate: float) -> None:
    gold, noise, labels = random.Random(0), random.Random(1), ("PER", "ORG", "GPE", "LOC")
    with open(folder / f"{name}.jsonl", "w") as records, open(folder / f"{name}.tags", "w") as columns:
        for number in range(sentences):
            tags, entities = ["O"] * WORDS, []
            for at in sorted(gold.sample(range(WORDS), 4)):
                label = gold.choice(labels)
                label = noise.choice(labels) if noise.random() < error_rate else label
                tags[at] = f"B-{label}"
                entities.append({"id": f"e{at}", "start": 5 * at, "end": 5 * at + 4, "type": label})
            record = {"id": number, "text": "كلمة " * WORDS, "entities": entities}
            print(json.dumps(record, ensure_ascii=False), file=records)
            print(json.dumps(tags), file=columns)


def best_seconds(folder: Path, *arguments: str) -> float:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - start)
    return min(seconds)


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ("10", "1000", "20000")):
        with tempfile.TemporaryDirectory() as name:
            write(place := Path(name), "gold", count, 0)
            write(place, "predicted", count, 0.2)
            ours = best_seconds(place, "-m", "arie", "score", "gold.jsonl", "predicted.jsonl", "--per-label")
            theirs = best_seconds(place, "-c", SEQEVAL, "gold.tags", "predicted.tags")
        print(f"{count} sentences: arie {ours:.2f} s, seqeval {theirs:.2f} s")
