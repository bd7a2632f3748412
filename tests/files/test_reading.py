"""Files as tools export them, from the file to the requirements. The expected results are model-labelled.

In `reading.jsonl`, `live` must be asked for, `dead` must not, and `kept` may also be a non-goal.
"""

import json
import re
from pathlib import Path

import pytest

import specbound

FOLDER = Path(__file__).parent
CASES = [json.loads(line) for line in (FOLDER / "reading.jsonl").read_text(encoding="utf-8").splitlines()]


def finalize(request):
    return specbound.finalize(request, model="none")


def having(pattern, texts):
    return [text for text in texts if re.search(pattern, text, re.IGNORECASE | re.DOTALL)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']}: {case['why']}")
def test_a_file_is_read_as_its_author_meant_it(case):
    result = finalize(FOLDER / "cases" / case["file"])
    made = result.requirements
    items = [*made.functional_requirements, *made.non_functional_requirements]
    live = [*(item.description for item in items), *made.constraints, *made.dependencies]
    criteria = [criterion.description for criterion in made.acceptance_criteria]
    places = {"live": live, "kept": live + made.non_goals, "non_goals": made.non_goals, "criteria": criteria}

    def about(pattern):
        return [item for item in items if having(pattern, [item.description])]

    for name, texts in places.items():
        assert [pattern for pattern in case.get(name, []) if not having(pattern, texts)] == [], texts
    assert [text for pattern in case.get("dead", []) for text in having(pattern, live)] == []
    for id_, pattern in case.get("ids", {}).items():
        assert having(rf"(^|-){id_}$", [item.id for item in about(pattern)])
    for pattern, priority in case.get("priority", {}).items():
        assert priority in [item.priority for item in about(pattern)]
    for pattern, target in case.get("targets", {}).items():
        assert pytest.approx(target) in [getattr(item, "target", None) for item in about(pattern)]
    assert len(live) <= case.get("most", len(live)), live
    assert bool(made.contradiction) == case.get("conflict", bool(made.contradiction))
    assert all(result.source[one.start : one.end] == one.text for one in result.statements)


@pytest.mark.parametrize("name", ["jira.csv", "formats.xlsx", "wiki.html", "numbered.docx", "t.pdf", "prd.md"])
def test_the_text_of_a_result_reads_the_same_again(name):
    first = finalize(FOLDER / "cases" / name)
    assert finalize(first.source).items == first.items


@pytest.mark.parametrize(
    ("folder", "ids"),
    [
        ("kiro", "FR-1.1 FR-1.2 FR-1.3 FR-1.5 FR-2.1 FR-2.2 FR-3.1 FR-3.2 FR-4.1 FR-4.2 FR-1 NG-1"),
        ("kiro-bugfix", "FR-2.1 FR-2.2 FR-3.1"),
        ("kiro-translated", "FR-1.1 FR-1.2 FR-2.1"),
        (
            "speckit",
            "FR-001 FR-002 FR-003 FR-003.1 FR-003.1a FR-004 FR-UI-001 FR-006 FR-007 FR-008 FR-009 NFR-001 SC-001 NG-1",
        ),
        ("speckit-translated", "FR-001 FR-002 SC-001"),
        ("openspec", "NG-1 two-factor-auth-must-be-offered-to-all-users empty-body AUTH-3"),
    ],
)
def test_a_tools_folder_gives_its_requirements_with_their_ids(folder, ids):
    result = finalize(FOLDER / "specs" / folder)
    found = [item.id if folder == "speckit" else item.id.replace("NFR", "FR") for item in result.items]

    assert found == ids.split()
    assert finalize(result.source).items == result.items


def test_scenarios_are_criteria_and_a_story_is_the_reason():
    change, feature, story = (finalize(FOLDER / "specs" / name) for name in ("openspec", "speckit", "kiro"))

    assert change.items[1].criteria == [
        "OTP: GIVEN a user, WHEN they log in, THEN show: a field; a button; AND focus it",
        "Prose: The user sees it.",
    ]
    assert "Given a tool, When I scan, Then it is mine" in [
        criterion.description for criterion in feature.requirements.acceptance_criteria
    ]
    assert "Catalogue service" in " ".join(feature.requirements.assumptions)
    assert story.items[0].rationale == "As a user, I want to log in, so that I am known."


def test_a_folder_of_several_specs_names_them():
    with pytest.raises(specbound.SpecboundError, match=r"Name one of: .*kiro.*openspec"):
        finalize(FOLDER / "specs")


def test_what_is_withdrawn_or_struck_is_in_view():
    result = finalize(FOLDER / "cases" / "struck.md")
    found = [(one.code, result.source[one.start : one.end]) for one in result.findings]

    assert found == [("withdrawn", "~~Customers can pay by cheque.~~"), ("struck-text", "~~5~~")]
    assert [one.text for one in result.statements if one.withdrawn] == ["~~Customers can pay by cheque.~~"]


def test_much_explanation_is_set_aside():
    rules = "".join(f"- REQ-{number}: The gate shall record event E{number}.\n" for number in range(90))
    story = " ".join(f"Guards open gate G{number} by hand and write it down." for number in range(25))
    result = finalize(f"# Yard\n\n## History\n\n{story} Plates must be blurred.\n\n## Requirements\n\n{rules}")

    assert [item.text for item in result.items if "gate shall" not in item.text] == ["Plates must be blurred."]


def test_a_dot_before_three_digits_is_pointed_out():
    assert "ambiguous-figure" in [one.code for one in finalize("Search must answer within 1.500 ms.").findings]
    assert "ambiguous-figure" not in [one.code for one in finalize("Uptime must be 99.999%.").findings]
