from arie.cli.filters import filter_command
from arie.steps import Segment, Step


@filter_command("segment")
def command() -> Step:
    """Split text into sentences.

    Reads plain text, one document a line, or JSONL records with "text". Adds "id" where there
    is none, and "sentences": a [start, end] pair for each.

    \b
    Example:
      echo 'افتتح المعرض. هل حضر الوزير؟' | arie segment
    """
    return Segment()
