"""Training, on sentences written here. A tiny random encoder stands in for a pretrained one."""

import random

import orjson
import pytest
import torch
from conftest import jsonl, run_shell
from tiny_training import DOCTORS, DRUGS, GOLD, prepare, tiny_recipe

from arie.errors import ArieError
from arie.nn.low_rank import LowRankLinear
from arie.records import check_record
from arie.runtime.loading import Bundle
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend, load_network
from arie.schema import Schema
from arie.steps import Tokenize
from arie.training import loop, objective, run
from arie.training.augment import Augmenter
from arie.training.evaluation import predict
from arie.training.recipe import Augment


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("training"))


def test_fine_tuning_learns_new_labels_offline(folder):
    trained = run_shell(
        "HF_HUB_OFFLINE=1 arie train gold.jsonl --init fast --output tuned", cwd=folder
    ).records
    held_out = orjson.loads((folder / "tuned/report.json").read_bytes())["held_out"]["graph"]
    (folder / "dev.jsonl").write_bytes(jsonl(*(GOLD[number] for number in held_out)))
    scored = run_shell("arie extract --model tuned dev.jsonl | arie score dev.jsonl", cwd=folder).records
    assert len(held_out) == 2
    assert [row | {"schema": "graph"} for row in scored] == [
        row | {"signature": scored[0]["signature"]} for row in trained
    ]
    assert {row["f1"] for row in trained} == {100}
    assert (
        "already there" in run_shell("arie train gold.jsonl --init fast --output tuned", cwd=folder).refusal()
    )


def test_deltas_are_fetched_once_by_parallel_runs(folder):
    precision = "int8" if torch.cpu.get_capabilities().get("avx2") else "fp32"
    rows = run.train(tiny_recipe(folder, rank=4, precision=precision), folder / "adapted", "cpu", threads=1)
    assert {row["f1"] for row in rows} == {100}
    serial = run_shell("arie extract --model adapted gold.jsonl", cwd=folder).stdout
    extract = "ARIE_CACHE=cache arie extract --model adapted/deltas gold.jsonl"
    result = run_shell(f"for n in 1 2 3; do {extract} > out$n & done; wait; cat out1 out2 out3", cwd=folder)
    assert (result.stdout, result.stderr) == (serial * 3, "")
    assert len([path for path in (folder / "cache").iterdir() if path.is_dir()]) == 1


@pytest.mark.parametrize(("precision", "rank"), [("fp32", 0), ("bf16", 0), ("bf16", 4)])
def test_a_resumed_run_equals_an_unbroken_one(folder, tmp_path, monkeypatch, precision, rank):
    class Stop(Exception):
        pass

    def stop_instead_of_exporting(network, *_):
        raise Stop(network.state_dict())

    def final_state(output):
        with pytest.raises(Stop) as stop:
            run.train(recipe, tmp_path / output, "cpu", threads=1)
        return stop.value.args[0]

    def dying_loss(*arguments, loss=objective.joint_loss, steps=iter(range(5))):  # noqa: B008
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return loss(*arguments)

    recipe = tiny_recipe(
        folder, rank, precision=precision, epochs=3, average=0.5, consistency=0.5, evaluations=2
    )
    recipe.augment = Augment(0.5, 0.5, ["PER"])
    monkeypatch.setattr(run, "export_bundle", stop_instead_of_exporting)
    monkeypatch.setattr(run, "save_deltas", stop_instead_of_exporting)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    unbroken = final_state("unbroken")
    with monkeypatch.context() as patch:
        patch.setattr(objective, "joint_loss", dying_loss)
        with pytest.raises(KeyboardInterrupt):
            run.train(recipe, tmp_path / "broken", "cpu", threads=1)
    assert (tmp_path / "broken/checkpoint.safetensors").exists()
    torch.testing.assert_close(final_state("broken"), unbroken, rtol=0, atol=0)

    recipe.seed += 1
    with pytest.raises(ArieError, match="another recipe"):
        run.train(recipe, tmp_path / "broken", "cpu", threads=1)


