"""The public modules and metrics under a plain `dspy.configure`, with nothing of `compile` around them."""

import dspy
import pytest

import specbound
from specbound.metrics import document_metric, requirements_metric
from specbound.program import Finalizer, Pipeline, Writer
from tests.optimize.support import ADVICE, judgement, pupil, with_tests
from tests.plausible import plausible, sections

TEXT = {"text": "Clerks can export invoices."}
FACT = {"facts": [{"words": ["export", "invoices"], "field": "functional"}]}
ASKED = {
    "request": "How long are invoices kept?",
    "evidence": [specbound.Evidence(snippet="Invoices are kept for 7 years.")],
}


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("module", "metric", "inputs", "labels"),
    [
        (Finalizer, requirements_metric, TEXT, FACT),
        (Pipeline, requirements_metric, TEXT, FACT),
        (Pipeline, document_metric, TEXT, FACT),
        (Writer, document_metric, ASKED, {"facts": [["7", "years"]]}),
    ],
)
def test_bootstrap_evaluate_save_and_load(server, tmp_path, module, metric, inputs, labels, labelled):
    server.answer = lambda seen: judgement(seen) or with_tests(plausible(seen))
    rows = [dspy.Example(inputs | labels if labelled else inputs).with_inputs(*inputs)]
    with dspy.context(lm=specbound.lm(**server.model)):
        compiled = dspy.BootstrapFewShot(metric).compile(module(), trainset=rows)
        compiled.save(tmp_path / "state.json")
        loaded = module()
        loaded.load(tmp_path / "state.json")
        assert dspy.Evaluate(devset=rows, metric=metric)(loaded).score > 70
    assert any(demo.get("augmented") for predictor in loaded.predictors() for demo in predictor.demos)


OPTIMIZERS = {
    "mipro": lambda lm: (
        dspy.MIPROv2(document_metric, auto=None, num_candidates=3, max_labeled_demos=0),
        {"num_trials": 3, "minibatch": False, "program_aware_proposer": False, "data_aware_proposer": False},
    ),
    "gepa": lambda lm: (
        dspy.GEPA(document_metric, max_metric_calls=40, reflection_lm=lm, component_selector="all"),
        {},
    ),
    "simba": lambda lm: (dspy.SIMBA(metric=document_metric, bsize=2, num_candidates=2, max_steps=1), {}),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_stock_search_runs_on_the_writer(server, tmp_path, name):
    def answer(seen):
        if not seen.fields:
            return f"```\n{ADVICE}\n```"
        if "sections" in seen.fields and ADVICE not in seen.prompt:
            return {"sections": sections(seen, "Ask the owner of the invoices how long they are kept.")}
        return pupil(seen)

    server.answer = answer
    rows = [
        dspy.Example(**ASKED, track=track, facts=[["7", "years"]]).with_inputs(*ASKED, "track")
        for track in ("FAST", "QUALITY")
    ]
    with dspy.context(lm=(lm := specbound.lm(**server.model)), adapter=lm.adapter, max_errors=1):
        optimizer, options = OPTIMIZERS[name](lm)
        compiled = optimizer.compile(Writer(), trainset=rows, **options)
        before, after = (dspy.Evaluate(devset=rows, metric=document_metric)(one).score for one in (Writer(), compiled))
    specbound.Program(module=compiled, **server.model).save(tmp_path / "program.json")
    loaded = specbound.load(tmp_path / "program.json", **server.model).module.writer
    assert loaded.drafter.draft.signature.instructions == compiled.drafter.draft.signature.instructions
    # SIMBA learns only where samples differ, and these never do.
    assert type(compiled) is Writer and (after == before if name == "simba" else after > before)


def test_a_module_sends_the_same_prompts_after_dspys_own_save_and_load(server, tmp_path):
    server.answer = plausible
    rows = [dspy.Example(text="Clerks can export invoices as CSV.").with_inputs("text")]
    with dspy.context(lm=specbound.lm(**server.model)):
        compiled, loaded = dspy.BootstrapFewShot(max_labeled_demos=0).compile(Pipeline(), trainset=rows), Pipeline()
        compiled.save(tmp_path / "state.json")
        loaded.load(tmp_path / "state.json")
        sent = []
        for module in (compiled, loaded):
            server.requests.clear()
            module(text="Members can reserve a tool.", assume=True)
            sent.append([seen.body["messages"] for seen in server.requests])
    assert "Clerks can export" in str(sent[0][0]) and sent[0] == sent[1]


@pytest.mark.parametrize("given", [{"track": "quick"}, {"output_mode": "audits"}, {"roles": {"reviwer": "openai/x"}}])
def test_a_writer_refuses_a_misspelt_choice_before_any_call(server, given):
    options = dict(given)
    lm = specbound.lm(**server.model, settings={"roles": options.pop("roles", {})})
    with dspy.context(lm=lm), pytest.raises(specbound.SpecboundError, match=r"quick|audits|reviwer"):
        Writer()(request="How long are logs kept?", **options)
    assert not server.requests
