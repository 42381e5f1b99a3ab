"""The JSON formats, in the shapes that their own tools write and read."""

from xml.etree import ElementTree

import orjson
import pytest
from converting import arrest, counted, facts, named, read, write

from arie.errors import ArieError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "in.json"


def test_cross_dialect_with_its_oddities(file):
    spans = [[1, 2, ["GPE"]], [-1, 0, "VEH"], [1, 2, "GPE"], [0, 0, "PER"]]
    (record,), losses = read("cross-dialect", file, [{"tokens": ["زارت", "بيت", "لحم"], "ner": spans}])
    assert named(record) == [("زارت", "PER"), ("بيت لحم", "GPE")] and record["sentences"] == [[0, 12]]
    assert counted(losses, "outside the words") == counted(losses, "repeated") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"tokens": [], "ner": []},\n{"words": []}]', ":3: item 2: .*no 'tokens' key"),
        ('[\n{"tokens": [], "ner": []},\n{"tok', ":3: malformed JSON"),
        ('[{"tokens": [], "ner": []}', ":1: malformed JSON"),
        ('{"tokens": [], "ner": []}\n\n{"tokens": "a b", "ner": []}', ":3: .*'a b' is not a list"),
        ('{"tokens": ["a"], "ner": [["0", 0, "X"]]}', ":1: .*'0' is not an integer"),
        ("[" * 100_000, ":1: JSON nested too deeply"),
    ],
    ids=range(6),
)
def test_bad_json_is_refused_with_its_line(file, content, message):
    with pytest.raises(ArieError, match=message):
        read("cross-dialect", file, content)


def test_oneie_as_its_own_script_writes_it(file):
    def sentence(number):
        ends = [{"entity_id": "B", "role": "Arg-2"}, {"entity_id": "A", "role": "Arg-1"}]
        return {
            "doc_id": "d",
            "sent_id": f"d-{number}",
            "tokens": ["Ali", "left", "Homs", "."],
            "sentence": "Ali left Homs.",
            "entity_mentions": [
                {"id": "A", "start": 0, "end": 1, "entity_type": "PER", "entity_subtype": "Individual"},
                {"id": "B", "start": 2, "end": 3, "mention_type": "NAM"},
            ],
            "relation_mentions": [
                {"relation_type": "PHYS", "relation_subtype": "PHYS:Near", "arguments": ends}
            ],
            "event_mentions": [{"event_type": "Move:Go", "trigger": {"start": 1, "end": 2}, "arguments": []}],
        }

    (first, _), losses = read("oneie", file, [sentence(0), sentence(1)])
    assert (first["id"], first["text"], first["entities"][1]["kind"]) == ("d-0", "Ali left Homs.", "name")
    assert named(first) == [("Ali", "PER/Individual"), ("Homs", "ENTITY")] and counted(losses, "no type") == 2
    assert facts(first)["relations"] == {((0, 3), (9, 13), "PHYS/Near")}
    (whole,), _ = read("oneie", file, whole=True)
    assert whole["id"] == "d" and facts(whole)["events"] == {(4, 8, "Move/Go"), (19, 23, "Move/Go")}


def test_oneie_gets_an_encoders_pieces(tmp_path):
    from tokenizers import Tokenizer, models

    Tokenizer(models.WordPiece({"[UNK]": 0, "ح": 1, "##لب": 2}, unk_token="[UNK]")).save(
        str(tmp_path / "t.json")
    )
    line = orjson.loads(write("oneie", [{"id": 1, "text": "في حلب"}], pieces=str(tmp_path / "t.json"))[0])
    assert (line["pieces"], line["token_lens"]) == (["[UNK]", "ح", "##لب"], [1, 2])


def test_dygie_counts_words_from_the_documents_start(file):
    source = {
        "doc_key": "d",
        "sentences": [["Ali", "left"], ["He", "won", "votes"]],
        "ner": [[[0, 0, "PER"]], [[2, 2, "PER"]]],
        "events": [[], [[[3, "Personnel.Elect"], [2, 2, "Person"], [4, 4, "Means"]]]],
        "clusters": [[[0, 0], [2, 2]]],
        "predicted_ner": [[[1, 1, "X", 9.5, 0.8765]], []],
    }
    (record,), _ = read("dygie", file, source)
    assert named(record) == [("Ali", "PER"), ("He", "PER"), ("votes", "ENTITY")]
    assert record["entities"][1]["same_as"] == "e1" and facts(record)["events"] == {
        (12, 15, "Personnel/Elect")
    }
    (predicted,), _ = read("dygie", file, labels="predicted")
    assert named(predicted) == [("left", "X")] and predicted["entities"][0]["score"] == 0.876


