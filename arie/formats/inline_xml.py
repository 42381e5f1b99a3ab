"""The text with an element round each entity, named for its type, as Wojood's web service writes it."""

import re

from arie.formats.markup import DECLARATION, xml_attribute, xml_text
from arie.formats.output import Writer
from arie.records import Record

_NAME = re.compile(r"[A-Za-z_ء-غف-ي][A-Za-z0-9_.ء-غف-ي-]*")
_ATTRIBUTES = ("subtype", "kind", "score")


class InlineXmlWriter(Writer):
    def start(self) -> None:
        self.stream = self.output.main("records.xml")
        self.stream.write(f"{DECLARATION}<documents>\n".encode())

    def write(self, record: Record) -> None:
        text, losses = record["text"], self.losses
        losses.drop_keys(record)
        losses.drop_facts(record, entities=_ATTRIBUTES)
        parts, at = [f"<document id={xml_attribute(record['id'], losses)}>"], 0
        opened = [(len(text), "document")]

        def close() -> None:
            nonlocal at
            end, name = opened.pop()
            parts.extend((xml_text(text[at:end], losses), f"</{name}>"))
            at = end

        for entity in sorted(
            record.get("entities", ()), key=lambda entity: (entity["start"], -entity["end"])
        ):
            while opened[-1][0] <= entity["start"]:
                close()
            if entity["end"] > opened[-1][0]:
                losses.add("entities dropped for crossing another's edge")
                continue
            name = entity["type"] if _NAME.fullmatch(entity["type"]) else "entity"
            shown = [
                key for key in ("type",) * (name == "entity") + _ATTRIBUTES if entity.get(key) is not None
            ]
            attributes = "".join(f" {key}={xml_attribute(entity[key], losses)}" for key in shown)
            parts += (xml_text(text[at : entity["start"]], losses), f"<{name}{attributes}>")
            opened.append((entity["end"], name))
            at = entity["start"]
        while opened:
            close()
        self.stream.write(f"{''.join(parts)}\n".encode())

    def finish(self) -> None:
        self.stream.write(b"</documents>\n")
