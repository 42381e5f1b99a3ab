"""A mention's spelling as it would be without the clitics around it."""

import re

from arie.linking.countries import is_known_place
from arie.linking.spelling import Words, fold, keys, tidy
from arie.text.normalize import MARKS

_PROCLITICS = re.compile("[وف]?(?:ل(?=ل)|[بلك])|[وف]")
_ENDS_IN_PREPOSITION_LAM = re.compile("(?<![ء-ي])[وف]?ل$")
_PRONOUN = re.compile(f"[{MARKS}]*[هكنيو]")
_REACH = 8  # characters that hold two clitics and their diacritics

# After the preposition ل, the lam that starts these words is their own, and not the article's.
_OWN_LAM = keys(
    """
    لندن ليون ليفربول لشبونة لاهاي لاهور لاغوس لوس لاس لوزان ليل ليدز ليستر لاتسيو ليفركوزن لحج لخويا
    لويس ليلى لطفي لؤي لقمان لبنى لينا ليونيل لافروف ليبرمان ليفني لحود لاريجاني لينكولن لوران لورا لين
    لجنة لجان لواء لاعب لاعبي لاعبين لاجئ لاجئين لوفتهانزا لبناني لبنانية ليبي ليبية
    """
)
# With the article these have two lams, and ل before them still leaves only two: ل + اللاذقية is للاذقية.
_ARTICLE_AND_LAM = keys("لاذقية ليكود لد لبنانيين لبنانيون ليبيين")
_OWN_TEH = keys("بيت بنت أخت صوت وقت زيت بيوت حانوت تابوت يخت")


def restored(text: str, start: int, end: int, kind: str, spellings: set[Words]) -> str:
    """`spellings` are those of the document's mentions, which settle doubtful cases."""
    name = tidy(text[start:end])
    before = text[max(0, start - _REACH) : start]
    if name.startswith("ل") and not before[-1:].isspace() and _ENDS_IN_PREPOSITION_LAM.search(tidy(before)):
        name = _after_lam(name, spellings)
    elif kind == "name":
        name = _without_proclitics(name, spellings)
    # Before a pronoun ة is written ت: حكومتها.
    if kind == "nominal" and re.search("[^ا]ت$", name) and _PRONOUN.match(text, end):
        return name if fold(name)[-1] in _OWN_TEH else name[:-1] + "ة"
    return name


def _after_lam(name: str, spellings: set[Words]) -> str:
    """ل + القاهرة is written للقاهرة, but ل + لبنان is written للبنان."""
    words = fold(name)
    for prefix in ("ا", "ال"):
        whole = fold(prefix + name)
        if whole in spellings or is_known_place(whole):
            return prefix + name
    if words[0] in _ARTICLE_AND_LAM:
        return "ال" + name
    return name if words[0] in _OWN_LAM or is_known_place(words) else "ا" + name


def _without_proclitics(name: str, spellings: set[Words]) -> str:
    """For corpora labelled on whole words. وليد is not و + ليد, so the rest must be a known name."""
    clitics = _PROCLITICS.match(name)
    if not clitics or is_known_place(fold(name)):
        return name
    if name[clitics.end() - 1 :].startswith("لل"):
        return _after_lam(name[clitics.end() :], spellings)
    for cut in range(1, clitics.end() + 1):
        rest = fold(name[cut:])
        if is_known_place(rest) or (rest in spellings and len(name) - cut > 3):
            return name[cut:]
    return name
