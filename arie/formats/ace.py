"""ACE 2005's .apf.xml annotations, on the text of the .sgm file beside them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any

from lxml import etree

from arie.formats.ace_files import date_of, find_documents, text_and_sentences, without_tags
from arie.formats.building import mention
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import ACE_KINDS, chain_same_as
from arie.formats.sentences import unbroken_sentences
from arie.formats.sources import Entry, PlacedError, read_whole
from arie.formats.standoff import as_labelled, same_words
from arie.records import Record, Span, label_fields
from arie.streams.files import display_name

MAX_SHIFT = 50

Element = Any  # lxml has no types of its own

_VALUE_TYPES = {
    "Money": "MONEY",
    "Percent": "PERCENT",
    "Phone-Number": "PHONE",
    "E-Mail": "EMAIL",
    "URL": "URL",
}
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_TIME_OF_DAY = re.compile(r"(^|[\dX])T(\d|MO|MI|AF|EV|NI|DT|XX)")


def read_ace(
    paths: Iterable[str], options: FormatOptions, losses: Losses, blind: bool = False
) -> Iterator[Entry]:
    """`blind` sentences come from the text alone, as an experiment needs: a fact may then cross them."""
    for name, path in find_documents(paths, options.split_list, losses).items():
        document = _Document(path, options, losses)
        yield Entry(
            document.name,
            display_name(name),
            "",
            partial(document.read, path.with_name(f"{name}.sgm"), blind),
        )


class _Document:
    def __init__(self, path: Path, options: FormatOptions, losses: Losses) -> None:
        self.path, self.name, self.options, self.losses = path, display_name(str(path)), options, losses
        self.text = ""
        self.entities: dict[str, Record] = {}
        self.known: set[str] = set()

    def read(self, source: Path, blind: bool) -> Record:
        root = self._parse()

        def count_matches(markup: str) -> int:
            text = without_tags(markup)
            return sum(self._fits(text, element) for element in root.iter("charseq"))

        markup = as_labelled(
            read_whole(str(source), self.options.reading.encoding), count_matches, self.losses
        )
        self.text, sentences = text_and_sentences(markup)
        self._read_entities(root)
        record: Record = {"source": root.get("SOURCE"), "date": date_of(markup)}
        record = {key: value for key, value in record.items() if value} | {
            "text": self.text,
            "sentences": sentences,
            "entities": _in_order(self.entities.values()),
            "relations": list(self._relations(root)),
            "events": _in_order(self._events(root)),
        }
        if not blind:  # the corpus marks no sentences, but its relations and events never leave one
            record["sentences"] = [
                list(span) for span in unbroken_sentences(record, ("relations", "events"), self.losses)
            ]
        return record

    def _parse(self) -> Element:
        parser = etree.XMLParser(
            resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True
        )
        try:
            root = etree.fromstring(self.path.read_bytes(), parser)
        except OSError as error:
            raise PlacedError(self.name, f"{error.strerror}; each .sgm file needs its annotations") from None
        except etree.XMLSyntaxError as error:
            raise PlacedError(
                f"{self.name}:{error.lineno}", f"malformed XML ({error.msg}); mend it"
            ) from None
        subset = root.getroottree().docinfo.internalDTD
        if (subset is not None and subset.entities()) or next(root.iter(etree.Entity), None) is not None:
            raise PlacedError(
                self.name, "it has XML entities of its own, which are never expanded; write them out"
            )
        if root.tag != "source_file" or len(root.findall("document")) != 1:
            raise self._fault(root, "not an APF file, which has one <document> in a <source_file>")
        return root

    def _fault(self, element: Element, cause: str) -> PlacedError:
        return PlacedError(f"{self.name}:{element.sourceline}", cause)

    def _get(self, element: Element, attribute: str) -> str:
        if not element.get(attribute):
            raise self._fault(
                element, f"<{element.tag}> has no {attribute}; validate the file against its DTD"
            )
        return str(element.get(attribute))

    def _label(self, element: Element) -> str:
        return "/".join(filter(None, (self._get(element, "TYPE"), element.get("SUBTYPE"))))

    def _offsets(self, element: Element) -> Span:
        start, last = self._get(element, "START"), self._get(element, "END")
        if not (start + last).isdecimal() or len(start + last) > 20:
            raise self._fault(element, f"the offsets {start[:20]} and {last[:20]} are not counts; mend them")
        return int(start), int(last) + 1

    def _fits(self, text: str, element: Element) -> bool:
        start, end = self._offsets(element)
        found, given = text[start:end], element.text or ""
        lengths_agree = len(found) == end - start and len(found.strip()) > 0
        return lengths_agree and (same_words(found, given) or same_words(unescape(found), unescape(given)))

    def _mention(self, owner: Element, part: str, label: str) -> Record | None:
        """The mention that `owner` gives as its head, extent or anchor; None if it cannot be placed."""
        name, element = self._get(owner, "ID"), owner.find(f"{part}/charseq")
        if element is None:
            raise self._fault(
                owner, f"{name} has no <{part}> with a <charseq>; validate the file against its DTD"
            )
        start, end = self._offsets(element)
        if not self._fits(self.text, element):
            if not (span := self._mend(name, element)):
                return None
            start, end = span
        found = self.text[start:end]
        return mention(name, self.text, end - len(found.lstrip()), start + len(found.rstrip()), label)

    def _mend(self, name: str, element: Element) -> Span | None:
        (start, end), given = self._offsets(element), element.text or ""
        cause = f"{name} is {given[:60]!r} but its offsets give {self.text[start:end][:60]!r}"
        if self.options.mismatch == "refuse":
            raise self._fault(element, f"{cause}; mend them, or choose --mismatch move or drop")
        nearest = None
        if self.options.mismatch == "move" and given.strip():
            letters = (re.escape(letter) + "(?:amp;)?" * (letter == "&") for letter in "".join(given.split()))
            found = re.compile(r"\s*+".join(letters)).finditer(
                self.text, max(0, start - MAX_SHIFT), end + MAX_SHIFT
            )
            nearest = min(
                (match.span() for match in found), key=lambda span: abs(span[0] - start), default=None
            )
        outcome = f"moved by {nearest[0] - start}" if nearest else "dropped"
        self.losses.add(f"{cause}; {outcome}", 1, f"{self.name}:{element.sourceline}")
        return nearest

    def _read_entities(self, root: Element) -> None:
        self.known = {e.get("ID") for e in root.iter("entity_mention", "value_mention", "timex2_mention")}
        for entity in root.iter("entity"):
            found = []
            for element in entity.iter("entity_mention"):
                if item := self._mention(
                    element, "extent" if self.options.extents else "head", self._label(entity)
                ):
                    found.append(item | {"kind": ACE_KINDS.get(self._get(element, "TYPE"), "nominal")})
            chain_same_as(found)
            self._keep(entity, found)
        for value in root.iter("value", "timex2"):
            elements, stamp = list(value.iter("value_mention", "timex2_mention")), value.get("VAL", "")
            if not self.options.values:
                self.losses.add("times and values left out (--values reads them)", len(elements))
                continue
            if value.tag == "value":
                label = _VALUE_TYPES.get(value.get("SUBTYPE")) or self._label(value)
            else:
                label = "TIME" if _TIME_OF_DAY.search(stamp) else "DATE"
            certain = _ISO_DATE.fullmatch(stamp) and not (value.get("MOD") or value.get("SET"))
            fields = {"kind": "value"} | ({"value": {"iso": stamp}} if certain else {})
            self._keep(
                value, [item | fields for e in elements if (item := self._mention(e, "extent", label))]
            )

    def _keep(self, owner: Element, mentions: list[Record]) -> None:
        for item in mentions:
            if self.entities.setdefault(item["id"], item) is not item:
                raise self._fault(owner, f"the id {item['id']} is used twice; give each mention its own")

    def _arguments(self, owner: Element) -> list[tuple[str, str]]:
        """The role and the entity of each argument whose entity was read."""
        arguments = []
        for element in owner.iter(f"{owner.tag}_argument"):
            role, name = self._get(element, "ROLE"), self._get(element, "REFID")
            if name not in self.known:
                raise self._fault(
                    element, f"it refers to {name}, which is not a mention in the file; mend it"
                )
            if name in self.entities:
                arguments.append((role, name))
            else:
                self.losses.add("arguments left out with their mentions")
        return arguments

    def _relations(self, root: Element) -> Iterator[Record]:
        for relation in root.iter("relation"):
            elements = relation.findall("relation_mention")
            self.losses.add("relations dropped for having no mention, as with METONYMY", not elements)
            for element in elements:
                ends = dict(self._arguments(element))
                if {"Arg-1", "Arg-2"} <= ends.keys():
                    self.losses.add("times of relations dropped", len(ends) - 2)
                    yield {
                        **label_fields(self._label(relation)),
                        "head": ends["Arg-1"],
                        "tail": ends["Arg-2"],
                    }
                else:
                    self.losses.add("relations dropped with one of their entities")

    def _events(self, root: Element) -> Iterator[Record]:
        for event in root.iter("event"):
            for element in event.iter("event_mention"):
                if item := self._mention(element, "anchor", self._label(event)):
                    pairs = dict.fromkeys((_role(role), name) for role, name in self._arguments(element))
                    arguments = [{"entity": name, "role": role} for role, name in pairs]
                    yield item | {"realis": _realis(event), "arguments": arguments}


def _in_order(mentions: Iterable[Record]) -> list[Record]:
    return sorted(mentions, key=lambda item: (item["start"], -item["end"]))


def _role(role: str) -> str:
    return "Time" if role.startswith("Time-") else "Money" if role == "Price" else role


def _realis(event: Element) -> str:
    if event.get("POLARITY") == "Negative":
        return "negated"
    doubtful = (
        event.get("MODALITY") == "Other",
        event.get("GENERICITY") == "Generic",
        event.get("TENSE") == "Future",
    )
    return "potential" if any(doubtful) else "actual"
