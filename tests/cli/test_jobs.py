import json
from pathlib import Path

import pytest

from specbound.cli.output import deliver
from specbound.signatures.written import Run
from tests.plausible import plausible, sections
from tests.report import samples
from tests.scripted import Reply

BRIEF = "Members must be able to reserve a tool online.\nStaff must be able to record a returned tool.\n"
CLASH = BRIEF + "Logs must be kept for at least 90 days.\nLogs must be kept for at most 30 days.\n"
HOW_TO = ("write", "How do I close a loan?", "--track", "fast")
OUT = Path("out/brief")


@pytest.fixture
def job(cli, server):
    """A command against the scripted server, which by default answers well."""
    server.answer = plausible
    Path("brief.md").write_text(BRIEF)

    def invoke(*args, **options):
        return cli(*args, "--model", "openai/scripted", "--base-url", server.url, "--no-trace", **options)

    return invoke


def names(folder):
    return {path.name for path in folder.iterdir()}


def saved(folder=OUT):
    return Run.model_validate_json((folder / "result.json").read_text())


def ids(result):
    return {need.description: need.id for need in result.finalized.requirements.functional_requirements}


def writing(body):
    return lambda seen: {"sections": sections(seen, body, files="")} if "sections" in seen.fields else plausible(seen)


def test_run_writes_the_folder_and_sums_up(job, server):
    done = job("run", "brief.md")
    assert done.status == 0, done
    exports = {f"requirements.{suffix}" for suffix in ("json", "md", "csv")}
    assert names(OUT) - {"answers.md"} == exports | {"design.md", "contract.json", "report.html", "result.json"}
    assert (OUT / "design.md").read_text().strip() == saved().written.document.strip()
    assert all(words in done.out for words in ["PASS", "2 functional", "design.md", f"{len(server.requests)} calls"])
    assert done.err.startswith("0:0")


def test_json_is_the_result_and_nothing_else(job):
    done = job("run", "-", "--json", "--quiet", "--out", "here", stdin=BRIEF)
    assert (done.json, done.err) == (saved(Path("here")).model_dump(mode="json"), "")


def test_finalize_with_json_writes_no_files(job):
    assert job("finalize", "brief.md", "--json").json["source"] == BRIEF
    assert names(Path()) == {"brief.md"}


def test_a_question_stops_the_run_and_the_form_resumes_it_with_the_same_ids(job, server):
    Path("brief.md").write_text(CLASH)
    stopped = job("run", "brief.md", "--assume")
    before = saved()
    assert (stopped.status, before.written) == (1, None)
    assert "--answers out/brief/answers.md" in stopped.out
    form = OUT / "answers.md"
    form.write_text(form.read_text().replace("\nAnswer: ", "\nAnswer: 1", 1))

    server.reply(Reply("wrong key", status=401))
    assert job("run", "brief.md", "--answers", form).status == 2
    assert ([answer.answer for answer in saved().finalized.answers], saved().written) == (["1"], None)

    assert job("run", "brief.md").status == 0
    assert [answer.answer for answer in saved().finalized.answers] == ["1"]
    assert ids(saved()).items() <= ids(before).items()
    assert "at most 30 days" not in " ".join(ids(saved()))


def test_answers_in_json_are_not_joined_to_the_result_of_another_request(job):
    Path("brief.md").write_text(CLASH)
    question = job("finalize", "brief.md", "--json").json["requirements"]["clarifications"][0]["id"]
    job("finalize", "-", "--out", OUT, stdin="Drivers must be able to book a van.")
    Path("answers.json").write_text(json.dumps({question: 1}))
    assert job("run", "brief.md", "--answers", "answers.json").status == 0


def test_a_rerun_keeps_ids_when_a_sentence_is_inserted(job):
    job("run", "brief.md")
    before = ids(saved())
    Path("brief.md").write_text("Guests must be able to browse the catalogue.\n" + BRIEF)
    job("run", "brief.md")
    assert before.items() < ids(saved()).items()


@pytest.mark.parametrize(
    ("typed", "flags", "status"), [("1\n", [], 0), ("\n", [], 1), ("", [], 1), ("1\n", ["--no-input"], 1)]
)
def test_a_terminal_is_asked_the_blocking_questions(job, typed, flags, status):
    Path("brief.md").write_text(CLASH)
    assert job("run", "brief.md", *flags, stdin=typed, terminal=True).status == status
    assert (OUT / "design.md").exists() == (status == 0)


