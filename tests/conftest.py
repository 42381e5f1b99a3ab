import os
import subprocess
import sys
from pathlib import Path

import orjson
import pytest

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


class Result:
    def __init__(self, process):
        self.status, self.stdout, self.stderr = process.returncode, process.stdout, process.stderr.decode()

    @property
    def records(self):
        assert self.status == 0, self.stderr
        return self.written

    @property
    def written(self):
        """The records on stdout, whatever the exit status."""
        return [orjson.loads(line) for line in self.stdout.splitlines()]

    def refusal(self):
        """The one line of a run that ended with bad usage or bad input."""
        assert self.status == 2, self.stderr
        assert len(self.stderr.splitlines()) == 1, self.stderr
        return self.stderr


def jsonl(*records):
    return b"".join(orjson.dumps(record) + b"\n" for record in records)


def run_shell(command, stdin=b"", cwd=None):
    """Run a bash pipeline with the installed `arie` first on the path."""
    script = f'set -o pipefail; PATH="{BIN}:$PATH"; {command}'
    data = stdin.encode() if isinstance(stdin, str) else stdin
    return Result(
        subprocess.run(["bash", "-c", script], input=data, capture_output=True, cwd=cwd, timeout=900)
    )


@pytest.fixture
def shell(tmp_path):
    """`shell("arie segment | arie tokenize", stdin)`, in an empty folder."""
    return lambda command, stdin=b"": run_shell(command, stdin, tmp_path)


@pytest.fixture
def morphology_database():
    """camel-tools' databases are GPL, so none is in the repository."""
    if not (path := os.environ.get("ARIE_MORPHOLOGY_DB")):
        pytest.skip("set ARIE_MORPHOLOGY_DB to a camel-tools database")
    return path
