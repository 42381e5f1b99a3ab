"""The four rules that the thesis derives from its hybrid (section 7.2) and leaves untried.

They test parts of speech, which the rule language cannot, so they run on the rules' output.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from arie.hybrid.analysis import PROPER_NOUN
from arie.hybrid.gold import label_for, rule_runs
from arie.hybrid.sentences import OTHER, Sentence
from arie.hybrid.tags import Run, labels_of


class Word(NamedTuple):
    pos: str
    gazetteers: frozenset[str]

    def listed(self, pos: str, type: str) -> bool:
        return self.pos == pos and type in self.gazetteers


class Derived(NamedTuple):
    type: str
    applies: Callable[[Word, Word], bool]  # to the word before, and the word
    continues: bool = True  # a mention of its type that ends at the word before
    labels_both: bool = False


DERIVED_RULES = {
    "proper noun after a word in the person lists": Derived(
        "PER", lambda before, word: word.pos == PROPER_NOUN and "PER" in before.gazetteers
    ),
    "proper noun in the location lists": Derived(
        "LOC", lambda _, word: word.listed(PROPER_NOUN, "LOC"), continues=False
    ),
    "proper noun after a proper noun in the location lists": Derived(
        "LOC", lambda before, word: word.pos == PROPER_NOUN and before.listed(PROPER_NOUN, "LOC")
    ),
    "noun and adjective, both in the organisation lists": Derived(
        "ORG",
        lambda before, word: before.listed("noun", "ORG") and word.listed("adj", "ORG"),
        labels_both=True,
    ),
}


def runs_with(rules: Collection[Derived], sentence: Sentence, labels: Collection[str]) -> list[Run]:
    """The rules' matches, and what `rules` add. They label only words that have no label yet."""
    runs = rule_runs(sentence, labels)
    given, firsts = labels_of(runs, len(sentence.spans)), {run.first for run in runs}
    words = [
        Word(form["pos"], types) for form, types in zip(sentence.forms, sentence.gazetteers, strict=True)
    ]
    for at, (before, word) in enumerate(zip([Word("", frozenset()), *words], words, strict=False)):
        for rule in rules:
            label = label_for(rule.type, labels)
            if not label or given[at] != OTHER or not rule.applies(before, word):
                continue
            if rule.labels_both and given[at - 1] == OTHER:
                given[at - 1] = label
                firsts.add(at - 1)
            given[at] = label
            if not (rule.continues and given[at - 1] == label):
                firsts.add(at)
    runs = []
    for at, label in enumerate(given):
        if at in firsts:
            runs.append(Run(at, at + 1, label))
        elif label != OTHER:
            runs[-1] = runs[-1]._replace(stop=at + 1)
    return runs
