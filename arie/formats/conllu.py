"""CoNLL-U: the text, its sentences and its words, and any entity tags in the last column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from arie.formats.building import WordRecord, align
from arie.formats.conll_reading import Block, block_entries
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.sources import Entry, PlacedError
from arie.formats.tags import TAG, read_tags
from arie.records import Record
from arie.streams.files import display_name

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_ENTITY_TAG = re.compile(r"(?:^|\|)(?:NER|NE|ner|name)=([^|]+)")


@dataclass
class _Word:
    form: str
    tags: list[str]
    space_after: bool


def _words(block: Block, name: str, losses: Losses) -> list[_Word]:
    """A multiword token is cut into its words only where they spell it."""
    tokens: list[tuple[_Word, list[_Word]]] = []
    covered = 0
    for number, line in block.rows:
        cells = line.strip().split("\t")
        identifier = _ID.fullmatch(cells[0])
        if len(cells) != 10 or not identifier or not cells[1].strip():
            raise PlacedError(
                f"{name}:{number}",
                "not a CoNLL-U line, which has a number, a word and 8 more columns, with tabs between; "
                "for words and tags use --from conll",
            )
        tags = [tag for tag in _ENTITY_TAG.findall(cells[9]) if TAG.fullmatch(tag)]
        word = _Word(cells[1].strip(), tags, "SpaceAfter=No" not in cells[9].split("|"))
        if identifier[2] == "-":
            covered = int(identifier[3])
        if identifier[2] == ".":
            losses.add("empty nodes dropped")
        elif not identifier[2] and int(identifier[1]) <= covered and tokens:
            tokens[-1][1].append(_Word(word.form, tags, False))
        else:
            tokens.append((word, []))
    words = []
    for token, parts in tokens:
        if "".join(part.form for part in parts) == token.form:
            parts[-1].space_after = token.space_after
            words += parts
            continue
        losses.add("multiword tokens left whole, since their words do not spell them", bool(parts))
        tags = [tag for part in (token, *parts) for tag in part.tags]
        words.append(_Word(token.form, sorted(tags, key=lambda tag: tag == "O")[:1], token.space_after))
    return words


def _text(block: Block, words: list[_Word], losses: Losses) -> str:
    given = block.settings.get("text")
    if given is not None and align([word.form for word in words], given) is not None:
        return given.strip()
    losses.add("texts rebuilt from their words, which do not match them", given is not None)
    return "".join(word.form + " " * word.space_after for word in words).rstrip()


def _build(name: str, options: FormatOptions, losses: Losses, group: list[Block]) -> Record:
    sentences = [_words(block, name, losses) for block in group]
    text = "\n".join(_text(block, words, losses) for block, words in zip(group, sentences, strict=True))
    built = WordRecord([[word.form for word in words] for words in sentences], losses, text)
    losses.add("words that lose their lemma, part of speech and head", len(built.spans))
    origin = 0
    for words in sentences:
        if any(word.tags for word in words):
            built.labelled("entities")
        for first, last, label in read_tags([word.tags for word in words], options, losses):
            built.add_entity(origin + first, origin + last, label)
        origin += len(words)
    # The stamp keeps a model from taking these for the tokens that it was trained on.
    return built.record | {"tokens": [list(span) for span in built.spans], "arie": {"scheme": "conllu"}}


def read_conllu(path: str, options: FormatOptions, losses: Losses) -> Iterator[Entry]:
    return block_entries(path, options, lambda _: True, partial(_build, display_name(path), options, losses))
