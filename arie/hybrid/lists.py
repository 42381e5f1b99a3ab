"""A recipe's word lists: more gazetteers, which only the classifier reads."""

from collections import Counter, defaultdict

from arie.errors import ArieError
from arie.streams.files import open_text
from arie.values.spelling import fold, keys_of, without_proclitics

WordList = dict[str, str]  # a word's key: its class

_LISTED = "listed"


def read_list(path: str) -> WordList:
    """Each line is a name, then maybe a tab and its class. A word takes the commonest class of its names."""
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    with open_text(path, "utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                line.encode()
            except UnicodeEncodeError:
                raise ArieError(f"{path}:{number}: not UTF-8; save the list as UTF-8") from None
            name, _, kind = line.strip().partition("\t")
            for key in keys_of(name):
                classes[key][kind.strip() or _LISTED] += 1
    if not classes:
        raise ArieError(f"{path}: the list is empty; write one name on each line")
    return {key: counts.most_common(1)[0][0] for key, counts in classes.items()}


def class_of(spelling: str, words: WordList) -> str:
    """A + marks a word that is listed only without its first letters, which is weaker evidence."""
    for proclitics, stem in without_proclitics(spelling):
        if kind := words.get(fold(stem)):
            return kind + "+" * bool(proclitics)
    return ""
