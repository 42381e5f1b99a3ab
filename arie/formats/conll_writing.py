"""CoNLL columns out, and the JSON forms of Wojood's web service, which have the same words and tags."""

from collections import Counter
from dataclasses import replace

from arie.formats.conll_reading import RECORD_COMMENT
from arie.formats.losses import Losses
from arie.formats.output import Writer
from arie.formats.projection import Sentence, carried, project
from arie.formats.tags import Chunk, outer_first, read_tags, write_tags
from arie.records import Record, label_of
from arie.streams.jsonl import dump_json


class _TagWriter(Writer):
    several = True  # tags a word
    name = "wojood.jsonl"

    def start(self) -> None:
        self.stream = self.output.main(self.name)

    def sentences(self, record: Record, keeps_keys: bool = False) -> list[Sentence]:
        self.losses.drop_facts(record, entities=())
        if not keeps_keys:
            self.losses.drop_keys(record, held=())
        self.losses.add('records with no "entities" key, written as having none', "entities" not in record)
        return project(record, ("entities",), self.options, self.losses)

    def chunks(self, sentence: Sentence) -> list[Chunk]:
        placed = sentence.entities.values()
        return sorted((Chunk(at.first, at.last, label_of(at.source)) for at in placed), key=outer_first)

    def tags(self, sentence: Sentence, scheme: str) -> list[str]:
        chunks: list[Chunk] = []
        for chunk in self.chunks(sentence):
            if not self.several and chunks and chunk.first <= chunks[-1].last:
                self.losses.add("entities dropped for overlapping another (--to wojood keeps them)")
                continue
            chunks.append(chunk._replace(label="_".join(chunk.label.split()) or "_"))
            self.losses.add("labels written with _ for a space", chunks[-1] != chunk)
        tags = write_tags(chunks, len(sentence.words), scheme)
        if self.several and any(len(word) > 1 for word in tags):
            back = read_tags(tags, replace(self.options, tags=scheme, stray_tags="start"), Losses())
            unclear = (Counter(chunks) - Counter(back)).total()
            self.losses.add("entities whose tags cannot be told from another's of their type", unclear)
        return [" ".join(word) or "O" for word in tags]


class ConllWriter(_TagWriter):
    several = False
    name = "records.conll"

    def write(self, record: Record) -> None:
        sentences, blocks = self.sentences(record, self.options.comments), []
        gap, scheme = self.options.delimiter or " ", self.options.tags or "iob2"
        for sentence in sentences:
            rows = zip(sentence.words, self.tags(sentence, scheme), strict=True)
            blocks.append("".join(f"{word}{gap}{tags}\n" for word, tags in rows) + "\n")
        if self.options.comments:
            self.stream.write(f"# {RECORD_COMMENT} = ".encode() + dump_json(carried(record, sentences)))
        else:
            self.losses.add("records dropped for having no words", not sentences)
            self.losses.add("records split into sentences (--comments keeps them whole)", len(sentences) > 1)
        self.stream.write(("".join(blocks) or "\n" * self.options.comments).encode())


class WojoodWriter(ConllWriter):
    several = True


class WojoodIobWriter(_TagWriter):
    """`[[word, tags], ...]` on one line for each record."""

    def write(self, record: Record) -> None:
        pairs: list[tuple[str, str]] = []
        for sentence in self.sentences(record):
            pairs += zip(sentence.words, self.tags(sentence, "iob2"), strict=True)
        self.stream.write(dump_json(pairs))


class WojoodEntitiesWriter(_TagWriter):
    """`[[text, type, first word, last word], ...]` on one line for each record."""

    def write(self, record: Record) -> None:
        rows = [
            [
                " ".join(sentence.words[first : last + 1]),
                label,
                sentence.origin + first,
                sentence.origin + last,
            ]
            for sentence in self.sentences(record)
            for first, last, label in self.chunks(sentence)
        ]
        self.stream.write(dump_json(rows))
