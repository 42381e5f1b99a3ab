import runpy

import pytest
from conftest import ROOT

METRICS = runpy.run_path(ROOT / "benchmarks" / "coreference.py")


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("b_cubed", (4 / 2 + 2 / 2 + 4 / 4) / 8, (5 / 3 + 5 / 4) / 7),
        ("ceaf_e", (4 / 5 + 4 / 8) / 3, (4 / 5 + 4 / 8) / 2),
    ],
)
def test_a_worked_example(metric, precision, recall):
    key, response = ([frozenset(group) for group in side.split()] for side in ("abc defg", "ab cd fghi"))
    found = METRICS["score"](METRICS[metric], [(key, response)])
    assert found[:2] == pytest.approx((100 * precision, 100 * recall))
