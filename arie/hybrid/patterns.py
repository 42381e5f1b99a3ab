"""The thesis's chapter 7: where the hybrid is right and the rules are wrong, grouped and ranked."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arie.hybrid.gold import Example, rule_runs
from arie.hybrid.model import Hybrid
from arie.hybrid.sentences import EDGE, Sentence
from arie.hybrid.tags import labels_of
from arie.records import Record

EXAMPLES_SHOWN = 3
CONTEXT_WORDS = 3


class Pattern(NamedTuple):
    """What a new rule could test: for a word and the one before, the rules' label, POS and gazetteers."""

    rules: str
    pos: str
    gazetteers: str
    previous_rules: str
    previous_pos: str
    previous_gazetteers: str


def rank_patterns(model: Hybrid, examples: Iterable[Example], limit: int = 50) -> list[Record]:
    """`wins` counts the words that only the hybrid labels `gold`, of the `words` that have the pattern.

    `gain` is the net number of words that a rule giving that label to all of them would put right.
    """
    labels = [label for group in model.groups.values() for label in group.tags.labels]
    golds: dict[Pattern, Counter[str]] = defaultdict(Counter)
    wins: dict[tuple[Pattern, str], list[str]] = defaultdict(list)
    for example in examples:
        sentence, length = example.sentence, len(example.sentence.spans)
        gold, rules = labels_of(example.runs(labels), length), labels_of(rule_runs(sentence, labels), length)
        hybrid = labels_of((run for run, _ in model.runs(sentence)), length)
        pos = sentence.column("pos", -1, length) if model.observer.analyses else [""] * (length + 1)
        seen = [*zip([EDGE, *rules], pos, sentence.column("gazetteers", -1, length), strict=True)]
        for at in range(length):
            pattern = Pattern(*seen[at + 1], *seen[at])
            golds[pattern][gold[at]] += 1
            if gold[at] == hybrid[at] != rules[at]:
                wins[pattern, gold[at]].append(_in_context(sentence, at))
    ranked = sorted(wins.items(), key=lambda item: (-len(item[1]), item[0]))[:limit]
    return [
        {
            "gold": label,
            **pattern._asdict(),
            "wins": len(contexts),
            "words": golds[pattern].total(),
            "gain": golds[pattern][label] - golds[pattern][pattern.rules],
            "examples": contexts[:EXAMPLES_SHOWN],
        }
        for (pattern, label), contexts in ranked
    ]


def _in_context(sentence: Sentence, at: int) -> str:
    text, (start, end) = sentence.text, sentence.spans[at]
    near = sentence.spans[max(at - CONTEXT_WORDS, 0) : at + CONTEXT_WORDS + 1]
    return f"{text[near[0][0] : start]}[{text[start:end]}]{text[end : near[-1][1]]}"
