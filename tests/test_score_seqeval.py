"""Random tags, ill-formed ones too, through arie's tag reader and scorer, against seqeval 1.2."""

import random

import pytest
from seqeval.metrics import classification_report
from seqeval.scheme import BILOU, IOB2, IOBES

from arie.formats.losses import Losses
from arie.formats.options import FormatOptions
from arie.formats.tags import read_tags
from arie.scoring.api import score


def as_record(tags, options):
    chunks = read_tags([[tag] for tag in tags], options, Losses())
    entities = [
        {"id": at, "start": 2 * first, "end": 2 * last + 1, "type": label}
        for at, (first, last, label) in enumerate(chunks)
    ]
    return {"text": "و " * len(tags), "entities": entities}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "prefixes", "strict_scheme"),
    [
        ("iob2", "BI", None),
        ("bioes", "BIES", None),
        ("iob2", "BI", IOB2),
        ("bioes", "BIES", IOBES),
        ("bilou", "BILU", BILOU),
    ],
)
def test_agrees_with_seqeval(name, prefixes, strict_scheme):
    rng = random.Random(0)
    options = FormatOptions(tags=name, stray_tags="drop" if strict_scheme else "start")
    mode = {"mode": "strict", "scheme": strict_scheme} if strict_scheme else {}
    tags = ["O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in ("PER", "GPE", "PER"))]
    for _ in range(20):
        gold = [rng.choices(tags, k=rng.randint(1, 12)) for _ in range(10)]
        predicted = [[tag if rng.random() < 0.75 else rng.choice(tags) for tag in own] for own in gold]
        report = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
        records = ([as_record(own, options) for own in side] for side in (gold, predicted))
        rows = score(*records, per_label=True, macro=True)[:-1]
        ours = {row.get("label") or f"{row.get('average', 'micro')} avg": row for row in rows}
        assert ours.keys() == report.keys() - {"weighted avg"}
        for key, row in ours.items():
            theirs = [100 * report[key][metric] for metric in ("precision", "recall", "f1-score")]
            assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(theirs, abs=0.00501)
            assert row["gold"] == report[key]["support"]


@pytest.mark.parametrize(("stray_tags", "f1"), [("start", 100), ("drop", 0)])
def test_the_reader_chooses_how_lenient_to_be(stray_tags, f1):
    options = FormatOptions(tags="iob2", stray_tags=stray_tags)
    gold, predicted = as_record(["B-GPE", "I-GPE"], options), as_record(["I-GPE", "I-GPE"], options)
    assert score([gold], [predicted])[0]["f1"] == f1
