"""brat's standoff format in: each .txt with the .ann beside it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from arie.errors import ArieError
from arie.formats.brat_names import plain_label, read_index
from arie.formats.building import mention
from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.parts import FACT_KEYS, chain_same_as
from arie.formats.sources import Entry, PlacedError, read_whole
from arie.formats.standoff import LABELLED, as_labelled, same_words, without_unlabelled
from arie.records import SAME_AS, Record, Span, label_fields
from arie.streams.files import STDIN, display_name, files_under

_TEXT_BOUND = re.compile(r"T\S*\s+(\S+) +(\d{1,9} +\d{1,9}(?:;\d{1,9} +\d{1,9})*+)(?:\s(.*))?")
# The attributes of the BioNLP corpora that say whether an event happened.
_REALIS_FLAGS = {"Negation": "negated", "Speculation": "potential"}


def read_brat(paths: Iterable[str], options: FormatOptions, losses: Losses) -> Iterator[Entry]:
    index, seen = cache(read_index), set()
    for path in paths:
        if path == STDIN:
            raise ArieError("brat's files come in pairs; name their folder, or an .ann file")
        root, in_folder = Path(path), Path(path).is_dir()
        found = [Path(file) for file in files_under(path)] if in_folder else [root]
        texts = list(
            dict.fromkeys(file.with_suffix(".txt") for file in found if file.suffix in (".ann", ".txt"))
        )
        if not texts:
            raise ArieError(f"{display_name(path)}: no .ann or .txt file; name a brat folder")
        order = {root / f"{stem}.txt": at for at, stem in enumerate(index(root)[0])} if in_folder else {}
        for text in sorted(texts, key=lambda text: order.get(text, len(order))):
            if text not in seen:
                seen.add(text)
                records, labels = index(text.parent)
                name = display_name(str(text.relative_to(root).with_suffix("")) if in_folder else text.stem)
                build = partial(_build, text, records.get(text.stem, {}), labels, options, losses)
                yield Entry(display_name(str(text)), name, "", build)


def _build(path: Path, own: Record, labels: dict[str, str], options: FormatOptions, losses: Losses) -> Record:
    text, annotations = read_whole(str(path), options.reading.encoding), path.with_suffix(".ann")
    if not annotations.exists():
        losses.add("texts with no .ann file, read as not labelled")
        return without_unlabelled(own | {"text": text, LABELLED: []})
    lines = read_whole(str(annotations), options.reading.encoding).removeprefix("\ufeff")
    document = _Document(display_name(str(annotations)), re.split("\r\n?|\n", lines), text, labels, losses)
    return without_unlabelled({LABELLED: list(FACT_KEYS)} | own | document.read())


class _Document:
    def __init__(
        self, name: str, lines: list[str], text: str, labels: dict[str, str], losses: Losses
    ) -> None:
        self.lines = [(f"{name}:{at}", line.strip()) for at, line in enumerate(lines, 1) if line.strip()]
        self.labels, self.losses, self.text = labels, losses, text
        self.entities: dict[str, Record] = {}
        self.events: dict[str, Record] = {}
        self.relations: list[Record] = []
        self.known: set[str] = set()

    def read(self) -> Record:
        for place, line in self.lines:
            if (name := line.split()[0]) in self.known and name != "*":
                raise PlacedError(place, f"the id {name[:20]} is used twice; give each annotation its own")
            self.known.add(name)
        bounds = self._text_bounds()
        # An annotation may refer to a later line, so they are read kind by kind.
        triggers = {self._trigger(*row, bounds) for row in self.lines if row[1][0] == "E"}
        for name, (span, label) in bounds.items():
            if name not in triggers:
                self.entities[name] = mention(f"e{len(self.entities) + 1}", self.text, *span, label)
        for place, line in self.lines:
            self.losses.place = place
            try:
                self._annotation(line, *line.split())
            except (ValueError, TypeError):
                raise PlacedError(
                    place, f"{line[:40]!r} is not a brat annotation; mend or remove it"
                ) from None
        lists = (list(self.entities.values()), self.relations, list(self.events.values()))
        return {"text": self.text, **dict(zip(FACT_KEYS, lists, strict=True))}

    def _label(self, name: str) -> str:
        return self.labels.get(name) or plain_label(name)

    def _text_bounds(self) -> dict[str, tuple[Span, str]]:
        rows = []
        for place, line in self.lines:
            if line[0] == "T":
                if not (match := _TEXT_BOUND.fullmatch(line)):
                    raise PlacedError(place, f"{line[:40]!r} lacks a type, start or end; mend or remove it")
                spans = sorted(tuple(map(int, pair.split())) for pair in match[2].split(";"))
                rows.append((place, line.split()[0], match[1], spans, match[3]))

        def covered(text: str, spans: list[tuple[int, ...]]) -> str:
            return " ".join(text[start:end] for start, end in spans)

        def count_matches(text: str) -> int:
            return sum(covered(text, spans) == given for *_, spans, given in rows)

        text = self.text = as_labelled(self.text, count_matches, self.losses)
        bounds = {}
        for place, name, label, spans, given in rows:
            start, end, found = spans[0][0], max(end for _, end in spans), covered(text, spans)
            if not start < end <= len(text) or (given is not None and not same_words(found, given)):
                raise PlacedError(
                    place,
                    f"{name} is {(given or '')[:60]!r} but its offsets give {found[:60]!r}; "
                    "restore the .txt file, or mend the offsets, which count characters",
                )
            gaps = any(text[one[1] : other[0]].strip() for one, other in pairwise(spans))
            self.losses.add("discontinuous mentions read with their gaps filled", gaps, place)
            bounds[name] = ((start, end), self._label(label))
        return bounds

    def _trigger(self, place: str, line: str, bounds: dict[str, tuple[Span, str]]) -> str:
        name, head, *_ = [*line.split(), ""]
        label, _colon, trigger = head.rpartition(":")
        if trigger not in bounds or not label:
            raise PlacedError(place, f"the event {name} has no trigger among the T lines; mend or remove it")
        event = mention(f"v{len(self.events) + 1}", self.text, *bounds[trigger][0], self._label(label))
        self.events[name] = event | {"arguments": []}
        return trigger

    def _entity(self, reference: str) -> Record | None:
        """None if it refers to something else, such as an event."""
        name = reference.rpartition(":")[2]
        if name not in self.known:
            raise PlacedError(
                self.losses.place, f"it refers to {name[:20]}, which is not in the file; mend it"
            )
        return self.entities.get(name)

    def _annotation(self, line: str, name: str, label: str, *rest: str) -> None:
        if name[0] == "E":
            self._arguments(self.events[name], rest)
        elif name[0] == "R":
            head, tail = sorted(rest, key=lambda reference: reference.startswith("Arg2:"))
            self._relation(label, head, tail)
        elif name == "*" and label == SAME_AS:
            chain_same_as(filter(None, map(self._entity, rest)))
        elif name == "*":
            for head, tail in pairwise(rest):
                self._relation(label, head, tail)
        elif name[0] in "AM#":
            target, *value = rest
            if (owner := self._entity(target) or self.events.get(target)) is None:
                self.losses.add("notes and attributes of relations and triggers dropped")
            elif name[0] == "#":
                owner["note"] = " ".join([*owner.get("note", "").split(), *value])
            else:
                self._attribute(owner, self._label(label), self._label(" ".join(value)))
        elif name[0] == "N":
            self.losses.add("normalisations dropped")
        elif name[0] != "T":
            raise ValueError(line)

    def _arguments(self, event: Record, references: tuple[str, ...]) -> None:
        roles = {reference.rpartition(":")[0] for reference in references}
        for reference in references:
            role, _ = reference.rsplit(":", 1)
            # brat numbers a role's second use, but Arg1 and Arg2 alone are two roles.
            stems = (role[:-digits] for digits in range(1, 5) if role[-digits:].isdigit())
            role = next((stem for stem in stems if stem in roles), role)
            if entity := self._entity(reference):
                event["arguments"].append({"entity": entity["id"], "role": self._label(role)})
            else:
                self.losses.add("arguments dropped for being events")

    def _relation(self, label: str, first: str, second: str) -> None:
        head, tail = self._entity(first), self._entity(second)
        if not (head and tail):
            self.losses.add("relations dropped for joining events")
        elif label != SAME_AS:
            self.relations.append(
                {**label_fields(self._label(label)), "head": head["id"], "tail": tail["id"]}
            )
        elif head.setdefault(SAME_AS, tail["id"]) != tail["id"]:
            self.losses.add("same_as links dropped, since an entity has one", SAME_AS in tail)
            tail.setdefault(SAME_AS, head["id"])

    @staticmethod
    def _attribute(owner: Record, key: str, value: str) -> None:
        is_event = "arguments" in owner
        if value and key == ("Realis" if is_event else "Kind"):
            owner[key.lower()] = value
        elif is_event and not value and key in _REALIS_FLAGS:
            owner["realis"] = "negated" if owner.get("realis") == "negated" else _REALIS_FLAGS[key]
        else:
            owner.setdefault("attributes", {})[key] = value or True
