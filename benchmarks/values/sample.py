"""Draw clauses to label, as records with no entities: python sample.py DATA [SET].

The cues are broader than the rules and share no code with them, so that misses and false alarms
can both show. Each clause is from a document of its own, which no labelled set here uses. SET, test
by default, is the one being drawn: its own labels are ignored, so that the draw can be repeated.
"""

import json
import random
import re
import sys
import tarfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

HERE = Path(__file__).parent
ROUNDS = (1.2, 0.2)  # the strata are gone through twice, taking these multiples of their counts
CORPORA = ("sanad", "wikipedia-ar")
CLAUSE = re.compile(r"(?:[^.،؛!؟\n]|[.،](?=\S))+")
BROKEN_DECIMAL = re.compile(r"\d [.,،] ?\d|\d[.,،] \d")  # SANAD's "25 .0%", whose value is lost
STRATA = {
    "isbn": (r"(?i)isbn|ردمك", 15),
    "phone": (r"(هاتف|الرقم|فاكس|للاتصال).{0,25}\d{3}", 20),
    "file": (r"\w\.[A-Za-z]{2,4}\b", 10),
    "time": (r"الساعة|صباحا|مساء|ظهرا|\d:\d\d", 65),
    "money": (r"دولار|درهم|دينار|ريال|جنيه|يورو|ليرة", 80),
    "percent": (r"[%٪]|الم[اـ]?ئة", 60),
    "quantity": (r"متر|كيلو|\bكم\b|\bطن|غرام|جرام|لتر|درجة|هكتار|برميل|واط|\bميل", 85),
    "date": (r"\bعام|\bسنة|\bشهر|\bيوم|رمضان|هـ|مارس|تموز|أيلول", 70),
    "digits": (r"\d", 60),
    "any": (r".", 25),
    "measures": (
        r"\d ?(متر|أمتار|كيلو|كم|كلم|سم|مم|ملم|كغ|طن|غرام|جرام|لتر|درج|°|هكتار|فدان|قدم|مي[لغج])",
        55,
    ),
    "clocks": (r"(?<!مدار )الساعة|\d:\d\d|توقيت", 20),
    "currencies": (r"\b(دولار|دينار|دنانير|ريالا|جنيه|يورو|ليرة|فرنك|فلس)ا?\b|\$", 25),
    "calendars": (r"\d ?هـ|الهجري|رمضان|شوال|يناير|أبريل|تشرين|كانون|\d/\d", 50),
    "spelled": (
        r"(ون|ين|ائة|لاف|ألف|عشر|سة|ثة|نصف) (في الم[اـ]?ئة|بالم[اـ]?ئة|متر|أمتار|كيلو|دولار|دينار|جنيه|طن)",
        35,
    ),
    "years": (r"\b\d{4}\b", 25),
}


def documents(data: Path) -> Iterator[tuple[str, str]]:
    for corpus in CORPORA:
        with tarfile.open(data / "text" / corpus / f"{corpus}.tar.xz") as archive:
            for member in archive:
                if stream := archive.extractfile(member):
                    name = member.name.removeprefix("./").removesuffix(".txt")
                    yield f"{corpus}:{name}", stream.read().decode()


def used_documents(but: str) -> set[str]:
    return {
        json.loads(line)["id"].rsplit(":", 2)[0]
        for path in HERE.glob("*.jsonl")
        if path.stem != but
        for line in path.read_bytes().splitlines()
    }


def main(data: Path, split: str = "test") -> None:
    used = used_documents(but=split)
    clauses = [
        (name, *clause.span(), clause[0])
        for name, text in documents(data)
        if name[-1].isdigit() and name not in used
        for clause in CLAUSE.finditer(text)
        if 4 <= clause[0].count(" ") <= 18
        and not BROKEN_DECIMAL.search(text, max(0, clause.start() - 3), clause.end() + 3)
    ]
    random.Random(1).shuffle(clauses)
    taken = set()
    for scale, (cue, count) in product(ROUNDS, STRATA.values()):
        count = round(count * scale)
        search = re.compile(cue).search
        for name, start, end, text in clauses:
            if count and name not in taken and search(text):
                taken.add(name)
                count -= 1
                print(
                    json.dumps(
                        {"id": f"{name}:{start}:{end}", "text": text, "entities": []}, ensure_ascii=False
                    )
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])
