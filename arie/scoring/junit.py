"""Gates as JUnit XML, which CI services show as tests."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from arie.records import Record
from arie.scoring.gates import Verdict, whole_rows
from arie.scoring.scores import COUNTS, METRICS
from arie.scoring.tables import printable


def as_junit(rows: Sequence[Record], verdicts: Sequence[Verdict]) -> bytes:
    """A test for each gate, and a passing one for each task without a gate, to carry its figures."""
    by_task, gated = whole_rows(rows), {verdict.task for verdict in verdicts}
    cases = [
        *verdicts,
        *(Verdict(task, f"{task} is scored", True, "") for task in by_task if task not in gated),
    ]
    totals = {"tests": str(len(cases)), "failures": str(sum(not c.passed for c in cases)), "errors": "0"}
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="arie score", skipped="0")
    properties = SubElement(suite, "properties")
    SubElement(properties, "property", name="signature", value=printable(rows[0]["signature"]))
    for task, name, passed, detail in cases:
        case = SubElement(suite, "testcase", classname=f"arie.score.{task}", name=printable(name), time="0")
        if not passed:
            SubElement(case, "failure", message=printable(detail), type="gate").text = printable(detail)
        figures = ", ".join(f"{key} {printable(by_task[task][key])}" for key in METRICS + COUNTS)
        SubElement(case, "system-out").text = f"{printable(detail)}\n{figures}".strip()
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"