def test_a_failed_draft_never_stands_beside_a_design(job, server):
    job("run", "brief.md")
    (OUT / "design.md").write_text("edited by hand")
    Path("brief.md").write_text(BRIEF + "Guests must be able to browse the catalogue.\n")
    Path("gate.py").write_text("def never(text):\n    return 'Not good enough.'\n")
    done = job("run", "brief.md", "--gate", "gate.py:never")
    assert done.status == 1
    assert "never: Not good enough." in done.out
    assert names(OUT) & {"design.md", "draft.md"} == {"draft.md"}
    assert [path.read_text() for path in OUT.glob("earlier/*/design.md")] == ["edited by hand"]


def test_a_run_that_cannot_start_changes_nothing_and_shows_no_key(job, server, monkeypatch):
    job("run", "brief.md")
    monkeypatch.setenv("SPECBOUND_API_KEY", "sk-not-a-real-key")
    Path("brief.md").write_text(BRIEF + "Guests must be able to browse the catalogue.\n")
    server.answer = lambda seen: Reply("sk-not-a-real-key is wrong", status=401)
    done = job("run", "brief.md", "--quiet")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "sk-not-a-real-key" not in done.err
    assert "an earlier run's files, unchanged" in done.err
    assert "earlier" not in names(OUT)


def test_flags_win_over_the_settings_file_and_a_spent_budget_is_exit_1(job, server):
    Path("team.yaml").write_text("max_calls: 50\nfunction_calling: true\n")
    done = job("run", "brief.md", "--settings", "team.yaml", "--max-calls", "1")
    assert done.status == 1
    assert "Stopped" in done.out
    assert ["tools" in seen.body for seen in server.requests] == [True]


def test_markup_and_control_codes_in_the_summary_stay_text(cli, capsys):
    deliver(samples.run(" [red]:smile:\x1b[2J", passed=False), None, as_json=False)
    out = capsys.readouterr().out
    assert "Tool library [red]:smile:\\x1b[2J" in out
    assert "\x1b" not in out


def test_write_prints_only_a_document_that_passed(job, server):
    Path("facts.md").write_text("A loan closes when the tool is scanned.")
    done = job(*HOW_TO, "--evidence", "facts.md")
    assert (done.status, done.out) == (0, Path("out/write/document.md").read_text())
    assert "the tool is scanned [1]" in done.out
    assert "PASS" in done.err

    Path("contract.toml").write_text('required_sections = ["Steps"]\nforbidden_terms = ["ledger"]')
    server.answer = writing("1. Open the ledger and close the loan.")
    failed = job(*HOW_TO, "--contract", "contract.toml")
    assert (failed.status, failed.out) == (1, "")


@pytest.mark.parametrize(("name", "status"), [("src/loan.py", 0), ("../loan.py", 2)])
def test_delivered_files_are_unpacked_only_inside_the_folder(job, server, name, status):
    Path("contract.yaml").write_text("required_sections: [Code]\nfile_count: 1\n")
    server.answer = writing(f"Close the loan with this.\n\n```python {name}\nclose(loan)\n```")
    done = job(*HOW_TO, "--contract", "contract.yaml", "--out", "o")
    assert done.status == status, done
    assert Path("o/document.md").exists()
    unpacked = {str(path): path.read_text() for path in Path().rglob("*.py")}
    assert unpacked == ({} if status else {"o/deliverable/src/loan.py": "close(loan)\n"})


@pytest.mark.parametrize("request_", ["request.json", "-", "inline"])
def test_a_request_object_may_be_a_file_a_pipe_or_inline(job, request_):
    text = json.dumps({"query": "How do I close a loan?", "lexicon_lock": {"forbidden_terms": ["P0"]}})
    Path("request.json").write_text(text)
    result = job("write", text if request_ == "inline" else request_, "--json", stdin=text).json
    assert result["contract"]["forbidden_terms"] == ["P0"]
    assert result["provenance"]["request"] == "How do I close a loan?"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["write", "reqest.json"], "reqest.json does not exist"),
        (["write", '{"query": "x",}'], "not valid JSON"),
        (["run", "brief.md", "--out", "brief.md"], "Choose another --out"),
        (["run", "brief.md", "--max-calls", "-1"], "max_calls"),
        (["run", "brief.md", "--fallback-base-url", "URL"], "Add --fallback-model"),
        (["run", "brief.md", "--previous", "brief.md"], "not valid JSON"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(job, server, args, cause):
    done = job(*args)
    assert (done.status, server.requests) == (2, [])
    assert cause in done.err
