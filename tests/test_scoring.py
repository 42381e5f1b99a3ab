import copy
import random

import pytest

from arie.errors import ArieError
from arie.scoring.api import score
from arie.scoring.facts import facts_of
from arie.scoring.scores import score_pairs

TEXT = "قصف في حمص وقصف في حماة"
HOMS, HAMA = (7, 10), (19, 23)


def mentions(prefix, listed):
    """From (start, end, label) or (start, end, label, other fields)."""
    return [
        {"id": f"{prefix}{at}", "start": start, "end": end}
        | dict(zip(("type", "subtype"), label.split("/"), strict=False))
        | dict(*more)
        for at, (start, end, label, *more) in enumerate(listed)
    ]


def doc(*entities, text=TEXT, id="a", **keys):
    return {"id": id, "text": text, "entities": mentions("e", entities), **keys}


def related(head_type="GPE", head="e0", tail="e1", **relation):
    relations = [{"type": "PHYS", "head": head, "tail": tail} | relation]
    return doc((*HOMS, head_type), (*HAMA, "GPE"), relations=relations)


def attacks(first="e0", second="e1", role="Place", label="Conflict/Attack"):
    events = [
        (*span, label, {"arguments": [{"entity": entity, "role": role}]})
        for span, entity in (((0, 3), first), ((12, 15), second))
    ]
    return doc((*HOMS, "GPE"), (*HAMA, "GPE"), events=mentions("v", events))


def f1(gold, predicted, task="entity", **options):
    return row_of(gold, predicted, task, **options)["f1"]


def counts(gold, predicted, task="entity", **options):
    row = row_of(gold, predicted, task, **options)
    return row["gold"], row["predicted"], row["correct"]


def row_of(gold, predicted, task, **options):
    before = copy.deepcopy((gold, predicted))
    rows = score([gold], [predicted], **options)
    assert (gold, predicted) == before
    return next(row for row in rows if row["task"] == task)


def test_overall_weights_the_main_tasks_by_their_gold():
    gold = related()
    gold["entities"] += mentions("x", [(0, 3, "DATE", {"kind": "value"})])
    predicted = doc((*HOMS, "GPE"), relations=[])
    rows = score([gold], [predicted])
    assert [(r["task"], r["precision"], r["recall"], r["f1"]) for r in rows] == [
        ("entity", 100, 50, 66.67),
        ("relation", 0, 0, 0),
        ("value", 0, 0, 0),
        ("overall", 66.67, 33.33, 44.44),
    ]
    assert [row["f1"] for row in score_pairs([(gold, predicted)])] == [66.67, 0, 44.44]


def test_absent_lists_are_not_labelled_and_empty_ones_are_none():
    assert [row["task"] for row in score([doc((*HOMS, "GPE"))], [related()])] == ["entity", "overall"]
    assert counts(doc(relations=[]), related(), "relation") == (0, 1, 0)
    assert f1(doc(), doc()) is None
    assert counts(related(), doc(), "relation") == (1, 0, 0)
    partial = attacks()
    del partial["events"][0]["arguments"]
    assert "role" not in [row["task"] for row in score([partial], [attacks()])]
    assert counts(attacks(), partial, "role") == (2, 1, 1)


def test_nested_spans_count_and_repeated_facts_do_not():
    gold = doc((0, 10, "ORG"), (7, 10, "ORG"), (7, 10, "GPE"))
    predicted = doc((0, 10, "ORG", {"score": 0.9}), (0, 10, "ORG", {"score": 0.2}), (7, 10, "GPE"))
    assert counts(gold, predicted) == (3, 2, 2)
    assert sorted(facts_of(predicted)["entity"].values()) == [0.9, 1.0]


@pytest.mark.parametrize("predicted", [related("PER"), related(head="e1", tail="e0")])
def test_strict_relations_need_types_and_direction(predicted):
    loose, strict = (row_of(related(), predicted, "relation", strict=strict) for strict in (False, True))
    assert (loose["f1"], strict["f1"]) == (100, 0)
    assert "match:relaxed" in loose["signature"] and "match:strict" in strict["signature"]


def test_symmetric_relations_have_no_direction_but_keep_their_types():
    assert f1(related(), related(head="e1", tail="e0"), "relation", strict=True, symmetric="PHYS") == 100
    assert f1(related(), related("PER"), "relation", strict=True, symmetric="PHYS") == 0


def test_arguments_on_the_wrong_trigger():
    assert f1(attacks(), attacks("e1", "e0"), "role") == 100
    assert f1(attacks(), attacks("e1", "e0"), "role", strict=True) == 0


