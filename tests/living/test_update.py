"""`update` and a later `run` on a folder of requirements, with no model."""

import json
import signal
import subprocess
import sys

import pytest

from specbound import SpecboundError, update
from specbound.files.saved_folder import SavedResult
from specbound.program.spec.merging import merge_edits
from specbound.signatures.items import Edit, Item, Statement
from specbound.signatures.requirements import Finalized
from tests.living.conftest import RELEASED, replace, snapshot

NONE = ("--model", "none", "--no-trace")
REQUEST = SavedResult(RELEASED / "finalize-folder" / "result.json").finalized.source


@pytest.fixture
def folder(cli, tmp_path):
    assert cli("finalize", "-", "--out", "out", *NONE, stdin=REQUEST).status == 0
    return tmp_path / "out"


def items(folder):
    return {item.id: item for item in SavedResult(folder / "result.json").finalized.items}


def line(folder, id_):
    return next(one for one in (folder / "requirements.md").read_text().splitlines(True) if f"**{id_}**" in one)


def reword(folder, id_, old, new):
    replace(folder / "requirements.md", line(folder, id_), line(folder, id_).replace(old, new))


def test_a_released_folder_takes_hand_edits_and_keeps_its_ids(released):
    reword(released, "FR-2", "24 hours", "48 hours")
    replace(released / "requirements.md", line(released, "FR-3"), "- (high) Patients can join a waiting list.\n")
    replace(released / "requirements.md", "PostgreSQL", "PostgreSQL 16")
    changes = update(released, model="none").changes
    assert ([one.id for one in changes.removed], [one.id for one in changes.added]) == (["FR-3"], ["FR-5"])
    assert {one.id for one in changes.changed if one.by_hand} == {"FR-2", "DEP-1"}
    assert (items(released)["FR-5"].priority, items(released)["FR-1"].by_hand) == ("high", False)
    assert "24 hours" not in (released / "requirements.json").read_text()
    assert "24 hours → 48 hours" in (released / "report.html").read_text()


@pytest.mark.parametrize("command", [("finalize", "-", "--out", "out"), ("update", "out", "-")])
def test_edits_outlast_later_runs_and_a_clash_stops_them(cli, folder, command):
    reword(folder, "FR-2", "24 hours", "48 hours")
    replace(folder / "requirements.md", line(folder, "FR-3"), "")
    for more in ("", "Doctors can block a day.\n"):
        assert cli(*command, *NONE, stdin=REQUEST + more).status == 0
        assert ("48 hours" in items(folder)["FR-2"].text, "FR-3" in items(folder)) == (True, False)
    before = snapshot(folder)
    stopped = cli(*command, *NONE, stdin=REQUEST.replace("24 hours", "12 hours"))
    assert stopped.status == 1
    assert all(version in stopped.out + stopped.err for version in ("48 hours", "12 hours"))
    assert snapshot(folder) == before


def test_a_request_that_comes_to_agree_is_no_clash(folder):
    reword(folder, "FR-2", "24 hours", "48 hours")
    replace(folder / "requirements.md", "## Non-functional", "- Doctors can block a day.\n\n## Non-functional")
    update(folder, model="none")
    updated = update(folder, REQUEST.replace("24 hours", "48 hours") + "Doctors can block a day.\n", model="none")
    assert (updated.clashes, updated.changes.added, updated.result.edits) == ([], [], [])


def test_a_deleted_line_that_is_put_back_is_the_same_item(folder):
    text, before = (folder / "requirements.md").read_text(), items(folder)
    replace(folder / "requirements.md", line(folder, "FR-3"), "")
    update(folder, model="none")
    (folder / "requirements.md").write_text(text)
    assert update(folder, model="none").result.edits == []
    assert items(folder) == before


def test_a_deletion_holds_against_a_new_reading_of_the_same_statement():
    said = [Statement(id="S1", start=0, end=7, text="Export.")]
    first = Item(id="FR-1", kind="functional", text="Clerks export.", statements=["S1"])
    previous = Finalized(status="ok", source="", requirements=None, statements=said, edits=[Edit(before=first)])
    second = first.model_copy(update={"text": "A clerk can export."})
    assert merge_edits([second], said, previous) == ([], [Edit(before=second)])


