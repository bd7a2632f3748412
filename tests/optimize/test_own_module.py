"""A module that was edited or optimised with DSPy is the one that runs, is scored, is compiled and is saved."""

import dspy
import pytest

import specbound
from specbound.program import Finalizer, Pipeline, Writer
from tests.optimize.support import ADVICE, CRITERIA, WRITE, compile_criteria, exported, pupil
from tests.plausible import plausible

SMALL = {"profile": "small", "trace": False}


def advised(module, advice=ADVICE):
    for _, predictor in module.named_predictors():
        predictor.signature = predictor.signature.with_instructions(advice)
    return module


def scored(server, program=None, **arguments):
    server.answer = pupil
    return specbound.evaluate(program, stage="criteria", data=CRITERIA, settings=SMALL, **server.model, **arguments)


@pytest.mark.parametrize("kind", [Pipeline, Finalizer])
def test_evaluate_scores_the_modules_own_prompts(server, kind):
    result = scored(server, advised(kind()), against=kind())
    assert result.score.mean > 0.8 and all(row.baseline < 0.3 for row in result.rows)


def test_a_rival_with_its_own_model_runs_on_that_model(server):
    result = scored(server, against=specbound.Program(**server.model | {"model": "openai/teacher"}, settings=SMALL))
    assert result.score.mean < 0.3 < sum(row.baseline for row in result.rows) / result.n


def test_a_compile_starts_from_the_module(server, tmp_path):
    server.answer = pupil
    compiled = compile_criteria(server, program=advised(Pipeline()), max_calls=60)
    assert exported(compiled, tmp_path)["predictors"][WRITE]["instructions"] == ADVICE


def prompts_sent(server, program):
    server.answer = plausible
    server.requests.clear()
    program.run("Members can reserve a tool.", assume=True)
    return [seen.body["messages"] for seen in server.requests]


def test_an_optimised_module_sends_the_same_prompts_after_a_save_and_load(server, tmp_path):
    server.answer = plausible
    rows = [dspy.Example(text="Clerks can export invoices as CSV.").with_inputs("text")]
    with dspy.context(lm=specbound.lm(**server.model)):
        finalizer = dspy.BootstrapFewShot(max_labeled_demos=0).compile(advised(Finalizer()), trainset=rows)
    program = specbound.Program(module=Pipeline(finalizer=finalizer), **server.model, settings={"trace": False})
    program.save(tmp_path / "program.json")
    loaded = specbound.load(tmp_path / "program.json", **server.model, settings={"trace": False})

    before = prompts_sent(server, program)
    assert ADVICE in str(before[0]) and "Clerks can export" in str(before[0])
    assert prompts_sent(server, loaded) == before


def test_a_budget_holds_for_a_module(server):
    server.answer = plausible
    program = specbound.Program(module=Pipeline(), **server.model, settings={"trace": False, "max_calls": 1})
    assert program.run("Members can reserve a tool.", assume=True).usage.calls == len(server.requests) == 1


class Quoter(dspy.Module):
    def forward(self, write, evidence, **others):
        return dspy.Prediction(sections={section.key: "Logs are kept [1]." for section in write})


def with_a_new_description():
    writer = Writer()
    predictor = writer.drafter.draft
    predictor.signature = predictor.signature.with_updated_fields("request", desc="The question")
    return writer


@pytest.mark.parametrize(
    ("module", "told"),
    [
        (Writer(drafter=Quoter()), "writer.drafter differs"),
        (with_a_new_description(), "writer.drafter.draft differs"),
        (Writer(gates=[len]), "own gates"),
    ],
)
def test_what_a_file_would_lose_is_refused_before_any_call(server, tmp_path, module, told):
    with pytest.raises(specbound.SpecboundError, match=told):
        specbound.Program(module=module, **server.model).save(tmp_path / "program.json")
    with pytest.raises(specbound.SpecboundError, match=told):
        specbound.compile(program=module, **server.model)
    assert not server.requests and not list(tmp_path.glob("*.json"))


def test_another_kind_of_module_is_refused():
    with pytest.raises(specbound.SpecboundError, match="not a Predict"):
        specbound.evaluate(dspy.Predict("a -> b"), model="none")