def test_an_argument_in_another_sentence_is_a_miss():
    sentences = {"sentences": [[0, 10], [11, 23]]}
    assert counts(attacks("e1", "e0") | sentences, attacks() | sentences, "role", strict=True) == (2, 2, 0)
    predicted = attacks("e1", "e0")
    predicted["events"][0]["arguments"] = []
    assert counts(attacks("e1", "e0") | sentences, predicted, "role") == (2, 1, 1)


def test_subtypes_and_identification():
    other = attacks(label="Conflict/Demonstrate")
    assert [f1(attacks(), other, task) for task in ("trigger", "role")] == [100, 100]
    assert [f1(attacks(), other, task, subtypes=True) for task in ("trigger", "role")] == [0, 0]
    assert f1(attacks(), attacks(role="Target"), "role", identification=True) == 100
    assert f1(attacks(), attacks(label="Life"), "trigger", identification=True) == 100
    assert f1(attacks(), attacks(label="Life"), "role", identification=True) == 0
    assert f1(related(), related("PER", type="ART"), "relation", identification=True, strict=True) == 100


def test_values_follow_the_gold_when_one_side_has_no_kind():
    value, plain = doc((0, 3, "DATE", {"kind": "value"})), doc((0, 3, "DATE"))
    assert f1(plain, value, "entity") == f1(value, plain, "value") == 100
    assert counts(attacks(role="Time"), attacks(role="Time"), "value-role") == (2, 2, 2)


def test_label_maps_and_filters():
    gold, predicted = doc((*HOMS, "LOC"), (0, 3, "MISC")), doc((*HOMS, "GPE/Town"), (*HAMA, "FAC"))
    assert counts(gold, predicted, label_map={"GPE": "LOC"}) == (2, 2, 1)
    assert counts(gold, predicted, label_map={"GPE/Town": "LOC"}, subtypes=True, only=["LOC"]) == (1, 1, 1)
    assert counts(gold, predicted, ignore=["MISC", "GPE/Town"]) == (1, 1, 0)
    assert counts(attacks(), attacks(), "role", only="Conflict") == (2, 2, 2)
    assert counts(attacks(), attacks(), "role", ignore="Conflict/Attack") == (0, 0, 0)
    with pytest.warns(UserWarning, match="'misc'"):
        assert counts(gold, predicted, ignore="misc") == (2, 2, 0)


def test_labels_that_only_look_alike_are_reported():
    assert f1(doc((*HOMS, "GPE")), doc((*HOMS, " GPE "))) == 100
    with pytest.warns(UserWarning, match="'GPE' and 'gpe' count as different"):
        assert f1(doc((*HOMS, "GPE")), doc((*HOMS, "gpe"))) == 0


def test_a_corpus_of_whole_words_without_pronouns_values_or_first_words():
    text = "الوفد زار وبغداد، ومكتبه أمس"
    gold = doc((10, 17, "GPE"), (18, 24, "FAC"), text=text)
    found = [(0, 5, "PER"), (11, 16, "GPE"), (19, 23, "FAC"), (23, 24, "PER", {"kind": "pronoun"})]
    predicted = doc(*found, (25, 28, "DATE", {"kind": "value"}), text=text)
    assert counts(gold, predicted) == (2, 4, 0)
    options = {"words": True, "ignore_kinds": ["pronoun", "value"], "ignore_initial": True}
    rows = score([gold], [predicted], **options)
    assert [(row["task"], row["f1"]) for row in rows] == [("entity", 100), ("overall", 100)]


def test_what_hangs_on_an_ignored_mention_goes_with_it():
    gold = attacks() | {"relations": related()["relations"], "sentences": [[0, 6], [7, 23]]}
    rows = score([gold], [attacks() | {"relations": gold["relations"]}], ignore_initial=True)
    assert [(row["gold"], row["predicted"]) for row in rows[:4]] == [(1, 1), (0, 0), (1, 1), (1, 1)]


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ([(0, 5, "PER"), (5, 8, "ORG")], (2, 2, 2)),  # the thesis's example
        ([(5, 8, "ORG")], (2, 1, 1)),
        ([(0, 5, "ORG"), (6, 8, "PER")], (2, 2, 0)),  # out of order
        ([(0, 3, "PER"), (3, 6, "PER")], (2, 2, 1)),
        ([(0, 6, "PER"), (0, 5, "PER")], (2, 2, 1)),
        ([(0, 12, "PER")], (2, 1, 0)),  # into another word
    ],
)
def test_tolerance_inside_a_word(found, expected):
    text = "مراسلتنا هنا"
    gold = doc((0, 6, "PER"), (6, 8, "ORG"), text=text)
    assert counts(gold, doc(*found, text=text), tolerant=True) == expected


