"""A team's own metric, optimiser and rows."""

import json

import dspy
import pytest

import specbound
from specbound.program.optimize.rows import SPLITS
from tests.optimize.support import CRITERIA, UNLABELLED, WRITE, compile_criteria, exported, pupil, right_criterion
from tests.scripted import Reply

QUIET = {"trace": False, "profile": "small"}


def is_no_quokka(example, prediction):
    return example.animal not in prediction.given


def test_a_metric_of_two_arguments_reads_its_own_labels(server):
    server.answer = pupil
    rows = [row | {"animal": "quokka"} for row in CRITERIA]
    report = compile_criteria(server, data=rows, metric=is_no_quokka).report
    assert (report.metric, report.test.baseline.mean, report.test.compiled.mean) == ("is_no_quokka", 0, 1)


@pytest.mark.parametrize("optimizer", ["fewshot", "mipro", "gepa", "simba"])
@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: None, lambda: 70])
def test_a_metric_that_fails_stops_the_compile_with_its_row(server, optimizer, fault):
    calls = []

    def metric(gold, pred, trace=None):
        calls.append(gold.id)
        return fault() if len(calls) > 11 else 0.5

    server.answer = pupil
    with pytest.raises(specbound.SpecboundError, match="The metric failed on the row") as stopped:
        compile_criteria(server, optimizer, metric=metric)
    assert repr(calls[11]) in str(stopped.value)


def test_an_optimiser_object_is_given_the_stage_with_only_the_predictors_that_it_calls(server):
    class Watched(dspy.BootstrapFewShot):
        def compile(self, student, *, trainset):
            seen.extend([student, trainset])
            return super().compile(student, trainset=trainset)

    seen, server.answer = [], pupil
    optimizer = Watched(max_labeled_demos=0)
    report = compile_criteria(server, optimizer, data=UNLABELLED, teacher="openai/teacher").report
    assert [name for name, _ in seen[0].named_predictors()] == [WRITE] and {row.split for row in seen[1]} == {"train"}
    assert (report.optimizer, report.changed, optimizer.metric) == ("Watched", [WRITE], None)


@pytest.mark.parametrize(("threshold", "has_demos"), [(0.1, True), (0.3, False), (None, False)])
def test_an_optimisers_own_threshold_decides_what_becomes_a_demo(server, threshold, has_demos):
    server.answer = right_criterion
    optimizer = dspy.BootstrapFewShot(lambda gold, pred: 0.2, metric_threshold=threshold, max_labeled_demos=0)
    compile_criteria(server, optimizer, data=UNLABELLED)
    shown = " ".join(seen.prompt.removesuffix(seen.question) for seen in server.requests)
    assert any(row["requirement"] in shown for row in CRITERIA) == has_demos


def own_gepa(server):
    lm = dspy.LM("openai/reflector", api_base=server.url, api_key="x", model_type="chat", cache=False, num_retries=0)
    return dspy.GEPA(lambda gold, pred, *more: float(not pred.faults), max_metric_calls=500, reflection_lm=lm)


def test_the_calls_of_an_optimisers_own_model_count_towards_the_cap(server):
    server.answer = lambda seen: (
        {"new_instruction": str(len(server.requests))} if "reflect" in seen.body["model"] else pupil(seen)
    )
    report = compile_criteria(server, own_gepa(server), max_calls=50).report
    assert any("reflect" in seen.body["model"] for seen in server.requests)
    assert report.calls == len(server.requests) <= 50


def test_an_outage_of_an_optimisers_own_model_stops_the_compile(server):
    server.answer = lambda seen: Reply("down", status=503) if "reflect" in seen.body["model"] else pupil(seen)
    with pytest.raises(specbound.SpecboundError, match="optimiser's own model failed"):
        compile_criteria(server, own_gepa(server))


def test_a_missing_optuna_is_reported_before_any_call(server, monkeypatch):
    monkeypatch.setattr("specbound.program.optimize.optimizers.find_spec", lambda name: None)
    with pytest.raises(specbound.SpecboundError, match="needs optuna"):
        compile_criteria(server, "mipro")
    assert not server.requests


