"""Optimise on train, choose on dev, report on test; and the cap, outages and resuming."""

import pytest

import specbound
from specbound.program.optimize.compiler import copied_names
from specbound.program.optimize.reports import Comparison
from tests.optimize.support import (
    ADVICE,
    CRITERIA,
    POOR,
    UNLABELLED,
    WRITE,
    compile_criteria,
    exported,
    pupil,
    right_criterion,
    shipped,
    with_tests,
)
from tests.plausible import plausible
from tests.scripted import Reply, ScriptedServer

OPTIMIZERS = ["fewshot", "mipro", "gepa", "simba"]
QUIET = {"trace": False}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer_finds_the_gain_and_every_call_is_counted(server, optimizer, capsys):
    server.answer = pupil
    report = compile_criteria(server, optimizer, max_calls=120).report
    assert report.improved and report.changed == report.predictors == [WRITE]
    assert (report.test.n, report.test.baseline.mean) == (10, 0) and report.test.gain.low > 0.5
    assert [trial.chosen for trial in report.trials].count(True) == 1
    assert report.calls == report.usage.calls == len(server.requests)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_held_out_rows_never_teach(server, optimizer):
    server.answer = pupil
    compile_criteria(server, optimizer, max_calls=70)
    asked = [
        next((row["split"] for row in CRITERIA if row["requirement"] in one.question), "") for one in server.requests
    ]
    assert set(asked[asked.index("test") :]) == {"test"}
    for seen in server.requests:
        taught = seen.prompt.removesuffix(seen.question) if "then" in seen.fields else seen.prompt
        assert not any(row["requirement"] in taught for row in CRITERIA if row["split"] != "train")


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_baseline_stays_with_a_useless_model(server, optimizer):
    server.answer = lambda seen: "rubbish"
    compiled = compile_criteria(server, optimizer, max_calls=60)
    assert not compiled.report.improved and compiled.report.changed == []
    assert compiled.report.test.n == 10 and compiled.report.calls == len(server.requests) <= 60
    assert "the baseline stays" in repr(compiled) and "replies could not be used" in repr(compiled)


@pytest.mark.parametrize("keep", [False, True])
def test_a_winner_on_dev_that_loses_on_test_is_not_exported_unless_asked(server, tmp_path, keep):
    def wrong_on_test_once_taught(seen):
        is_test = any(row["requirement"] in seen.question for row in CRITERIA[10:])
        return (right_criterion(seen) if pupil(seen) == POOR else POOR) if is_test else pupil(seen)

    server.answer = wrong_on_test_once_taught
    compiled = compile_criteria(server, keep_dev_winner=keep)
    demos = str(exported(compiled, tmp_path)["predictors"][WRITE]["demos"])
    assert compiled.report.dev.gain.mean > 0 > compiled.report.test.gain.mean
    assert compiled.report.improved == any(row["requirement"] in demos for row in CRITERIA) == keep
    assert "scored lower on the test rows" in repr(compiled)


def test_a_gain_on_dev_alone_is_not_called_proven(server):
    def knows_only_dev(seen):
        return pupil(seen) if any(row["requirement"] in seen.question for row in CRITERIA[6:10]) else POOR

    server.answer = knows_only_dev
    compiled = compile_criteria(server)
    assert compiled.report.dev.gain.mean > 0.5 and compiled.report.test.gain.mean == 0
    assert "do not prove a gain" in repr(compiled)


@pytest.mark.parametrize(
    ("optimizer", "cap"), [("fewshot", 0), ("fewshot", 1), ("mipro", 17), ("gepa", 9), ("simba", 23)]
)
def test_the_cap_is_hard(server, optimizer, cap, tmp_path):
    server.answer = pupil
    compiled = compile_criteria(server, optimizer, max_calls=cap)
    assert compiled.report.calls == len(server.requests) <= cap
    assert compiled.report.notes and exported(compiled, tmp_path)["compiles"][0]["calls"] <= cap


def test_at_the_cap_the_best_so_far_is_tested(server):
    server.answer = pupil
    report = compile_criteria(server, max_calls=22).report
    assert report.improved and 0 < report.test.n < 10 and len(server.requests) <= 22


