"""A document's mentions as clusters with stable ids, and its relative dates as calendar dates."""

from arie.linking.step import Link, link_record

__all__ = ["Link", "link_record"]
