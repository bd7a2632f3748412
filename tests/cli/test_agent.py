"""`--model agent`: requests as files, exit status 3, and the same command again."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import dspy
import pytest
from pydantic import BaseModel, Field

import specbound
from specbound.files.agent_folder import exchanging_in
from specbound.metrics.meaning import entailment
from specbound.models import open_job
from specbound.program.context import side_by_side, stage
from tests.agent import answer, reply_to
from tests.plausible import plausible

BRIEF = "# Tool library\n\nMembers can borrow up to 3 tools.\nSearches must answer within 800 ms.\n"
RUN = ("run", "brief.md", "--out", "out", "--assume")
AGENT = ("--model", "agent", "--json", "--no-trace")


@pytest.fixture(autouse=True)
def brief(tmp_path):
    (tmp_path / "brief.md").write_text(BRIEF)


@pytest.fixture
def finish(cli):
    """Answers until the command stops waiting. Gives its last outcome, and the requests of each exchange."""

    def exchange(*args, flags=AGENT, between=lambda: None):
        rounds = []
        while (done := cli(*args, *flags)).status == 3:
            assert len(rounds) < 40
            between()
            rounds.append([Path(one["request"]).name for one in done.json["waiting"]])
            for one in done.json["waiting"]:
                answer(**one)
        return done, rounds

    return exchange


def first_request(cli, *args):
    [one] = cli(*args, *AGENT).json["waiting"]
    return Path(one["request"]), Path(one["reply"])


def files_in(folder):
    return {
        path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and "waiting" not in str(path)
    }


def test_a_design_and_its_tasks_are_those_that_a_server_would_get(cli, finish, server):
    done, rounds = finish(*RUN)
    assert done.status == 0 and len(rounds) <= 5
    assert finish("plan", "out")[0].status == 0 and Path("out/tasks.md").is_file()
    assert not list(Path().rglob(".specbound-*"))

    server.answer = plausible
    direct = specbound.run(Path("brief.md"), assume=True, **server.model)
    assert done.json["written"]["document"] == direct.written.document
    assert done.json["usage"]["calls"] == sum(map(len, rounds)) == len(server.requests)


def test_every_process_makes_the_same_requests(cli, finish, tmp_path):
    def waits_elsewhere():
        before = {*Path("out").rglob("*.md")}
        command = [sys.executable, "-m", "specbound", *RUN, *AGENT]
        assert subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": str(len(before))}).returncode == 3
        assert {*Path("out").rglob("*.md")} == before

    assert finish(*RUN, between=waits_elsewhere)[0].status == 0


def test_a_rerun_does_not_repeat_the_entailment_models_work(tmp_path, monkeypatch):
    pairs, folder = [("Tools are lent.", "Tools are never lent.")], tmp_path / "waiting"
    folder.mkdir()
    with pytest.raises(specbound.Waiting), exchanging_in(folder):
        first = entailment.relate(pairs)
        raise specbound.Waiting([])
    monkeypatch.setattr(entailment, "known", {})
    monkeypatch.setattr(entailment, "_network", None)
    with exchanging_in(folder):
        assert entailment.relate(pairs) == first


def test_waiting_is_private_and_said_in_words(cli, tmp_path):
    (tmp_path / "brief.md").write_text(f"{BRIEF}Loans are kept in postgres://app:hunter2hunter2@db/loans.\n")
    done = cli("run", "brief.md", "--model", "agent", terminal=True)
    request = Path(re.search(r"Request: (.*)", done.out)[1])
    assert done.status == 3 and "same command again" in done.out and str(request.with_suffix(".json")) in done.out
    assert [stat.S_IMODE(path.stat().st_mode) for path in (request.parent, request)] == [0o700, 0o600]
    assert (request.parent / ".gitignore").read_text() == "*\n" and "hunter2" not in request.read_text()


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (None, "missing"),
        (lambda reply: "", "empty"),
        (lambda reply: json.dumps(reply)[:-40], "half written"),
        (lambda reply: "I could not do this.", "not valid JSON"),
        (lambda reply: "\0\0", "binary"),
        (lambda reply: json.dumps(reply | {"titel": "x"}), "'titel' was unexpected"),
        (lambda reply: json.dumps(reply | {"items": [{"text": 7}]}), "items.0.text: 7 is not of type 'string'"),
    ],
)
def test_a_bad_reply_is_named_and_costs_no_repair(cli, spoil, fault):
    request, reply = first_request(cli, "finalize", "brief.md")
    if spoil:
        reply.write_text(spoil(reply_to(request.read_text())))
    for _ in range(3):
        done = cli("finalize", "brief.md", *AGENT)
        assert done.json == {"waiting": [{"request": str(request), "reply": str(reply)}]} and fault in done.err
    answer(request, reply)
    done = cli("finalize", "brief.md", *AGENT)
    assert (done.json["status"], done.json["usage"]["calls"]) == ("ok", 1)


@pytest.mark.parametrize(
    ("form", "encoding"), [("{}", "utf-8-sig"), ("{}\r\n", "utf-16"), ("```json\n{}\n```", "utf-8")]
)
def test_a_reply_is_read_as_tools_really_save_it(cli, form, encoding):
    request, reply = first_request(cli, "finalize", "brief.md")
    reply.write_text(form.format(json.dumps(reply_to(request.read_text()))), encoding=encoding)
    assert cli("finalize", "brief.md", *AGENT).json["status"] == "ok"


def test_the_same_command_on_another_model_leaves_the_replies(cli):
    answer(*first_request(cli, "finalize", "brief.md"))
    assert cli("finalize", "brief.md", "--model", "none", *AGENT[2:]).status == 0
    assert cli("finalize", "brief.md", *AGENT).status == 0


def test_a_changed_input_uses_no_old_reply_and_leaves_no_old_request(cli, finish, tmp_path):
    answer(*first_request(cli, *RUN))
    outdated, _ = first_request(cli, *RUN)
    (tmp_path / "brief.md").write_text(BRIEF.replace("3 tools", "5 tools"))
    assert "5 tools" in first_request(cli, *RUN)[0].read_text() and not outdated.exists()
    assert "3 tools" not in finish(*RUN)[0].out


@pytest.mark.parametrize("command", [RUN, ("update", "out", "brief.md")])
def test_a_finished_result_stays_until_the_next_is_whole(finish, tmp_path, command):
    finish(*RUN)
    finish("plan", "out")
    finished = files_in("out")
    (tmp_path / "brief.md").write_text(BRIEF.replace("3 tools", "5 tools"))

    def is_untouched():
        assert files_in("out") == finished

    done, rounds = finish(*command, between=is_untouched)
    assert done.status == 0 and len(rounds) > 1 and "5 tools" in Path("out/design.md").read_text()


def test_the_council_advises_in_one_exchange_and_requests_are_no_evidence(finish):
    done, rounds = finish("write", "How many tools may a member borrow?", "--evidence", ".", "--council")
    assert max(map(len, rounds)) >= 3 and {one["ref"].partition("#")[0] for one in done.json["evidence"]} == {
        "brief.md"
    }


def test_the_rows_of_a_batch_wait_together(finish, tmp_path):
    rows = [json.dumps({"id": n, "text": f"Members can borrow {n} tools."}) for n in range(2, 14)]
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    done, rounds = finish("batch", "rows.jsonl", "--out", "done.jsonl")
    assert [len(one) for one in rounds] == [12] and done.json["outcomes"] == {"ok": 12}


def test_the_rows_of_an_evaluation_wait_together(finish):
    done, rounds = finish("eval", "--stage", "criteria", "--limit", "10")
    assert len(rounds[0]) == 10 and (done.json["n"], done.json["judge"]) == (10, "agent")


def test_a_compile_goes_on_from_its_replies(finish, tmp_path):
    splits = ["train", "train", "dev", "dev", "test", "test"]
    rows = [{"requirement": f"Clerks can book {n} ferries."} for n in range(2, 8)]
    lines = [json.dumps(row | {"split": split}) for row, split in zip(rows, splits, strict=True)]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    done, rounds = finish("compile", "--stage", "criteria", "--data", "rows.jsonl", "--out", "program.json")
    assert done.status == 0 and rounds and specbound.load("program.json", model="agent")


def test_another_model_in_the_job_is_paid_once(finish, server, tmp_path):
    server.answer = plausible
    (tmp_path / "team.yaml").write_text("roles: {synthesizer: agent}")
    flags = ("--model", server.model["model"], "--base-url", server.url, "--settings", "team.yaml", *AGENT[2:])
    done, rounds = finish(*RUN, "--council", flags=flags)
    prompts = [seen.prompt for seen in server.requests]
    assert done.status == 0 and rounds and len(prompts) == len(set(prompts))


def test_a_folder_that_cannot_be_written_is_explained(cli, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/.specbound-waiting-run").write_text("")
    done = cli(*RUN, *AGENT)
    assert done.status == 2 and "Requests cannot be written" in done.err


def test_in_python_a_wait_is_an_error_and_is_not_traced(tmp_path, monkeypatch):
    monkeypatch.setattr("specbound.tracking.recording._save", lambda *_: pytest.fail("a wait was traced"))
    monkeypatch.setattr("specbound.api.program.open_store_meanwhile", lambda: None)
    program = specbound.Program(model="agent", settings={"reply_cache": tmp_path / "replies"})
    with pytest.raises(specbound.Waiting) as raised:
        program.finalize(BRIEF, settings={"trace": True})
    [one] = raised.value.requests
    assert raised.value.code == "waiting" and one.request.is_relative_to(tmp_path / "replies")
    answer(one.request, one.reply)
    assert program.finalize(BRIEF).status == "ok"


class Label(BaseModel):
    name: str = Field(max_length=5)


class Name(dspy.Signature):
    """Name it."""

    things: list[str] = dspy.InputField()
    label: Label = dspy.OutputField()


def requests_of(folder, work):
    with pytest.raises(specbound.Waiting) as raised, open_job(model="agent", settings={"reply_cache": folder}):
        work()
    return raised.value.requests


def test_only_a_review_asks_for_a_fresh_context(tmp_path):
    def name(in_stage):
        with stage(in_stage):
            dspy.Predict(Name)(things=["a"])

    asked = requests_of(tmp_path, lambda: side_by_side(name, ["review", "draft"]))
    assert ["fresh context" in one.request.read_text() for one in asked] == [True, False]


def test_a_limit_that_the_schema_leaves_out_is_a_fault_too_and_no_line_is_long(tmp_path):
    def name():
        dspy.Predict(Name)(things=[f"thing {number}" for number in range(500)])

    [one] = requests_of(tmp_path, name)
    assert one.request.read_text().count('"additionalProperties"') == 2
    assert max(map(len, one.request.read_text().splitlines())) < 1100
    one.reply.write_text('{"label": {"name": "far too long"}}')
    assert "at most 5 characters" in requests_of(tmp_path, name)[0].fault
