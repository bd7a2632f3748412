"""Small requests with their right results, with no language model."""

import json
from pathlib import Path

import pytest

from tests.requirements.support import finalize

CASES = [json.loads(line) for line in Path(__file__).with_name("requests.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:50])
def test_case(case):
    result = finalize(case["text"])
    requirements = result.requirements

    assert all(result.source[one.start : one.end] == one.text for one in result.statements)
    assert all(one.used_by for one in result.statements if one.kind != "background")
    assert len(requirements.clarifications) <= case.get("most_questions", 3)
    if "conflict" in case:
        assert bool(requirements.contradiction) == case["conflict"]
        assert (result.status == "needs_clarification") == case["conflict"]
    if "quantities" in case:
        found = [[q.value, q.unit, q.comparator] for one in result.statements for q in one.quantities]
        assert sorted(found) == sorted(case["quantities"])
    if "is_asked_about" in case:
        assert [one.statements for one in requirements.clarifications] == [["S1", "S2"]]
    if "status" in case:
        assert result.status in case["status"]
    if "pii" in case:
        assert bool(requirements.meta.pii) == case["pii"]


def test_nearly_every_statement_gets_its_kind():
    """The classifier is fitted, so no one sentence is promised."""
    filed = [
        (kind, next(one.kind for one in finalize(case["text"]).statements if phrase in one.text))
        for case in CASES
        for phrase, kind in case.get("kinds", {}).items()
    ]
    assert sum(wanted == got for wanted, got in filed) >= 0.85 * len(filed)
    assert sum(wanted != got == "background" for wanted, got in filed) <= 0.02 * len(filed)
