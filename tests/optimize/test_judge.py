"""Who judges, what becomes of the answer, and a judge that fails. The judge is scripted, so this is mechanics."""

import math
from functools import partial

import dspy
import pytest

import specbound
from specbound.api.datasets import labelled_briefs
from specbound.metrics import document_metric, requirements_metric
from specbound.program.optimize.reports import Comparison
from tests.optimize.support import CRITERIA, POOR, WRITE, as_jsonl, compile_criteria, exported, judgement, pupil
from tests.scripted import Reply

BARE = [{name: row[name] for name in ("id", "split", "requirement")} for row in CRITERIA]
TASK = dspy.Example(request="How are parcels collected?", evidence=["A parcel is collected with a code."])
ANSWER = dspy.Prediction(document="## Answer\nType the code that you were sent, and the door opens [1].")
FAULT = {
    "quote": "the door opens",
    "source": "",
    "why": "No source says so.",
    "code": "unsupported-claim",
    "fix": "Cut.",
}


def judges(server):
    return {seen.body["model"] for seen in server.requests if judgement(seen)}


@pytest.mark.parametrize(
    ("arguments", "judge"),
    [
        ({"judge": "openai/referee", "teacher": "openai/teacher"}, "referee"),
        ({"teacher": "openai/teacher"}, "teacher"),
        ({"settings": {"profile": "strong"}}, "scripted"),
        ({"judge": "none", "teacher": "openai/teacher"}, None),
        ({}, None),
    ],
)
def test_the_judge_is_the_one_named_else_the_teacher_else_a_strong_model(server, arguments, judge):
    server.answer = pupil
    compiled = compile_criteria(server, max_calls=60, **arguments)
    assert judges(server) == {judge} - {None} and compiled.report.judge == (judge and f"openai/{judge}")
    assert compiled.report.calls == len(server.requests) <= 60
    assert compiled.report.copying < 0.3 and "copying the input scores" in repr(compiled)


def test_the_judges_reasons_reach_gepa_and_its_calls_become_no_demos(server, tmp_path):
    def answer(seen):
        reply = pupil(seen)
        if "then" in seen.fields and reply == POOR:
            return POOR | {"then": seen.question.split()[-1]}
        return {"quality": reply["quality"] | {"reason": "Name who acts."}} if "quality" in reply else reply

    server.answer = answer
    compiled = compile_criteria(server, "gepa", data=BARE, judge="openai/referee")
    assert any("Name who acts." in seen.prompt for seen in server.requests if "new_instruction" in seen.fields)
    assert compiled.report.test.is_proven and "quality" not in str(exported(compiled, tmp_path)["predictors"][WRITE])
    row = compiled.report.rows[-1]
    assert "quokka" in row.baseline_output and row.output.startswith("Given") and "quokka" not in row.output


@pytest.mark.parametrize("optimizer", ["fewshot", "gepa"])
@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("rubbish", "rejected"),
        ({"quality": {"reason": "", "grade": 70}}, "rejected"),
        (Reply("down", status=503), "outage"),
    ],
)
def test_a_judge_that_fails_stops_the_compile_with_its_row(server, tmp_path, optimizer, reply, code):
    row = CRITERIA[6]

    def answer(seen):
        return reply if judgement(seen) and row["then"] in seen.question else pupil(seen)

    server.answer = answer
    with pytest.raises(specbound.SpecboundError, match=f"The row '{row['id']}' could not be scored") as stopped:
        compile_criteria(server, optimizer, judge="openai/referee", settings={"retries": 0}, out=tmp_path / "p.json")
    assert stopped.value.code == code and not (tmp_path / "p.json").exists()


def test_without_a_judge_unlabelled_rows_are_left_out_and_counted(server):
    server.answer = pupil
    report = compile_criteria(server, data=CRITERIA[:-3] + BARE[-3:]).report
    assert report.test.n == 7 and "3 rows have no label" in report.notes[0]
    assert "at least 10 are needed, not 7" in "\n".join(report.in_words())


