"""Writes data/cldr.txt from Babel: python -m arie.values.cldr > arie/values/data/cldr.txt.

The copy loads in a millisecond, where Babel's Arabic locales take about a tenth of a second.
"""

import re
from collections.abc import Iterator

from arie.values.spelling import key_of
from arie.values.tables import rows

_ARABIC_NAME = re.compile("[ء-ْ ]+")
_LOCALES = ("ar", "ar_SY", "ar_IQ", "ar_DZ", "ar_MA", "ar_MR")
_MEASURES = "length area mass volume speed power energy digital frequency electric pressure".split()
# Their Arabic names are far more often other words: point, grain, cup, drop and the like.
_NOT_UNITS = re.compile(
    "point|grain|stone|cup|drop|pinch|spoon|dram|jigger|rod|chain|-jp|fathom|quart|pint|light-speed|ofhg"
    "|solar|earth|-(rin|sun|ken|cho|sai|fun|koku|slug|ton|henry|gray|foodcalorie|bit|siemens|pascal)$|shaku|saji|-it$"
)
_NOT_COUNTRIES = frozenset("EU EZ UN QO XA XB ZZ AQ".split())


def sections() -> Iterator[tuple[str, list[tuple[object, str]]]]:
    from babel import Locale
    from babel.core import get_global
    from babel.units import format_unit

    arabic = Locale("ar")
    yield (
        "months",
        [pair for name in _LOCALES for pair in Locale.parse(name).months["format"]["wide"].items()],
    )
    yield "weekdays", list(arabic.days["format"]["wide"].items())
    heads = {key_of(name) for name, _ in rows("currencies")}
    history = [entry for entries in get_global("territory_currencies").values() for entry in entries]
    current = {code for code, _, end, tender in history if tender and not end}
    # Where two codes share a name, the one in use comes last and wins.
    named = sorted(arabic.currencies.items(), key=lambda pair: (pair[0] in current, pair[0]))
    yield "currencies", [(code, name) for code, name in named if key_of(name.split()[0]) in heads]
    yield "currency codes", [(code, code) for code in sorted(current)]
    units = [unit for unit in map(str, arabic.unit_display_names) if unit.partition("-")[0] in _MEASURES]
    yield (
        "units",
        [
            (unit.partition("-")[2], format_unit(100, unit, locale=arabic).replace("100", "").strip())
            for unit in units
            if not _NOT_UNITS.search(unit)
        ],
    )
    places = sorted(arabic.territories.items())
    yield "countries", [pair for pair in places if pair[0].isalpha() and pair[0] not in _NOT_COUNTRIES]
    yield "regions", [pair for pair in places if pair[0].isdigit() and pair[0] != "001"]
    zones = sorted(arabic.time_zones.items())
    yield "cities", [(zone, names["city"]) for zone, names in zones if "city" in names and "Etc" not in zone]


def main() -> None:
    print("# From the Unicode CLDR (Unicode License v3), through Babel. `make cldr` writes this file.")
    for section, pairs in sections():
        print(f"\n[{section}]")
        for value, name in dict.fromkeys(pairs):
            if _ARABIC_NAME.fullmatch(name) or section == "currency codes":
                print(f"{value}: {name}")


if __name__ == "__main__":
    main()
