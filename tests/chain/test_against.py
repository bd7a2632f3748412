import subprocess
import sys

import pytest

import specbound
from tests.chain.conftest import KIRO, write

DESIGN = KIRO["design.md"]
UNCITED = DESIGN.replace("**Validates: Requirements 1.1, 1.2**\n\n", "")
REMINDER = "An hourly job sends the SMS reminder 24 hours before a loan is due."
OTHER = (
    "# Design\n\n## Build\n\nThe compiler parses each module and emits bytecode.\n\n**Validates: Requirements 1.1**\n"
)


def errors(text, spec, **more):
    return [(one.code, one.requirement) for one in specbound.check(text, against=spec, **more).errors]


@pytest.mark.parametrize(
    "design", [DESIGN, UNCITED, DESIGN.replace("800 ms", "500 ms"), DESIGN.replace("24 hours", "1 day")]
)
def test_a_sound_design_has_no_finding(kiro, design):
    assert specbound.check(design, against=kiro).findings == []


def test_an_unrelated_design_fails_though_its_ids_exist(kiro):
    assert ("requirement-uncovered", "FR-1.2") in errors(OTHER, kiro)


@pytest.mark.parametrize("instead", ["An hourly job cleans the cache.", "SMS reminders are out of scope."])
def test_a_requirement_that_is_left_out_is_named(kiro, instead):
    report = specbound.check(UNCITED.replace(REMINDER, instead).replace("## Reminders", "## Jobs"), against=kiro)
    assert "FR-1.3" in [one.requirement for one in report.findings]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("800 ms", "3 seconds"),
        ("5 MB", "50 MB"),
        ("24 hours", "2 hours"),
        ("1.1, 1.2", "1.1, 1.2, 7.4"),
        ("refuses a loan", "grants a loan"),
    ],
)
def test_a_fault_is_an_error_on_its_line(kiro, right, wrong):
    design = DESIGN.replace(right, wrong)
    lines = [design.splitlines()[one.line - 1] for one in specbound.check(design, against=kiro).errors if one.end]
    assert len(lines) == 1 and wrong in lines[0]


def test_another_figure_than_the_one_asked_for_is_at_least_a_warning(kiro):
    report = specbound.check(DESIGN.replace("holds 3 tools", "holds 10 tools"), against=kiro)
    assert any("10 tools" in one.message for one in report.findings)


def test_our_own_design_is_held_to_its_folder(ours):
    design = (ours / "design.md").read_text(encoding="utf-8")
    assert errors(design, ours) == []
    paying = specbound.check(design.replace("## Security", "Members pay online by card.\n\n## Security"), against=ours)
    assert "non-goal-violated" in {one.code for one in paying.findings}
    assert errors(design.replace("- Ensures that searches must answer within 800 ms [2].\n", ""), ours) == [
        ("requirement-uncovered", "NFR-1")
    ]


def test_a_plain_request_will_do_and_select_narrows(tmp_path):
    brief = (
        write(tmp_path, {"brief.md": "Uploads must be at most 5 MB. Members must be able to renew a loan."})
        / "brief.md"
    )
    design = "Uploads can be up to 50 MB."
    found = {one.code for one in specbound.check(design, against=brief).findings}
    assert found >= {"decision-violated", "requirement-uncovered"}
    assert {code for code, _ in errors(design, brief, select="decision-violated")} == {"decision-violated"}


def test_without_meaning_it_says_what_was_skipped(kiro):
    report = specbound.check(UNCITED, against=kiro, meaning=False)
    assert report.passed and not report.complete


def test_the_command_loads_no_heavy_library(kiro):
    program = (
        "import sys; from specbound.cli import main; status = main(sys.argv[1:]);"
        "assert not {'dspy', 'mlflow', 'torch'} & set(sys.modules); print('status', status)"
    )
    write(kiro, {"design.md": DESIGN.replace("5 MB", "50 MB")})
    command = [sys.executable, "-c", program, "check", kiro / "design.md", "--against", kiro, "--github"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "::error file=" in printed and printed.endswith("status 1\n")


def test_a_spec_without_requirements_is_refused(kiro, tmp_path, cli):
    done = cli("check", kiro / "design.md", "--against", write(tmp_path / "empty", {"notes.txt": "x"}))
    assert done.status == 2 and "empty" in done.err