def test_tolerance_reaches_relations_whatever_the_entity_types():
    predicted = related("PER")
    predicted["entities"][0]["start"] += 1
    assert [f1(related(), predicted, "relation", tolerant=on) for on in (False, True)] == [0, 100]


def test_min_score_keeps_the_gold():
    predicted = doc((*HOMS, "GPE", {"score": 0.9}), (*HAMA, "PER", {"score": 0.899}))
    assert counts(related(), predicted, min_score=0.9) == (2, 1, 1)


def random_docs(rng, count):
    docs = []
    for number in range(count):
        spans = [(start := rng.randrange(8), start + rng.randint(1, 2)) for _ in range(6)]
        record = doc(*((*span, rng.choice("AB"), {"score": rng.random()}) for span in spans), id=number)
        record["relations"] = [
            {"type": rng.choice("RS"), "head": f"e{rng.randrange(6)}", "tail": f"e{rng.randrange(6)}"}
            for _ in range(4)
        ]
        docs.append(record | {"meta": {"part": number % 2}})
    return docs


@pytest.mark.parametrize(
    "mode", [{}, {"strict": True}, {"tolerant": True}, {"words": True, "min_score": 0.3}]
)
def test_no_order_matters(mode):
    rng = random.Random(0)
    files = [random_docs(rng, 12) for _ in range(3)]
    options = {
        "per_label": True,
        "macro": True,
        "confusion": True,
        "by": ["meta.part"],
        "samples": 100,
    } | mode
    expected = score(*files, **options)
    for records in files:
        for listed in (records, *(record[key] for record in records for key in ("entities", "relations"))):
            rng.shuffle(listed)
    assert score(*files, **options) == expected


def test_tolerance_only_turns_wrong_mentions_into_right_ones():
    rng = random.Random(1)
    for gold, predicted in zip(random_docs(rng, 200), random_docs(rng, 200), strict=True):
        exact, tolerant = counts(gold, predicted), counts(gold, predicted, tolerant=True)
        assert exact[:2] == tolerant[:2] and exact[2] <= tolerant[2]


def test_breakdowns_add_up():
    rng = random.Random(2)
    files = random_docs(rng, 20), random_docs(rng, 20)
    whole, *rows = score(*files, tasks="entity", per_label=True, confusion=True)
    groups = [r for r in score(*files, tasks="entity", by="meta.part") if "by" in r and r["task"] == "entity"]
    assert [row["group"] for row in groups] == [0, 1]
    cells = [row for row in rows if "count" in row]
    for parts in (groups, [row for row in rows if "label" in row]):
        assert all(sum(row[key] for row in parts) == whole[key] for key in ("gold", "predicted", "correct"))
    assert sum(cell["count"] for cell in cells if cell["gold_label"]) == whole["gold"]
    assert sum(cell["count"] for cell in cells if cell["predicted_label"]) == whole["predicted"]
    assert sum(c["count"] for c in cells if c["gold_label"] == c["predicted_label"]) == whole["correct"]


def test_the_bootstrap_approaches_the_binomial():
    """Of 20 documents, 3 get worse. A sample has none of them with probability 0.85 ** 20."""
    gold = [doc((*HOMS, "GPE"), id=number) for number in range(20)]
    new = [doc((*HOMS, "PER" if number < 3 else "GPE"), id=number) for number in range(20)]
    row = score(gold, new, gold, samples=4000)[0]
    assert (row["baseline"], row["change"], row["high"]) == (100, -15, 0)
    assert row["low"] in (-35, -30)  # P(more than 6 of 20) is 0.022
    assert row["p"] == pytest.approx(2 * 0.85**20, abs=0.02)
    assert score(gold, new, new)[0]["p"] == 1


def test_bad_use_from_python():
    with pytest.raises(ArieError, match=r"predicted:1: .*outside the text"):
        score([doc()], [doc((0, 99, "PER"))])
    with pytest.raises(ArieError, match="'high' is not a number"):
        score([doc()], [doc((0, 3, "PER", {"score": "high"}))])
    with pytest.raises(TypeError, match="'strikt'"):
        score([doc()], [doc()], strikt=True)
