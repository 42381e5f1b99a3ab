"""Arabic information extraction: `arie.load().extract(texts)`. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from arie.errors import ArieError

if TYPE_CHECKING:
    from arie.api import Extractor, decode, link, load, score, segment, tag_rules, tokenize

__version__ = "0.1.0"
__all__ = ["ArieError", "Extractor", "decode", "link", "load", "score", "segment", "tag_rules", "tokenize"]


def __getattr__(name: str) -> Any:
    """The API is imported at first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'arie' has no attribute {name!r}")
    from arie import api

    return getattr(api, name)
