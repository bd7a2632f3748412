"""The settings of `specbound.lm`, and `set_lm`, with none of the API around the modules."""

import asyncio

import dspy
import pytest

import specbound
from specbound.metrics import UnderContract, document_metric
from specbound.program import Finalizer, Pipeline, Writer
from tests.plausible import plausible
from tests.scripted import Reply, ScriptedServer

TEXT = {"text": "Clerks can export invoices."}
ASKED = {"request": "How long are invoices kept?", "evidence": ["Invoices are kept for 7 years."]}
MODULES = [Pipeline, Writer]
each_module = pytest.mark.parametrize("kind", MODULES)
each_way = pytest.mark.parametrize("way", ["configure", "set_lm"])


def never(text):
    return ["This is never right."]


@pytest.fixture
def lm(server):
    server.answer = plausible
    return lambda **settings: specbound.lm(**server.model, settings=settings)


@pytest.fixture
def other():
    second = ScriptedServer()
    second.answer = plausible
    yield second
    second.close()


def written(kind, way, model):
    module = kind()
    if way == "set_lm":
        module.set_lm(model)
    with dspy.context(lm=model if way == "configure" else None):
        return module(**(ASKED if kind is Writer else TEXT)).written


@each_module
@each_way
def test_the_models_gates_hold(lm, kind, way):
    assert written(kind, way, lm()).verdict == "PASS"
    failed = written(kind, way, lm(gates=[never]))
    assert failed.verdict == "FAIL" and "never" in {finding.code for finding in failed.report.errors}


@each_module
@each_way
def test_the_models_contract_holds(lm, kind, way):
    assert "zeppelin" in written(kind, way, lm(contract={"forbidden_terms": ["zeppelin"]})).contract.forbidden_terms


@each_module
@each_way
def test_a_budget_holds_for_each_call_of_a_module_and_counts_retries(lm, server, kind, way):
    model = lm(max_calls=2, gates=[never])
    for done in (1, 2):
        server.reply(Reply("busy", status=503))
        assert written(kind, way, model).stopped_reason == "max_calls of 2 was reached"
        assert len(server.requests) == 2 * done


def test_the_async_form_is_a_job_too_and_the_history_is_kept(lm, server):
    pipeline, model = Pipeline(), lm(gates=[never])
    pipeline.set_lm(model)
    run = asyncio.run(pipeline.acall(**TEXT)).run
    assert run.written.verdict == "FAIL" and run.usage.calls == len(server.requests) == len(model.history)


def test_set_lm_gives_a_finalizer_its_model_and_profile(lm, server):
    finalizer = Finalizer()
    finalizer.set_lm(lm(profile="small"))
    assert finalizer(**TEXT).finalized.status == "ok"
    assert server.requests and not any("</" in seen.question for seen in server.requests)


def test_set_lm_takes_any_dspy_lm(server):
    server.answer = plausible
    finalizer = Finalizer()
    finalizer.set_lm(dspy.LM("openai/scripted", api_base=server.url, api_key="none", model_type="chat", cache=False))
    with dspy.context(adapter=specbound.lm(**server.model).adapter):
        assert finalizer(**TEXT).finalized.status == "ok"
    assert "<statements>" in server.requests[0].question


def test_a_part_with_a_model_of_its_own_shares_the_job(lm, server, other):
    pipeline = Pipeline()
    pipeline.finalizer.set_lm(specbound.lm(**other.model))
    with dspy.context(lm=lm()):
        run = pipeline(**TEXT).run
    assert "<statements>" in other.requests[0].question
    assert server.requests and not any("<statements>" in seen.question for seen in server.requests)
    assert run.usage.calls == len(server.requests) + len(other.requests)


def test_a_roles_model_stands_in_for_the_one_that_was_set(lm, other):
    pipeline = Pipeline()
    pipeline.set_lm(lm(roles={"critic": other.model}))
    pipeline(**TEXT, council=True)
    assert [seen.fields for seen in other.requests] == [["objections"]]


def test_a_module_with_a_set_model_is_compiled_saved_and_loaded(lm, server, tmp_path):
    pipeline = Pipeline()
    pipeline.set_lm(lm(api_key="tulip-harbour"))
    rows = [dspy.Example(TEXT).with_inputs("text")]
    dspy.BootstrapFewShot(document_metric).compile(pipeline, trainset=rows).save(tmp_path / "compiled.json")
    pipeline.save(tmp_path / "set.json")
    assert "tulip" not in (tmp_path / "set.json").read_text()
    pipeline.load(tmp_path / "compiled.json")
    assert any(predictor.demos for predictor in pipeline.predictors())
    assert pipeline(**TEXT).written.verdict == "PASS"


def test_the_api_honours_what_its_model_carries_and_a_calls_own_settings_win(lm, server):
    model = lm(gates=[never], max_calls=1)
    assert specbound.write(**ASKED, model=model).stopped_reason == "max_calls of 1 was reached"
    failed = specbound.write(**ASKED, model=model, settings={"max_calls": 20, "gates": [lambda text: []]})
    assert failed.usage.calls > 1 and "never" in {finding.code for finding in failed.report.errors}


@pytest.mark.parametrize("carried", [{"gates": [never]}, {"contract": {"forbidden_terms": ["invoices"]}}])
def test_a_module_under_contract_is_held_to_them_too(lm, carried):
    class Plain(dspy.Module):
        def forward(self, question):
            return dspy.Prediction(answer="Invoices are kept.")

    for model, verdict in [(lm(), "PASS"), (lm(**carried), "FAIL")]:
        with dspy.context(lm=model):
            assert UnderContract(Plain(), max_repairs=0)(question="What is kept?").verdict == verdict


@pytest.mark.parametrize("settings", [{"trace": True}, {"on_requirements": print}, {"on_stage": asyncio.sleep}])
def test_a_setting_that_only_the_api_can_honour_is_refused(lm, settings):
    with pytest.raises(specbound.SpecboundError, match=next(iter(settings))):
        lm(**settings)


def test_a_budget_is_refused_under_an_adapter_that_would_pass_it_by(lm, server):
    with (
        dspy.context(lm=lm(max_calls=0), adapter=dspy.JSONAdapter()),
        pytest.raises(specbound.SpecboundError, match="max_calls"),
    ):
        Finalizer()(**TEXT)
    assert not server.requests


def test_a_gate_on_the_model_of_one_part_is_refused(lm):
    pipeline = Pipeline()
    pipeline.writer.set_lm(lm(gates=[never]))
    with dspy.context(lm=lm()), pytest.raises(specbound.SpecboundError, match="carries gates"):
        pipeline(**TEXT)
