"""What the rules say about a record."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache

from arie.records import Record
from arie.rules.builtin import builtin_grammar
from arie.rules.matching import Match, RuleSet


def load_rules(gazetteers: Iterable[tuple[str, str]] = (), rule_files: Iterable[str] = ()) -> RuleSet:
    """The shipped rules, with the user's (type, path) gazetteers and rule files."""
    grammar = builtin_grammar()
    for type, path in gazetteers:
        grammar.read_gazetteer(type, path)
    for path in rule_files:
        grammar.read_rules(path)
    return RuleSet(grammar)


@cache
def builtin_rules() -> RuleSet:
    return load_rules()


def rule_matches(record: Record, rules: RuleSet | None = None) -> list[Match]:
    """In order and never overlapping, with the rules' own types. Only `text` is read."""
    return (rules or builtin_rules()).matches(record["text"])


def gazetteer_flags(
    record: Record, words: Sequence[Sequence[int]] | None = None, rules: RuleSet | None = None
) -> list[frozenset[str]]:
    """For each [start, end] in `words`, by default the tokens: the types whose lists hold it.

    Lists of trigger words count, as in Oudah (2012); so does any word of a listed phrase.
    """
    spans = record["tokens"] if words is None else words
    starts, ends = [span[0] for span in spans], [span[1] for span in spans]
    flags = [frozenset[str]()] * len(spans)
    for start, end, types in (rules or builtin_rules()).listed(record["text"]):
        for at in range(bisect_right(ends, start), bisect_left(starts, end)):
            flags[at] |= types
    return flags
