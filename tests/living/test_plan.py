"""`plan`. The model is scripted, so this shows what is sent, checked and kept, never quality."""

import pytest

from specbound import SpecboundError, plan, trace, update
from tests.living.conftest import REQUEST, replace, snapshot
from tests.plausible import edit, objecting_to, plausible, requirements


def tasks_of(folder):
    return (folder / "tasks.md").read_bytes().decode()


def changing(server, old, new, *, mended=False):
    """Has the model write its tasks with this change, which an edit may undo."""

    def answer(seen):
        if "edits" in seen.fields and mended:
            return {"edits": [edit(new, old)]}
        reply = plausible(seen)
        for section in reply.get("sections", []):
            section["text"] = section["text"].replace(old, new, 1) if requirements(seen)[1:] else ""
        return reply

    server.answer = answer


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_every_requirement_gets_a_task_and_a_second_plan_does_nothing(start, server, profile):
    folder = start()
    written = plan(folder, **server.model, settings={"profile": profile})
    assert (written.verdict, len(written.attempts), written.document) == ("PASS", 1, tasks_of(folder))
    traced = trace(folder)
    assert traced.findings == [] and all(task.done_when and task.requirements for task in traced.tasks)
    assert [task.depends_on for task in traced.tasks] == [[], *[["1"]] * 3]
    assert "**Core Service**" in server.requests[0].question and written.document.startswith("# Implementation Plan: ")
    before, calls = snapshot(folder), len(server.requests)
    assert plan(folder, **server.model).document == written.document
    assert (snapshot(folder), len(server.requests)) == (before, calls)


def test_a_plan_keeps_the_models_order_and_names(start, server):
    folder = start()
    first = "- [ ] 9. Exports\n  - Depends on: 4\n  - Done when: it prints\n  - _Requirements: FR-4_"
    changing(server, "- [ ] 1. ", f"### Foundations\n\n{first}\n- [ ] 1. ")
    assert "## Tasks\n\n### Foundations\n\n- [ ] 9. Exports\n" in plan(folder, **server.model).document


FAULTS = {
    "task-cycle": ("online.\n  - Done", "online.\n  - Depends on: 2\n  - Done"),
    "unknown-name": ("Depends on: 1", "Depends on: 17"),
    "task-incomplete": ("online.\n  - Done when: Its test passes.", "online.\n  - Soon."),
    "requirement-uncovered": ("_Requirements: FR-4_", "_Requirements: FR-2, FR-1_"),
}


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_repaired_or_fails_the_plan(start, server, code):
    folder = start()
    changing(server, *FAULTS[code])
    failed = plan(folder, **server.model)
    assert failed.document is None and code in {one.code for one in failed.report.errors}
    assert not (folder / "tasks.md").exists() and (folder / "draft.md").exists()
    changing(server, *FAULTS[code], mended=True)
    assert plan(folder, **server.model).verdict == "PASS"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_after_an_update_finished_tasks_stay_stale_ones_are_marked_and_new_ones_added(start, server, line_end):
    folder = start()
    mine = plan(folder, **server.model).document.replace("[ ] 1.", "[x] 1.").replace("[ ] 2.", "[x] 2.")
    (folder / "tasks.md").write_bytes(f"{mine}\n## Notes\n\nAsk Ops.\n".replace("\n", line_end).encode())
    before = tasks_of(folder).splitlines(keepends=True)
    request = REQUEST.replace("24 hours", "48 hours") + "- Doctors can print their schedule.\n"
    planned = update(folder, request, **server.model).plan
    assert (planned.verdict, planned.report.findings) == ("PASS", [])
    after = iter(tasks_of(folder).splitlines(keepends=True))
    assert all(line in after for line in before)
    tasks = {task.number: task for task in trace(folder).tasks}
    assert {number: task.stale for number, task in tasks.items() if task.stale} == {
        "2": "FR-2 was changed from 24 hours to 48 hours"
    }
    assert [(tasks[n].requirements, tasks[n].done) for n in "1256"] == [
        (["FR-1"], True),
        (["FR-2"], True),
        (["FR-2"], False),
        (["FR-5"], False),
    ]
    assert "48 hours" in tasks["5"].text and plan(folder, **server.model).attempts == []


def test_the_task_of_a_removed_requirement_stays_and_only_warns(start, server):
    folder = start()
    plan(folder, **server.model)
    update(folder, REQUEST.replace("- The system sends a reminder by SMS.\n", ""), **server.model)
    assert [(one.code, one.severity) for one in trace(folder).findings] == [("task-stale", "warning")]
    assert "Stale: FR-3 was removed" in tasks_of(folder)


def test_a_cycle_written_by_hand_fails_plan_and_trace(start, server, cli):
    folder = start()
    plan(folder, **server.model)
    replace(folder / "tasks.md", "\n- [ ] 2.", "\n  - Depends on: 2\n- [ ] 2.")
    assert {one.code for one in trace(folder).errors} == {"task-cycle"}
    assert cli("plan", "out", "--no-trace", "--model", "openai/scripted", "--base-url", server.url).status == 1


def test_a_folder_that_is_not_ready_is_refused(start, server, tmp_path):
    replace(start() / "requirements.md", "24 hours", "48 hours")
    for name, cause in [("out", "Run update first"), ("nowhere", "holds no result.json")]:
        with pytest.raises(SpecboundError, match=cause):
            plan(tmp_path / name, **server.model)


def test_a_released_folder_is_planned_from_the_command_line(released_run, server, cli):
    server.answer = plausible
    done = cli("plan", str(released_run), "--no-trace", "--model", "openai/scripted", "--base-url", server.url)
    assert done.status == 0, done
    assert trace(released_run).passed


def test_a_plan_is_reviewed_too(start, server):
    folder = start()
    changing(server, "4. Build it", "4. Build a page that takes online payments,")
    server.answer = objecting_to("takes online payments", "non-goal-violated", server.answer)
    failed = plan(folder, **server.model)
    assert failed.document is None and {one.code for one in failed.report.errors} == {"non-goal-violated"}


def test_a_task_that_a_small_model_adds_for_no_requirement_is_dropped(start, server):
    folder = start()
    changing(server, "- [ ] 2. ", "- [ ] 8. Celebrate\n  - Done when: there is cake\n- [ ] 2. ")
    written = plan(folder, **server.model, settings={"profile": "small"})
    assert ("cake" in written.document, [one.step for one in written.attempts]) == (False, ["draft", "fix by code"])


def test_a_plan_has_a_title_and_none_of_the_prompts_own_markers(start, server, cli):
    folder = start()
    changing(server, "Its test passes.", "Its test passes [design-testing-and-rollout].")
    done = cli("plan", "out", "--no-trace", "--model", "openai/scripted", "--base-url", server.url)
    assert "Implementation Plan: " in done.out and "design-" not in tasks_of(folder)
