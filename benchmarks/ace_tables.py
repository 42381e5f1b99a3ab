"""The thesis's tables, from the splits and predictions that recipes/ace.mk leaves in a folder."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, pstdev

import click
from tokenization_study import fact_counts, print_table

import arie
from arie.errors import ArieError
from arie.records import Record
from arie.runtime.config import Base
from arie.scoring.scores import METRICS
from arie.scoring.settings import MAIN_TASKS, OVERALL
from arie.steps import Tokenize
from arie.streams.reading import read_records
from arie.text.schemes import Cuts
from arie.text.subwords import SubwordSplitter
from arie.training.examples import tokenized
from arie.training.projection import never
from arie.training.reachable import on_tokens, within_sentences

SCHEMES = ("concat", "wordpiece", "morph")
TRAININGS = ("slbs", "sslbs")
CORPORA = {"R": "ACE05-R", "E": "ACE05-E+", "CN": "ACE05-CN", "AR": "ACE05-AR"}
ARABIC_VIEWS = ("types", "subtypes", "AR")

Run = dict[str, Record]  # each task's scores


def runs(folder: Path, system: str, seeds: tuple[int, ...]) -> list[Run]:
    """A view has only the subtypes that count. The thesis's tolerance is for Arabic's sub-word mentions."""
    options = {"subtypes": True, "tolerant": folder.name in ARABIC_VIEWS}
    scored = (arie.score(folder / "test.jsonl", folder / f"{system}.{s}.jsonl", **options) for s in seeds)
    return [{row["task"]: row for row in rows} for rows in scored]


def values(own: list[Run], task: str, metric: str = "f1") -> list[float]:
    return [run[task][metric] or 0.0 for run in own]


def losses_rows(folder: Path, encoder: str) -> Iterator[list[object]]:
    def subword_cuts() -> Cuts:
        from arie.training.pretrained import load_pretrained

        return SubwordSplitter(load_pretrained(Base(encoder))[1]).cuts

    splits = {name: list(read_records([str(folder / f"{name}.jsonl")])) for name in ("train", "dev", "test")}
    for name, records in splits.items():
        yield ["gold", name, *fact_counts(records)]
    yield ["segm", "train", *fact_counts(list(map(within_sentences, splits["train"])))]
    for scheme in SCHEMES:
        tokenize = Tokenize(scheme, subword_cuts)
        joins = (lambda labels: True) if scheme == "concat" else never
        kept = [on_tokens(tokenized(record, tokenize), joins) for record in splits["train"]]
        yield [scheme, "train", *fact_counts(kept)]


def scheme_rows(folder: Path, seeds: tuple[int, ...]) -> Iterator[list[object]]:
    columns = [runs(folder, scheme, seeds) for scheme in SCHEMES]
    for task, metric in [*((task, metric) for task in MAIN_TASKS for metric in METRICS), (OVERALL, "f1")]:
        cells = (values(own, task, metric) for own in columns)
        yield [task, metric, *(f"{fmean(cell):.2f} ± {pstdev(cell):.2f}" for cell in cells)]


def training_rows(folder: Path, views: tuple[str, ...], seeds: tuple[int, ...]) -> Iterator[list[object]]:
    for view in views:
        for training in TRAININGS:
            own = runs(folder / view, training, seeds)
            means = {task: fmean(values(own, task)) for task in MAIN_TASKS if task in own[0]}
            cells = (f"{means[task]:.1f}" if task in means else "-" for task in MAIN_TASKS)
            yield [CORPORA[view], training.upper(), *cells, f"{fmean(means.values()):.1f}"]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(("3.2", "3.8", "3.9", "5.2", "5.3")))
@click.option("--seed", "seeds", type=int, multiple=True, required=True)
@click.option("--encoder", required=True, help="Whose subwords the scheme wordpiece has.")
def main(folder: Path, tables: tuple[str, ...], seeds: tuple[int, ...], encoder: str) -> None:
    by_scheme, by_training = ["Task", "Measure", *SCHEMES], ["Corpus", "Model", *MAIN_TASKS, "average"]
    by_stage = ["Tokenization", "Split", *MAIN_TASKS]
    contents = {
        "3.2": ("facts in Arabic", by_stage, losses_rows(folder / "types", encoder)),
        "3.8": ("Arabic, with types", by_scheme, scheme_rows(folder / "types", seeds)),
        "3.9": ("Arabic, with subtypes", by_scheme, scheme_rows(folder / "subtypes", seeds)),
        "5.2": ("F1 in English", by_training, training_rows(folder, ("R", "E"), seeds)),
        "5.3": ("F1 in Chinese and Arabic", by_training, training_rows(folder, ("CN", "AR"), seeds)),
    }
    try:
        for table in tables:
            title, header, rows = contents[table]
            print_table(f"Table {table}: {title}", header, rows)
    except ArieError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
