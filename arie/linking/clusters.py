"""A record's clusters: sieves from the surest to the least sure, then a name and an id for each group."""

from hashlib import blake2b

from arie.linking.groups import Groups
from arie.linking.mentions import Mention, read_mentions
from arie.linking.names import (
    SOLE_STATE_BODIES,
    find_owners,
    join_adjectives,
    join_equal_names,
    join_short_forms,
)
from arie.linking.nominals import join_definite_nominals
from arie.linking.spelling import key_of
from arie.records import SAME_AS, Record

_KIND_RANKS = {"name": 0, "nominal": 1, "value": 2}


def find_clusters(record: Record) -> list[Record]:
    mentions = read_mentions(record)
    find_owners(mentions, record["text"])
    groups = Groups(mentions)
    join_equal_names(groups)
    _join_same_as(groups)
    join_short_forms(groups)
    join_adjectives(groups)
    join_definite_nominals(groups, record["text"])

    source = f"{record.get('id')}\n{record['text']}".encode(errors="replace")
    document = blake2b(source, digest_size=6).hexdigest()
    clusters: dict[str, Record] = {}
    for number, members in enumerate(groups.members(), 1):
        best = min(members, key=_rank)
        owner = next((mention.owner for mention in members if mention.owner), None)
        name = f"{best.name} ({owner})" if owner else best.name
        is_named = best.kind == "name" or (owner is not None and _is_sole_body(best))
        identifier = f"{best.type}:{key_of(name)}" if is_named else f"{document}-{number}"
        cluster = clusters.setdefault(
            identifier, {"id": identifier, "type": best.type, "name": name, "mentions": []}
        )
        cluster["mentions"] += [mention.entity["id"] for mention in members]
    return list(clusters.values())


def _join_same_as(groups: Groups) -> None:
    position = {mention.entity["id"]: at for at, mention in enumerate(groups.mentions)}
    for at, mention in enumerate(groups.mentions):
        if (other := mention.entity.get(SAME_AS)) is not None:
            groups.join(at, position[other])


def _is_sole_body(mention: Mention) -> bool:
    """الجيش المصري is as good as a name, since there is only one."""
    return mention.name.startswith("ال") and key_of(mention.name[2:]) in SOLE_STATE_BODIES


def _rank(mention: Mention) -> tuple[int, bool, bool, int]:
    """The fullest name comes first; among equals, `min` takes the earliest."""
    fullness = len(mention.words) if mention.kind == "name" else 0
    return _KIND_RANKS.get(mention.kind, 3), not mention.is_country, mention.is_adjective, -fullness
