import dspy
import pydantic
import pytest

from specbound.metrics import UnderContract, gate_metric
from specbound.models.chat_server import ChatServer
from tests.scripted import Reply

CONTRACT = {"required_sections": ["Risks"], "forbidden_terms": ["P0"]}
GOOD, BAD = "## Risks\nThe disk may fill.", "## Risks\nA P0 may come."
TASKS = [dspy.Example(topic=f"topic {name}").with_inputs("topic") for name in "abcd"]


@pytest.fixture(autouse=True)
def lm(server):
    """A user's own DSPy set-up, with no Specbound job."""
    model = dspy.LM("user/model", engine=ChatServer("scripted", server.url, "none", timeout=10), cache=False)
    with dspy.context(lm=model, adapter=dspy.JSONAdapter()):
        yield model


def writer(**arguments):
    return UnderContract(dspy.Predict("topic -> plan"), CONTRACT, **arguments)


def score(text, **fields):
    return gate_metric(CONTRACT)(dspy.Example(), dspy.Prediction(plan=text, **fields))


def test_the_score_is_graded_and_the_findings_are_the_feedback():
    ranked = [score(GOOD), score(GOOD, repairs=1), score(BAD), score("A P0 may come."), score(" ")]
    scores = [one.score for one in ranked]
    assert scores == sorted(set(scores), reverse=True)
    assert (scores[0], scores[-1]) == (1, 0)
    assert 'forbidden-term at "P0"' in ranked[2].feedback


def test_an_empty_answer_is_not_the_safest():
    assert gate_metric({"forbidden_terms": ["P0"]})(dspy.Example(), dspy.Prediction(plan="")).score == 0


def test_an_example_brings_its_own_evidence_and_contract():
    gold = dspy.Example(evidence=["It takes 2 s."], contract={"forbidden_terms": ["fast"]})
    said = ["It takes 2000 ms [1].", "It takes 3 s [1].", "It is fast."]
    assert [gate_metric()(gold, dspy.Prediction(plan=text)).score > 0.5 for text in said] == [True, False, False]


def test_only_an_unrepaired_pass_becomes_a_demo(server):
    def answer(seen):
        return (
            {"repaired": GOOD} if "repaired" in seen.fields else {"plan": GOOD if "topic c" in seen.question else BAD}
        )

    server.answer = answer
    compiled = dspy.BootstrapFewShot(gate_metric(CONTRACT), max_labeled_demos=0).compile(writer(), trainset=TASKS)
    assert [demo["topic"] for demo in compiled.module.demos] == ["topic c"]


def _optimiser_reply(seen):
    if not seen.fields:
        return "```\nAvoid P0.\n```"
    return {name: {"self": "Avoid P0."} if name == "module_advice" else GOOD for name in seen.fields}


@pytest.mark.parametrize("name", ["mipro", "simba", "gepa"])
def test_every_optimiser_accepts_the_metric(server, lm, name):
    server.answer = _optimiser_reply
    metric = gate_metric(CONTRACT)
    if name == "mipro":
        optimiser = dspy.MIPROv2(metric, auto=None, num_candidates=2, max_bootstrapped_demos=1, num_threads=1)
        options = {"num_trials": 1, "minibatch": False, "program_aware_proposer": False, "data_aware_proposer": False}
    elif name == "simba":
        optimiser, options = dspy.SIMBA(metric=metric, bsize=2, num_candidates=2, max_steps=1, num_threads=1), {}
    else:
        optimiser, options = dspy.GEPA(metric, max_metric_calls=6, reflection_lm=lm, num_threads=1), {}
    compiled = optimiser.compile(writer(), trainset=TASKS, **options)
    assert dspy.Evaluate(devset=TASKS, metric=metric)(compiled).score == 100


def test_a_draft_is_repaired_from_its_findings(server):
    server.reply({"plan": BAD}, {"repaired": GOOD})
    result = writer()(topic="disks")
    assert (result.plan, result.verdict, result.repairs) == (GOOD, "PASS", 1)
    assert "forbidden-term" in server.requests[1].question


def test_a_failure_is_marked_and_no_state_carries_over(server):
    server.answer = lambda seen: dict.fromkeys(seen.fields, BAD)
    module = writer(max_repairs=1)
    results = [module(topic="disks") for _ in range(3)]
    assert [(one.plan, one.verdict, one.best_draft, one.report.passed) for one in results] == [
        (None, "FAIL", BAD, False)
    ] * 3
    assert len(server.requests) == 6


def test_a_soft_check_is_repaired_but_only_warns(server):
    server.answer = lambda seen: dict.fromkeys(seen.fields, GOOD)
    result = writer(soft={"forbidden_terms": ["disk"]}, max_repairs=1)(topic="disks")
    assert (result.verdict, result.repairs) == ("PASS", 1)
    assert [(one.code, one.severity) for one in result.report.findings] == [("forbidden-term", "warning")]


@pytest.mark.parametrize("bad", [Reply('{"plan": "## Risks\\nKeep logs 36', finish="length"), Reply("no json")])
def test_a_cut_off_or_broken_reply_never_passes(server, bad):
    server.answer = lambda seen: bad
    result = writer(max_repairs=1)(topic="logs")
    assert (result.plan, result.verdict) == (None, "FAIL")


class Ticket(pydantic.BaseModel):
    level: str


def test_a_typed_output_keeps_its_type_through_repair(server):
    server.reply({"ticket": {"level": "P0"}}, {"repaired": '{"level": "P1"}'})
    signature = dspy.Signature("topic -> ticket").with_updated_fields("ticket", type_=Ticket)
    assert UnderContract(dspy.Predict(signature), {"forbidden_terms": ["P0"]})(topic="x").ticket == Ticket(level="P1")


def test_it_saves_and_loads_as_json(tmp_path):
    module, fresh = writer(), writer()
    module.module.demos = [dspy.Example(topic="a", plan=GOOD)]
    module.save(tmp_path / "state.json")
    fresh.load(tmp_path / "state.json")
    assert fresh.module.demos[0]["plan"] == GOOD
