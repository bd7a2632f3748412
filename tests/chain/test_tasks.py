from specbound.program.spec.task_list import read_tasks, render_task
from specbound.signatures.tasks import Task

IDS = ["FR-1", "FR-2", "NFR-1"]


def summary(text, ids=IDS):
    return [
        (one.task.number, one.task.done, one.task.requirements)
        for one in read_tasks(text, ids, dict(enumerate(ids, 1)))
    ]


def test_our_tasks_read_back_whole():
    tasks = [
        Task(number="1", text="Create the table", done=True, requirements=["FR-1"], done_when="A row is kept."),
        Task(number="2", text="Send it", requirements=IDS[1:], depends_on=["1"], stale="It changed.", notes=["Retry"]),
    ]
    assert [entry.task for entry in read_tasks("\n".join(map(render_task, tasks)), IDS)] == tasks


def test_a_sub_task_keeps_its_own_citations():
    text = (
        "- [x] 1. Parent\r\n  - [-] 1.1 Child\r\n    - _Requirements: 1.2_\r\n\r\n"
        "  - [ ]* 1.2 Optional\r\n    - **Validates: Requirements 2.1**\r\n\r\n## Notes\r\n- _Requirements: 1.1_\r\n"
    )
    expected = [("1", True, []), ("1.1", False, ["1.2"]), ("1.2", False, ["2.1"])]
    assert summary(text, ["1.1", "1.2", "2.1"]) == expected


def test_spec_kit_tasks_may_wrap_or_be_headings():
    text = (
        "- [X] **T001** [P] Add the model\n  (FR-001)\n- [ ] T002 Wire it (depends on T001)\n\n**Checkpoint**: FR-2\n\n"
        "#### T003: Measure\n\nMeets NFR-1.\n- [ ] a step\n\n### Later\nFR-2\n"
    )
    assert summary(text) == [("T001", True, ["FR-1"]), ("T002", False, []), ("T003", False, ["NFR-1"])]
    assert read_tasks(text, IDS)[1].task.depends_on == ["T001"]


def test_examples_and_comments_hold_no_tasks():
    text = "```\n- [ ] 1. Example FR-1\n```\n<!--\n- [ ] 2. Dropped FR-1\n-->\n- [ ] 3 retries at most [2]\n"
    assert summary(text) == [("line 7", False, ["FR-2"])]
