import json
from pathlib import Path

import pytest

from benchmarks import compile_local
from specbound.cli.compiling import _STAGES
from specbound.program.optimize.stages import STAGES
from tests.optimize.support import CRITERIA, POOR, WRITE, as_jsonl, pupil, shipped
from tests.scripted import Reply


@pytest.fixture
def flags(server, tmp_path):
    server.answer = pupil
    data = as_jsonl(tmp_path / "criteria.jsonl", CRITERIA)
    return ["--model", "openai/scripted", "--base-url", server.url, "--profile", "small", "--no-trace", "--data", data]


def test_compile_then_eval_against_the_baseline(cli, flags):
    done = cli("compile", "--optimizer", "gepa", "--stage", "criteria", "--max-calls", 60, "--out", "p.json", *flags)
    assert done.status == 0 and done.out.startswith("The compiled program is better on the test rows.")
    assert "Test: baseline 0.0, compiled" in done.out and "n=10" in done.out and "of 60 calls" in done.err
    done = cli("eval", "--program", "p.json", "--against", "none", "--fail-under", 80, "--json", *flags)
    assert (done.status, done.json["stage"], done.json["n"]) == (0, "criteria", 10)
    assert done.json["comparison"]["gain"]["low"] > 0.5


def test_no_gain_is_said_and_exits_0(cli, flags, server, tmp_path):
    server.answer = lambda seen: POOR
    done = cli("compile", "--optimizer", "fewshot", "--stage", "criteria", "--max-calls", 30, "--json", *flags)
    assert (done.status, done.json["improved"]) == (0, False) and (tmp_path / "out" / "program.json").exists()


def test_an_outage_exits_2_and_leaves_the_earlier_file(cli, flags, server, tmp_path):
    server.answer = lambda seen: Reply("down", status=503)
    (tmp_path / "p.json").write_text("earlier")
    done = cli("compile", "--optimizer", "fewshot", "--stage", "criteria", "--out", "p.json", "--quiet", *flags)
    assert (done.status, done.err.count("\n"), (tmp_path / "p.json").read_text()) == (2, 1, "earlier")


@pytest.mark.parametrize("out", [".", "criteria.jsonl", "criteria.jsonl/p.json"])
def test_a_bad_output_path_is_refused_before_any_call(cli, flags, server, out):
    assert cli("compile", "--optimizer", "fewshot", "--stage", "criteria", "--out", out, *flags).status == 2
    assert not server.requests


def test_eval_lists_the_worst_rows_and_fails_under_the_threshold(cli, flags):
    done = cli("eval", "--stage", "criteria", "--split", "dev", "--worst", 2, "--fail-under", 50, *flags)
    assert done.status == 1 and "n=4" in done.out
    assert done.out.count("it has no word of the requirement") == 2
    assert cli("eval", "--stage", "criteria", "--limit", 3, *flags).status == 0
    assert cli("eval", "--stage", "criteria", "--fail-under", 0.8, *flags).status == 2


def test_an_eval_that_was_cut_short_or_met_an_outage_does_not_pass(cli, flags, server):
    done = cli("eval", "--stage", "criteria", "--max-calls", 4, *flags)
    assert done.status == 1 and "after 4 of 10 rows" in done.err
    server.answer = lambda seen: Reply("down", status=503)
    assert cli("eval", "--stage", "criteria", *flags).status == 2


def test_eval_scores_the_rules_alone(cli):
    done = cli("eval", "--stage", "finalize", "--model", "none", "--limit", 2, "--json")
    assert (done.status, done.json["n"], done.json["usage"]["calls"]) == (0, 2, 0)


def test_the_help_names_every_stage():
    assert _STAGES.replace(" or", ",").split(", ") == list(STAGES)


def test_the_rebuild_keeps_what_is_proven_and_resumes(server, tmp_path, capsys):
    def rebuild():
        runs = ["write:fewshot", "criteria:gepa", "--teacher", "openai/teacher", "--teacher-base-url", server.url]
        folders = ["--data", str(tmp_path), "--work", str(tmp_path / "work"), "--out", str(tmp_path / "local.json")]
        compile_local.main([*runs, *folders, "--model", "openai/scripted", "--base-url", server.url])
        return capsys.readouterr().out, len(server.requests)

    server.answer = pupil
    as_jsonl(tmp_path / "criteria.jsonl", CRITERIA)
    as_jsonl(tmp_path / "writing.jsonl", tasks := shipped("writing", 2, 1, 1))
    assert rebuild() == rebuild()
    assert list(json.loads((tmp_path / "local.json").read_text())["predictors"]) == [WRITE]
    assert {seen.fields[0] for seen in server.requests if seen.body["model"] == "teacher"} == {"new_instruction"}
    assert tasks[-1]["id"] in (tmp_path / "work" / "write-fewshot.pairs.jsonl").read_text()


def test_the_ten_rows_in_the_docs_compile(cli, server, tmp_path):
    server.answer = pupil
    page = (Path(__file__).parents[2] / "docs" / "tutorials" / "compile.md").read_text(encoding="utf-8")
    (tmp_path / "rows.jsonl").write_text(page.split("```jsonl")[1].split("```")[0], encoding="utf-8")
    model = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace", "--json"]
    done = cli("compile", "--optimizer", "fewshot", "--stage", "finalize", "--data", "rows.jsonl", *model)
    assert done.status == 0 and done.json["dev"]["n"] and done.json["test"]["n"]
