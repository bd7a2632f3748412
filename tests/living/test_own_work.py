"""No command undoes what a person has done in an output folder, or passes on a secret that they typed there."""

import json
import re
import shutil
from pathlib import Path

import pytest

from specbound import SpecboundError, diff, export, trace, update
from specbound.files.results import read_result
from specbound.files.saved_folder import SavedResult
from tests.living.conftest import REQUEST, replace, snapshot
from tests.plausible import plausible

MINE = "Receptionists asked for a paper copy of the daily list."
MORE = "- Doctors can block an appointment slot.\n"
SECRET = "Tr0ub4dor-made-up"


@pytest.fixture
def job(cli, server):
    def invoke(*args, request=REQUEST, model="openai/scripted"):
        return cli(*args, "--no-trace", "--quiet", "--model", model, "--base-url", server.url, stdin=request)

    return invoke


@pytest.fixture
def rerun(job):
    return lambda *flags, **options: job("run", "-", "--out", "out", *flags, **options)


def append(path, text):
    path.write_text(path.read_text() + text)


def forbid(folder, term):
    contract = json.loads((folder / "contract.json").read_text())
    (folder / "contract.json").write_text(json.dumps(contract | {"forbidden_terms": [term]}, indent=2))


@pytest.mark.parametrize("heading", ["Constraints", "Dependencies", "Non-functional requirements", "Non-goals"])
def test_a_moved_item_is_applied_with_its_design_and_tasks(start, job, heading):
    folder, line = start(), "- **FR-4** (medium) Receptionists can export the daily list.\n"
    job("plan", folder)
    replace(folder / "requirements.md", line, "")
    append(folder / "requirements.md", f"\n## {heading}\n\n{line}")
    done = job("update", folder)
    assert done.status == 0, done.out
    assert f"## {heading}" in (folder / "requirements.md").read_text().partition("**FR-4**")[0]
    assert trace(folder).passed
    assert (">FR-4</a>]" in (folder / "report.html").read_text()) == (heading != "Non-goals")
    assert job("update", folder, "-", request=REQUEST.replace("24", "48")).status == 0


@pytest.mark.parametrize("name", ["requirements.md", "design.md", "contract.json", "tasks.md"])
@pytest.mark.parametrize("stage", ["background", "sections"])
def test_an_edit_made_while_run_works_stays(start, job, rerun, server, name, stage):
    folder = start()
    job("plan", folder)
    before, edits = (folder / name).read_text(), []

    def editing(seen):
        if stage in seen.fields and not edits:
            edits.append(((folder / name).read_text() if (folder / name).exists() else before) + "\n\n")
            (folder / name).write_text(edits[0])
        return plausible(seen)

    server.answer = editing
    done = rerun(request=REQUEST.replace("24", "48"))
    assert [(folder / name).read_text()] == edits
    goes_on = stage == "sections" and name in ("requirements.md", "tasks.md")
    assert (done.status, f"{name} was edited meanwhile" in done.err) == ((0, False) if goes_on else (2, True))


@pytest.mark.parametrize("command", ["run", "finalize"])
def test_answers_in_the_folders_form_are_taken_by_a_rerun(job, server, command):
    server.answer = plausible
    clash = REQUEST + "- Logs must be kept for at least 90 days.\n- Logs must be kept for at most 30 days.\n"
    assert job(command, "-", "--out", "out", request=clash).status == 1
    replace(Path("out/answers.md"), "\nAnswer: ", "\nAnswer: 1")
    assert job(command, "-", "--out", "out", request=clash).status == 0
    assert [one.answer for one in SavedResult(Path("out/result.json")).finalized.answers] == ["1"]


@pytest.mark.parametrize("is_taken_in", [False, True])
def test_an_edited_contract_outlasts_reruns(start, job, rerun, is_taken_in):
    folder = start()
    forbid(folder, "blockchain")
    if is_taken_in:
        assert job("update", folder).status == 0
    else:
        Path("other.yaml").write_text("forbidden_terms: [ledger]")
        assert "contract.json has edits" in rerun("--contract", "other.yaml").err
    for request in (REQUEST, REQUEST + "- Patients cannot book an appointment online.\n", REQUEST + MORE):
        rerun(request=request)
    assert read_result(folder / "result.json").written.contract.forbidden_terms == ["blockchain"]
    assert "blockchain" in (folder / "contract.json").read_text()


@pytest.mark.parametrize("is_taken_in", [False, True])
def test_run_does_not_replace_an_edited_design_when_nothing_changed(start, job, rerun, is_taken_in):
    folder = start()
    replace(folder / "design.md", "## Architecture\n", f"## Architecture\n\n{MINE}\n")
    if is_taken_in:
        assert job("update", folder).status == job("update", folder, "-", request=REQUEST + MORE).status == 0
    before, refused = snapshot(folder), rerun(request=REQUEST + MORE * is_taken_in)
    assert (refused.status, "design.md holds your edits" in refused.err, snapshot(folder)) == (2, True, before)
    (folder / "design.md").unlink()
    assert rerun().status == rerun().status == 0


