"""What OneIE and SpERT share: an object for each sentence, and a way back to the whole record."""

from collections.abc import Iterator

from arie.formats.building import WordRecord
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.projection import Sentence, carried
from arie.formats.sources import expect
from arie.records import Record

# On a record's first sentence. Neither tool looks at keys that it does not know.
CARRIER = "arie"


def sentence_objects(
    record: Record, sentences: list[Sentence], id_key: str
) -> Iterator[tuple[Sentence, Record]]:
    """Each sentence with the start of its object. A record with no words gets one empty sentence."""
    for number, sentence in enumerate(sentences or [Sentence(0, "", [])]):
        name = record["id"] if len(sentences) < 2 else f"{record['id']}-{number}"
        fields = {"doc_id": record["id"], id_key: name, "tokens": sentence.words}
        yield sentence, fields | ({} if number else {CARRIER: carried(record, sentences)})


def same_document(first: Record, other: Record, options: FormatOptions) -> bool:
    joined = (CARRIER in first or options.reading.whole) and CARRIER not in other
    return joined and "doc_id" in first and first["doc_id"] == other.get("doc_id")


def start_record(
    sources: list[Record],
    id_keys: tuple[str, ...],
    read: tuple[str, ...],
    options: FormatOptions,
    losses: Losses,
) -> tuple[Record, WordRecord]:
    """The record's own keys, and its words. `read` are the keys that the caller takes care of."""
    first, text = sources[0], None
    if CARRIER in first:
        own = dict(expect(first[CARRIER], dict))
        text = own.pop("text", None)
    else:
        id_keys = ("doc_id", *id_keys) if options.reading.whole else id_keys
        names = [first[key] for key in id_keys if key in first]
        known = {"tokens", "sentence", *id_keys, *read}
        own = ({"id": names[0]} if names else {}) | {key: first[key] for key in first if key not in known}
        if all("sentence" in source for source in sources):
            text = "\n".join(source["sentence"] for source in sources)
    return own, WordRecord([source["tokens"] for source in sources], losses, text)
