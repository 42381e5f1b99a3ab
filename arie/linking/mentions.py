"""What linking needs to know of each entity, worked out once."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from arie.errors import RecordError
from arie.linking.clitics import restored
from arie.linking.countries import JORDAN, OMAN, country_named, country_of_adjective
from arie.linking.spelling import Words, fold, key_of, keys, name_words, tidy
from arie.records import Record

MAX_MEAN_DEPTH = 16  # keeps the time linear in the text's length

# Of the three shipped label sets. Any other type is linked by its spelling alone.
PEOPLE = frozenset(("PER", "PERS", "PERSON"))
PLACES = frozenset(("GPE", "LOC"))
_VALUE_TYPES = frozenset("DATE TIME MONEY QUANTITY PERCENT CARDINAL ORDINAL UNIT CURR PHONE".split())
_NOMINAL_TYPES = frozenset(("OCC",))

_PRONOUNS = keys("ه ها هم هن هما ك كم كن كما نا ي ني و هو هي نحن أنا أنت أنتم")
_TOWN_WORDS = keys("مدينة بلدة قرية إمارة")
# After مدينة these are people or common nouns, so the town's name needs both words.
_NOT_TOWNS_ALONE = keys("نصر الصدر السادات زايد خليفة عيسى حمد الملك الشيخ الملاهي الإنتاج")
_TITLES = keys("الرئيس الدكتور الدكتورة د الشيخ الملك الملكة الأمير الأميرة السيدة المهندس اللواء الوزير")


@dataclass(slots=True)
class Mention:
    entity: Record
    start: int
    end: int
    type: str
    kind: str
    name: str  # clean: for an adjective of nationality, the country's
    words: Words
    is_country: bool = False
    is_adjective: bool = False
    owner: str | None = None  # the country whose ministry or army this is


def read_mentions(record: Record) -> list[Mention]:
    """In the order of the text."""
    text = record["text"]
    entities = sorted(record["entities"], key=lambda e: (e["start"], -e["end"], e["type"], str(e["id"])))
    if sum(entity["end"] - entity["start"] for entity in entities) > MAX_MEAN_DEPTH * len(text):
        raise RecordError(f"the entities cover the text more than {MAX_MEAN_DEPTH} times over; remove some")
    spellings = {fold(text[entity["start"] : entity["end"]]) for entity in entities}
    mentions = [_mention(entity, text, spellings) for entity in entities]
    _tell_oman_from_amman(mentions, text)
    return mentions


def _mention(entity: Record, text: str, spellings: set[Words]) -> Mention:
    start, end, label = entity["start"], entity["end"], entity["type"]
    name = tidy(text[start:end])
    kind = entity.get("kind") or _guess_kind(entity, name)
    if kind in ("name", "nominal"):
        name = restored(text, start, end, kind, spellings)
    mention = Mention(entity, start, end, label, kind, name or text[start:end], ())
    if kind == "name":
        _standardise(mention)
    mention.words = name_words(mention.name)
    if kind == "name" and not mention.words:
        mention.kind = "nominal"
    return mention


def _guess_kind(entity: Record, name: str) -> str:
    if "value" in entity or entity["type"] in _VALUE_TYPES:
        return "value"
    if key_of(name) in _PRONOUNS:
        return "pronoun"
    return "nominal" if entity["type"] in _NOMINAL_TYPES else "name"


def _standardise(mention: Mention) -> None:
    words = fold(mention.name)
    first, _, rest = mention.name.partition(" ")
    if mention.type in PLACES:
        noun, adjective = country_named(words), country_of_adjective(words)
        if country := noun or adjective:
            mention.name, mention.is_country, mention.is_adjective = country, True, adjective is not None
        # مدينة الكويت is not the country, and مدينة دبي للإنترنت not the town.
        elif (
            key_of(first) in _TOWN_WORDS
            and len(name_words(rest)) == 1
            and not country_named(words[1:])
            and key_of(rest) not in _NOT_TOWNS_ALONE
        ):
            mention.name = rest
    elif mention.type == "ORG":
        mention.name = _aliases().get(key_of(mention.name), mention.name)
    elif mention.type in PEOPLE and len(name_words(rest)) > 1 and key_of(first) in _TITLES:
        mention.name = rest


def _tell_oman_from_amman(mentions: list[Mention], text: str) -> None:
    countries = {mention.name for mention in mentions if mention.is_country}
    likelier_oman = OMAN in countries and JORDAN not in countries
    for mention in mentions:
        if mention.words == ("عمان",) and mention.type in PLACES:
            written = text[mention.start : mention.end]
            may_be_oman = "\u0651" not in written and len(fold(written)) == 1
            if may_be_oman and ("ع\u064f" in written or likelier_oman):
                mention.name, mention.words, mention.is_country = OMAN, name_words(OMAN), True


@cache
def _aliases() -> dict[str, str]:
    lines = files(__package__).joinpath("aliases.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(", ") for line in lines if not line.startswith("#"))
    return {key_of(name): row[0] for row in rows for name in row}
