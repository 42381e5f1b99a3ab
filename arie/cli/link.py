from datetime import datetime

import click

from arie.cli.filters import filter_command
from arie.linking import Link
from arie.steps import Step


@filter_command("link")
@click.option(
    "--date-key",
    default="date",
    show_default=True,
    metavar="KEY",
    help="The field with the document's day, in ISO 8601; '' for none.",
)
@click.option(
    "--date",
    "default_date",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The day of documents that have none.",
)
def command(date_key: str, default_date: datetime | None) -> Step:
    """Cluster each document's mentions, and resolve its relative dates.

    Needs "entities"; runs no model. Adds "clusters": a named one has the same id in every
    document. Dates such as أمس get a "value" when the document's own day is known.

    \b
    Example:
      echo 'وصل الرئيس المصري أمس للقاهرة' | arie extract | arie link --date 2024-03-12
    """
    return Link(date_key, default_date.date() if default_date else None)
