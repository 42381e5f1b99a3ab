"""Every format that goes both ways gives back the record, or counts what it does not."""

import random

import pytest
from converting import arrest, at, counted, facts, read, write

from arie.formats.registry import READERS, WRITERS

GRAPHS = ("brat", "oneie", "dygie", "label-studio")
HELD = dict.fromkeys(GRAPHS, ("entities", "relations", "events", "arguments"))
HELD |= {"spert": ("entities", "relations"), "wojood": ("entities",), "conll": ("entities",)}


def round_trip(form, records, tmp_path):
    target = tmp_path / ("folder" if form == "brat" else "file.out")
    _, losses = write(form, records, target, comments=True)
    return read(form, target)[0], losses


@pytest.mark.parametrize("form", HELD)
def test_ids_text_keys_and_facts_come_back(form, tmp_path):
    records = [arrest(), {"id": 7, "text": "", "entities": []}, arrest("../ب 1"), arrest(10**15)]
    back, _ = round_trip(form, records, tmp_path)
    for record, other in zip(records, back, strict=True):
        assert [other.get(key) for key in ("id", "text", "date")] == [
            record.get(k) for k in ("id", "text", "date")
        ]
        assert [facts(other)[key] for key in HELD[form]] == [facts(record)[key] for key in HELD[form]]


@pytest.mark.parametrize("form", GRAPHS)
def test_same_as_comes_back_and_realis_does_or_is_counted(form, tmp_path):
    (back,), losses = round_trip(form, [arrest(realis="negated")], tmp_path)
    assert back["entities"][5]["same_as"] == back["entities"][2]["id"]
    if form == "dygie":
        assert counted(losses, 'events that lose their "realis"') == 2
    else:
        assert (back["events"][0]["realis"], back["entities"][5]["kind"]) == ("negated", "pronoun")


@pytest.mark.parametrize("form", GRAPHS)
def test_a_list_that_was_not_labelled_stays_absent(form, tmp_path):
    records = [{"id": "a", "text": "نعم"}, {"id": "b", "text": "نعم", "entities": [], "events": []}]
    back, _ = round_trip(form, records, tmp_path)
    assert [record.keys() & set(HELD[form]) for record in back] == [set(), {"entities", "events"}]


@pytest.mark.parametrize("form", HELD)
def test_sub_word_gold_survives_or_is_counted(form, tmp_path):
    text = "استهدفها القصف"
    trigger = at(text, "استهدف", "v1", "Attack", arguments=[{"entity": "e1", "role": "Target"}])
    record = {"id": "1", "text": text, "entities": [at(text, "ها", "e1", "GPE")], "events": [trigger]}
    (back,), losses = round_trip(form, [record], tmp_path)
    assert facts(back)["entities"] == {(6, 8, "GPE")}
    if form in GRAPHS:
        assert facts(back)["events"] == {(0, 6, "Attack")} and facts(back)["arguments"] == {
            (0, (6, 8), "Target")
        }
    else:
        assert counted(losses, "events dropped") == counted(losses, "arguments dropped") == 1


def random_record(rng, number):
    pieces = ["حلب", "بَيت", "a1", "#", "=", ". ", " ", " ", "\n", "\r\n", "\t", "🎉", "<&>", "\u200f", "\xa0"]
    text = "في " + "".join(rng.choices(pieces, k=14)) + " مصر"
    letters = [offset for offset, letter in enumerate(text) if letter.isalnum()]
    spans = {tuple(sorted(rng.sample(letters, 2))) for _ in range(3)}
    entities = [
        {"id": n, "start": a, "end": b + 1, "type": f"T{n}/s"} for n, (a, b) in enumerate(sorted(spans))
    ]
    start = rng.choice(letters)
    arguments = [{"entity": entity["id"], "role": "ARG1"} for entity in entities]
    return {
        "id": number,
        "text": text,
        "entities": entities,
        "relations": [{"type": "R", "head": len(entities) - 1, "tail": 0}],
        "events": [{"id": 0, "start": start, "end": start + 1, "type": "E", "arguments": arguments}],
    }


@pytest.mark.parametrize("form", sorted(HELD.keys() - {"conll"}))
def test_facts_inside_words_and_across_sentences_survive(form, tmp_path):
    rng = random.Random(4)
    records = [random_record(rng, number) for number in range(60)]
    for record, other in zip(records, round_trip(form, records, tmp_path)[0], strict=True):
        assert other["text"] == record["text"]
        assert [facts(other)[key] for key in HELD[form]] == [facts(record)[key] for key in HELD[form]]


def test_a_record_for_each_sentence(tmp_path):
    (first, second), losses = read(
        "jsonl", tmp_path / "in", arrest(), by_sentence=True, drop_subtypes=("entities",)
    )
    assert (first["id"], second["id"], second["date"]) == ("news/1:0", "news/1:42", "2031-04-09")
    assert (
        second["text"][second["events"][0]["start"] :] == "إطلاق النار." and counted(losses, "same_as") == 1
    )
    assert "subtype" not in first["entities"][3] and first["relations"][0]["subtype"] == "Subsidiary"


@pytest.mark.parametrize("form", READERS)
def test_an_empty_file_has_no_records(form, tmp_path):
    assert read(form, tmp_path / "in", "\ufeff\r\n")[0] == []


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_fills_a_folder(form, tmp_path):
    write(form, [arrest(), {"id": 1, "text": " "}], tmp_path / "out")
    assert any("القاهرة" in file.read_text() for file in (tmp_path / "out").iterdir())


def test_files_are_not_replaced_unasked(shell, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "حلب"}\n')
    assert "--output DIR" in shell("arie convert --to neo4j in.jsonl").refusal()
    assert "is an input too" in shell("arie convert in.jsonl -o in.jsonl --force").refusal()
    (tmp_path / "out.xml").write_text("mine")
    assert "--force" in shell("arie convert --to xml in.jsonl -o out.xml").refusal()
    assert (tmp_path / "out.xml").read_text() == "mine"
    assert "حلب" in shell("arie convert --to xml in.jsonl -o out.xml --force && cat out.xml").stdout.decode()
