"""Time the page of `arie show --html` in Chromium, or take the README's picture of it."""

import statistics
import tempfile
import time
from pathlib import Path

import click
from browser import chromium

from arie.linking import link_record
from arie.records import SAME_AS, Record
from arie.streams.reading import read_records
from arie.viewing import as_page, view_of

EXAMPLES = Path(__file__).parent.parent / "examples" / "labelled.jsonl"
_REFERENCES = ("id", "head", "tail", "entity", SAME_AS)
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def moved(item: Record, offset: int) -> Record:
    """A mention, relation or argument, for a copy of its text that starts at `offset`."""
    changed: Record = {key: f"{offset}:{item[key]}" for key in _REFERENCES if key in item}
    changed["score"] = 0.987  # as long as a model's
    changed |= {key: item[key] + offset for key in ("start", "end") if key in item}
    if "arguments" in item:
        changed["arguments"] = [moved(argument, offset) for argument in item["arguments"]]
    return item | changed


def article(records: list[Record]) -> Record:
    joined: Record = {"text": "", "entities": [], "relations": [], "events": []}
    for record in records:
        for key in ("entities", "relations", "events"):
            joined[key] += [moved(item, len(joined["text"])) for item in record[key]]
        joined["text"] += record["text"] + "\n"
    link_record(joined)
    return joined


def time_opening(path: Path, records: list[Record], documents: int, runs: int) -> None:
    record = article(records * 7)
    path.write_text(as_page(view_of(record | {"id": number}) for number in range(documents)), "utf-8")
    seconds = []
    with chromium() as browser:
        for _ in range(runs):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.evaluate(_PAINTED)  # the tab's own start is not the page's
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector(".line svg")
            page.evaluate(_PAINTED)
            seconds.append(time.perf_counter() - start)
            page.close()
    print(
        f"{documents} documents of {len(record['text'].split())} words and {len(record['entities'])} entities"
        f", {path.stat().st_size / 1e6:.1f} MB: the first screen is drawn in "
        f"{statistics.median(seconds):.2f} s (median of {runs}; slowest {max(seconds):.2f} s)"
    )


def take_picture(path: Path, records: list[Record], picture: Path) -> None:
    for record in records:
        link_record(record)
    path.write_text(as_page(map(view_of, records), EXAMPLES.name), "utf-8")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 912}, device_scale_factor=1.5)
        page.goto(path.as_uri())
        page.wait_for_selector("article:last-child .fact")
        page.screenshot(path=picture, full_page=True)


@click.command(help=__doc__)
@click.option("--documents", default=1000, show_default=True)
@click.option("--runs", default=5, show_default=True)
@click.option(
    "--picture", type=click.Path(path_type=Path), help="Write a screenshot there, and time nothing."
)
def main(documents: int, runs: int, picture: Path | None) -> None:
    records = list(read_records([str(EXAMPLES)]))
    with tempfile.TemporaryDirectory() as folder:
        if picture:
            take_picture(Path(folder, "page.html"), records, picture)
        else:
            time_opening(Path(folder, "page.html"), records, documents, runs)


if __name__ == "__main__":
    main()
