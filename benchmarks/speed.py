"""Speed and memory through each interface, beside other taggers. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import click

import arie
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
    default=50_000,
    help="For the models. Slower rows take a part, and the other filters ten times as many.",
)
@click.pass_context
def main(context: click.Context, articles: str, words: int) -> None:
    """ARTICLES is a folder of text files, or JSONL."""
    folder = Path(context.with_resource(tempfile.TemporaryDirectory()))
    context.obj = ([record["text"] for record in read_records([articles])], words, folder)


@main.command()
@click.pass_obj
def models(given: tuple[list[str], int, Path]) -> None:
    from peers import onnx_int8_sorted, torch_by_sentence

    texts, words, folder = given
    tiny, source = folder / "tiny", folder / "source"
    write(tiny, ["اعتقلت الشرطة المصرية صحفيا بالقاهرة"])
    print("| Command | Words/s | First answer, s | Peak MB |")
    count = write(source, sample := list(take(texts, words)))
    for name, command in {
        "`extract`": "arie extract",
        "`extract --jobs 0`": "arie extract --jobs 0",
        "the five-command pipe": PIPE,
    }.items():
        time_command(name, command, tiny, source, count)
    extractor = arie.load()
    extractor.extract("وصل الوفد إلى تونس")
    started = time.perf_counter()
    extractor.extract(sample)
    print(f"| Python | {count / (time.perf_counter() - started):,.0f} | | |", flush=True)
    count = write(source, list(take(texts, words // 4)))
    time_command("`extract --model accurate`", "arie extract --model accurate", tiny, source, count)
    sentences = [len(r["text"][a:b].split()) for r in arie.segment(sample) for a, b in r["sentences"]]
    print(
        f"| BERT-base, int8, ONNX Runtime | {onnx_int8_sorted(sentences[: len(sentences) // 3]):,.0f} | | |"
    )
    print(f"| BERT-base, torch | {torch_by_sentence(sentences[: len(sentences) // 25]):,.0f} | | |")


@main.command()
@click.pass_obj
def filters(given: tuple[list[str], int, Path]) -> None:
    texts, words, folder = given
    tiny, text, sentences, graphs = (folder / name for name in ("tiny", "text", "sentences", "graphs"))
    write(text, ["وصل الوفد إلى تونس"])
    run("arie extract --keep-working", text, tiny)
    count = write(text, list(take(texts, 10 * words)))
    print("| Command | Words/s | First answer, s | Peak MB |")
    time_command("`segment`", "arie segment", tiny, text, count, sentences)
    time_command("`tokenize`", "arie tokenize", tiny, sentences, count)
    count = write(text, list(take(texts, words // 5)))
    run("arie extract --keep-working", text, graphs)
    graphs.write_bytes(graphs.read_bytes() * 20)
    for command in ("decode", "decode --strategy constrained"):
        time_command(f"`{command}`", f"arie {command}", tiny, graphs, 20 * count)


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
