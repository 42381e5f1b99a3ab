"""Speed and memory through each interface, beside other taggers. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import click

import arie
from arie.runtime.windows import Window
from arie.streams.jsonl import dump_json
from arie.streams.reading import read_records

PIPE = "arie segment | arie tokenize | arie tag-nodes | arie classify-edges | arie decode"
WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(time.perf_counter() - started, peak, file=sys.stderr)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its largest process


def run(command: str, source: Path, output: Path | str = os.devnull) -> Run:
    """A small process starts the command, since a child's peak memory begins at its parent's."""
    script = f"set -o pipefail; PATH={Path(sys.executable).parent}:$PATH; {command}"
    with source.open("rb") as stdin, open(output, "wb") as stdout:
        done = subprocess.run(
            [sys.executable, "-c", WATCHER, "bash", "-c", script],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            check=True,
        )
    return Run(*map(float, done.stderr.split()[-2:]))


def take(texts: list[str], words: int) -> Iterator[str]:
    for text in cycle(texts):
        yield text
        if (words := words - len(text.split())) <= 0:
            return


def write(path: Path, texts: list[str]) -> int:
    path.write_bytes(b"".join(dump_json({"text": text}) for text in texts))
    return sum(len(text.split()) for text in texts)


def time_command(
    name: str, command: str, tiny: Path, source: Path, words: int, output: Path | str = os.devnull
) -> None:
    start_up = min(run(command, tiny).seconds for _ in range(3))
    whole = run(command, source, output)
    print(
        f"| {name} | {words / (whole.seconds - start_up):,.0f} | {start_up:.2f} | {whole.megabytes:.0f} |",
        flush=True,
    )


@click.group()
@click.argument("articles", type=click.Path(exists=True))
@click.option(
    "--words",
    default=200_000,
    help="For `extract` and the pipe. Other rows take a part.",
)
@click.pass_context
def main(context: click.Context, articles: str, words: int) -> None:
    """ARTICLES is a folder of text files, or JSONL."""
    folder = Path(context.with_resource(tempfile.TemporaryDirectory()))
    context.obj = ([record["text"] for record in read_records([articles])], words, folder)


@main.command()
@click.pass_obj
def models(given: tuple[list[str], int, Path]) -> None:
    from peers import camel_recognizer, onnx_int8_sorted, torch_by_sentence

    texts, words, folder = given
    tiny, source = folder / "tiny", folder / "source"
    write(tiny, ["اعتقلت الشرطة المصرية صحفيا بالقاهرة"])
    print("| Command | Words/s | First answer, s | Peak MB |")
    for name, command, part in (
        ("`extract`", "arie extract", 1),
        ("the five-command pipe", PIPE, 1),
        ("`extract --jobs 0`", "arie extract --jobs 0", 4),
        ("`extract --model accurate`", "arie extract --model accurate", 16),
    ):
        time_command(name, command, tiny, source, write(source, list(take(texts, words // part))))
    count = write(source, sample := list(take(texts, words // 4)))
    extractor = arie.load()
    extractor.extract("وصل الوفد إلى تونس")
    started = time.perf_counter()
    extractor.extract(sample)
    print(f"| Python | {count / (time.perf_counter() - started):,.0f} | | |", flush=True)

    sentences = [r["text"][a:b].split() for r in arie.segment(sample) for a, b in r["sentences"]]
    lengths = list(map(len, sentences))
    print(f"| BERT-base, int8, ONNX Runtime | {onnx_int8_sorted(lengths[: len(lengths) // 3]):,.0f} | | |")
    print(f"| BERT-base, torch | {torch_by_sentence(lengths[: len(lengths) // 25]):,.0f} | | |")
    print(f"| camel-tools' NERecognizer | {camel_recognizer(sentences[:32]):,.0f} | | |")
    print(f"Outside the encoder: {share_outside_encoder(list(take(texts, words // 40))):.0%}")


def share_outside_encoder(texts: list[str]) -> float:
    """Of one core's time."""
    extractor = arie.load(device="cpu", threads=1)
    extractor.extract("وصل الوفد إلى تونس")
    backend, spent = extractor.bundle.model.backend, []
    encode = backend.encode

    def timed(windows: Sequence[Window]) -> Sequence[object]:
        started = time.perf_counter()
        vectors = encode(windows)
        spent.append(time.perf_counter() - started)
        return vectors

    backend.encode = timed
    started = time.perf_counter()
    extractor.extract(texts)
    return 1 - sum(spent) / (time.perf_counter() - started)


