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


@pytest.mark.parametrize(
    ("code", "asked", "text", "severity"),
    [
        ("greeting", "Plan it", "Hello Fresh, our client, ships meal kits.", "warning"),
        ("greeting", "Plan it", "# Welcome to Acme\nYour laptop is at reception.", "warning"),
        ("greeting", "Plan it", "As your order ships, its status changes.", "warning"),
        ("greeting", "Plan it", "Hello, this is the plan.", "error"),
        ("greeting", "Plan it", "Sure, here is the plan.", "error"),
        ("greeting", "Plan it", "Dear team,\n\nThe plan follows.", "error"),
        ("greeting", "Plan it", "I'm Atlas, your assistant for plans.", "error"),
        ("pipeline-leak", "Plan it", "The feature is sold as an AI assistant.", "warning"),
        ("pipeline-leak", "Plan it", "Where is my draft?", "warning"),
        ("pipeline-leak", "Plan it", "As an AI, I cannot know.", "error"),
        ("pipeline-leak", "Plan it", "Risks were missing from my previous draft.", "error"),
        ("domain-incomplete", "Define the primary endpoint for our trial", "It is survival.", "warning"),
        ("domain-incomplete", "Plan a party to thank the incident response team", "Buy cake.", "warning"),
        ("domain-incomplete", "Write an incident response plan", "Fix it.", "error"),
        ("off-topic", "", "## Plan\nUnchanged from today.\n## Risks\nUnchanged from today.", "warning"),
        ("off-topic", "", "Set RATE_LIMIT_MAX_BURST_PER_KEY_PER_SECOND to tune it.", "warning"),
        ("off-topic", "", "A shard owns (low, high] of the ring.", "warning"),
        ("off-topic", "", 'Patients book online"}]}', "error"),
        ("off-topic", "", "Patients book online. " * 3, "error"),
        ("no-steps", "", "## 1. Ask for a key\nThe desk has one.\n## 2. Use it\nIt opens the door.", "warning"),
        ("term-not-allowed", "", "Report p10 and p80 latency.", "warning"),
        ("term-not-allowed", "", "Typos are P10, or p4.", "error"),
        ("no-steps", "", "## Key\nThe desk has one.", "error"),
        ("no-risks", "", "## Risiken\nDie Dateien können auf dem Weg verloren gehen.", "warning"),
    ],
)
def test_a_rule_on_words_fails_a_document_only_where_it_is_near_certain(code, asked, text, severity):
    contract = {
        "completeness": True,
        "required_sections": ["Plan", "Risks"],
        "allowed_terms": ["P1"],
        "strict_lexicon": True,
    }

    assert {one.severity for one in check(text, contract, request=asked, select=[code]).findings} == {severity}


def test_a_persons_how_to_may_be_prose():
    text = "Unplug the router and wait. Plug it in again, and hold the button until the light is amber."

    assert check(text, {"request_type": "HOWTO_POLICY"}, request="How do I reset the router?").passed


def test_every_gate_has_near_misses_in_both_directions():
    codes = set(GATES) - {"not-checked"}  # It reports on the others, so it cannot be selected alone.
    assert {(case.code, case.is_flagged) for case in CASES} == {(code, way) for code in codes for way in (True, False)}


@pytest.mark.parametrize(
    "asked", ["Write code to parse a CSV file", "Implement a class for caching", "Migrate the orders table to Postgres"]
)
def test_a_plain_request_for_code_or_a_migration_has_its_needs(asked):
    assert check("Some words.", {"completeness": True}, request=asked, select=["domain-incomplete"]).findings
