import errno
import itertools
from pathlib import Path

import pytest

from specbound.files.folder import OutputFolder, saved_results
from specbound.signatures.errors import SpecboundError


def contents(folder):
    """Every file's text, with the time taken out of the names under earlier/."""
    names = {path: path.relative_to(folder).parts for path in folder.rglob("*") if path.is_file()}
    return sorted(
        ("/".join(part for part in name if "Z" not in part), path.read_text()) for path, name in names.items()
    )


def save(path, *saves, inputs=()):
    with OutputFolder(path, inputs) as folder:
        for files in saves:
            folder.save(files)


def test_earlier_files_are_moved_aside_and_others_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for files in ({"design.md": "one"}, {"design.md": "two"}, {"draft.md": "three"}):
        save(tmp_path, files)
    earlier = [("earlier/design.md", "one"), ("earlier/design.md", "two")]
    assert contents(tmp_path) == [("draft.md", "three"), *earlier, ("notes.txt", "mine")]


def test_a_runs_own_first_save_is_replaced_and_not_kept(tmp_path):
    save(tmp_path, {"result.json": "half", "answers.md": "form"}, {"result.json": "whole"})
    assert contents(tmp_path) == [("result.json", "whole")]


def test_a_file_that_would_not_change_is_not_touched_and_adding_moves_only_what_it_replaces(tmp_path):
    save(tmp_path, {"design.md": "same", "result.json": "one"})
    before = (tmp_path / "design.md").stat()
    with OutputFolder(tmp_path) as folder:
        folder.save({"design.md": "same", "result.json": "two"})
        folder.add({"tasks.md": "new"})
    assert (tmp_path / "design.md").stat().st_ino == before.st_ino
    assert [path.read_text() for path in saved_results(tmp_path)] == ["two", "one"]
    assert (tmp_path / "tasks.md").read_text() == "new"


def test_an_input_stays_until_its_name_is_needed(tmp_path):
    inputs = [tmp_path / "answers.md", tmp_path / "contract.json"]
    for path in inputs:
        path.write_text("typed")
    save(tmp_path, {"contract.json": "new"}, inputs=inputs)
    assert contents(tmp_path) == [("answers.md", "typed"), ("contract.json", "new"), ("earlier/contract.json", "typed")]


@pytest.mark.parametrize("name", ["requirements.md", "."])
def test_an_input_is_never_written_over(tmp_path, name):
    (tmp_path / "requirements.md").write_text("mine")
    with pytest.raises(SpecboundError, match="is an input"):
        OutputFolder(tmp_path, [tmp_path / name])


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def full(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    save(tmp_path, {"design.md": "old"})
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(SpecboundError, match="No space left"):
        save(tmp_path, {"design.md": "new"})
    assert contents(tmp_path) == [("design.md", "old")]


def test_a_kill_at_any_step_of_a_save_leaves_the_old_result_or_the_new(tmp_path, monkeypatch):
    old, new = {"design.md": "old", "result.json": "old"}, {"draft.md": "new", "result.json": "new"}
    whole = [sorted(old.items()), sorted([*new.items(), *((f"earlier/{name}", "old") for name in old)])]
    outcomes = []

    def dying(step, steps):
        def take(*args, **options):
            if next(steps) <= 0:
                raise SystemExit
            return step(*args, **options)

        return take

    for allowed in range(25):
        path = tmp_path / str(allowed)
        save(path, old)
        with monkeypatch.context() as killed, pytest.raises(SystemExit):
            steps = itertools.count(allowed, -1)
            for name in ("write_bytes", "rename", "replace", "unlink"):
                killed.setattr(Path, name, dying(getattr(Path, name), steps))
            OutputFolder(path).save(new)
            raise SystemExit
        save(path)
        outcomes.append(whole.index(contents(path)))
    assert (outcomes[0], outcomes[-1], outcomes) == (0, 1, sorted(outcomes))


def test_a_second_run_is_refused_and_a_run_that_saves_nothing_leaves_no_folder(tmp_path):
    with OutputFolder(tmp_path / "out" / "a"), pytest.raises(SpecboundError, match="Another run is using"):
        save(tmp_path / "out" / "a")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_fails_before_the_work(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(SpecboundError, match="cannot be written"):
        save(tmp_path / "taken" / "out")
