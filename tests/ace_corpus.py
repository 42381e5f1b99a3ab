"""A small corpus of our own in the LDC's folders, with split lists: python ace_corpus.py FOLDER."""

import sys
from itertools import product
from pathlib import Path

from ace_documents import Document

SPLITS = {"train": range(2, 14), "dev": (0, 14), "test": (1, 15)}


def arabic(number, who, where):
    """The employer is a pronoun in the traveller's word. Every fourth has an argument a sentence away."""
    document = Document(f"AR_{number}", f"وصل {who}نا إلى {where}. وغادر الوفد.")
    document.entity("E1", "PER/Individual", ("NOM", f"{who}نا", who))
    document.entity("E2", "ORG/Media", ("PRO", "نا إلى", "نا"))
    document.entity("E3", "GPE/Nation", ("NAM", where, where))
    document.entity("E4", "PER/Group", ("NOM", "الوفد", "الوفد"))
    return with_facts(document, "وصل", [("Artifact", "E4-1")] * (number % 4 == 1))


def english(number, who, where):
    document = Document(f"EN_{number}", f"our {who} arrived in {where}.")
    document.entity("E1", "PER/Individual", ("NOM", f"our {who}", who))
    document.entity("E2", "ORG/Media", ("PRO", "our", "our"))
    document.entity("E3", "GPE/Nation", ("NAM", where, where))
    return with_facts(document, "arrived")


def chinese(number, who, where):
    document = Document(f"ZH_{number}", f"本台{who}抵达{where}。天气很好。")
    document.entity("E1", "PER/Individual", ("NOM", who, who))
    document.entity("E2", "ORG/Media", ("NOM", "本台", "本台"))
    document.entity("E3", "GPE/Nation", ("NAM", where, where))
    return with_facts(document, "抵达")


def with_facts(document, anchor, more=()):
    document.relation("R1", "ORG-AFF/Employment", anchor, "E1-1", "E2-1")
    document.event("V1", "Movement/Transport", anchor, [("Artifact", "E1-1"), ("Destination", "E3-1"), *more])
    return document


LANGUAGES = {
    "Arabic": (arabic, "مراسل مدير مصور مندوب", "تونس مصر قطر العراق"),
    "English": (english, "reporter editor envoy driver", "peru chad nepal fiji"),
    "Chinese": (chinese, "记者 编辑 代表 司机", "秘鲁 乍得 斐济 智利"),
}


def write_corpus(folder):
    """Gives the variables for `make ace`."""
    for language, (make, people, places) in LANGUAGES.items():
        pairs = product(people.split(), places.split())
        documents = [make(number, *pair) for number, pair in enumerate(pairs)]
        for document in documents:
            document.save(folder / "data" / language / "nw/adj")
        for split, numbers in SPLITS.items():
            (folder / f"{language}.{split}").write_text("".join(f"{documents[n].name}\n" for n in numbers))
    views = {"AR": "Arabic", "R": "English", "E": "English", "CN": "Chinese"}
    return f"ACE={folder} " + " ".join(f"SPLITS_{view}={folder}/{name}.%" for view, name in views.items())


def write_encoder(folder):
    from tiny_training import prepare
    from tokenizers import Tokenizer, normalizers

    path = prepare(folder) / "encoder/tokenizer.json"
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.normalizer = normalizers.BertNormalizer(
        strip_accents=False
    )  # a subword for each Chinese character
    tokenizer.save(str(path))
    return path.parent


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    print(write_corpus(folder), f"ENCODER={write_encoder(folder)}")
