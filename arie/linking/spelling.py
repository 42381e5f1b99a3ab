"""Names as they are shown, and as they are compared."""

import re
import unicodedata

from arie.text.normalize import normalize
from arie.text.words import WORD, cached_by_word

Words = tuple[str, ...]

_LOOSE_LETTERS = str.maketrans("أإآىةؤئڤپچگ", "ااايهويفبجغ")
_EDGES = " \"'،,؛;:-"
# These are written with or without a space before the next word.
_BOUND_BEFORE = frozenset(("عبد", "ابو", "بو"))
_BOUND_AFTER = frozenset(("الدين",))


@cached_by_word
def tidy(text: str) -> str:
    """Without diacritics, tatweel, quotation marks or extra spaces."""
    # A ligature such as ﷲ or ﷺ may hold spaces of its own.
    words = (normalize(word).replace('"', "") for word in unicodedata.normalize("NFKC", text).split())
    return " ".join(filter(None, words)).strip(_EDGES)


def loosen(text: str) -> str:
    """Letter for letter, so that the usual variants are equal: the seats of hamza, ة and ه, ى and ي."""
    return text.translate(_LOOSE_LETTERS)


@cached_by_word
def fold(text: str) -> Words:
    """The words of `text`, tidy, loose and in lower case."""
    words = WORD.findall(loosen(tidy(text).casefold()))
    return tuple(word for word in words if word[0].isalnum() or word in "+#")


@cached_by_word
def name_words(text: str) -> Words:
    """Like `fold`, but عبد الله and نور الدين are one word each."""
    words: list[str] = []
    for word in fold(text):
        if words and (words[-1] in _BOUND_BEFORE or word in _BOUND_AFTER):
            words[-1] += word
        else:
            words.append(word)
    return tuple(words)


def key_of(text: str) -> str:
    return "_".join(name_words(text))


def keys(listed: str) -> frozenset[str]:
    """The keys of a list in which spaces part the entries, and _ the words of one."""
    return frozenset(key_of(entry.replace("_", " ")) for entry in listed.split())


@cached_by_word
def by_sound(word: str) -> str:
    """Transliterations differ in their g and their long vowels: الكونغرس, الكونجرس; أولمرت, أولميرت."""
    stem = without_article(word).replace("نغ", "نج")
    if len(stem) > 5:  # in shorter words these letters tell Arabic names apart: حسن, حسين
        stem = re.sub("(?<=.)غ", "ج", stem).replace("تش", "ش")
        stem = stem[:4] + re.sub("[وي](?=..)", "", stem[4:])
    return word[: len(word) - len(without_article(word))] + stem


def without_article(word: str) -> str:
    return word[2:] if word.startswith("ال") and len(word) > 3 else word
