"""Each tagger, the staged network, ConNER and distillation: trained, exported, and run through the pipe."""

import pytest
import torch
from conftest import jsonl, run_shell
from tiny_training import GOLD, prepare, tiny_recipe

from arie.errors import ArieError
from arie.runtime import windows
from arie.runtime.loading import Bundle
from arie.runtime.torch_backend import load_network
from arie.training import run, translation
from arie.training.pretrained import load_pretrained
from arie.training.recipe import Data, Distil, Recipe, Translation
from arie.training.vocabulary import add_words

PIPE = "arie segment {0} | arie tokenize | arie tag-nodes {1} | arie classify-edges | arie decode"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("systems"))


@pytest.fixture(scope="module")
def teacher(folder):
    """It has a second head on the same texts, which then share the encoder's pass."""
    people = [{"id": r["id"], "text": r["text"], "entities": r["entities"][:1]} for r in GOLD]
    (folder / "people.jsonl").write_bytes(jsonl(*people))
    recipe = tiny_recipe(folder, predicted_nodes=True)
    recipe.data.append(Data("people", [str(folder / "people.jsonl")]))
    assert {row["f1"] for row in train(recipe, folder / "teacher")} == {100}
    return folder / "teacher"


def train(recipe, output, threads=1):
    return run.train(recipe, output, "cpu", threads)


def scores(folder, models, gold="gold.jsonl"):
    rows = run_shell(f"{PIPE.format(gold, models)} | arie score {gold}", cwd=folder).records
    return {row["f1"] for row in rows}


def entities_only(folder, name, change):
    records = [{"id": r["id"], "text": r["text"], "entities": change(r["entities"])} for r in GOLD]
    (folder / name).write_bytes(jsonl(*records))
    return [str(folder / name)]


def test_a_head_per_type_nests_a_type_in_itself(folder):
    gold = entities_only(folder, "nested.jsonl", lambda es: [*es[:2], es[2] | {"type": "DRUG"}])
    recipe = tiny_recipe(folder)
    recipe.data = [Data(train=gold, tagger="per-type")]
    train(recipe, folder / "typed")
    assert Bundle(str(folder / "typed")).config.heads["graph"].chain_labels == ["DRUG", "DRUG", "PER"]
    assert scores(folder, "--model typed", "nested.jsonl") == {100}


def test_the_span_tagger_finds_the_outermost_layer(folder, capsys):
    recipe = tiny_recipe(folder, epochs=30)
    recipe.data = [Data(train=entities_only(folder, "deep.jsonl", list), tagger="span")]
    train(recipe, folder / "spans")
    assert "cannot learn 18 mentions that are nested too deeply" in capsys.readouterr().err
    entities_only(folder, "outer.jsonl", lambda es: es[::2])
    assert scores(folder, "--model spans", "outer.jsonl") == {100}


def test_a_staged_network_and_an_ensemble(folder, teacher):
    recipe = tiny_recipe(folder, rank=2, precision="fp32")
    recipe.network.staged = True
    train(recipe, folder / "staged")
    assert scores(folder, "--model staged") == scores(folder, "--model staged --model teacher") == {100}
    assert "share no schema" in run_shell("arie extract --model staged --model fast", "نص", folder).refusal()


def test_parts_of_speech_reach_the_tagger(folder, monkeypatch):
    """Here the tags give the answer away, so a model that is then told none must fail."""
    telling = {"on": True}
    people = {word for r in GOLD for word in r["text"][4 : r["entities"][0]["end"]].split()}
    monkeypatch.setattr(
        windows, "part_of_speech_tagger", lambda: lambda w: str(telling["on"] and w in people)
    )
    recipe = tiny_recipe(folder)
    recipe.network.parts_of_speech, recipe.scheme = True, "word"
    recipe.data = [Data(train=entities_only(folder, "who.jsonl", lambda es: es[:1]))]
    assert {row["f1"] for row in train(recipe, folder / "tagged")} == {100}
    model = Bundle(str(folder / "tagged"), "cpu").model
    record = {"text": "وصف كريم", "sentences": [[0, 8]], "tokens": [[0, 3], [4, 8]]}
    told = model.backend.encode([*model.windows(record)])[0][0]
    telling["on"] = False
    assert abs(told - model.backend.encode([*model.windows(record)])[0][0]).max() > 0.01


def test_a_student_learns_every_head_from_text_alone(folder, teacher):
    (folder / "raw.txt").write_text("".join(record["text"] + "\n" for record in GOLD))
    recipe = tiny_recipe(folder, epochs=40)
    recipe.data, recipe.distil = [], Distil(str(teacher), [str(folder / "raw.txt")])
    recipe.network.width = 24
    train(recipe, folder / "student", threads=2)
    assert scores(folder, "--model student") == {100}
    assert scores(folder, "--model student --schema people", "people.jsonl") == {100}


