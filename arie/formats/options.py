"""The choices that a conversion leaves to its user."""

from dataclasses import dataclass, field

from arie.streams.reading import ReadOptions


@dataclass(frozen=True)
class FormatOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    keep_errors: bool = False
    # Tags on words
    tags: str | None = None  # iob1, iob2, bioes or bilou; unset, any is read and iob2 is written
    stray_tags: str = "start"  # start, drop or refuse
    word_column: int = 1
    tag_column: int | None = None  # from 1; unset, the last
    comments: bool = False
    # Words for the formats that count in words
    split: str | None = None  # spaces or punctuation; unset, the record decides
    whole_words: bool = False
    subtypes: bool = True
    # Tables and graphs
    delimiter: str | None = None
    id_key: str = "id"
    date_key: str = "date"
    # Label Studio
    annotations: str = "best"  # best, only or predictions
    # ACE
    extents: bool = False
    values: bool = False
    split_list: str | None = None
    by_sentence: bool = False
