"""What `make ace` does before and after it trains."""

import re

import pytest
from ace_corpus import write_corpus
from conftest import ROOT, jsonl, run_shell

from arie.records import check_record
from arie.steps import Tokenize
from arie.training.examples import tokenized
from arie.training.reachable import on_tokens, within_sentences
from arie.training.recipe import Recipe


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ace")


@pytest.fixture(scope="module")
def make(folder):
    command = f"make -s -C {ROOT} -o .venv/.ready {write_corpus(folder)} ACE_OUT={folder}/out"
    return lambda words: run_shell(f"{command} BIN=$(dirname $(which arie)) {words}")


@pytest.fixture(scope="module")
def split(folder, make):
    def records(name):
        path = folder / f"out/{name}.jsonl"
        return run_shell(f"cat {path}").records if make(path).status == 0 else None

    return records


def test_each_view_has_only_its_own_labels(split):
    def fields(name):
        record = split(name)[0]
        return {
            key: sorted(record[key][0].keys() & {"subtype", "kind", "realis"})
            for key in record.keys() & {"entities", "relations", "events"}
        }

    assert fields("types/test") == {"entities": [], "relations": [], "events": []}
    assert fields("subtypes/test") == {key: ["subtype"] for key in ("entities", "relations", "events")}
    assert fields("CN/test") == {"entities": [], "relations": [], "events": ["subtype"]}
    assert fields("R/test") == {"entities": [], "relations": []}


def test_what_segmentation_and_each_scheme_lose(split):
    def left(record):
        check_record(record)
        mentions = [entity["text"] for entity in record["entities"]]
        return mentions, len(record["relations"]), len(record["events"][0]["arguments"])

    gold = split("types/test")[0]
    assert left(gold) == (["مراسل", "نا", "مصر", "الوفد"], 1, 3)
    assert left(within_sentences(gold)) == (["مراسل", "نا", "مصر", "الوفد"], 1, 2)
    words = tokenized(gold, Tokenize.named("word"))
    assert left(on_tokens(words)) == (["مراسلنا", "مصر", "الوفد"], 0, 2)
    assert left(on_tokens(words, [["PER", "ORG"]].__contains__)) == left(within_sentences(gold))


def test_a_table_averages_the_seeds_and_counts_lost_gold(folder, split):
    gold = split("types/test")
    reachable = list(map(within_sentences, gold))
    for scheme in ("concat", "wordpiece", "morph"):
        for seed, records in ((1, gold), (2, gold if scheme == "concat" else reachable)):
            (folder / f"out/types/{scheme}.{seed}.jsonl").write_bytes(jsonl(*records))
    result = run_shell(
        f"python {ROOT}/benchmarks/ace_tables.py {folder}/out --encoder - --seed 1 --seed 2 3.8"
    )
    assert "| role | recall | 100.00 ± 0.00 | 90.00 ± 10.00 | 90.00 ± 10.00 |" in result.stdout.decode()


def test_every_run_has_a_valid_recipe(folder, make):
    commands = make("-n ace").stdout.decode()
    writers = re.findall(r"^(\{.*\}) > (\S+)$", commands, re.M)
    assert len({path for _, path in writers}) == commands.count("arie train") == 3 * (6 + 8)
    systems = set()
    for writer in {writer for writer, _ in writers}:
        run_shell(f"{writer} > {folder}/recipe.toml", cwd=ROOT)
        recipe = Recipe.read(folder / "recipe.toml")
        systems.add((recipe.scheme, *(data.edges.training for data in recipe.data)))
    rnns = {(scheme, training) for scheme in ("word", "wordpiece", "morph") for training in ("slbs", "sslbs")}
    assert systems == {("concat",), ("wordpiece",), ("morph",)} | rnns


def test_a_wrong_folder_is_named(folder, make):
    assert "no folder data/Arabic" in make(f"ACE={folder}/data/Arabic {folder}/out/AR/dev.jsonl").stderr
    assert "set ACE" in make(f"ACE= {folder}/out/AR/dev.jsonl").stderr
