"""Words a second through `arie tag-rules`, start-up included: python rules_speed.py DATA."""

import random
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from arie.streams.jsonl import dump_json

ARIE = str(Path(sys.executable).with_name("arie"))
WORDS, NAMES = 1_000_000, 100_000


def news(data: Path) -> list[str]:
    texts, count = [], 0
    with tarfile.open(data / "text" / "sanad" / "sanad.tar.xz") as archive:
        for member in archive:
            if count < WORDS and (stream := archive.extractfile(member)):
                texts.append(stream.read().decode())
                count += len(texts[-1].split())
    return texts


def run(*arguments: str, stdin: bytes) -> bytes:
    return subprocess.run([ARIE, *arguments], input=stdin, stdout=subprocess.PIPE, check=True).stdout


def main(data: Path) -> None:
    texts = news(data)
    words = [word for text in texts for word in text.split()]
    tokens = run("tokenize", stdin=run("segment", stdin=b"".join(dump_json({"text": t}) for t in texts)))
    generator, vocabulary = random.Random(1), sorted({word for word in words if word.isalpha()})
    with tempfile.TemporaryDirectory() as folder:
        watchlist = Path(folder, "names.txt")
        names = (" ".join(generator.sample(vocabulary, generator.randint(2, 4))) for _ in range(NAMES))
        watchlist.write_text("\n".join(names), encoding="utf-8")
        for label, options in (("shipped rules", []), (f"{NAMES:,} names", [f"--gazetteer=PER={watchlist}"])):
            seconds = []
            for stdin in (b"", tokens):
                start = time.perf_counter()
                run("tag-rules", *options, stdin=stdin)
                seconds.append(time.perf_counter() - start)
            print(f"{label}: {len(words) / seconds[1]:,.0f} words/s, with {seconds[0]:.2f} s of start-up")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
