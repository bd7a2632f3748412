"""Small requests with their right results, on rules and the encoder."""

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
    for phrase, kind in case.get("kinds", {}).items():
        assert [one.kind for one in result.statements if phrase in one.text] == [kind]
    if "status" in case:
        assert result.status in case["status"]
    if "pii" in case:
        assert bool(requirements.meta.pii) == case["pii"]
