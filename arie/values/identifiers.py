"""Phone numbers, ISBNs and file names."""

import re
from functools import cache

from arie.values import Value
from arie.values.spelling import plain
from arie.values.tables import table


def read_phone(text: str) -> Value | None:
    """Only a number with its country code is certain."""
    written = " ".join(map(plain, text.split())).replace("(0)", " ")
    groups = re.findall(r"\d+", written)
    digits = "".join(groups)
    # In right-to-left text the plus is often typed last, so that it shows on the left.
    if "+" not in written and not digits.startswith("00"):
        return None
    import phonenumbers

    codes = (
        {str(code) for code in phonenumbers.COUNTRY_CODE_TO_REGION_CODE} if written.endswith("+") else set()
    )
    if groups and groups[-1] in codes and groups[0] not in codes:  # the groups were typed last to first too
        digits = "".join(reversed(groups))
    try:
        number = phonenumbers.parse("+" + digits.removeprefix("00"))
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return {"e164": phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)}


def read_isbn(text: str) -> Value | None:
    """Thirteen digits, if the check digit is right."""
    from stdnum import isbn

    digits = re.sub(r"[^\dX]", "", plain(text).upper())
    return {"isbn": isbn.to_isbn13(digits)} if isbn.is_valid(digits) else None


def read_file(text: str) -> Value | None:
    name, _, extension = plain(text).rpartition(".")
    if len(extension) == 1 and (extension.isupper() or len(name.rpartition(".")[2]) < 2):  # B.C, a.h
        return None
    extension = extension.lower()
    return {"extension": extension} if name and extension in extensions() else None


@cache
def extensions() -> set[str]:
    return {"".join(name) for name in table("extensions")}
