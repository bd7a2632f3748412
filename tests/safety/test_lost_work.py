"""What was paid for, numbered or answered outlives a rerun, a typing error and an outage."""

import errno
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import specbound
from tests.cli.test_jobs import BRIEF, CLASH, HOW_TO, OUT, ids, names, saved, writing
from tests.plausible import plausible
from tests.scripted import Reply

GUESTS = "Guests must be able to browse the catalogue.\n"


def files(folder=OUT):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def numbers(result):
    return {source.snippet: number for number, source in enumerate(result.written.evidence, 1) if source.snippet}


def is_for_the_design(seen):
    return "<evidence>" in seen.question or "<request>" in seen.question


def test_a_rerun_shifts_and_reuses_no_id_or_citation_number(job):
    first, second = BRIEF.splitlines(keepends=True)
    results = []
    for text in (BRIEF, first, GUESTS + first):
        Path("brief.md").write_text(text)
        assert job("run", "brief.md").status == 0
        results.append(saved())
    for labels in (ids, numbers):
        before, after = labels(results[0]), labels(results[-1])
        assert after[first.strip()] == before[first.strip()]
        assert after[GUESTS.strip()] not in before.values() and second.strip() not in after


def test_a_rerun_remembers_answers_even_after_a_document_was_written_there(job):
    Path("brief.md").write_text(CLASH)
    assert job("run", "brief.md", stdin="1\n", terminal=True).status == 0
    job(*HOW_TO, "--out", OUT)
    assert (job("run", "brief.md").status, [answer.answer for answer in saved().finalized.answers]) == (0, ["1"])


def test_a_damaged_result_is_not_passed_over_to_number_anew(job):
    job("finalize", "brief.md")
    (OUT / "result.json").write_text("<<<<<<< HEAD\n")
    refused = job("finalize", "brief.md")
    assert (refused.status, "result.json is not valid JSON" in refused.err) == (2, True)


@pytest.mark.parametrize(
    "args", [["run", "breif.md"], ["finalize", "brief.md", "--context", "x.yaml"], [*HOW_TO, "--evidence", "x"]]
)
def test_a_mistyped_name_moves_nothing(job, args):
    job("run", "brief.md")
    before = files()
    assert (job(*args, "--out", OUT).status, files()) == (2, before)


def test_an_outage_in_the_design_keeps_the_requirements_and_no_old_design(job, server):
    job("run", "brief.md")
    Path("brief.md").write_text(BRIEF + GUESTS)
    server.answer = lambda seen: Reply("down", status=503) if is_for_the_design(seen) else plausible(seen)
    failed = job("run", "brief.md")
    assert (failed.status, "this run's work so far" in failed.err, "design.md" in names(OUT)) == (2, True, False)
    assert GUESTS.strip() in ids(saved())

    server.answer, paid = plausible, len(server.requests)
    assert job("run", "brief.md").status == 0
    assert all(map(is_for_the_design, server.requests[paid:])) and saved().finalized.usage.calls == 0


def test_a_full_disk_in_the_design_keeps_the_requirements(job, server, monkeypatch):
    write = Path.write_bytes

    def filling(path, data):
        if any(map(is_for_the_design, server.requests)):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", filling)
    failed = job("run", "brief.md")
    assert (failed.status, "No space left" in failed.err, len(ids(saved())), saved().written) == (2, True, 2, None)


def test_a_run_holds_its_folder_and_one_that_is_killed_in_the_design_has_saved_its_requirements(job, server):
    designing, over = threading.Event(), threading.Event()
    server.answer = lambda seen: (is_for_the_design(seen) and (designing.set(), over.wait(120)), plausible(seen))[-1]
    flags = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace", "--quiet"]
    with subprocess.Popen([sys.executable, "-m", "specbound", "run", "brief.md", *flags]) as first:
        try:
            assert designing.wait(120)
            second = job("finalize", "brief.md")
        finally:
            first.terminate()
    over.set()
    assert (second.status, "Another run is using" in second.err) == (2, True)
    assert len(ids(saved())) == 2
    assert job("run", "brief.md").status == 0
    assert not [name for name in names(OUT) if name.startswith(".")]


@pytest.mark.parametrize("name", ["requirements.json", "result.json", "copy", "-"])
def test_saved_requirements_are_designed_for_and_not_read_as_prose(job, server, name):
    job("finalize", "brief.md")
    found, paid = json.loads((OUT / "requirements.json").read_text()), len(server.requests)
    Path("copy").write_text(json.dumps(found))
    done = job("run", OUT / name if "." in name else name, "--out", OUT, stdin=json.dumps(found))
    assert (done.status, saved().finalized.requirements.model_dump(mode="json")) == (0, found)
    assert all(map(is_for_the_design, server.requests[paid:]))


