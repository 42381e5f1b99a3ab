"""Which names in a document are one name: equal ones, and short forms of long ones."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from arie.linking.countries import bare_adjective, regular_adjective
from arie.linking.groups import Groups
from arie.linking.mentions import PEOPLE, PLACES, Mention
from arie.linking.spelling import Words, by_sound, keys, without_article

MAX_NAME_WORDS = 10  # longer names join only their equals

_CLASSIFIERS = keys(
    """
    شركة مجموعة مؤسسة حركة تنظيم جماعة حزب جبهة تيار كتلة منظمة نادي فريق وكالة صحيفة جريدة مجلة قناة
    شبكة موقع بنك مصرف مدينة بلدة قرية محافظة ولاية إقليم مقاطعة إمارة منطقة جزيرة قطاع مخيم حي
    """
)
# Every country has these, so the name alone does not say which is meant.
SOLE_STATE_BODIES = keys(
    """
    برلمان حكومة جيش شرطة نيابة رئاسة خارجية داخلية سلطات مخابرات استخبارات معارضة إدارة نظام
    """
)
_STATE_BODIES = SOLE_STATE_BODIES | keys("وزارة مجلس محكمة سفارة قنصلية منتخب اتحاد بنك مصرف هيئة")
_EPITHETS = keys("المحتلة الغربية المكرمة")
_SON_OF = keys("بن ابن بنت ولد آل")
_NUMERALS = keys("الأول الثاني الثالث الرابع الخامس السادس السابع الثامن الابن الأب")


def find_owners(mentions: list[Mention], text: str) -> None:
    """وزارة الخارجية المصرية is Egypt's, and so not the same as وزارة الخارجية الإيرانية."""
    for mention, following in pairwise(mentions):
        if (
            following.is_adjective
            and mention.type == "ORG"
            and mention.words
            and without_article(mention.words[0]) in _STATE_BODIES
            and 0 < following.start - mention.end < 4
            and text[mention.end : following.start].isspace()
        ):
            mention.owner = following.name


def join_equal_names(groups: Groups) -> None:
    """A name without an owner goes with the latest one that is spelled like it."""
    latest: dict[tuple[str, str], int] = {}
    by_owner: dict[tuple[str, str, str], int] = {}
    for at, mention in _names(groups):
        key = (mention.type, "".join(_sounds(mention)))
        first = by_owner.setdefault((*key, mention.owner), at) if mention.owner else at
        groups.join(first if first != at else latest.get(key, at), at)
        latest[key] = at


def join_short_forms(groups: Groups) -> None:
    """A short form joins the one longer name that it fits. Where it fits two things, it joins neither."""
    first_of: dict[tuple[str, Words], int] = {}
    for at, mention in _names(groups):
        if not mention.is_country:
            first_of.setdefault((mention.type, _sounds(mention)), at)
    fits: dict[tuple[str, Words], list[int]] = defaultdict(list)
    # Longest first, so that a name's longer forms have met before the shortest looks for one group.
    for key, at in sorted(first_of.items(), key=lambda item: -len(item[0][1])):
        if len({groups.find(longer) for longer in fits.get(key, ())}) == 1:
            groups.join(fits[key][0], at)
        for form in _short_forms(groups.mentions[at]):
            fits[key[0], tuple(map(by_sound, form))].append(at)


def join_adjectives(groups: Groups) -> None:
    """Of places other than countries: البيروتية goes with بيروت, and العربية with العربي."""
    places = [
        (at, mention.type, mention.words[0])
        for at, mention in _names(groups)
        if mention.type in PLACES and len(mention.words) == 1 and not mention.is_country
    ]
    first: dict[tuple[str, str], int] = {}
    for at, label, word in sorted(
        places, key=lambda place: bare_adjective(place[2]).endswith("ي")
    ):  # nouns first
        first.setdefault((label, regular_adjective(bare_adjective(word))), at)
    for at, label, word in places:
        if (adjective := bare_adjective(word)).endswith("ي"):
            other = first.get((label, adjective), at)
            groups.mentions[at].is_adjective = word.startswith("ال")
            groups.join(other, at)


def _names(groups: Groups) -> Iterator[tuple[int, Mention]]:
    return ((at, mention) for at, mention in enumerate(groups.mentions) if mention.kind == "name")


def _sounds(mention: Mention) -> Words:
    return tuple(map(by_sound, mention.words))


def _short_forms(mention: Mention) -> set[Words]:
    words = mention.words
    if not 1 < len(words) <= MAX_NAME_WORDS:
        return set()
    if mention.type in PEOPLE:
        return _short_personal_names(words) - {words}
    bare = words[1:] if words[0] in _CLASSIFIERS else words
    forms = {bare}
    if mention.type not in PLACES:
        # سوق دبي for سوق دبي المالي, and إعمار for شركة إعمار العقارية.
        forms.update(words[:end] for end in range(2, len(words)))
        forms.update(bare[:end] for end in range(1 if bare != words else 2, len(bare)))
    elif words[-1] in _EPITHETS and len(bare) > 1:
        forms.add(bare[:-1])
    return forms - {words}


def _short_personal_names(words: Words) -> set[Words]:
    """The surname, the first name, or the first name with some of the later ones."""
    forms = {words[:end] for end in range(1, len(words)) if words[end - 1] not in _SON_OF}
    if words[-1] not in _NUMERALS:
        # After بن comes the father: سلمان is not محمد بن سلمان.
        forms.update(words[start:] for start in range(1, len(words)) if words[start - 1] not in _SON_OF)
        forms.update(words[:start] + words[end:] for start, end in combinations(range(1, len(words)), 2))
        if words[-2] not in _SON_OF:
            surname = without_article(words[-1])
            forms.update(((surname,), ("ال" + surname,)))
    return forms
