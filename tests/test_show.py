import random
import re

import click
from conftest import ROOT, jsonl

from arie.viewing import as_terminal_text, compare_views, view_of

EXAMPLES = ROOT / "examples" / "labelled.jsonl"


def record(text, *spans, **fields):
    entities = [{"id": f"e{at}", "start": s, "end": e, "type": t} for at, (s, e, t) in enumerate(spans)]
    return {"id": "a", "text": text, "entities": entities, **fields}


def shown(result):
    assert result.status == 0, result.stderr
    return result.stdout.decode()


def test_mentions_relations_and_events_in_plain_text(shell):
    output = shown(shell(f"arie link {EXAMPLES} | arie show"))
    assert "\x1b" not in output
    assert "[جامعة [مسقط GPE] ORG]" in output
    assert "ل[لقاهرة GPE]" in output
    assert "  Die(negated): مقتل  Victim: شخص\n" in output
    assert "Time: أمس (2024-03-11)" in output
    assert "  Employment  head: المتحدث (سمير الناصري)  tail: وزارة الداخلية\n" in output


def test_colour_adds_nothing_but_colour(shell):
    coloured = shown(shell(f"arie show --color always {EXAMPLES}"))
    assert "\x1b[38;5;" in coloured
    assert click.unstyle(coloured) == shown(shell(f"arie show {EXAMPLES}"))


def test_the_text_cannot_command_the_terminal(shell):
    hostile = record("\x1b[2J\u202e دبي", (6, 9, "G\x07"), id="\x9b1")
    assert not re.search("[\x1b\x07\x9b\u202e]", shown(shell("arie show", jsonl(hostile))))


def test_any_overlap_keeps_the_text_and_closes_every_mark():
    generator = random.Random(0)
    for _ in range(200):
        spans = [(*sorted(generator.sample(range(8), 2)), "X") for _ in range(generator.randint(0, 5))]
        line = click.unstyle(as_terminal_text(view_of(record("ابجدهوز", *spans)))).splitlines()[1]
        assert line.count("[") == line.count(" X]") == len(spans)
        assert line.replace("[", "").replace(" X]", "") == "ابجدهوز"


def test_a_least_score_takes_a_mention_s_arcs_with_it():
    scored = record(
        "رئيس مصر", (0, 4, "PER"), (5, 8, "GPE"), relations=[{"type": "R", "head": "e0", "tail": "e1"}]
    )
    scored["entities"][0]["score"] = 0.4
    assert len(view_of(scored, 0.4).arcs) == 1
    assert ([mark.label for mark in view_of(scored, 0.5).marks], view_of(scored, 0.5).arcs) == (["GPE"], [])


def test_statuses_agree_with_set_arithmetic():
    generator = random.Random(0)
    pool = [(start, end, label) for start, end in ((0, 2), (0, 4), (3, 4)) for label in "AB"]
    for _ in range(100):
        gold, predicted = (set(generator.sample(pool, generator.randint(0, 6))) for _ in range(2))
        marks = compare_views(record("ابجد", *gold), record("ابجد", *predicted)).marks
        expected = {"correct": gold & predicted, "missed": gold - predicted, "spurious": predicted - gold}
        for status, spans in expected.items():
            assert sorted((m.start, m.end, m.label) for m in marks if m.status == status) == sorted(spans)


def test_only_what_gold_labels_is_judged():
    spans = (0, 4, "PER"), (5, 8, "GPE")
    predicted = record(
        "رئيس مصر", *spans, relations=[{"type": "R", "subtype": "S", "head": "e0", "tail": "e1"}]
    )

    def statuses(**gold):
        return [arc.status for arc in compare_views(record("رئيس مصر", *spans, **gold), predicted).arcs]

    assert statuses() == [None]
    assert statuses(relations=[]) == ["spurious"]
    assert statuses(relations=[{"type": "R", "head": "e1", "tail": "e0"}]) == ["correct"]
    assert statuses(relations=[{"type": "R", "subtype": "T", "head": "e0", "tail": "e1"}]) == [
        "spurious",
        "missed",
    ]


def test_records_without_a_partner_are_shown_and_say_so(shell, tmp_path):
    (tmp_path / "gold").write_bytes(jsonl(*(record("دبي", (0, 3, "GPE"), id=name) for name in "abc")))
    failed = {"id": "c", "error": "x:3: broken", "raw": ""}
    output = shown(
        shell("arie show --gold gold", jsonl(record("دبي", (0, 3, "PER")), record("x", id="z"), failed))
    )
    assert "[[دبي -GPE] +PER]" in output
    assert "# z\n! no gold record has this id" in output
    assert "# c\n! x:3: broken\n[دبي -GPE]" in output
    assert "# b\n! no prediction has this id\n[دبي -GPE]" in output


def test_bad_input_is_refused_and_leaves_no_half_page(shell, tmp_path):
    result = shell("arie show --html", jsonl(record("دبي"), {"text": "x"}))
    assert re.search("stdin:2.*arie decode", result.refusal())
    assert result.stdout == b""
    (tmp_path / "gold").write_bytes(jsonl(record("دبي")))
    assert "text differs" in shell("arie show --gold gold", jsonl(record("حلب"))).refusal()
    assert "repeated" in shell("arie show --gold <(cat gold gold) gold").refusal()
    assert "stdin" in shell("arie show --gold -").refusal()


def test_a_closed_pipe_ends_it_quietly(shell):
    result = shell("arie show | head -c 1", jsonl(record("دبي " * 2000)) * 30)
    assert (result.status, result.stderr) == (141, "")