def test_a_run_from_other_requirements_does_not_drop_waiting_edits(start, job):
    folder = start()
    shutil.copy(folder / "result.json", "copy.json")
    replace(folder / "requirements.md", "by SMS.", "by post.")
    before = snapshot(folder)
    for source in ([folder / "requirements.json"], ["-", "--previous", "copy.json"]):
        assert "requirements.md has edits" in job("run", *source, "--out", folder).err
    assert snapshot(folder) == before


@pytest.mark.parametrize("name", ["design.md", "tasks.md"])
@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", ">>>>>>> main", "||||||| base", "> > > > > > > main"])
def test_a_merge_marker_is_refused_by_line(start, job, cli, rerun, name, marker):
    folder = start()
    (folder / name).write_text(f"Title\n=======\n\n{marker}\n- [ ] 1. Book [1]\n")
    before = snapshot(folder)
    commands = [job("update", folder), job("plan", folder), rerun(), cli("trace", folder)]
    for done in [*commands, cli("export", folder, "--to", "kiro"), cli("diff", folder, folder)]:
        assert (done.status, f"{name}, line 4 is a merge marker" in done.err) == (2, True)
    assert snapshot(folder) == before


@pytest.mark.parametrize("profile", ["small", "strong"])
def test_another_model_redoes_none_of_the_earlier_ones_work(cli, job, server, profile):
    def with_criteria(seen):
        reply = plausible(seen)
        for item in reply.get("items", []):
            item["criterion"] = f"Given a patient, when it is tried, then {item['text'].lower()}"
        return reply

    def criteria():
        return {item.id: item.criteria for item in read_result(Path("out/result.json")).items if item.criteria}

    server.answer = with_criteria
    job("finalize", "-", "--out", "out")
    before, server.answer = criteria(), plausible
    replace(Path("out/requirements.md"), "**FR-1** (medium)", "**FR-1** (high)")
    assert job("update", "out", "-", "--profile", profile, request=REQUEST + MORE, model="openai/other").status == 0
    assert len(before) >= 3 and criteria().items() >= before.items()


def test_a_model_that_was_not_named_does_not_write_the_design_again(start, cli, server, monkeypatch):
    folder = start()
    monkeypatch.setenv("SPECBOUND_MODEL", "openai/other")
    before = snapshot(folder)
    done = cli("run", "-", "--out", folder, "--no-trace", "--profile", "small", "--base-url", server.url, stdin=REQUEST)
    assert (done.status, "is the work of openai/scripted" in done.err, snapshot(folder)) == (2, True, before)


def test_a_clone_with_only_the_markdown_names_the_missing_file(start, job, cli, rerun, released):
    folder = start()
    replace(folder / "requirements.md", "- **FR-3** (medium) The system sends a reminder by SMS.\n", "")
    job("update", folder)
    for path in [*folder.glob("*.json"), released / "result.json"]:
        path.unlink()
    before = snapshot(folder)
    commands = [rerun(), job("finalize", folder), job("update", folder), job("plan", folder), cli("trace", folder)]
    commands += [cli("trace", released / "requirements.md"), cli("export", folder, "--to", "kiro")]
    assert [(done.status, "result.json is missing" in done.err) for done in commands] == [(2, True)] * 7
    assert snapshot(folder) == before


def test_a_clone_with_the_files_that_the_manual_names_keeps_a_deletion(start, job, rerun):
    folder = start()
    replace(folder / "requirements.md", "- **FR-3** (medium) The system sends a reminder by SMS.\n", "")
    job("update", folder)
    shutil.rmtree(folder / "earlier")
    for name in ("requirements.json", "requirements.csv", "report.html"):
        (folder / name).unlink()
    assert (rerun().status, "SMS" in (folder / "requirements.md").read_text()) == (0, False)


def test_an_export_waits_for_update_and_then_holds_only_the_new_figure(job, server):
    summary = {"summary": "Patients can cancel an appointment up to 24 hours before it starts."}
    server.answer = lambda seen: plausible(seen) | (summary if "background" in seen.fields else {})
    job("run", "-", "--out", "out")
    page = Path("out/requirements.md")
    page.write_text(re.sub(r"(FR-2.*)24", r"\g<1>48", page.read_text()))
    with pytest.raises(SpecboundError, match="Run update first"):
        export("out", to="kiro", out="kiro")
    assert not Path("kiro").exists() and job("update", "out").status == 0
    text = "".join(path.read_text() for path in export("out", to="kiro", out="kiro"))
    assert ("48 hours" in text, "24 hours" in text) == (True, False)


