"""One hue for each type, the same in a terminal and on a page."""

import colorsys
from zlib import crc32

from arie.viewing.views import EVENT, Mark

EVENT_HUE = 350
_HUES = {
    "PER": 215, "PERS": 215, "ORG": 272, "GPE": 152, "LOC": 95, "FAC": 186, "VEH": 310, "WEA": 16,
    "DATE": 38, "TIME": 48, "MONEY": 66,
}  # fmt: skip


def hue_of(mark: Mark) -> int:
    """In degrees. Other types get one from their name, away from the events' red."""
    if mark.group == EVENT:
        return EVENT_HUE
    main = mark.label.partition("/")[0]
    return _HUES.get(main) or 20 + crc32(main.encode()) % 300


def terminal_colour(hue: int) -> int:
    """The nearest of xterm's 6 x 6 x 6 colours, at a lightness that reads on black and on white."""
    red, green, blue = (round(5 * part) for part in colorsys.hls_to_rgb(hue / 360, 0.42, 0.9))
    return 16 + 36 * red + 6 * green + blue
