"""The README's and the walk-through's examples run as they are written, and every link leads somewhere."""

import csv
import re

from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "arie/models/MODEL_CARD.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def run_page(shell, page):
    script = "".join(block for block in blocks(page, "sh") if not block.startswith("make"))
    result = shell(f"set -e; ln -s {ROOT}/examples .\n{script}")
    assert result.status == 0, result.stderr
    return result.stdout.decode()


def test_the_readme(shell):
    assert "[اعتقلت Arrest-Jail]" in run_page(shell, "README.md")
    for page in ("README.md", "docs/python.md"):
        assert "الوفد" in shell("python -", blocks(page, "python")[0]).stdout.decode()


def test_the_walk_through_gives_its_table(shell, tmp_path):
    run_page(shell, "docs/walkthrough.md")
    header, *rows = re.findall(r"^\| (.*) \|$", (ROOT / "docs/walkthrough.md").read_text(), re.M)
    with (tmp_path / "build/demo/arrests.csv").open(encoding="utf-8-sig") as table:
        written = [[row[name] for name in header.split(" | ")] for row in csv.DictReader(table)]
    assert written == [[cell.strip() for cell in row.split("|")] for row in rows]


def test_links():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert len(links) > 30
    assert [link for page, link in links if not (page.parent / link).exists()] == []