@pytest.mark.parametrize("command", [("update", "out", "-"), ("run", "-", "--out", "out")])
def test_a_rewritten_file_keeps_its_mode_and_its_link(start, job, command):
    folder = start()
    job("plan", folder)
    Path("docs").mkdir()
    for name in ("design.md", "tasks.md"):
        (folder / name).rename(Path("docs", name))
        (folder / name).symlink_to(Path("..", "docs", name))
    modes = {"design.md": 0o640, "requirements.md": 0o600, "result.json": 0o600, "contract.json": 0o660}
    for name, mode in modes.items():
        (folder / name).chmod(mode)
    job(*command, request=REQUEST + "- Patients cannot book an appointment online.\n")
    assert not (folder / "design.md").exists()
    for hours in ("36", "48"):
        assert job(*command, request=REQUEST.replace("24", hours)).status == 0
    assert {name: (folder / name).stat().st_mode & 0o777 for name in modes} == modes
    assert all(
        (folder / name).is_symlink() and "48 hours" in Path("docs", name).read_text()
        for name in ("design.md", "tasks.md")
    )
    assert any("24 hours" in path.read_text() for path in folder.glob("earlier/*/design.md"))


def test_a_secret_stays_in_the_persons_files_and_reaches_no_other(start, job, cli, server):
    folder, typed = start(), f"with DB_PASSWORD={SECRET}"
    job("plan", folder)
    replace(folder / "design.md", "## Architecture\n", f"## Architecture\n\nThe daily list is read {typed}\n")
    replace(folder / "design.md", "that patients can cancel", f"{typed} that patients can cancel")
    replace(
        folder / "tasks.md", "Build it so that patients can cancel", f"Build it {typed} so that patients can cancel"
    )
    append(folder / "tasks.md", f"\nAsk the desk whether {SECRET} still works.\n")
    replace(folder / "requirements.md", "export the daily list.", f"export the daily list {typed} today.")
    own = {name: (folder / name).read_text().count(SECRET) for name in ("design.md", "tasks.md", "requirements.md")}
    done = [job("update", folder, "-", "--json", request=REQUEST.replace("24", "48") + MORE)]
    done += [job("plan", folder, "--json"), cli("trace", folder, "--json"), cli("diff", folder, folder)]
    done += [cli("export", folder, "--to", tool, "--out", tool) for tool in ("kiro", "speckit", "openspec")]
    assert [one.status for one in done] == [0] * 7, done[0]
    assert all(re.search(r"line \d+ of tasks.md was masked", one.out + one.err) for one in done)
    assert SECRET not in str([done, [seen.body for seen in server.requests]])
    assert {path.name for path in Path().rglob("*") if path.is_file() and SECRET in path.read_text()} == own.keys()
    assert {name: (folder / name).read_text().count(SECRET) for name in own} == own
    assert (update(folder, **server.model).files, diff(folder / "result.json", folder).groups()) == ([], {})


def test_a_failed_draft_holds_no_secret_of_the_design(start, job):
    folder = start()
    mine = f"Patients can cancel up to 12 hours before [FR-2]. It uses DB_PASSWORD={SECRET}"
    replace(folder / "design.md", "## Architecture\n", f"## Architecture\n\n{mine}\n")
    done = job("update", folder)
    assert (done.status, SECRET in done.out + (folder / "draft.md").read_text()) == (1, False)
    assert mine in (folder / "design.md").read_text()


def test_a_formatted_design_is_revised_as_the_written_one_is(start, server):
    folder = start()
    written = (folder / "design.md").read_text()
    padded = written.replace(" |", "   |").replace("---", " ------ ").replace("\n- ", "\n* ")
    (folder / "design.md").write_text(padded)
    assert update(folder, REQUEST.replace("24", "48"), **server.model).applied
    revised = (folder / "design.md").read_text()
    assert re.findall(r"\w+", revised) == re.findall(r"\w+", written.replace("24", "48"))


def test_a_rerun_leaves_typed_secrets_where_they_are_and_says_so(start, rerun, server):
    folder, typed = start(), f"DB_PASSWORD={SECRET}"
    (folder / "tasks.md").write_text(f"- [ ] 1. Cancel with {typed} [2]\n")
    replace(folder / "requirements.md", "- **FR-2**", f"- Clerks can sign in with {typed} at night.\n- **FR-2**")
    for hours in ("36", "48"):
        done = rerun(request=REQUEST.replace("24", hours))
        assert (done.status, done.err.count("was masked")) == (0, 2)
    holders = {path.name for path in folder.rglob("*") if path.is_file() and SECRET in path.read_text()}
    assert holders == {"tasks.md", "requirements.md"} and SECRET not in str([seen.body for seen in server.requests])
    assert all(typed in (folder / name).read_text() for name in holders)
