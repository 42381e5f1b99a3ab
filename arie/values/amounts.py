"""Sums of money, quantities and percentages."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from arie.values import Value
from arie.values.numbers import AND, as_json, read_number, split_conjunctions
from arie.values.spelling import keys_of
from arie.values.tables import Noun, Phrase, longest, nouns, table

UNKNOWN = "?"
_MINUS = ("-", "−", "سالب", "ناقص")
_VAGUE = {
    article + plural
    for plural in "الاف الوف ملايين مليارات بلايين ملايير تريليونات".split()
    for article in ("", "ال")
}
_SIGNS = frozenset("$€£¥₪₹")
_BELOW_ZERO = ["تحت", "الصفر"]
_FILS_IN_A_UNIT = {"دينار": 1000, "دنانير": 1000, "درهم": 100, "دراهم": 100, "ريال": 100}


class _Parts(NamedTuple):
    before: list[str]
    name: Phrase
    noun: Noun
    after: list[str]


def _split(words: list[str], names: dict[Phrase, Noun]) -> _Parts | None:
    for at in range(len(words)):
        if name := longest(names, words, at):
            return _Parts(words[:at], name, names[name], words[at + len(name) :])
    return None


def _signed(words: Sequence[str]) -> Fraction | None:
    if words and words[0] in _VAGUE:
        return None
    if words and words[0] in _MINUS:
        number = read_number(words[1:])
        return None if number is None else -number
    return read_number(words[1:] if words and words[0] in ("+", "ال") else words)


def _amount(before: list[str], noun: Noun, after: list[str]) -> Fraction | None:
    """The number may come before its noun or after it, and a fraction may follow: متران ونصف."""
    if after[:1] == [AND]:
        if before:
            return _signed(before + after)
        return read_number([str(noun.number), *after]) if noun.number else None
    if before and after:
        return None
    if before or after:
        return _signed(before or after)
    return Fraction(noun.number) if noun.number else None


def _value(amount: Fraction | None, **known: str) -> Value:
    value: Value = {} if amount is None else {"amount": as_json(amount)}
    return value | {key: name for key, name in known.items() if name != UNKNOWN}


@cache
def currencies() -> dict[Phrase, Noun]:
    codes = {name: Noun(code, None) for name, code in table("currency codes").items()}
    return codes | nouns("currencies")


def read_money(text: str) -> Value | None:
    words = [word for word in split_conjunctions(keys_of(text)) if word not in ("(", ")")]
    # €4 مليون يورو names its currency twice.
    unsigned = [word for word in words if word not in _SIGNS]
    main = ("us" not in words and _split(unsigned, currencies())) or _split(words, currencies())
    coins = _split(main.after if main else words, nouns("coins"))
    if not main:
        return _coins_alone(coins) if coins else _value(_signed(words))
    code, after = main.noun.value, main.after
    if coins:
        whole, size = _amount(main.before, main.noun, []), coins.noun.value.split()[0]
        parts = _FILS_IN_A_UNIT.get(main.name[0].removesuffix("ا")) if size == UNKNOWN else int(size)
        small = _amount(coins.before[1:], coins.noun, coins.after) if coins.before[:1] == [AND] else None
        return _value(whole + small / parts if whole and small and parts else None, currency=code)
    if after and after[0] != AND and read_number(after) is None and after[0][0].isalpha():
        # An adjective that the tables lack: this dollar is not the American one.
        return _value(_amount(main.before, main.noun, []) if len(after) == 1 else None)
    if not main.before and not after and main.name[0].startswith("ال"):  # الدولار names no sum
        return _value(None, currency=code)
    return _value(_amount(main.before, main.noun, after), currency=code)


def _coins_alone(coins: _Parts) -> Value | None:
    size, _, code = coins.noun.value.partition(" ")
    count = _amount(coins.before, coins.noun, coins.after)
    if size == UNKNOWN or count is None:
        return None
    return _value(count / int(size), currency=code or UNKNOWN)


def read_quantity(text: str) -> Value | None:
    words = split_conjunctions(keys_of(text))
    sign = 1
    if words[-2:] == _BELOW_ZERO:
        words, sign = words[:-2], -1
    parts = _split(words, nouns("units"))
    if not parts:
        return None
    if parts.after[:1] == ["/"]:  # a rate that the tables lack
        return _value(_amount(parts.before, parts.noun, []))
    amount = _amount(parts.before, parts.noun, parts.after)
    return _value(amount if amount is None or sign > 0 else -abs(amount), unit=parts.noun.value)


@cache
def _percent_signs() -> dict[Phrase, Noun]:
    return dict.fromkeys(table("percent signs"), Noun("%", None))


def read_percent(text: str) -> Value | None:
    words = split_conjunctions(keys_of(text))
    parts = _split(words, _percent_signs())
    if not parts:
        return _value(_signed(words))
    # No one groups thousands with a point in a percentage, so 3.040% is not in doubt.
    before = [word.replace(".", "٫") for word in parts.before]
    return _value(_amount(before, parts.noun, parts.after))