@main.command()
@click.pass_obj
def growth(given: tuple[list[str], int, Path]) -> None:
    """Whole processes, on a small input and on larger ones."""
    texts, _, folder = given
    source = folder / "source"
    print("| Input or command | Seconds for 100 words | 1,000 | 10,000 |")
    sizes, prose = (100, 1_000, 10_000), " ".join(texts).split()
    for name, words in (("one document", prose), ("one sentence, all names", ["مصر", "وتونس"] * sizes[-1])):
        seconds = []
        for size in sizes:
            write(source, [" ".join(words[:size])])
            seconds.append(run("arie extract", source).seconds)
        print(f"| `extract`, {name} |", " | ".join(f"{each:.2f}" for each in seconds), "|", flush=True)
    for size in sizes:
        write(source, [" ".join(prose[at : at + 50]) for at in range(0, size, 50)])
        run("arie extract", source, folder / f"{size}.jsonl")
    for command in (
        "segment | arie tokenize | arie tag-rules",
        "link",
        "convert --to conll",
        "convert --to graphml",
        "show",
    ):
        seconds = [run(f"arie {command}", folder / f"{size}.jsonl").seconds for size in sizes]
        print(
            f"| `{command.split('arie ')[-1]}` |",
            " | ".join(f"{each:.2f}" for each in seconds),
            "|",
            flush=True,
        )
    train = "arie train - --init fast --epochs 1 --output {}"
    seconds = [run(train.format(folder / f"model{size}"), folder / f"{size}.jsonl").seconds for size in sizes]
    print("| `train --init fast --epochs 1` |", " | ".join(f"{each:.0f}" for each in seconds), "|")


@main.command()
@click.pass_obj
def filters(given: tuple[list[str], int, Path]) -> None:
    texts, words, folder = given
    tiny, text, sentences, graphs = (folder / name for name in ("tiny", "text", "sentences", "graphs"))
    write(text, ["وصل الوفد إلى تونس"])
    run("arie extract --keep-working", text, tiny)
    count = write(text, list(take(texts, 3 * words)))
    print("| Command | Words/s | First answer, s | Peak MB |")
    time_command("`segment`", "arie segment", tiny, text, count, sentences)
    for scheme in ("clitic", "word"):
        time_command(
            f"`tokenize --scheme {scheme}`", f"arie tokenize --scheme {scheme}", tiny, sentences, count
        )
    count = write(text, list(take(texts, words // 20)))
    run("arie extract --keep-working", text, graphs)
    graphs.write_bytes(graphs.read_bytes() * 20)
    for command in ("decode", "decode --strategy constrained"):
        time_command(f"`{command}`", f"arie {command}", tiny, graphs, 20 * count)
    gold = folder / "gold"
    run("arie decode", graphs, gold)
    time_command(
        "`score`", f"cat > {sentences}; arie score --by-order {sentences} {sentences}", tiny, gold, 20 * count
    )


@main.command()
@click.option("--seconds", default=60, help="How long the model reads the input that is all text.")
@click.pass_obj
def memory(given: tuple[list[str], int, Path], seconds: int) -> None:
    """Reading a gigabyte of text takes hours, so large inputs are read in part, or are mostly other keys."""
    texts, _, folder = given
    source = folder / "source"
    print("| Input | Peak MB |")
    write(source, list(take(texts, 10_000_000)))
    peak = run(f"timeout {seconds} arie extract || test $? = 124", source).megabytes
    print(
        f"| {source.stat().st_size / 1e6:.0f} MB of articles, its first {seconds} s | {peak:.0f} |",
        flush=True,
    )
    for megabytes in (1, 100, 1000):
        with source.open("wb") as stream:
            for number in range(2 * megabytes):
                stream.write(dump_json({"text": texts[number % len(texts)][:200], "page": "x" * 500_000}))
        print(
            f"| {megabytes} MB, mostly a user's own key | {run('arie extract', source).megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