def test_a_frozen_encoder_stays_and_layers_can_be_dropped(folder, teacher):
    recipe = Recipe(str(teacher), data=[Data("people", [str(folder / "people.jsonl")])])
    recipe.optimizer.frozen, recipe.optimizer.epochs = True, 1
    heads = {"people": Bundle(str(teacher)).config.heads["people"]}
    before, _, _ = run.starting_point(recipe, heads, Bundle(str(teacher)))
    train(recipe, folder / "frozen")
    after, _, _ = run.starting_point(recipe, heads, Bundle(str(folder / "frozen")))
    assert torch.equal(after.encoder.norm.weight, before.encoder.norm.weight)
    assert not torch.equal(after.head("people").tags.emit.weight, before.head("people").tags.emit.weight)

    recipe.encoder.keep_layers = 1
    smaller, config, _ = run.starting_point(recipe, heads, Bundle(str(teacher)))
    kept = smaller.encoder.state_dict()
    assert config.transformer["num_hidden_layers"] == len(smaller.encoder.transformer.encoder.layer) == 1
    assert all(torch.equal(value, before.encoder.state_dict()[name]) for name, value in kept.items())


LATIN = str.maketrans("وصفسميرلىحدكهنبقاءأ", "wcfsmyrleHdkhnbqaoi".lower())


def transliterate(texts):
    """Stands in for a translation model: the words come back in other letters and the other order."""
    return [" ".join(reversed(text.translate(LATIN).split())) for text in texts]


def test_placeholders_carry_spans_into_the_translation():
    record = dict(GOLD[1])
    translation.add_translations([record], transliterate)
    text, entities = record["translation"].values()
    assert text == "ims bnslyn dwao hdad lyle wcf"
    assert {e["id"]: text[e["start"] : e["end"]] for e in entities} == {"n": "bnslyn dwao", "p": "hdad lyle"}


def test_translation_consistency_teaches_an_unlabelled_language(folder, monkeypatch):
    source = [dict(record) for record in GOLD]
    translation.add_translations(source, transliterate)
    (folder / "source.jsonl").write_bytes(jsonl(*({"id": r["id"]} | r["translation"] for r in source)))
    candidates = entities_only(folder, "candidates.jsonl", lambda es: [e | {"type": "ANY"} for e in es])
    entities_only(folder, "target.jsonl", lambda es: es[::2])
    monkeypatch.setattr(translation, "load_translator", lambda *_: transliterate)

    def recall(name, options):
        recipe = tiny_recipe(folder, epochs=30, consistency=0.1, evaluations=1)
        recipe.data, recipe.translation = [Data(train=[str(folder / "source.jsonl")])], options
        train(recipe, folder / name)
        command = f"arie extract --model {name} target.jsonl | arie score target.jsonl"
        return run_shell(command, cwd=folder).records[0]["recall"]

    assert recall("alone", Translation()) + 50 < recall("conner", Translation(candidates, model="any"))
    with pytest.raises(ArieError, match='no "translation"'):
        recall("refused", Translation(candidates))


def test_common_words_become_one_subword():
    bundle = Bundle("fast")
    network, config = load_network(bundle.runnable, bundle.config), bundle.config
    before, texts = bundle.splitter.tokenizer, ["بنسلين وبنسلين بنسلين أنسولين بنسلين في"]
    after = add_words(network, config, before, texts, 1)
    pieces = before.encode("بنسلين", add_special_tokens=False).ids
    assert after.encode("بنسلين", add_special_tokens=False).ids == [before.get_vocab_size()]
    assert after.encode("أنسولين في").ids == before.encode("أنسولين في").ids
    rows = network.encoder.transformer.get_input_embeddings().weight
    assert len(rows) == config.transformer["vocab_size"]
    torch.testing.assert_close(rows[-1], rows[pieces].mean(0))


@pytest.mark.parametrize("rate", [0.0, 1e-2])
def test_word_embeddings_learn_only_at_their_own_rate(folder, tmp_path, monkeypatch, rate):
    def stop(network, *_):
        raise StopIteration(network.encoder.transformer.get_input_embeddings().weight.detach())

    recipe = tiny_recipe(folder, epochs=1, evaluations=0, encoder_rate=0.0, embedding_rate=rate)
    before, _ = load_pretrained(recipe.encoder)
    monkeypatch.setattr(run, "export_bundle", stop)
    with pytest.raises(StopIteration) as stopped:
        train(recipe, tmp_path)
    assert torch.equal(stopped.value.value, before.get_input_embeddings().weight) == (rate == 0)
