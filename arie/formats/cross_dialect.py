"""The JSON of El Khbir et al.'s dialect sets: `tokens`, and `ner` with inclusive word offsets."""

from arie.formats.building import WordRecord
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.sources import expect, json_reader
from arie.records import Record


def _convert(source: Record, options: FormatOptions, losses: Losses) -> Record:
    built = WordRecord([source.pop("tokens")], losses)
    built.labelled("entities")
    for first, last, labels in sorted(expect(source.pop("ner"), list), key=lambda span: (span[0], -span[1])):
        for label in labels if isinstance(labels, list) and labels else [labels]:
            built.add_entity(first, last, expect(label, str))
    return source | built.record


read_cross_dialect = json_reader("the cross-dialect JSON", _convert)
