"""Many processes, files that appear whole, and runs that are killed."""

import gzip
import shutil
import signal
import subprocess
import time

import pytest
import torch
from conftest import BIN, ROOT

from arie.runtime import cores
from arie.runtime.loading import Bundle
from arie.runtime.model import Model
from arie.runtime.torch_backend import TorchBackend, load_network
from arie.steps import Tokenize
from arie.training.evaluation import decoded, predict

NEWS = (ROOT / "examples/news.txt").read_text()
LINES = "".join(f"وصل الوفد رقم {number}. وغادر\n" for number in range(3000))


@pytest.mark.parametrize(
    ("command", "text"), [("extract", NEWS * 10), ("segment", LINES)], ids=["extract", "segment"]
)
def test_jobs_give_the_serial_output(shell, command, text):
    serial, parallel = shell(f"arie {command}", text), shell(f"arie-{command} --jobs 2", text)
    assert len(parallel.records) == text.count("\n")
    assert parallel.stdout == serial.stdout


def test_jobs_stop_at_a_bad_record_or_option(shell):
    result = shell("arie segment --jobs 2", LINES.encode() + b"\xff\n" + LINES.encode())
    assert "stdin:3001" in result.refusal()
    assert len(result.written) == 3000
    assert "no model" in shell("arie extract --jobs 2 --model nowhere").refusal()


@pytest.mark.parametrize(
    ("files", "flags", "threads"),
    [
        ({}, "", 16),
        ({"cpu.max": "max 100000"}, "", 16),
        ({"cpu.max": "250000 100000"}, "", 3),
        ({"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", 4),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", 16),
        ({}, "s -j8 --jobserver-auth=3,4", 2),
        ({}, " -j", 1),
    ],
)
def test_threads_respect_limits(monkeypatch, tmp_path, files, flags, threads):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setenv("MAKEFLAGS", flags)
    assert cores.default_threads() == threads


@pytest.mark.parametrize("suffix", ["gz", "xz", "zst"])
def test_compressed_output_reads_back(shell, suffix):
    result = shell(f"arie segment --output a.{suffix} && arie segment a.{suffix} && ls >&2", LINES)
    assert result.stdout == shell("arie segment", LINES).stdout
    assert result.stderr == f"a.{suffix}\n"


def test_a_failed_run_leaves_the_old_output(shell, tmp_path):
    (tmp_path / "out").write_text("old")
    assert "stdin:3001" in shell("arie segment --output out", LINES.encode() + b"\xff").refusal()
    assert (tmp_path / "out").read_text() == "old"
    assert (tmp_path / "out.partial").read_text().count("\n") == 3000
    assert "not a regular file" in shell("mkfifo pipe; arie segment --output pipe").refusal()


def test_resume_after_a_kill(shell, tmp_path):
    command = [BIN / "arie", "segment", "--output", "out.gz"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(LINES[: len(LINES) // 2].encode())
        process.stdin.flush()
        while not (tmp_path / "out.gz.partial.json").exists():
            assert process.poll() is None
            time.sleep(0.01)
        assert "another run" in shell("arie segment --output out.gz").refusal()
        process.send_signal(signal.SIGKILL)
    with (tmp_path / "out.gz.partial").open("ab") as partial:
        partial.write(b"half of a write")
    assert not (tmp_path / "out.gz").exists()
    assert "the input has changed" in shell("arie segment --output out.gz --resume", "غير " + LINES).refusal()
    assert shell("arie segment --output out.gz --resume", LINES).records == []
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == shell("arie segment", LINES).stdout


def test_resume_after_a_full_disk(shell, tmp_path):
    (tmp_path / "in.txt").write_text(NEWS * 20)
    shutil.copytree(Bundle("fast").source, tmp_path / "model")
    extract = "arie extract in.txt --model model --output out --resume"
    assert "File too large" in shell(f"ulimit -f 50; {extract}").refusal()
    assert b'"records":0' not in (tmp_path / "out.partial.json").read_bytes()

    assert "an option has changed" in shell(f"{extract} --min-score 0.9").refusal()
    assert "the input has changed" in shell(f"echo وصل >> in.txt; {extract}").refusal()
    (tmp_path / "in.txt").write_text(NEWS * 20)
    config = (tmp_path / "model/config.json").read_text()
    (tmp_path / "model/config.json").write_text(config.replace('"encoder.onnx": "', '"encoder.onnx": "0'))
    assert "the model has changed" in shell(extract).refusal()
    (tmp_path / "model/config.json").write_text(config)
    assert shell(f"{extract} --threads 1 && cat out").stdout == shell("arie extract in.txt").stdout


def test_the_example_makefile(shell, tmp_path):
    (tmp_path / "shards").mkdir()
    for number, line in enumerate(NEWS.splitlines()):
        (tmp_path / f"shards/{number}.txt").write_text(line)
    make = f"HF_HUB_OFFLINE=1 make -s -j8 -f {ROOT}/examples/corpus.mk"
    assert shell(f"arie extract shards/*.txt > gold.jsonl && {make}").status == 0
    assert (tmp_path / "extracted/corpus.jsonl").read_bytes() == (tmp_path / "gold.jsonl").read_bytes()
    assert shell(f"sed -i s/GPE/LOC/g gold.jsonl; {make}").status != 0
    assert not (tmp_path / "extracted/scores.jsonl").exists()


def test_running_out_of_memory_shrinks_the_batch(monkeypatch):
    bundle, tokenize = Bundle("fast"), Tokenize.named("clitic")
    network = load_network(bundle.runnable, bundle.config)
    model = Model(bundle.config, bundle.splitter, TorchBackend(network))
    records = [{"id": 1, "text": NEWS * 2}]

    def spans():
        (record,) = decoded(model, "graph", predict(model, "graph", tokenize, records))
        return [(mention["start"], mention["type"]) for mention in record["entities"] + record["events"]]

    def small_card(windows, encode=network.encode):
        if len(windows) > 2:
            raise torch.OutOfMemoryError
        return encode(windows)

    expected, budget = spans(), model.backend.batch_subwords
    monkeypatch.setattr(network, "encode", small_card)
    assert spans() == expected
    assert model.backend.batch_subwords < budget
