"""A definite noun that takes up an earlier mention: الشركة after شركة النخيل, or الوزير after وزير النفط."""

import re

from arie.linking.groups import Groups
from arie.linking.mentions import PEOPLE, Mention
from arie.linking.spelling import Words, fold, keys, without_article
from arie.text.words import WORD

MAX_MODIFIERS = 3

_SPACES = re.compile("[^\\S\n]{1,3}")
# These start like a definite word, but do not tell one noun from another.
_NOT_MODIFIERS = keys(
    "إلى إلا الذي التي الذين اليوم الليلة الآن الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت"
)
_SOUND_PLURAL = re.compile("...(?:ات|ون|ين)$")


def join_definite_nominals(groups: Groups, text: str) -> None:
    """A noun joins the latest mention that begins with the same noun and the same modifiers."""
    latest: dict[tuple[str, ...], int] = {}
    for at, mention in enumerate(groups.mentions):
        if mention.kind not in ("name", "nominal") or not mention.words or mention.is_country:
            continue
        words = (mention.words + _modifiers(text, mention.end))[: 1 + MAX_MODIFIERS]
        phrase = (mention.type, without_article(words[0]), *map(without_article, words[1:]))
        if mention.kind == "nominal" and not groups.is_named(at) and _is_anaphoric(mention, words):
            groups.join(latest.get(phrase, at), at)
        for end in range(2, len(phrase) + 1):
            latest[phrase[:end]] = at
            if phrase[1] == "وزاره":  # الخارجية stands for وزارة الخارجية
                latest[(phrase[0], *phrase[2:end])] = at


def _is_anaphoric(mention: Mention, words: Words) -> bool:
    if len(words) > 1:
        return words[1].startswith("ال")
    # "The gunmen" of one sentence are often not those of the next.
    return words[0].startswith("ال") and not (mention.type in PEOPLE and _SOUND_PLURAL.search(words[0]))


def _modifiers(text: str, at: int) -> Words:
    """The definite words right after a noun: its adjectives, or what it belongs to."""
    found: list[str] = []
    while len(found) < MAX_MODIFIERS and (gap := _SPACES.match(text, at)):
        word = WORD.match(text, gap.end(), gap.end() + 40)
        folded = "".join(fold(word[0])) if word else ""
        if not word or not folded.startswith("ال") or folded in _NOT_MODIFIERS:
            break
        found.append(folded)
        at = word.end()
    return tuple(found)
