"""Training a hybrid, and running it through real pipes."""

import itertools
import shutil

import orjson
import pytest
from conftest import jsonl, run_shell

import arie

UNANALYSED = '["rules", "gazetteers", "surface", "rule-names", "words"]'
RECIPE = f"[hybrid]\nfeatures = {UNANALYSED}\ncost = 1\n"
TEXT = "قاد السائق سيارة زمبورا ببغداد في 7 مايو 2021"
EXPECTED = [("زمبورا", "CAR"), ("بغداد", "LOC"), ("7 مايو 2021", "DATE")]


def gold():
    """CAR is a type that the rules do not know."""
    cars = "كورولا لانسر باجيرو أكورد سوناتا فييستا".split()
    places = "تونس دمشق حلب باريس".split()
    for car, place, date in itertools.product(cars, places, ("3 مارس 2019", "12 يناير 1998")):
        text = f"قاد السائق سيارة {car} ب{place} في {date}"
        entities = [
            {"id": type, "start": text.index(name), "end": text.index(name) + len(name), "type": type}
            for name, type in ((car, "CAR"), (place, "LOC"), (date, "DATE"))
        ]
        entities[2]["kind"] = "value"
        yield {"id": text, "text": text, "entities": entities}


def mentions(record):
    return [(entity["text"], entity["type"]) for entity in record["entities"]]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hybrid")
    (folder / "gold.jsonl").write_bytes(jsonl(*gold()))
    (folder / "places.txt").write_text("تونس\nبغداد\n")
    (folder / "recipe.toml").write_text(RECIPE + 'lists = ["places.txt"]')
    rows = run_shell("arie train recipe.toml gold.jsonl --output model", cwd=folder).records
    (folder / "places.txt").unlink()  # the bundle holds its own copy
    return folder, rows


@pytest.fixture
def model(trained):
    return trained[0] / "model"


def test_training_prints_dev_scores_and_reports_patterns(trained, model):
    assert {row["task"]: row["f1"] for row in trained[1]} == {"entity": 100, "value": 100, "overall": 100}
    assert {path.name for path in model.iterdir()} == {"config.json", "weights.safetensors", "report.json"}
    best = orjson.loads((model / "report.json").read_bytes())["patterns"][0]
    assert (best["gold"], best["rules"]) == ("CAR", "O")


def test_the_pipe_and_extract_write_the_same_bytes(shell, model):
    stdin = jsonl({"text": TEXT}, {"text": " "})
    whole = shell(f"arie extract --model {model}", stdin)
    steps = f"arie segment | arie tokenize | arie tag-nodes --model {model}"
    assert shell(f"{steps} | arie classify-edges | arie decode", stdin).stdout == whole.stdout
    assert shell(f"{steps} | arie decode", stdin).stdout == whole.stdout
    first, second = whole.records
    assert (mentions(first), mentions(second)) == (EXPECTED, [])
    assert first["entities"][2]["value"] == {"iso": "2021-05-07"}


def test_inference_imports_neither_scikit_learn_nor_torch(shell, model):
    script = f"import arie, sys; print(arie.load('{model}').extract('{TEXT}')); print(*sys.modules)"
    result, modules = shell("python -", script).stdout.decode().splitlines()
    assert "CAR" in result
    assert not {"sklearn", "torch", "onnxruntime"} & set(modules.split())


def test_a_long_sentence_keeps_its_tail(model):
    [record] = arie.load(model).extract(" ".join([TEXT] * 300))
    assert mentions(record)[-3:] == EXPECTED


def test_a_damaged_or_newer_bundle_is_refused(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / "weights.safetensors").write_bytes(b"damaged")
    with pytest.raises(arie.ArieError, match="corrupt"):
        arie.load(copy)
    config = copy / "config.json"
    config.write_bytes(orjson.dumps(orjson.loads(config.read_bytes()) | {"format": 999}))
    with pytest.raises(arie.ArieError, match=r"format 999.*format 1"):
        arie.load(copy)


@pytest.mark.parametrize(
    ("recipe", "options", "cause"),
    [
        ('[hybrid]\nclassifier = "forest"', "", "tree, svm, logistic"),
        ('[hybrid]\nfeatures = ["colour"]', "", "features must be"),
        ("[hybrid]\ndepth = 3", "", "unknown key 'depth'"),
        (RECIPE, "--epochs 2", "for neural models"),
        ("seed = 1", "--classifier tree", "[hybrid] table"),
        ("seed = 1", "--init {model}", "no encoder"),
        (RECIPE + 'types = ["PER"]', "", "the type 'PER'"),
    ],
)
def test_a_bad_recipe_is_one_line(shell, trained, model, tmp_path, recipe, options, cause):
    (tmp_path / "recipe.toml").write_text(recipe)
    command = f"arie train recipe.toml {trained[0]}/gold.jsonl --output out {options.format(model=model)}"
    assert cause in shell(command).refusal()
    assert not (tmp_path / "out").exists()


def test_the_default_features_use_the_morphology_database(shell, trained, morphology_database, tmp_path):
    rows = shell(f"arie train {trained[0]}/gold.jsonl --classifier svm --output out").records
    assert rows[0]["f1"] == 100
    assert orjson.loads((tmp_path / "out/report.json").read_bytes())["patterns"][0]["pos"]
    assert "camel_data" in shell("ARIE_MORPHOLOGY_DB=missing.db arie extract --model out", TEXT).refusal()