def test_title_summary_stakeholders_and_assumptions_are_the_persons_too(folder):
    replace(folder / "requirements.md", "# Clinic booking requirements", "# Surgery diary")
    added = "## Stakeholders\n\n- front desk\n\n## Assumptions\n\n- Phones stay open.\n\n## Functional"
    replace(folder / "requirements.md", "## Functional", added)
    update(folder, model="none")
    found = update(folder, REQUEST + "Patients can print a receipt.\n", model="none").result.requirements
    assert (found.title, found.assumptions) == ("Surgery diary", ["Phones stay open."])
    assert found.stakeholders == ["front desk"]


def test_edits_make_and_settle_contradictions(cli, folder):
    added = "- Patients cannot cancel an appointment.\n"
    replace(folder / "requirements.md", line(folder, "FR-3"), line(folder, "FR-3") + added)
    assert cli("update", folder, *NONE).status == 1
    assert SavedResult(folder / "result.json").finalized.requirements.contradiction
    replace(folder / "requirements.md", line(folder, "FR-2"), "")
    assert cli("update", folder, *NONE).status == 0


def test_answers_are_taken_from_the_folders_form(cli, folder):
    assert cli("update", folder, "-", *NONE, stdin=REQUEST + "The export must be fast.\n").status in (0, 1)
    replace(folder / "answers.md", "Answer: ", "Answer: within 3 seconds")
    assert cli("update", folder, *NONE).status == 0
    assert any("3 seconds" in item.text for item in items(folder).values())


def test_stale_tasks_are_marked_once_and_finished_ones_stay(folder):
    tasks = "- [x] 1. Refuse late ones\r\n  - _Requirements: FR-2_\r\n\r\nMy note.\r\n\r\n- [ ] 2. Book [1]\r\n"
    (folder / "tasks.md").write_bytes(tasks.encode())
    update(folder, REQUEST.replace("24 hours", "48 hours"), model="none")
    update(folder, REQUEST.replace("24 hours", "48 hours").replace("SMS", "email"), model="none")
    mark = "FR-2_\r\n  - Stale: FR-2 was changed from 24 hours to 48 hours\r\n"
    assert (folder / "tasks.md").read_bytes().decode() == tasks.replace("FR-2_\r\n", mark)


@pytest.mark.parametrize("command", [("finalize", "-", "--out", "out"), ("update", "out", "-")])
def test_a_file_that_cannot_be_understood_is_left_as_it_is(cli, folder, command):
    reword(folder, "FR-2", "(medium)", "(soon)")
    before, refused = snapshot(folder), cli(*command, *NONE, stdin=REQUEST)
    assert (refused.status, snapshot(folder)) == (2, before)
    assert "requirements.md, line" in refused.err


def test_what_is_no_output_folder_is_refused(tmp_path):
    with pytest.raises(SpecboundError, match="holds no result"):
        update(tmp_path / "typo", model="none")
    assert not (tmp_path / "typo").exists()


def test_an_edit_made_during_the_update_is_not_overwritten(folder):
    def meanwhile(stage):
        reword(folder, "FR-3", "SMS", "post")

    with pytest.raises(SpecboundError, match="was edited meanwhile"):
        update(folder, REQUEST.replace("24", "48"), model="none", settings={"on_stage": meanwhile})
    assert "post" in line(folder, "FR-3")


def test_a_kill_between_two_renames_leaves_a_folder_that_is_completed(folder):
    reword(folder, "FR-2", "24 hours", "48 hours")
    script = (
        "import os, signal, sys, pathlib, specbound\n"
        "move = pathlib.Path.replace\n"
        "def once(*args): move(*args); os.kill(os.getpid(), signal.SIGKILL)\n"
        "pathlib.Path.replace = once\n"
        "specbound.update(sys.argv[1], model='none')"
    )
    assert subprocess.run([sys.executable, "-c", script, folder], check=False).returncode == -signal.SIGKILL
    assert update(folder, model="none").files == []
    assert "48 hours" in line(folder, "FR-2")
    assert (
        "48 hours"
        in json.loads((folder / "requirements.json").read_text())["functional_requirements"][1]["description"]
    )


def test_a_text_with_no_request_retires_no_id(folder):
    before = snapshot(folder)

    updated = update(folder, "Hello there.", model="none")

    assert not updated.applied and updated.result.status == "needs_clarification"
    assert snapshot(folder) == before
