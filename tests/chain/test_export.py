import json
import os
import re
import subprocess

import pytest

import specbound
from specbound.api.specs import read_spec
from tests.chain.conftest import write

TOOLS = ["speckit", "kiro", "openspec"]
BRIEF = """# Village tool library

Members can borrow up to 3 tools, so that nobody hoards them.
Members should be able to reserve a *free* tool, or a kit of <b> & [c] grade.
Staff MUST record each return in `loan_log` and in *.csv files.
Searches must answer within 800 ms.

## Constraints
- The budget is at most $200 a month.

## Dependencies
- Payments go through Stripe.

## Out of scope
- No delivery to homes.

## Assumptions
- Every member has a library card.
"""
DESIGN = "# Design\n\n## Overview\n\nOne service.\n\n## Components\n\n- Loans are counted [1, 2]. `rows[1]` is code.\n"
TASKS = "- [x] 1. Count loans [1]\n  - Done when: a fourth is refused\n- [ ] 4. Reserve (FR-2)\n  - Depends on: 1\n"


@pytest.fixture
def folder(tmp_path, cli):
    write(tmp_path, {"brief.md": BRIEF})
    assert cli("finalize", "brief.md", "--model", "none", "--no-trace", "--out", "out").status == 0
    return write(tmp_path / "out", {"design.md": DESIGN, "tasks.md": TASKS})


def items(finalized):
    return {one.id: (one.kind, one.text, one.priority, one.rationale, one.criteria) for one in finalized.items}


@pytest.mark.parametrize("tool", TOOLS)
def test_an_export_reads_back_with_nothing_lost(folder, tmp_path, tool):
    specbound.export(folder, to=tool, out=tmp_path / "new")
    before, after = read_spec(folder).finalized, specbound.finalize(tmp_path / "new", model="none")
    assert {item.kind for item in before.items} >= {"functional", "non_functional", "constraint", "non_goal"}
    assert items(after) == items(before)
    assert after.requirements.assumptions == before.requirements.assumptions
    assert before.requirements.title in after.source


@pytest.mark.parametrize("tool", TOOLS)
def test_hand_edits_and_gaps_in_ids_are_exported(folder, tmp_path, tool):
    edited = (folder / "requirements.md").read_text(encoding="utf-8")
    edited = re.sub(
        r"(?m)^- \*\*FR-1\*\*.*", r"\g<0>\n  - Why: nobody hoards them\n  - Accepted when: a fourth is refused", edited
    )
    write(folder, {"requirements.md": edited + "\n## Constraints\n\n- **CON-7** No data leaves the EU.\n"})
    specbound.update(folder, model="none")
    specbound.export(folder, to=tool, out=tmp_path / "new")
    after = items(read_spec(tmp_path / "new").finalized)
    assert after == items(read_spec(folder).finalized)
    assert after["FR-1"][3:] == ("nobody hoards them", ["a fourth is refused"]) and "CON-7" in after


@pytest.mark.parametrize("tool", TOOLS)
def test_the_design_and_tasks_keep_their_links(folder, tmp_path, tool):
    specbound.export(folder, to=tool, out=tmp_path / "new")
    traced = specbound.trace(tmp_path / "new")
    first, second = traced.tasks
    assert (first.done, first.requirements, first.done_when) == (True, ["FR-1"], "a fourth is refused")
    assert (second.done, second.requirements, second.depends_on) == (False, ["FR-2"], [first.number])
    assert [row.id for row in traced.requirements if row.design] == ["FR-1", "FR-2"]
    assert "[FR-1, FR-2]. `rows[1]`" in read_spec(tmp_path / "new").design


@pytest.mark.parametrize("tool", TOOLS)
def test_another_tools_folder_can_be_exported(kiro, tmp_path, tool):
    specbound.export(kiro, to=tool, out=tmp_path / "new")
    before, after = (specbound.trace(path).requirements for path in (kiro, tmp_path / "new"))
    assert {(row.id, row.text, len(row.tasks)) for row in after} == {
        (row.id, row.text, len(row.tasks)) for row in before
    }


def test_kiro_gets_the_headings_and_graph_that_it_insists_on(folder, cli):
    files = {path.name: path.read_text(encoding="utf-8") for path in specbound.export(folder, to="kiro")}
    headings = re.findall(r"(?m)^## (.*)", files["design.md"])
    assert {"Overview", "Architecture", "Components and Interfaces", "Data Models"} <= {*headings}
    graph = json.loads(files["tasks.md"].split("```")[1].removeprefix("json"))
    assert graph == {"waves": [{"id": 0, "tasks": ["1"]}, {"id": 1, "tasks": ["4"]}]}


def test_it_goes_where_the_tool_looks(folder, tmp_path, cli):
    write(tmp_path, {"app/.specify/feature.json": "{}", "app/specs/007-old/spec.md": ""})
    assert "app/specs/008-village-tool-library/spec.md" in cli("export", folder, "--to", "speckit", "--out", "app").out
    assert ".kiro/specs/village-tool-library/tasks.md" in cli("export", folder, "--to", "kiro", "--json").json["files"]


def test_no_file_is_overwritten(folder, tmp_path, cli):
    taken = write(tmp_path / "new", {"tasks.md": "mine"})
    done = cli("export", folder, "--to", "kiro", "--out", taken)
    assert done.status == 2 and "tasks.md" in done.err
    assert [(path.name, path.read_text()) for path in taken.iterdir()] == [("tasks.md", "mine")]


@pytest.mark.parametrize("pattern", [r"C:\*.*", r"C:\data\*.csv"])
def test_a_windows_pattern_is_no_escape(pattern):
    text = f"Staff must be able to import {pattern} each day."
    assert specbound.finalize(text, model="none").items[0].text == text


def test_an_unknown_tool_is_refused(folder):
    with pytest.raises(specbound.SpecboundError, match="speckit, kiro or openspec"):
        specbound.export(folder, to="jira")


@pytest.mark.skipif("OPENSPEC" not in os.environ, reason="make openspec installs the validator")
@pytest.mark.parametrize("source", ["folder", "ours", "kiro"])
def test_openspec_validates_and_archives_it(request, source, tmp_path):
    project = write(tmp_path / "project", {"openspec/config.yaml": "schema: spec-driven\n"})
    specbound.export(request.getfixturevalue(source), to="openspec", out=project)
    (change,) = (project / "openspec/changes").iterdir()
    quiet = os.environ | {"OPENSPEC_TELEMETRY": "0", "OPENSPEC_NO_UPDATE_CHECK": "1"}
    strict = ["--strict", "--no-interactive"]
    for arguments in (
        ["validate", change.name, "--type", "change", *strict],
        ["archive", change.name, "--yes"],
        ["validate", change.name, "--type", "spec", *strict],
    ):
        subprocess.run([os.environ["OPENSPEC"], *arguments], cwd=project, env=quiet, check=True)
    assert "### Requirement: FR-1" in (project / "openspec/specs" / change.name / "spec.md").read_text(encoding="utf-8")
