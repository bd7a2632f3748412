"""An export drops nothing of the tasks, can be tried again, and tells Spec Kit where it is."""

import itertools
import json
import re
from pathlib import Path

import pytest

import specbound
from tests.chain.conftest import write

TOOLS = ["speckit", "kiro", "openspec"]
TASKS = """# Autumn work

Agreed with the wardens.

## Lending

- [x] 1. Limit loans [1]
  - Ask about ladders
    - and about long saws

  ```sql
  select count(*) from loans;
  ```
  - [ ]* Count overdue ones too
  - [-] Explain the refusal
- [ ] ~~2. Print cards [1]~~
- plain reminder

<!-- kept out of sight -->

### T007: Index tools

Depends on: 1

It serves NFR-1.
"""


@pytest.mark.parametrize("tool", TOOLS)
def test_notes_and_sub_tasks_are_exported_in_place(ours, tmp_path, tool):
    specbound.export(write(ours, {"tasks.md": TASKS}), to=tool, out=tmp_path / "new")
    text = (tmp_path / "new/tasks.md").read_text()
    assert {*re.findall("[a-z]{2,}", TASKS.lower())} <= {*re.findall("[a-z]{2,}", text.lower())}
    assert re.search(r"\n    - and about long saws\n(?s:.*)\n  - \[ \]\* \S+ Count.*\n  - \[-\] \S+ Explain", text)
    tasks = specbound.trace(tmp_path / "new").tasks
    assert [task.requirements for task in tasks] == [["FR-1"], [], [], [], ["NFR-1"]]
    assert tasks[-1].depends_on == [tasks[0].number] and len({task.number for task in tasks}) == 5


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("place", ["new", "existing", "project"])
def test_an_export_that_is_killed_at_any_step_can_be_tried_again(ours, tmp_path, monkeypatch, tool, place):
    def dying(step, steps):
        def take(*args, **options):
            if next(steps) <= 0:
                raise SystemExit
            return step(*args, **options)

        return take

    def prepared(out):
        marks = {".specify/a": "", ".kiro/a": "", "openspec/a": ""}
        return write(out, {"new": {}, "existing": {"a": ""}, "project": marks}[place])

    def contents(out):
        return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}

    specbound.export(ours, to=tool, out=prepared(tmp_path / "whole"))
    for allowed in itertools.count():
        out = prepared(tmp_path / str(allowed))
        with monkeypatch.context() as killed:
            steps = itertools.count(allowed, -1)
            killed.setattr("shutil.rmtree", lambda *_, **__: None)
            for name in ("write_bytes", "rename"):
                killed.setattr(Path, name, dying(getattr(Path, name), steps))
            try:
                specbound.export(ours, to=tool, out=out)
                break
            except SystemExit:
                pass
        specbound.export(ours, to=tool, out=out)
        assert contents(out) == contents(tmp_path / "whole")
    assert allowed > 3


def test_the_export_becomes_spec_kits_current_feature(ours, tmp_path, cli, monkeypatch):
    monkeypatch.delenv("SPECIFY_FEATURE_DIRECTORY", raising=False)
    pointer = tmp_path / "app/.specify/feature.json"
    write(tmp_path, {pointer: '{"feature_directory": "specs/001-old", "mine": 1}'})
    assert "current feature" in cli("export", ours, "--to", "speckit", "--out", "app/specs/002-new").err
    write(tmp_path, {"app/specs/003-taken/spec.md": ""})
    assert cli("export", ours, "--to", "speckit", "--out", "app/specs/003-taken").status == 2
    assert json.loads(pointer.read_text()) == {"feature_directory": "specs/002-new", "mine": 1}
    pointer.write_text("[]")
    for out in ("app", "elsewhere"):
        assert "SPECIFY_FEATURE_DIRECTORY=" in cli("export", ours, "--to", "speckit", "--out", out).err
    assert ([*tmp_path.rglob("feature.json")], pointer.read_text()) == ([pointer], "[]")
