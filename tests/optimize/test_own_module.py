"""A module that was edited or optimised with DSPy is the one that runs, is scored, is compiled and is saved."""

from operator import attrgetter

import dspy
import pytest

import specbound
from specbound.program import Finalizer, Pipeline, Writer
from specbound.signatures.prompts.base import BINDING_RULES
from specbound.signatures.prompts.requirements import WriteCriterion
from specbound.signatures.prompts.writing import DraftSections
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


def drafting_with(predictor):
    writer = Writer()
    writer.drafter.draft = predictor
    return writer


class Signing(Pipeline):
    def forward(self, text, **others):
        return super().forward(f"{text} Each loan is signed for.", **others)


def test_run_goes_through_the_pipelines_own_forward(server):
    server.answer = plausible
    told = []
    program = specbound.Program(module=Signing(), **server.model, settings={"on_requirements": told.append})
    run = program.run("Members can reserve a tool.", assume=True)
    assert run.finalized.source.endswith("Each loan is signed for.") and told == [run.finalized] and run.written


@pytest.mark.parametrize(
    ("module", "told"),
    [
        (Writer(drafter=Quoter()), "writer.drafter is code of your own"),
        (Signing(), "the pipeline is code of your own"),
        (drafting_with(dspy.Predict(DraftSections.append("mood", dspy.OutputField()))), "draft has other fields"),
        (drafting_with(dspy.Predict(DraftSections, api_key="sk-made-up")), "draft has the option api_key"),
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


def thoughtful(seen):
    reply = pupil(seen)
    return {"reasoning": "First things first."} | reply if "reasoning" in seen.fields else reply


def replaced(make):
    """A pipeline with a predictor of DSPy's own in every place."""
    pipeline = Pipeline()
    for name, ours in pipeline.named_predictors():
        path, _, slot = name.rpartition(".")
        setattr(attrgetter(path)(pipeline), slot, theirs := make(ours.signature))
        theirs.predictors()[0].demos = ours.demos
    return pipeline


def requests_of(server, module):
    """What a design and an answer send, when the module is called as in a notebook."""
    server.answer = thoughtful
    server.requests.clear()
    module(text="Members can reserve a tool. Staff can close a branch.", assume=True)
    module.writer(request="How long are logs kept?", evidence=["Logs are kept for 365 days."])
    server.requests.sort(key=lambda seen: seen.fields[-1])  # Some calls run side by side.
    return [seen.body for seen in server.requests]


@pytest.mark.parametrize("profile", ["small", "strong"])
def test_a_stock_predictor_in_any_place_keeps_the_schema_and_the_binding_rules(server, caplog, profile):
    with dspy.context(lm=specbound.lm(**server.model, settings={"profile": profile})):
        ours = requests_of(server, Pipeline())
        schemas = [seen.schema["properties"] for seen in server.requests]
        assert requests_of(server, replaced(dspy.Predict)) == ours
        thinking = requests_of(server, replaced(dspy.ChainOfThought))
    assert all(seen.fields[0] == "reasoning" and seen.prompt.startswith(BINDING_RULES) for seen in server.requests)
    assert [seen.schema["properties"] for seen in server.requests] == [
        {"reasoning": {"type": "string"}} | schema for schema in schemas
    ]
    assert [len(body["messages"]) for body in thinking] == [len(body["messages"]) for body in ours]
    assert not caplog.records


def test_a_chain_of_thought_that_dspy_optimised_is_the_same_in_a_program_and_in_either_file(server, tmp_path):
    def edited():
        return replaced(lambda ours: dspy.ChainOfThought(ours.with_updated_fields(*list(ours.fields)[:1], desc="Ours")))

    server.answer = thoughtful
    rows = [dspy.Example(text="Clerks can export invoices as CSV.", assume=True).with_inputs("text", "assume")]
    with dspy.context(lm=specbound.lm(**server.model)):
        learnt = dspy.BootstrapFewShot().compile(edited().finalizer, trainset=rows)
        pipeline, by_dspy = Pipeline(finalizer=learnt, writer=edited().writer), edited()
        pipeline.save(tmp_path / "state.json")
        by_dspy.load(tmp_path / "state.json")
        assert requests_of(server, by_dspy) == requests_of(server, pipeline)
        pipeline.writer.drafter.design.predict.config["temperature"] = 0.25
        sent = requests_of(server, pipeline)
        specbound.Program(module=pipeline, **server.model).save(tmp_path / "program.json")
        assert requests_of(server, specbound.load(tmp_path / "program.json", **server.model)._pipeline) == sent
    assert all(words in str(sent) for words in ("Clerks can export", "First things first.", ": Ours", "0.25"))


def test_a_chain_of_thought_that_is_given_as_a_part_is_compiled_and_saved(server, tmp_path):
    server.answer = thoughtful
    module = Finalizer(criteria=dspy.ChainOfThought(WriteCriterion))
    compile_criteria(server, program=module, out=tmp_path / "first.json")
    saved = exported(compile_criteria(server, program=tmp_path / "first.json"), tmp_path)["predictors"]
    assert all("reasoning" in seen.fields for seen in server.requests) and saved[WRITE]["demos"]
    assert [name for name in saved if saved[name].get("reasoning")] == [WRITE]


def test_a_chain_of_thought_that_is_given_as_the_drafter_writes_every_kind_but_json(server, tmp_path):
    server.answer = thoughtful
    specbound.Program(module=Writer(drafter=dspy.ChainOfThought(DraftSections)), **server.model).save(
        tmp_path / "p.json"
    )
    program = specbound.load(tmp_path / "p.json", **server.model)
    assert program.run("Members can reserve a tool.", assume=True).written.verdict == "PASS"
    assert program.write("How long are logs kept?", evidence=["Logs are kept for 365 days."]).verdict == "PASS"
    assert [seen.fields for seen in server.requests if "sections" in seen.fields] == [["reasoning", "sections"]] * 2


def test_a_rival_that_differs_only_in_its_sampling_is_run_too(server, tmp_path):
    module = Finalizer()
    module.criteria.write.config["temperature"] = 0.25
    specbound.Program(module=module, **server.model, settings=SMALL).save(tmp_path / "warm.json")
    scored(server, tmp_path / "warm.json", against="none", limit=2)
    assert sorted(seen.body["temperature"] for seen in server.requests) == [0, 0, 0.25, 0.25]
