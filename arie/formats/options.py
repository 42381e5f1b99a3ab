"""The choices that a conversion leaves to its user. `arie convert --help` explains each."""

from dataclasses import dataclass, field

from arie.streams.reading import ReadOptions


@dataclass(frozen=True)
class FormatOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    keep_errors: bool = False
    drop_subtypes: tuple[str, ...] = ()
    by_sentence: bool = False
    # Tags on words
    tags: str | None = None  # unset, any scheme is read and iob2 is written
    stray_tags: str = "start"
    word_column: int = 1
    tag_column: int | None = None  # unset, the last
    comments: bool = False
    # Words, for the formats that count in them
    split: str | None = None  # unset, the record decides
    whole_words: bool = False
    pieces: str | None = None
    # Tables and graphs
    delimiter: str | None = None
    id_key: str = "id"
    date_key: str = "date"
    events: tuple[str, ...] = ()
    realis: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    # Labelling tools
    labels: str = "any"
    schema: str | None = None
    # ACE
    extents: bool = False
    values: bool = False
    split_list: str | None = None
    mismatch: str = "move"
