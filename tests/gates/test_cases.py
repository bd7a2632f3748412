import json

import pytest

from specbound.metrics.checking import check
from specbound.metrics.gates.catalogue import GATES
from tests.gates.tables import CASES, FOLDER

REPORTED = [
    json.loads(line)
    for path in sorted(FOLDER.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
# With no reviewer, the small models may warn wrongly of these. `test_meaning.py` holds how often.
OF_MEANING = {
    "non-goal-violated",
    "decision-violated",
    "forbidden-content",
    "requirement-uncovered",
    "unsupported-claim",
    "contradicted-claim",
}
KNOWN_MISS = pytest.mark.xfail(strict=True, reason="Neither code nor the embedded models settle this case.")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_near_miss(case):
    findings = check(case.text, select=[case.code], **case.given).findings

    findings = [one for one in findings if case.is_flagged or one.severity == "error" or one.code not in OF_MEANING]
    spans = [case.text[finding.start : finding.end] for finding in findings]
    assert bool(findings) == case.is_flagged, spans
    assert case.at is None or case.at in spans
    assert all(finding.code == case.code and finding.message and finding.hint for finding in findings)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["why"], marks=[KNOWN_MISS] if "missed" in case else []) for case in REPORTED]
)
def test_reported_fault(case):
    given = {key: case.get(key) for key in ("evidence", "request", "select")}
    report = check(case["text"], case["contract"], **given)

    exact = [one for one in report.findings if one.code not in OF_MEANING or one.code in case["expect"]]
    findings = [*exact, *report.errors] if "select" in case else report.errors
    assert {finding.code for finding in findings} == set(case["expect"])
    assert "at" not in case or case["at"] in [case["text"][finding.start : finding.end] for finding in findings]


def test_every_gate_has_near_misses_in_both_directions():
    codes = set(GATES) - {"not-checked"}  # It reports on the others, so it cannot be selected alone.
    assert {(case.code, case.is_flagged) for case in CASES} == {(code, way) for code in codes for way in (True, False)}