@pytest.mark.parametrize("part", [lambda result: result, lambda result: result.requirements])
def test_a_result_in_python_is_designed_for_as_it_is(server, part):
    server.answer = plausible
    finalized, paid = specbound.finalize(BRIEF, **server.model), len(server.requests)
    run = specbound.run(part(finalized), **server.model)
    assert (run.finalized.requirements, run.written.verdict) == (finalized.requirements, "PASS")
    assert all(map(is_for_the_design, server.requests[paid:]))


def test_edited_requirements_keep_the_folders_citation_numbers(job):
    job("run", "brief.md")
    before, found = numbers(saved()), json.loads((OUT / "requirements.json").read_text())
    found["functional_requirements"][0] = {"id": "FR-9", "description": GUESTS.strip()}
    found["acceptance_criteria"] = []
    (OUT / "requirements.json").write_text(json.dumps(found))
    assert job("run", OUT / "requirements.json", "--out", OUT).status == 0
    assert numbers(saved()) == {BRIEF.splitlines()[1]: before[BRIEF.splitlines()[1]], GUESTS.strip(): 3}


def test_saved_requirements_that_contradict_or_are_broken_give_no_design(job):
    Path("brief.md").write_text(CLASH)
    job("finalize", "brief.md")
    found = json.loads((OUT / "requirements.json").read_text())
    Path("copy.json").write_text(json.dumps(found))
    assert job("run", "copy.json", "--assume").status == 1
    Path("answers.json").write_text(json.dumps({found["clarifications"][0]["id"]: 1}))
    assert job("run", "copy.json", "--answers", "answers.json").status == 2
    assert job("run", OUT / "requirements.json", "--answers", "answers.json").status == 0
    Path("copy.json").write_text(json.dumps(found | {"title": 7}))
    assert "not valid as requirements" in job("run", "copy.json").err


def test_evidence_files_that_are_not_read_are_named(job, cli):
    Path("docs").mkdir()
    for name in ("loans.md", "schema.sql", "flow.png"):
        Path("docs", name).write_text("A loan closes when the tool is scanned.")
    done = job(*HOW_TO, "--evidence", "docs")
    assert (done.status, "flow.png, schema.sql" in done.err) == (0, True)
    assert "flow.png, schema.sql" in Path("out/write/report.html").read_text()
    assert "flow.png, schema.sql" in cli("check", "brief.md", "--evidence", "docs", "--no-meaning").out
    assert "evidence-unread" in {one.code for one in specbound.check("Loans close.", evidence=Path("docs")).findings}


@pytest.mark.parametrize(
    ("record", "snippet", "ref"),
    [
        ({"id": 7, "text": "Loans last 14 days."}, "Loans last 14 days.", "7"),
        ({"content": "Loans last 14 days.", "url": "/loans", "score": 0.8}, "Loans last 14 days.", "/loans"),
        ({"page_content": "14 days.", "metadata": {"id": "a", "title": "Loans"}}, "14 days. (title: Loans)", "a"),
        ({"text": "Loans last 14 days.", "embedding": [0.5, 0.25]}, "Loans last 14 days.", None),
    ],
)
def test_evidence_records_of_other_tools_are_read(server, tmp_path, record, snippet, ref):
    server.answer = plausible
    (tmp_path / "e.jsonl").write_text(json.dumps(record))
    for evidence in ([record], tmp_path / "e.jsonl"):
        [source] = specbound.write("How long is a loan?", evidence=evidence, track="FAST", **server.model).evidence
        assert (source.snippet, source.ref) == (snippet, ref)


def test_a_misspelt_key_of_evidence_is_still_refused():
    with pytest.raises(specbound.SpecboundError, match="sorce"):
        specbound.check("Text.", evidence=[{"text": "Loans last 14 days.", "sorce": "db"}])


def test_too_much_evidence_is_refused_before_any_call(server):
    with pytest.raises(specbound.SpecboundError, match=r"(?i)evidence"):
        specbound.write("How long is a loan?", evidence=["Loans last 14 days. " * 50_000] * 30, **server.model)
    assert server.requests == []


def test_control_characters_and_markup_stay_text_in_every_file(job, server):
    Path("brief.md").write_text(BRIEF + "Staff must be able to print a \x1b[31mred\x1b[0m label.\n")
    server.answer = writing("Each call is checked by its owner. <img src=x onerror=alert(1)> \x1b]0;title\x07")
    job("run", "brief.md", "--assume")
    [document] = [path for path in OUT.iterdir() if path.name in ("design.md", "draft.md")]
    assert not [path for path, data in files().items() if b"\x1b" in data]
    assert "<img" not in MarkdownIt().render(document.read_text())
