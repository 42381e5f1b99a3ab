"""Options that several commands share."""

import click

from arie.runtime.bundles import DEFAULT_MODEL

model = click.option(
    "--model",
    multiple=True,
    default=[DEFAULT_MODEL],
    show_default=True,
    help="A shipped name (fast, accurate), a folder or a hub id. The scores of several are averaged.",
)
schema = click.option(
    "--schema", help="One of the model's label sets: graph (the default), wojood, anercorp or aqmar."
)
device = click.option(
    "--device", default="auto", show_default=True, metavar="auto|cpu|cuda[:N]", help="Where the model runs."
)
threads = click.option(
    "--threads",
    type=click.IntRange(min=1),
    help="Cores for each process. By default all that are allowed; one with --jobs or under make -j.",
)
min_score = click.option(
    "--min-score", type=click.FloatRange(0, 1), default=0.0, help="Leave out facts that score less."
)
flat = click.option("--flat", is_flag=True, help="Of nested entities, keep only the outermost.")
keep_working = click.option("--keep-working", is_flag=True, help="Keep tokens, nodes, edges and the stamp.")
