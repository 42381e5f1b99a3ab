"""`extract --ray` on a real cluster of two nodes, on loopback."""

import os
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import BIN, ROOT, jsonl

NEWS = (ROOT / "examples/news.txt").read_text().splitlines()


@pytest.fixture
def cluster(monkeypatch):
    with tempfile.TemporaryDirectory(prefix="ray") as home:  # short, for the sockets' paths
        # Without this file Ray asks cloud metadata services where it is, even with its statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        monkeypatch.setenv("HOME", home)
        monkeypatch.setenv("RAY_TMPDIR", home)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too, this means loopback
        nodes = pytest.importorskip("ray.cluster_utils").Cluster()
        try:
            for _ in range(2):
                nodes.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
            yield nodes
        finally:
            nodes.shutdown()


def actors(cluster):
    import psutil  # Ray brings its own

    raylets = [node.all_processes["raylet"][0].process.pid for node in cluster.list_all_nodes()]
    children = [child for pid in raylets for child in psutil.Process(pid).children(recursive=True)]
    return [child.pid for child in children if "MapWorker" in " ".join(child.cmdline())]


def test_a_killed_worker_loses_nothing(cluster, shell, tmp_path):
    # Spaces make many batches out of little work.
    records = [{"text": NEWS[n % 3] + " " * 10_000, "note": [n, None, "x"][n % 3]} for n in range(240)]
    (tmp_path / "in.jsonl").write_bytes(jsonl(*records))
    command = [BIN / "arie", "extract", "--ray", cluster.address, "in.jsonl"]
    with (
        (tmp_path / "errors").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, cwd=tmp_path) as process,
    ):
        first = process.stdout.readline()
        assert first, (tmp_path / "errors").read_text()
        os.kill(actors(cluster)[0], signal.SIGKILL)
        rest = process.stdout.read()
    assert process.returncode == 0, (tmp_path / "errors").read_text()
    assert first + rest == shell("arie extract in.jsonl").stdout


def test_an_unreachable_cluster_is_one_line(shell):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = shell(f"arie extract --ray 127.0.0.1:{closed.getsockname()[1]}", NEWS[0])
    assert "no cluster there" in result.refusal()
