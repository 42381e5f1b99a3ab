from arie.cli import options
from arie.cli.filters import filter_command
from arie.runtime.loading import open_model
from arie.steps import Step, TagNodes


@filter_command("tag-nodes")
@options.model
@options.schema
@options.device
@options.threads
def command(model: tuple[str, ...], schema: str | None, device: str, threads: int | None) -> Step:
    """Find entity and trigger spans, with a score for each label.

    Needs "tokens"; adds "nodes", and stamps the model and schema for the steps that follow.
    Earlier results in the record are discarded. The model may be neural, or a hybrid of rules and
    a word classifier that `arie train` wrote.

    \b
    Example:
      echo 'وصل الوفد إلى تونس' | arie segment | arie tokenize | arie tag-nodes
    """
    return TagNodes(open_model(model, device, threads), schema)
