"""SpERT's JSON: an array of sentences, with word offsets, end exclusive; relations index the entities."""

from arie.errors import RecordError
from arie.formats.label_sets import LabelSets
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.output import JsonArray, Writer
from arie.formats.parts import extra_fields
from arie.formats.projection import project
from arie.formats.sentence_json import same_document, sentence_objects, start_record
from arie.formats.sources import expect, json_group_reader
from arie.formats.tags import read_tags
from arie.records import SAME_AS, Record, label_of
from arie.streams.jsonl import dump_json

_ENTITY_FIELDS = ("kind", "value", "rule", "score")


def _convert(sources: list[Record], options: FormatOptions, losses: Losses) -> Record:
    own, built = start_record(sources, ("orig_id",), ("entities", "relations", "tags"), options, losses)
    origin = 0
    for source in sources:
        length = len(source["tokens"])
        if "tags" in source and "entities" not in source:  # as in the copies of CoNLL04 for table filling
            if len(source["tags"]) != length:
                raise RecordError(f"{len(source['tags'])} tags for {length} tokens; give each token one")
            chunks = read_tags([[tag] for tag in source["tags"]], options, losses)
            source["entities"] = [
                {"start": first, "end": last + 1, "type": label} for first, last, label in chunks
            ]
        built.labelled(*(key for key in ("entities", "relations") if key in source))
        names = []
        for entity in expect(source.get("entities", []), list):
            start, end = expect(entity["start"], int), expect(entity["end"], int)
            first, last = (origin + start, origin + end - 1) if start >= 0 and end <= length else (-1, -1)
            names.append(built.add_entity(first, last, entity["type"], extra_fields(entity)))
        for relation in expect(source.get("relations", []), list):
            head, tail = expect(relation["head"], int), expect(relation["tail"], int)
            if not (0 <= head < len(names) and 0 <= tail < len(names)):
                raise RecordError(
                    f"a relation joins entities {head} and {tail} of {len(names)}; count from 0"
                )
            built.add_relation(names[head], names[tail], relation["type"], extra_fields(relation))
        origin += length
    return own | built.record


read_spert = json_group_reader("SpERT's JSON", _convert, same_document)


class SpertWriter(Writer):
    def start(self) -> None:
        self.labels = LabelSets(self.options.schema)
        self.array = JsonArray(self.output.main("records.json"))
        self.types = self.output.file("types.json") if self.output.folder else None

    def write(self, record: Record) -> None:
        self.losses.drop_facts(record, entities=_ENTITY_FIELDS, relations=None)
        for key in ("entities", "relations"):
            self.losses.add(f'records with no "{key}" key, written as having none', key not in record)
        self.labels.add(record)
        sentences = project(record, ("entities", "relations"), self.options, self.losses)
        for sentence, item in sentence_objects(record, sentences, "orig_id"):
            index = {name: at for at, name in enumerate(sentence.entities)}
            item["entities"] = [
                {"type": label_of(at.source), "start": at.first, "end": at.last + 1}
                | {key: at.source[key] for key in _ENTITY_FIELDS if key in at.source}
                for at in sentence.entities.values()
            ]
            item["relations"] = [
                {"type": label_of(r), "head": index[r["head"]], "tail": index[r["tail"]]} | extra_fields(r)
                for r in sentence.relations
            ]
            self.array.append(item)

    def finish(self) -> None:
        self.array.close()
        if self.types:
            entities = {label: {"short": label, "verbose": label} for label in sorted(self.labels.entities)}
            relations = {
                label: {"short": label, "verbose": label, "symmetric": label in self.labels.symmetric}
                for label in sorted(self.labels.relations - {SAME_AS})
            }
            self.types.write(dump_json({"entities": entities, "relations": relations}))
