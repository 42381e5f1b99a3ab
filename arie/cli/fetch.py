import click

from arie.runtime.loading import Bundle


@click.command("fetch")
@click.argument("model")
def command(model: str) -> None:
    """Make MODEL ready to run offline, and print its folder.

    accurate ships as small changes to a public encoder. This downloads that encoder (1.1 GB),
    merges the two and exports them, once, into $ARIE_CACHE (by default ~/.cache/arie). Its first
    use does the same. Many processes may do so at once: one builds, and the others wait.

    \b
    Example:
      arie fetch fast
    """
    click.echo(Bundle(model).runnable)
