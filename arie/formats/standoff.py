"""What the formats with character offsets share: checking offsets against a mention's own text."""

from collections.abc import Callable

from arie.formats.losses import Losses
from arie.formats.parts import FACT_KEYS
from arie.formats.sources import expect
from arie.records import Record

# Among a record's own keys in a labelling tool: the lists that it had, so that the others stay absent.
LABELLED = "labelled"


def same_words(one: str, other: str) -> bool:
    """Tools differ in how they write the spaces and line ends inside a mention."""
    return one == other or "".join(one.split()) == "".join(other.split())


def as_labelled(text: str, count_matches: Callable[[str], int], losses: Losses) -> str:
    """The text as its offsets saw it: an editor or git may have added a BOM or CRLF since."""
    bare = text.removeprefix("\ufeff")
    forms = list(dict.fromkeys((text, bare, text.replace("\r\n", "\n"), bare.replace("\r\n", "\n"))))
    best = max(forms, key=count_matches) if len(forms) > 1 else text
    losses.add("texts read without a BOM or carriage returns that their offsets do not count", best != text)
    return best


def without_unlabelled(record: Record) -> Record:
    """Drop the lists that were absent before labelling and are still empty."""
    labelled = expect(record.pop(LABELLED), list)
    return {key: value for key, value in record.items() if key not in FACT_KEYS or value or key in labelled}
