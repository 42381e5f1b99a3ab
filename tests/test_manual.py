import pytest
from conftest import BIN, ROOT

import arie
from arie.cli.main import COMMANDS
from arie.cli.manual import pages


def test_the_man_pages_are_current():
    """If this fails, run `make man`."""
    assert {path.name: path.read_text() for path in (ROOT / "man").iterdir()} == pages()


def test_every_command_has_an_example():
    assert len(pages()) == len(COMMANDS) + 1
    assert [name for name, page in pages().items() if "Example" not in page] == []


@pytest.mark.parametrize("script", ["arie", *sorted(path.name for path in (ROOT / "bin").iterdir())])
def test_version(shell, script):
    assert shell(f"{BIN / script} --version").stdout.decode() == f"arie {arie.__version__}\n"


def test_completion(shell):
    result = shell('_ARIE_COMPLETE=bash_complete COMP_WORDS="arie tokenize --scheme w" COMP_CWORD=3 arie')
    assert result.stdout.split() == [b"plain,wordpiece", b"plain,word"]
