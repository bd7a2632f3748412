import pytest

from specbound.metrics import gate_metric
from specbound.metrics.checking import check

COMMENT = "<!-- specbound: ignore forbidden-term it is the vendor's word -->"
CONTRACT = {"forbidden_terms": ["legacy"]}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{COMMENT}\nThe legacy feed.\n\nThe legacy queue.", [4]),
        (f"The legacy feed. {COMMENT}\n\nThe legacy queue.", [3]),
        (f"The legacy feed.\n\n{COMMENT}\n\nThe legacy queue.", [1]),
        (f"- The legacy feed {COMMENT}\n- The legacy queue", [2]),
        (f"| Part |\n|---|\n| legacy feed {COMMENT} |\n| legacy queue |", [4]),
        (f"```\n{COMMENT}\n```\nThe legacy feed.", [4]),
        (f"`{COMMENT}` The legacy feed.", [1]),
        ("<!-- specbound: ignore greeting -->\nThe legacy feed.", [2]),
        (f"The legacy feed.\n\n{COMMENT}", [1]),
    ],
)
def test_a_comment_reaches_one_code_in_one_block(text, lines):
    report = check(text, CONTRACT)

    assert [one.line for one in report.findings] == lines
    assert len(report.skipped) == text.count("legacy") - len(lines)


def test_what_is_absent_is_silenced_by_its_name():
    evidence = [{"source": "requirement", "ref": ref, "snippet": "Riders dock bikes."} for ref in ("FR-1", "FR-12")]

    report = check("Hello.\n\n<!-- specbound: ignore requirement-uncovered FR-12 is deferred -->", evidence=evidence)

    assert [one.requirement for one in report.findings] == ["FR-1"]


def test_a_model_cannot_silence_a_gate():
    text = f"{COMMENT}\nThe legacy feed."

    assert not check(text, CONTRACT, by_model=True).passed
    assert gate_metric(CONTRACT)({}, text).score <= 0.5


def test_what_was_not_checked_cannot_be_silenced():
    text = "<!-- specbound: ignore not-checked -->\nDie Protokolle werden vor der Prüfung gelöscht [1]."

    assert not check(text, evidence=["Die Protokolle werden nach der Prüfung gelöscht."]).passed
