"""Disjoint sets of mentions, which refuse to join things that are surely different."""

from collections import defaultdict

from arie.linking.mentions import Mention


class Groups:
    """Members are indexes into `mentions`."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.mentions = mentions
        self._parent = list(range(len(mentions)))
        self._named_type = [m.type if m.kind == "name" else None for m in mentions]
        self._country = [m.name if m.is_country else m.owner for m in mentions]

    def find(self, at: int) -> int:
        parent = self._parent
        while parent[at] != at:
            parent[at] = at = parent[parent[at]]
        return at

    def is_named(self, at: int) -> bool:
        return self._named_type[self.find(at)] is not None

    def join(self, first: int, second: int) -> bool:
        """Two countries, or names of two types, stay apart: one wrong link must not merge them."""
        root, other = sorted((self.find(first), self.find(second)))
        facts = (self._named_type, self._country)
        if any(fact[root] and fact[other] and fact[root] != fact[other] for fact in facts):
            return False
        self._parent[other] = root
        for fact in facts:
            fact[root] = fact[root] or fact[other]
        return True

    def members(self) -> list[list[Mention]]:
        """Each group, in the order of first mentions."""
        grouped = defaultdict(list)
        for at, mention in enumerate(self.mentions):
            grouped[self.find(at)].append(mention)
        return list(grouped.values())
