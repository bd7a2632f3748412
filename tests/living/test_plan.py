"""`plan`. The model is scripted, so this shows what is sent, checked and kept, never quality."""

import pytest

from specbound import SpecboundError, plan, trace, update
from tests.living.conftest import REQUEST, replace, snapshot
from tests.plausible import objecting_to, plausible


def tasks_of(folder):
    return (folder / "tasks.md").read_bytes().decode()


def changing(server, change, *, mended=False):
    """Has the model write its feature tasks with this change, in every reply or only the first."""

    def answer(seen):
        reply = plausible(seen)
        if "features" in reply.get("sections", {}) and not (mended and "<faults>" in seen.question):
            change(reply["sections"]["features"])
        return reply

    server.answer = answer


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_every_requirement_gets_a_task_and_a_second_plan_does_nothing(start, server, profile):
    folder = start()
    written = plan(folder, **server.model, settings={"profile": profile})
    assert (written.verdict, len(written.attempts), written.document) == ("PASS", 1, tasks_of(folder))
    traced = trace(folder)
    assert traced.findings == [] and all(task.done_when and task.requirements for task in traced.tasks)
    assert [task.depends_on for task in traced.tasks] == [[], *[["1"]] * 4]
    assert "design: **Core Service**" in server.requests[-1 if profile == "small" else 0].question
    before, calls = snapshot(folder), len(server.requests)
    assert plan(folder, **server.model).document == written.document
    assert (snapshot(folder), len(server.requests)) == (before, calls)


def test_a_task_comes_after_those_that_it_depends_on(start, server):
    folder = start()
    changing(server, lambda tasks: (tasks[0].update(after=["export"]), tasks[3].update(name="export")))
    plan(folder, **server.model)
    order = [(task.requirements, task.depends_on) for task in trace(folder).tasks]
    assert order[1:3] == [(["FR-4"], []), (["FR-1"], ["2"])]


FAULTS = {
    "task-cycle": lambda tasks: tasks[0].update(name="book", after=["book"]),
    "unknown-name": lambda tasks: tasks[0].update(after=["sign-in"]),
    "task-incomplete": lambda tasks: tasks[0].update(done_when=""),
    "requirement-uncovered": lambda tasks: tasks.pop(),
}


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_repaired_or_fails_the_plan(start, server, code):
    folder = start()
    changing(server, FAULTS[code])
    failed = plan(folder, **server.model)
    assert failed.document is None and code in {one.code for one in failed.report.errors}
    assert not (folder / "tasks.md").exists() and (folder / "draft.md").exists()
    changing(server, FAULTS[code], mended=True)
    assert plan(folder, **server.model).verdict == "PASS"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_after_an_update_finished_tasks_stay_stale_ones_are_marked_and_new_ones_added(start, server, line_end):
    folder = start()
    mine = plan(folder, **server.model).document.replace("[ ] 2.", "[x] 2.").replace("[ ] 3.", "[x] 3.")
    (folder / "tasks.md").write_bytes(f"{mine}\n## Notes\n\nAsk Ops.\n".replace("\n", line_end).encode())
    before = tasks_of(folder).splitlines(keepends=True)
    request = REQUEST.replace("24 hours", "48 hours") + "- Doctors can print their schedule.\n"
    assert update(folder, request, **server.model).plan.verdict == "PASS"
    after = iter(tasks_of(folder).splitlines(keepends=True))
    assert all(line in after for line in before)
    tasks = {task.number: task for task in trace(folder).tasks}
    assert {number: task.stale for number, task in tasks.items() if task.stale} == {
        "3": "FR-2 was changed from 24 hours to 48 hours"
    }
    assert [(tasks[n].requirements, tasks[n].done) for n in "2367"] == [
        (["FR-1"], True),
        (["FR-2"], True),
        (["FR-2"], False),
        (["FR-5"], False),
    ]
    assert "48 hours" in tasks["6"].text and plan(folder, **server.model).attempts == []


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
    changing(server, lambda tasks: tasks.append(tasks[0] | {"task": "Build a page that takes online payments."}))
    server.answer = objecting_to("takes online payments", "non-goal-violated", server.answer)
    failed = plan(folder, **server.model)
    assert failed.document is None and {one.code for one in failed.report.errors} == {"non-goal-violated"}