def test_a_batch_that_does_not_fit_is_taken_in_parts(folder, tmp_path, monkeypatch):
    def small_card(network, encoded, batch, predicted_nodes, loss=objective.joint_loss):
        if len(batch) > 1:
            raise torch.OutOfMemoryError
        return loss(network, encoded, batch, predicted_nodes)

    def first_gradient():
        def stop(weights, *_, **__):
            raise StopIteration([weight.grad for weight in weights])

        monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", stop)
        with pytest.raises(StopIteration) as stopped:
            run.train(
                tiny_recipe(folder, dropout=0, encoder_dropout=0, precision="fp32"),
                tmp_path,
                "cpu",
                threads=1,
            )
        return stopped.value.value

    whole = first_gradient()
    monkeypatch.setattr(objective, "joint_loss", small_card)
    torch.testing.assert_close(first_gradient(), whole, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_agrees_with_the_export(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    bundle, tokenize = Bundle("fast", "cpu"), Tokenize.named("clitic")
    texts = ["اعتقلت الشرطة المصرية صحفيا بالقاهرة", "نعم", "وصل الوفد إلى تونس"]
    records = [{"id": text, "text": text} for text in texts]
    backend = TorchBackend(load_network(bundle.runnable, bundle.config).to(device))

    def sure_scores(model):
        return {
            (record["id"], *(item.get(key) for key in ("start", "end")), label): score
            for record in predict(model, "graph", tokenize, records)
            for item in record["nodes"]
            for label, score in item["scores"].items()
            if score > 0.5
        }

    exported = sure_scores(bundle.model)
    assert len(exported) >= 7
    assert sure_scores(Model(bundle.config, bundle.splitter, backend)) == pytest.approx(exported, abs=0.1)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 training needs x86")
def test_int8_products_follow_the_float_ones():
    torch.manual_seed(0)
    layer, inputs = LowRankLinear(torch.nn.Linear(64, 48), 4), torch.randn(2, 5, 64, requires_grad=True)
    torch.nn.init.normal_(layer.up, std=0.1)

    def output_and_gradient():
        output = layer(inputs)
        return output, *torch.autograd.grad(output.square().sum(), inputs)

    exact = output_and_gradient()
    torch.testing.assert_close(layer.merged()(inputs), exact[0])
    layer.use_int8(inputs.detach().abs().amax((0, 1)))
    for approximate, wanted in zip(output_and_gradient(), exact, strict=True):
        assert 0 < (approximate - wanted).norm() / wanted.norm() < 0.03


def test_augmentation_keeps_offsets_true():
    augmenter, generator = Augmenter(Augment(0.5, 1.0, ["PER"]), GOLD), random.Random(0)
    plain = str.maketrans("أى", "اي")
    changed = 0
    for record in GOLD:
        new = augmenter(record, generator)
        check_record(new)
        doctor, drug, _ = (new["text"][e["start"] : e["end"]].translate(plain) for e in new["entities"])
        assert doctor in [name.translate(plain) for name in DOCTORS]
        assert drug == DRUGS[record["id"] % 4].translate(plain)
        changed += new["text"] != record["text"]
    assert changed > 5


def test_a_schema_is_inferred_and_stored():
    schema = Schema.infer(GOLD)
    assert schema.entities == ("DRUG", "PER", "REMEDY")
    assert schema.allows("entity", "PER", "USES", "DRUG")
    assert not schema.allows("entity", "DRUG", "USES", "PER")
    assert Schema.from_json(schema.to_json()) == schema


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("seed = ", "line 1"),
        ("[optimizer]\nepoch = 1", "unknown key 'epoch'"),
        ('seed = "a"', "type int"),
        ("", "give gold"),
        ('[distil]\nteacher = "fast"', "give the teacher some text"),
    ],
)
def test_bad_recipes(shell, tmp_path, recipe, cause):
    (tmp_path / "r.toml").write_text(recipe + "\n")
    assert cause in shell("arie train r.toml --output out").refusal()