def test_dygie_gets_one_item_a_sentence_and_one_token_a_trigger():
    line = orjson.loads(write("dygie", [arrest()])[0])
    assert {len(line[key]) for key in line.keys() - {"doc_key", "dataset", "clusters"}} == {2}
    [[(token, label)]] = line["events"][1]
    assert ([*line["sentences"][0], *line["sentences"][1]][token], label) == (
        "إطلاق النار",
        "Conflict.Attack",
    )


def test_spert_with_spans_or_with_tags(file):
    common = {"tokens": ["Abu", "Ali", "of", "Homs"], "relations": [{"type": "In", "head": 0, "tail": 1}]}
    spans = [{"type": "P", "start": 0, "end": 2}, {"type": "L", "start": 3, "end": 4}]
    sources = [common | {"entities": spans, "orig_id": 5}, common | {"tags": ["B-P", "L-P", "O", "U-L"]}]
    (one, other), _ = read("spert", file, sources)
    assert (
        one["id"] == 5
        and facts(one) == facts(other)
        and facts(one)["relations"] == {((0, 7), (11, 15), "In")}
    )
    with pytest.raises(ArieError, match="joins entities 0 and 1 of 1"):
        read("spert", file, [common | {"entities": spans[:1]}])


def test_spert_gets_its_types_file(tmp_path):
    write("spert", [arrest()], tmp_path)
    types = orjson.loads((tmp_path / "types.json").read_bytes())
    assert (
        list(types["relations"]) == ["PART-WHOLE/Subsidiary"] and types["entities"]["PER"]["short"] == "PER"
    )


def test_label_studio_corrections_replace_predictions(file):
    (task,) = orjson.loads(write("label-studio", [arrest()])[0])
    result = orjson.loads(orjson.dumps(task["predictions"][0]["result"]))
    result[0]["value"]["labels"] = ["PER"]
    result.append({"type": "relation", "from_id": "e3", "to_id": "e4", "direction": "left", "labels": ["R"]})
    result.append({"type": "relation", "from_id": "e4", "to_id": "v2", "labels": ["Place"]})
    result.append({"type": "relation", "from_id": "e1", "to_id": "e4"})
    task["annotations"] = [{"result": []}, {"result": result}, {"result": [], "was_cancelled": True}]
    (record,), losses = read("label-studio", file, [task | {"id": 99, "predictions": [5]}])
    assert (record["id"], named(record)[0]) == ("news/1", ("الشرطة", "PER"))
    assert (
        "score" not in record["entities"][0]
        and {"type": "R", "head": "e4", "tail": "e3"} in record["relations"]
    )
    assert record["events"][1]["arguments"] == [{"entity": "e4", "role": "Place"}]
    assert counted(losses, "no label") == counted(losses, "annotations left out") == 1


def test_unchecked_predictions_are_not_passed_off_as_gold(file):
    tasks = write("label-studio", [arrest()])[0]
    assert counted(read("label-studio", file, tasks)[1], "read from their prediction") == 1
    assert "entities" not in read("label-studio", file, labels="gold")[0][0]


def test_label_studio_offsets_are_checked(file):
    region = {"type": "labels", "value": {"start": 3, "end": 6, "text": "حلب", "labels": ["GPE"]}}
    with pytest.raises(ArieError, match="a region is 'حلب' but its offsets give"):
        read(
            "label-studio", file, [{"data": {"text": "🎉 حلب اليوم"}, "annotations": [{"result": [region]}]}]
        )


def test_label_studio_is_configured_for_every_result(tmp_path):
    (tmp_path / "schema.json").write_text('{"entities": ["A&B"]}')
    write("label-studio", [arrest()], tmp_path, schema=str(tmp_path / "schema.json"))
    view = ElementTree.parse(tmp_path / "config.xml").getroot()
    offered = {
        control.get("name"): {item.get("value") for item in control} for control in view if len(control)
    }
    for result in orjson.loads((tmp_path / "tasks.json").read_bytes())[0]["predictions"][0]["result"]:
        values = result.get("labels") or result["value"][result["type"]]
        assert set(values) <= offered[result.get("from_name")]
    assert "A&B" in offered["entities"]


def test_wojoods_json(file):
    records, _ = read("wojood", file, "في O\nبنك B-ORG\nمصر I-ORG B-GPE\n")
    assert orjson.loads(write("json-iob2", records)[0]) == [
        ["في", "O"],
        ["بنك", "B-ORG"],
        ["مصر", "I-ORG B-GPE"],
    ]
    assert orjson.loads(write("json-entities", records)[0]) == [
        ["بنك مصر", "ORG", 1, 2],
        ["مصر", "GPE", 2, 2],
    ]