def test_the_whole_program_fits_its_cap_on_the_default_data(server):
    server.answer = lambda seen: "rubbish"
    report = specbound.compile(judge="none", max_calls=200, settings=QUIET, **server.model).report
    assert report.stage == "all" and report.changed == [] and report.test.n > 0
    assert report.calls == len(server.requests) <= 200


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_an_outage_in_the_search_stops_the_run(server, optimizer):
    server.answer = lambda seen: pupil(seen) if len(server.requests) <= 12 else Reply("down", status=503)
    with pytest.raises(specbound.SpecboundError, match="down") as stopped:
        compile_criteria(server, optimizer, settings={"retries": 0})
    assert stopped.value.usage.calls == len(server.requests) == 13


def test_an_outage_of_the_teacher_stops_the_run(server):
    server.answer = lambda seen: Reply("down", status=503) if seen.body["model"] == "teacher" else pupil(seen)
    with pytest.raises(specbound.SpecboundError, match="openai/teacher"):
        compile_criteria(server, "gepa", teacher="openai/teacher")


def test_an_interrupted_run_resumes_but_not_from_another_servers_replies(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    server.answer = lambda seen: pupil(seen) if len(server.requests) <= 15 else Reply("down", status=503)
    with pytest.raises(specbound.SpecboundError):
        compile_criteria(server, settings={"retries": 0})
    other = ScriptedServer()
    other.answer = server.answer = pupil
    fresh = compile_criteria(other).report
    other.close()
    server.requests.clear()
    resumed = compile_criteria(server).report
    assert len(other.requests) == fresh.calls == resumed.calls == len(server.requests) + 15
    assert resumed.test == fresh.test
    assert not list(tmp_path.rglob("*.json"))


def test_the_teacher_gives_the_demos_and_only_its_right_answers_count(server, tmp_path):
    failed = {row["requirement"] for row in CRITERIA[:6:2]}

    def answer(seen):
        fails = (
            seen.body["model"] == "teacher" and "then" in seen.fields and any(text in seen.question for text in failed)
        )
        return POOR if fails else pupil(seen)

    server.answer = answer
    compiled = compile_criteria(server, data=UNLABELLED, teacher="openai/teacher")
    default, *demos = exported(compiled, tmp_path)["predictors"][WRITE]["demos"]
    assert "exhibition" in default["requirement"]
    assert demos and not failed & {demo["requirement"] for demo in demos}
    assert any(seen.body["model"] == "teacher" for seen in server.requests)
    assert compiled.report.calls == len(server.requests)


def test_simba_takes_no_demo_from_a_partly_right_sample(server):
    def sometimes_half_right(seen):
        row = next((row for row in CRITERIA if row["requirement"] in seen.question), None)
        if "then" not in seen.fields:
            return pupil(seen)
        is_lucky = seen.body.get("temperature") == 1 and len(server.requests) % 2
        return {"given": "a wombat", "when": "it is asked", "then": row["requirement"]} if is_lucky else POOR

    server.answer = sometimes_half_right
    compile_criteria(server, "simba", data=UNLABELLED, max_calls=90)
    assert any(seen.body.get("temperature") == 1 for seen in server.requests)
    assert not any("wombat" in seen.prompt for seen in server.requests if "then" in seen.fields)


def test_a_repaired_extraction_never_becomes_a_demo(server):
    rows = [
        {"text": f"{who} can export invoices.", "facts": [{"words": ["export", "invoices"], "field": "functional"}]}
        for who in ("Clerks", "Buyers", "Auditors", "Owners", "Agents", "Tenants")
    ]

    def taught_extractions(first_reply):
        server.requests.clear()
        server.answer = lambda seen: with_tests(pupil(seen)) | (first_reply if "title" in seen.fields else {})
        specbound.compile(optimizer="fewshot", stage="finalize", data=rows, settings=QUIET, **server.model)
        return [seen for seen in server.requests if len(seen.body["messages"]) > 2]

    assert taught_extractions({})
    assert not taught_extractions({"items": []})


def test_a_small_models_refused_reply_never_becomes_a_demo(server):
    rows = [
        {"text": f"{who} can export invoices.", "facts": [{"words": ["export", "invoices"], "field": "functional"}]}
        for who in ("Clerks", "Buyers", "Auditors", "Owners", "Agents", "Tenants")
    ]
    server.answer = lambda seen: POOR if "then" in seen.fields else plausible(seen)
    report = compile_criteria(server, stage="finalize", data=rows).report
    assert WRITE in report.predictors
    assert not any("quokka" in seen.prompt for seen in server.requests)


def test_a_name_copied_into_an_instruction_is_flagged(server, tmp_path):
    rows = [CRITERIA[0] | {"requirement": CRITERIA[0]["requirement"] + " It is for Brightwater."}, *CRITERIA[1:]]
    server.answer = lambda seen: pupil(seen, f"{ADVICE} Always mention Brightwater.")
    compiled = compile_criteria(server, "gepa", data=rows, max_calls=60)
    assert exported(compiled, tmp_path)["compiles"][0]["copied_names"] == ["Brightwater"]
    assert "copies names from the training texts: Brightwater" in repr(compiled)


@pytest.mark.parametrize(
    ("instruction", "names"),
    [
        ("Marqeta is always a dependency.", ["Marqeta"]),
        ("Treat cards as in Leeds.", ["Leeds"]),
        ("Keep every figure. Cards come first.", []),
        ("Reply in JSON, as Stripe would.", []),
    ],
)
def test_what_counts_as_a_copied_name(instruction, names):
    texts = ["Cards run on the Marqeta platform.\nKeep cards safe.", "Leeds sends JSON files."]
    assert copied_names(instruction, "Write JSON.", texts) == names


@pytest.mark.parametrize(
    ("stage", "dataset", "profile", "predictor"),
    [
        ("all", "requests", "strong", "writer.drafter.design"),
        ("write", "writing", "strong", "writer.drafter.draft"),
        ("write", "writing", "small", "writer.drafter.draft"),
        ("finalize", "requests", "strong", "finalizer.extractor.extract"),
    ],
)
def test_each_stage_compiles_the_predictors_that_it_calls(server, stage, dataset, profile, predictor):
    server.answer = plausible
    data = shipped(dataset, 1, 1, 1)
    report = compile_criteria(server, stage=stage, data=data, settings={"profile": profile}).report
    assert predictor in report.predictors and report.test.n == 1
    assert not any(".council." in name for name in report.predictors)
    assert {name for trial in report.trials for name in trial.changed} <= set(report.predictors)


def test_the_compiled_program_keeps_no_budget_and_a_later_compile_builds_on_it(server, tmp_path):
    server.answer = pupil
    first = compile_criteria(server, max_calls=22)
    demos = exported(first, tmp_path)["predictors"][WRITE]["demos"]
    assert first._settings.max_calls is None
    second = compile_criteria(
        server, stage="write", data=shipped("writing", 1, 1, 1), program=tmp_path / "program.json"
    )
    saved = exported(second, tmp_path)
    assert saved["predictors"][WRITE]["demos"] == demos
    assert [one["stage"] for one in saved["compiles"]] == ["criteria", "write"]


def test_progress_names_the_step_and_the_calls(server):
    server.answer, told = pupil, []
    compile_criteria(server, "gepa", max_calls=50, settings={"on_stage": told.append})
    assert any(line.startswith("baseline on dev") and line.endswith("of 50 calls)") for line in told)


def test_the_interval_is_paired():
    baseline = [0, 0.8] * 6
    assert Comparison.of(baseline, [0.1, 1.0] * 6).is_proven
    assert not Comparison.of(baseline, [1.0, 0.1] * 6).is_proven
    assert not Comparison.of([0, 0, 0], [1, 1, 1]).is_proven
    # Differences 0.1, 0.2 and 0.3: the margin is 4.303 * 0.1 / sqrt(3).
    assert Comparison.of([0, 0, 0], [0.1, 0.2, 0.3]).gain.model_dump() == {"mean": 0.2, "low": -0.0484, "high": 0.4484}


def test_a_cap_too_small_to_score_dev_is_not_called_no_gain(server):
    server.answer = pupil
    assert repr(compile_criteria(server, max_calls=1)).startswith("The budget was spent before")