def test_an_unproven_gain_says_how_many_rows_would_prove_it():
    scores = [0.8, 0.3] * 5
    needed = Comparison.of([0.5] * 10, scores).rows_needed
    assert Comparison.of([0.5] * 10 * (needed // 10), scores * (needed // 10)).is_proven and needed < 150
    assert Comparison.of([0.5] * 10, [0.4] * 10).rows_needed is None


def test_the_commands_take_a_judge(cli, server, tmp_path):
    server.answer = pupil
    flags = ["--model", "openai/scripted", "--base-url", server.url, "--profile", "small", "--no-trace"]
    flags += ["--stage", "criteria", "--data", as_jsonl(tmp_path / "rows.jsonl", BARE)]
    refused = cli("compile", *flags)
    assert refused.status == 2 and "--judge" in refused.err and not server.requests
    done = cli("eval", "--judge", "openai/referee", *flags)
    assert done.status == 0 and "Judge: openai/referee; copying the input scores 20.0" in done.out


def test_under_plain_dspy_the_current_strong_model_judges_any_text(server):
    server.answer = partial(judgement, grade=8, faults=[FAULT])
    with dspy.context(lm=specbound.lm(**server.model), trace=(trace := [])):
        scored = document_metric(TASK, ANSWER)
        assert document_metric(dspy.Example(TASK, facts=[["code"]]), ANSWER, judge="none").score == 1
    assert scored.score == pytest.approx(0.8 * 0.9) and "No source says so." in scored.feedback
    assert len(server.requests) == 1 and not trace
    assert document_metric(TASK, ANSWER, judge=specbound.lm(**server.model)).score == scored.score


@pytest.mark.parametrize("reply", ["rubbish", Reply("down", status=503)])
def test_the_manuals_options_keep_dspys_evaluate_from_scoring_a_failed_judge(server, reply):
    server.answer = lambda seen: reply
    metric = partial(document_metric, judge=specbound.lm(**server.model, settings={"retries": 0}))
    evaluate = partial(dspy.Evaluate, devset=[TASK.with_inputs("request")], metric=metric)
    with pytest.raises(Exception, match="cancelled due to errors"):
        evaluate(max_errors=1)(lambda request: ANSWER)
    assert math.isnan(evaluate(failure_score=math.nan)(lambda request: ANSWER).score)


def test_a_judge_cannot_lift_a_document_over_a_failed_gate(server):
    server.answer = judgement
    task = dspy.Example(TASK, contract={"forbidden_terms": ["door"]})
    assert document_metric(task, ANSWER, judge=specbound.lm(**server.model)).score <= 0.5


def test_wrong_and_missing_items_cost_and_an_unknown_item_is_no_score(server):
    def scored(**answer):
        server.answer = partial(judgement, **answer)
        found = {"requirements": {"functional": ["A.", "B.", "C."]}, "criteria": {f"FR-{n}": "T." for n in "123"}}
        return requirements_metric({"text": "A. B. D."}, dspy.Prediction(**found), judge=specbound.lm(**server.model))

    assert scored().score == 1
    faulty = scored(wrong=[{"id": "FR-3", "why": "Nobody asked."}], missing=["D."])
    assert faulty.score == 0.25 and "Nobody asked." in faulty.feedback and "missing: D." in faulty.feedback
    with pytest.raises(specbound.SpecboundError, match="'FR-9', which is no item"):
        scored(wrong=[{"id": "FR-9", "why": "So."}])


@pytest.mark.parametrize("stage", ["all", "write"])
def test_a_finished_design_with_headings_of_its_own_becomes_a_demo(server, stage):
    def row(thing, split):
        design = (
            f"# Lending\n## Holding a {thing}\nA hold is one row, unique by {thing} [FR-1].\n## Out of Scope\n- Fines"
        )
        lists = {"functional": [f"Members reserve a {thing}."]}
        return {"split": split, "text": f"Members reserve a {thing}.", "requirements": lists, "document": design}

    server.answer = pupil
    rows = [row("drill", "train"), row("ladder", "dev"), row("saw", "test")]
    compile_criteria(server, stage=stage, data=rows, settings={"profile": "strong"})
    drafts = [seen.body["messages"] for seen in server.requests if "sections" in seen.fields]
    _, asked, answered, real = next(messages for messages in drafts if len(messages) > 2)
    assert answered["content"] == (
        '{"sections": [{"title": "Holding a drill", "text": "A hold is one row, unique by drill [1]."}]}'
    )
    assert "Holding a drill" in asked["content"] and "ladder" in real["content"]


def test_a_shipped_design_fits_as_a_demo(server):
    designed = [brief for brief in labelled_briefs() if "document" in brief]
    taught = next(brief for brief in designed if brief["split"] == "train")
    others = [{"split": split, "request": f"Design a {split} rig.", "facts": [["rig"]]} for split in ("dev", "test")]
    server.answer = pupil
    compile_criteria(server, stage="write", data=[taught, *others], judge="none", settings={"profile": "strong"})
    opening = taught["document"].splitlines()[1][:40]
    assert any(opening in seen.prompt for seen in server.requests if "dev rig" in seen.question)


def test_a_metric_of_ours_in_a_wrapper_still_needs_a_judge_or_a_label(server):
    def evaluated(metric, **labels):
        rows = [{"text": "Clerks export invoices."} | labels]
        given = {"stage": "finalize", "data": rows, "settings": {"profile": "small", "trace": False}}
        return specbound.evaluate(metric=metric, **given, **server.model)

    server.answer = pupil
    for metric in (partial(requirements_metric), lambda row, found: requirements_metric(row, found)):
        with pytest.raises(specbound.SpecboundError, match="There is no judge"):
            evaluated(metric)
    assert evaluated(None, conflict=False).n == 1
    result = evaluated(partial(requirements_metric, judge=specbound.lm("openai/referee", base_url=server.url)))
    assert (result.metric, result.judge) == ("requirements_metric", "openai/referee") and result.copying is not None
