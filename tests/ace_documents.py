"""Documents of our own in ACE 2005's form. The corpus itself needs a licence, and none of it is here."""

import re
from xml.sax.saxutils import escape


class Document:
    def __init__(self, name, body):
        self.name, self.parts = name, []
        self.sgm = (
            f'<DOC>\n<DOCID> {name} </DOCID>\n<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>\n'
            f"<DATETIME> 20310409 </DATETIME>\n<BODY>\n<TEXT>\n{body}\n</TEXT>\n</BODY>\n</DOC>\n"
        )

    def span(self, tag, words, shift=0):
        start = re.sub("<[^>]*>", "", self.sgm).index(words) + shift
        offsets = f'START="{start}" END="{start + len(words) - 1}"'
        return f"<{tag}><charseq {offsets}>{escape(words)}</charseq></{tag}>\n"

    def entity(self, name, label, *mentions, shift=0):
        """Each mention is (TYPE, extent, head), and gets the id NAME-1, NAME-2, ..."""
        inner = "".join(
            f'<entity_mention ID="{name}-{number}" TYPE="{kind}">\n'
            f"{self.span('extent', extent, shift)}{self.span('head', head, shift)}</entity_mention>\n"
            for number, (kind, extent, head) in enumerate(mentions, 1)
        )
        self.parts.append(f'<entity ID="{name}" {_typed(label)} CLASS="SPC">\n{inner}</entity>\n')

    def value(self, tag, name, attributes, words):
        inner = f'<{tag}_mention ID="{name}-1">{self.span("extent", words)}</{tag}_mention>'
        self.parts.append(f'<{tag} ID="{name}" {attributes}>{inner}</{tag}>\n')

    def fact(self, tag, name, attributes, words, arguments):
        outer = "".join(
            f'<{tag}_argument REFID="{ref.split("-")[0]}" ROLE="{role}"/>' for role, ref in arguments
        )
        inner = self.span("extent", words) + (self.span("anchor", words) if tag == "event" else "")
        inner += "".join(
            f'<{tag}_mention_argument REFID="{ref}" ROLE="{role}"/>\n' for role, ref in arguments
        )
        self.parts.append(f'<{tag} ID="{name}" {attributes}>{outer}<{tag}_mention ID="{name}-1">{inner}')
        self.parts.append(f"</{tag}_mention></{tag}>\n")

    def relation(self, name, label, words, head, tail):
        self.fact("relation", name, _typed(label), words, [("Arg-1", head), ("Arg-2", tail)])

    def event(self, name, label, anchor, arguments, polarity="Positive", tense="Past"):
        state = f'MODALITY="Asserted" POLARITY="{polarity}" GENERICITY="Specific" TENSE="{tense}"'
        self.fact("event", name, f"{_typed(label)} {state}", anchor, arguments)

    @property
    def apf(self):
        return (
            '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
            f'<source_file URI="{self.name}.sgm" SOURCE="newswire" TYPE="text" ENCODING="UTF-8">\n'
            f'<document DOCID="{self.name}">\n{"".join(self.parts)}</document>\n</source_file>\n'
        )

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.name}.sgm").write_bytes(self.sgm.encode())
        (folder / f"{self.name}.apf.xml").write_bytes(self.apf.encode())
        return folder


def _typed(label):
    return 'TYPE="{}" SUBTYPE="{}"'.format(*label.split("/"))


def arabic(shift=0):
    document = Document("AR_20310409.0001", "لم تعتقل شرطة\nتونس الصحفي أمس. ووصل الوفد فاستقبلها.")
    document.entity("E1", "ORG/Government", ("NOM", "شرطة\nتونس", "شرطة"), ("PRO", "ها", "ها"))
    document.entity("E2", "GPE/Nation", ("NAM", "تونس", "تونس"))
    document.entity("E3", "PER/Individual", ("NOM", "الصحفي", "الصحفي"), shift=shift)
    document.value("timex2", "T1", 'VAL="2031-04-08"', "أمس")
    document.relation("R1", "PART-WHOLE/Subsidiary", "شرطة\nتونس", "E1-1", "E2-1")
    roles = [("Agent", "E1-1"), ("Person", "E3-1"), ("Time-Within", "T1-1")]
    document.event("EV1", "Justice/Arrest-Jail", "تعتقل", roles, polarity="Negative")
    return document


def english():
    body = "<TURN>\n<SPEAKER> HOST </SPEAKER>\nSand &amp; Sea will buy it. The price: $5 million.\n</TURN>"
    document = Document("EN_20310409.0002", body)
    document.entity("E1", "ORG/Commercial", ("NAM", "Sand &amp; Sea", "Sand &amp; Sea"))
    document.value("value", "V1", 'TYPE="Numeric" SUBTYPE="Money"', "$5 million")
    roles = [("Buyer", "E1-1"), ("Price", "V1-1")]
    document.event("EV1", "Transaction/Transfer-Ownership", "buy", roles, tense="Future")
    return document


def chinese():
    document = Document("ZH_20310409.0003", "代表团抵达北\n京。记者在等候！")
    document.entity("E1", "GPE/Population-Center", ("NAM", "北\n京", "北\n京"))
    document.event("EV1", "Movement/Transport", "抵达", [("Destination", "E1-1")])
    return document