def test_a_seed_repeats_and_another_differs(server):
    server.answer = pupil
    first, again, *others = (compile_criteria(server, seed=seed)._file.predictors[WRITE] for seed in (1, 1, 3, 4))
    assert first == again and others != [first, first]


def test_secrets_and_personal_data_of_training_rows_reach_no_prompt_or_file(server, tmp_path):
    private = " Mail ana.lima@example.org; the password is Tr0ub4dor-made-up."
    rows = [row | {"requirement": row["requirement"] + private} if row["split"] == "train" else row for row in CRITERIA]
    server.answer = pupil
    saved = json.dumps(exported(compile_criteria(server, data=rows), tmp_path))
    everything = saved + "".join(seen.prompt for seen in server.requests)
    assert "[email]" in saved and "ana.lima" not in everything and "Tr0ub4dor" not in everything


def test_evaluate_never_calls_a_training_row_a_test_row(server, tmp_path):
    server.answer = pupil
    rows = [{name: value for name, value in row.items() if name != "split"} for row in CRITERIA]
    compiled = compile_criteria(server, data=rows, out=tmp_path / "program.json")
    tested = {row.id for row in compiled.report.rows if row.split == "test"}
    by_object = specbound.evaluate(compiled, data=rows)
    by_file = specbound.evaluate(tmp_path / "program.json", data=rows, against="none", settings=QUIET, **server.model)
    for result in (by_object, by_file):
        assert (result.stage, result.split, result.left_out) == ("criteria", "test", len(rows) - len(tested))
        assert {row.id for row in result.rows} == tested
    assert by_file.comparison.gain.mean == compiled.report.test.gain.mean


@pytest.mark.parametrize("profile", ["small", "strong"])
def test_a_finished_document_becomes_a_demo_that_is_shown_as_a_call_is(server, profile):
    rows = [
        {
            "split": split,
            "request": f"Why did {part} stop?",
            "evidence": [f"The {part} disk was full."],
            "contract": {"required_sections": ["Cause"]},
            "document": f"## Cause\nNo room was left for {part} [1].",
        }
        for part, split in [("search", "train"), ("billing", "dev"), ("mail", "test")]
    ]
    server.answer = pupil
    compile_criteria(server, stage="write", data=rows, settings={"profile": profile})
    drafts = [seen.body["messages"] for seen in server.requests if "sections" in seen.fields]
    _, asked, answered, _ = next(messages for messages in drafts if len(messages) > 2)
    assert asked["content"] in [messages[-1]["content"].partition("\n\nReply with")[0] for messages in drafts]
    entry = "No room was left for search [1]."
    assert json.loads(answered["content"]) == {"sections": [{"title": "Cause", "text": entry}]}


def test_an_optimiser_that_takes_any_call_of_a_run_makes_no_demo_of_a_repair(server):
    class TakesEveryCall:
        def compile(self, student, *, trainset):
            with dspy.context(trace=(trace := [])):
                student(**trainset[0].inputs())
            for predictor, inputs, outputs in trace:
                predictor.demos.append(dspy.Example(augmented=True, **inputs, **outputs))
            return student

    def right_once_repaired(seen):
        if "edits" in seen.fields:
            return {"edits": [{"section": "Cause", "old": "Ask the wizard.", "new": "Check the disk."}]}
        return {"sections": [{"title": "Cause", "text": "Ask the wizard."}]}

    contract = {"required_sections": ["Cause"], "forbidden_terms": ["wizard"]}
    rows = [
        {"split": split, "request": f"Why did {split} stop?", "contract": contract, "facts": [["disk"]]}
        for split in SPLITS
    ]
    server.answer = right_once_repaired
    compile_criteria(server, TakesEveryCall(), stage="write", data=rows)
    demos = [seen.prompt.removesuffix(seen.question) for seen in server.requests if len(seen.body["messages"]) > 2]
    assert any("Attempt: " in seen.question for seen in server.requests)
    assert demos and not any("Attempt: " in shown for shown in demos)
