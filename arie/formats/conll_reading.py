"""CoNLL columns: a word on each line, with one tag or, as in Wojood, several."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from arie.errors import RecordError
from arie.formats.building import WordRecord
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.sources import Entry, PlacedError, check_decoded, default_id, numbered_lines
from arie.formats.tags import TAG, read_tags
from arie.records import Record
from arie.streams.files import display_name
from arie.streams.jsonl import parse_json

RECORD_COMMENT = "record"
MAX_TAGS_A_WORD = 64

_SETTING = re.compile(r"# +([A-Za-z][\w. ]{0,40}?) ?= ?(.*)")
_BLANKS = re.compile("[ \t]+")


@dataclass
class Block:
    """A sentence's lines, and the `# key = value` comments above them."""

    rows: list[tuple[int, str]] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    starts_document: bool = False
    line: int = 0


def _blocks(path: str, encoding: str, is_comment: Callable[[str], bool]) -> Iterator[Block]:
    block = Block()
    for number, line in numbered_lines(path, encoding):
        new_document = line.startswith("-DOCSTART-")
        if new_document or not line.strip():
            if block.rows or RECORD_COMMENT in block.settings:
                yield block
                block = Block()
            block.starts_document |= new_document
            continue
        block.line = block.line or number
        if not block.rows and line.startswith("#") and is_comment(line):
            if setting := _SETTING.match(line):
                block.settings[setting[1]] = setting[2]
            block.starts_document |= line[1:].lstrip().startswith("newdoc")
        else:
            block.rows.append((number, line))
    if block.rows or RECORD_COMMENT in block.settings:
        yield block


def block_entries(
    path: str,
    options: FormatOptions,
    is_comment: Callable[[str], bool],
    build: Callable[[list[Block]], Record],
) -> Iterator[Entry]:
    """A record for each sentence; or for each document, with --whole or under a `# record` comment."""
    name, encoding, whole = display_name(path), options.reading.encoding, options.reading.whole

    def checked(group: list[Block], raw: str) -> Record:
        try:
            check_decoded(raw, name, 0, encoding)
        except PlacedError:  # look again for its line, now that it is known to be there
            for block in group:
                for number, line in (*block.rows, (block.line, " ".join(block.settings.values()))):
                    check_decoded(line, name, number, encoding)
        settings = group[0].settings
        given = settings.get("newdoc id") if whole else settings.get("sent_id", settings.get("id"))
        return ({"id": given.strip()} if given else {}) | build(group)

    def entry(group: list[Block]) -> Entry:
        lines = [f"# {key} = {value}" for block in group for key, value in block.settings.items()]
        raw = "\n".join(lines + [line for block in group for _, line in block.rows])
        line = group[0].line
        return Entry(f"{name}:{line}", default_id(path, line), raw, partial(checked, group, raw))

    group: list[Block] = []
    for block in _blocks(path, encoding, is_comment):
        if group and (block.starts_document or RECORD_COMMENT in block.settings):
            yield entry(group)
            group = []
        group.append(block)
        if not (whole or RECORD_COMMENT in group[0].settings):
            yield entry(group)
            group = []
    if group:
        yield entry(group)


def _is_comment(line: str) -> bool:
    """A hash is a word too, if it has a tag."""
    return bool(_SETTING.match(line)) or not TAG.fullmatch(line.split()[-1])


class _Columns:
    """Reads the sentences of one file."""

    def __init__(self, path: str, options: FormatOptions, losses: Losses, several: bool) -> None:
        self.name, self.options, self.losses, self.several = display_name(path), options, losses, several
        self.width = 0
        self.spellings: dict[str, str] = {}
        self.known: dict[str, str] = {}

    def build(self, group: list[Block]) -> Record:
        sentences = [[self._row(number, line) for number, line in block.rows] for block in group]
        own = parse_json(group[0].settings.get(RECORD_COMMENT, "{}").encode())
        if not isinstance(own, dict):
            raise RecordError('the "# record" comment is not a JSON object; remove it')
        text = own.pop("text", group[0].settings.get("text") if len(group) == 1 else None)
        built = WordRecord([[word for word, _ in rows] for rows in sentences], self.losses, text)
        built.labelled("entities")
        origin = 0
        for block, rows in zip(group, sentences, strict=True):
            tags = [tags for _, tags in rows]
            for first, last, label in read_tags(tags, self.options, self.losses, partial(self._place, block)):
                built.add_entity(origin + first, origin + last, label)
            origin += len(rows)
        return own | built.record

    def _place(self, block: Block, word: int) -> str:
        return f"{self.name}:{block.rows[word][0]}"

    def _row(self, number: int, line: str) -> tuple[str, list[str]]:
        try:
            return self._word_and_tags(line.strip(" \t"), number)
        except RecordError as error:
            raise PlacedError(f"{self.name}:{number}", str(error)) from None

    def _word_and_tags(self, line: str, number: int) -> tuple[str, list[str]]:
        options = self.options
        # Between tabs a word may hold a space.
        cells = [cell.strip(" ") for cell in line.split("\t") if cell.strip(" ")]
        cells = cells if len(cells) > 1 else _BLANKS.split(line)
        if len(cells) < max(2, options.word_column, options.tag_column or 0):
            raise RecordError(
                f"too few columns in {line[:40]!r}; each line needs a word and its tag, with a space or tab"
            )
        if self.several:
            tags = " ".join(cells[(options.tag_column or options.word_column + 1) - 1 :]).split()
        else:
            self.width = self.width or len(cells)
            if len(cells) != self.width:
                raise RecordError(
                    f"{len(cells)} columns where the first word has {self.width}; mend the line, "
                    "or for several tags a word use --from wojood"
                )
            tags = [cells[(options.tag_column or 0) - 1]]
        if len(tags) > MAX_TAGS_A_WORD:
            raise RecordError(f"over {MAX_TAGS_A_WORD} tags on one word; put each word on its own line")
        return cells[options.word_column - 1], [self._tag(tag, number) for tag in tags]

    def _tag(self, tag: str, number: int) -> str:
        if tag not in self.known:
            if not TAG.fullmatch(tag):
                raise RecordError(
                    f"{tag[:40]!r} is not a tag such as O or B-PER; mend it, or name the tags' --tag-column"
                )
            self.known[tag] = tag[:2] + self.spellings.setdefault(tag[2:].casefold(), tag[2:])
        if self.known[tag] != tag:
            self.losses.add(
                "tags given the letter case of their type's first use", 1, f"{self.name}:{number}"
            )
        return self.known[tag]


def read_conll(path: str, options: FormatOptions, losses: Losses, several: bool = False) -> Iterator[Entry]:
    return block_entries(path, options, _is_comment, _Columns(path, options, losses, several).build)


read_wojood = partial(read_conll, several=True)
