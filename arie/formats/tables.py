"""CSV tables of entities, relations and events, for spreadsheets."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from arie.formats.evidence import Evidence, asserted_name, category, plain
from arie.formats.losses import Losses
from arie.formats.output import Spool, Writer
from arie.records import Record

MAX_CELL = 32_767  # Excel's limit, in UTF-16 units
MAX_ROWS = 1_048_576

# A spreadsheet runs the first as a formula, and rounds the second or drops its zeros.
_FORMULA = re.compile(r"[\t\r\n]|\s*+[=+\-@＝＋－＠]")
_FRAGILE_NUMBER = re.compile(r"[0-9]{12,}|0[0-9]+")
_FIRST_ROLES = ("Person", "Agent", "Place", "Time")
_SEVERAL = " | "
_ENDS = [f"{end}{part}" for end in ("head", "tail") for part in ("_type", "_id", "_text", "_start", "_end")]
_COLUMNS = {
    "entities": "name type subtype kind text value score start end cluster".split(),
    "relations": ["head", "relation", "tail", "category", "realis", "score", *_ENDS],
    "events": "when realis score category trigger start end arguments".split(),
}
_BEFORE_OTHER_ROLES = _COLUMNS["events"].index("category")


class _Sheet:
    def __init__(self, stream: BinaryIO, delimiter: str | None, losses: Losses) -> None:
        self.losses, self.rows = losses, 0
        # Without the BOM, Excel reads Arabic in the system's old code page.
        self.writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), delimiter=delimiter or ",")

    def add(self, cells: Iterable[Any]) -> None:
        self.writer.writerow([self._guard(cell) if isinstance(cell, str) else plain(cell) for cell in cells])
        self.rows += 1
        self.losses.add(f"rows written past the {MAX_ROWS:,} that Excel shows", self.rows > MAX_ROWS)

    def _guard(self, cell: str) -> str:
        if _FORMULA.match(cell) or _FRAGILE_NUMBER.fullmatch(cell):
            self.losses.add("cells given a leading ' so that a spreadsheet keeps them as text")
            cell = f"'{cell}"
        if len(cell) > MAX_CELL // 2 and len(units := cell.encode("utf-16-le")) > 2 * MAX_CELL:
            self.losses.add(f"cells cut to the {MAX_CELL:,} characters that Excel holds")
            cell = units[: 2 * MAX_CELL - 2].decode("utf-16-le", "ignore") + "…"
        return cell


def _value(entity: Record) -> str:
    value = entity.get("value")
    return plain(value["iso"] if isinstance(value, dict) and value.keys() == {"iso"} else value)


def _entity_rows(evidence: Evidence) -> Iterator[Record]:
    for name, entity in evidence.entities.items():
        cluster = evidence.cluster(name)
        yield entity | {
            "name": cluster["name"],
            "text": evidence.text(entity),
            "value": _value(entity),
            "cluster": cluster["id"],
            "sentence": evidence.sentence(entity),
        }


def _relation_rows(evidence: Evidence) -> Iterator[Record]:
    for relation in evidence.record.get("relations", ()):
        row = relation | {"relation": asserted_name(relation), "category": category(relation)}
        for end in ("head", "tail"):
            entity, cluster = evidence.entities[relation[end]], evidence.cluster(relation[end])
            row |= {end: cluster["name"], f"{end}_type": cluster["type"], f"{end}_id": cluster["id"]}
            row |= {
                f"{end}_text": evidence.text(entity),
                f"{end}_start": entity["start"],
                f"{end}_end": entity["end"],
            }
        yield row | {
            "sentence": evidence.sentence(*(evidence.entities[relation[end]] for end in ("head", "tail")))
        }


def _event_rows(evidence: Evidence) -> Iterator[Record]:
    for event in evidence.events():
        arguments = [
            (argument, evidence.entities[argument["entity"]]) for argument in event.get("arguments", ())
        ]
        roles: dict[str, dict[str, str]] = {}
        details, times = [], []
        for argument, entity in arguments:
            cluster, value = evidence.cluster(entity["id"]), entity.get("value")
            roles.setdefault(argument["role"], {})[cluster["id"]] = cluster["name"]
            score = f" {plain(argument['score'])}" if "score" in argument else ""
            details.append(
                f"{argument['role']}: {evidence.text(entity)} [{entity['start']}, {entity['end']}){score}"
            )
            if isinstance(value, dict) and "iso" in value:
                times.append(plain(value["iso"]))
        yield event | {
            "event": asserted_name(event),
            "category": category(event),
            "trigger": evidence.text(event),
            "roles": {role: _SEVERAL.join(names.values()) for role, names in roles.items()},
            "when": _SEVERAL.join(dict.fromkeys(times)),
            "arguments": _SEVERAL.join(details),
            "sentence": evidence.sentence(event, *(entity for _, entity in arguments)),
        }


class TablesWriter(Writer):
    """The events wait on disk until the end, since they have a column for each role that occurs."""

    tables: tuple[str, ...] = ("entities", "relations", "events")

    def start(self) -> None:
        create = self.output.main if len(self.tables) == 1 else self.output.file
        self.sheets = {
            key: _Sheet(create(f"{key}.csv"), self.options.delimiter, self.losses) for key in self.tables
        }
        self.last_columns = ["sentence", "source", "date", *self.options.columns]
        self.events, self.roles = Spool(self.output), set[str]()
        for key in self.sheets.keys() - {"events"}:
            self.sheets[key].add(_COLUMNS[key] + self.last_columns)

    def write(self, record: Record) -> None:
        evidence = Evidence(record, self.options, self.losses)
        for key, rows in (("entities", _entity_rows), ("relations", _relation_rows), ("events", _event_rows)):
            if key not in self.sheets:
                continue
            for row in rows(evidence):
                cells = [row.get(column) for column in (*_COLUMNS[key], "sentence")]
                cells += [*evidence.source.values(), *evidence.own.values()]
                if key == "events":
                    self.roles.update(row["roles"])
                    self.events.append([self.losses.place, row["event"], row["roles"], cells])
                else:
                    self.sheets[key].add(cells)

    def finish(self) -> None:
        if sheet := self.sheets.get("events"):
            others = sorted(self.roles.difference(_FIRST_ROLES))

            def add(event: str, roles: Record, cells: list[Any]) -> None:
                first, rest = map(roles.get, _FIRST_ROLES), map(roles.get, others)
                sheet.add([event, *first, *cells[:_BEFORE_OTHER_ROLES], *rest, *cells[_BEFORE_OTHER_ROLES:]])

            add(
                "event",
                {role: role for role in (*_FIRST_ROLES, *others)},
                _COLUMNS["events"] + self.last_columns,
            )
            for place, *row in self.events:
                self.losses.place = place
                add(*row)


class EntityTableWriter(TablesWriter):
    tables = ("entities",)


class RelationTableWriter(TablesWriter):
    tables = ("relations",)


class EventTableWriter(TablesWriter):
    tables = ("events",)
