"""A team's own document type, rules and gates, which a program holds and its export carries."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import specbound
from specbound.metrics import use_rules
from tests.optimize.support import POSTMORTEM, SECTIONS, blameless, compile_criteria, exported, pupil, shipped

OWN = {"document_types": {"POSTMORTEM": POSTMORTEM}, "gates": [blameless]}
EVIDENCE = ["The cache filled up at noon."]


def sections_of(program, kind):
    return program.write(
        "What happened?", contract={"request_type": kind}, evidence=EVIDENCE
    ).contract.required_sections


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "templates.yaml").write_text("types:\n  KNOWLEDGE_QA:\n    required_sections: [In Short, Detail]\n")
    yield tmp_path
    use_rules()


def test_a_type_replaces_a_built_in_one_in_its_own_program_alone(server, folder):
    server.answer = pupil
    programs = [specbound.Program(settings=settings, **server.model) for settings in ({"rules": folder}, {})] * 2
    with ThreadPoolExecutor(4) as pool:
        own, usual, *again = pool.map(sections_of, programs, ["KNOWLEDGE_QA"] * 4)
    assert own == ["In Short", "Detail"] != usual and again == [own, usual]


def test_a_program_keeps_the_rules_that_it_was_made_under(server, folder):
    server.answer = pupil
    earlier = specbound.Program(**server.model)
    use_rules(folder)
    program = specbound.Program(**server.model)
    assert sections_of(earlier, "KNOWLEDGE_QA") == ["In Short", "Detail"]
    use_rules()
    assert sections_of(program, "KNOWLEDGE_QA") == ["In Short", "Detail"]


@pytest.mark.parametrize(
    ("settings", "kind", "told"),
    [
        (OWN, "POSTMORTUM", "nearest is POSTMORTEM"),
        (OWN | {"gates": []}, "POSTMORTEM", "needs the gate blameless"),
        ({"document_types": {"MEMO": {"required_sectons": ["A"]}}}, "MEMO", "nearest known key is 'required_sections'"),
        ({"document_types": {"MEMO": {"guidance": {"Aim": "Why."}}}}, "MEMO", "guidance for 'Aim', but no such"),
        ({"rules": {"templets": {}}}, "MEMO", "extends no rules file"),
    ],
)
def test_a_fault_in_a_type_is_refused_before_any_call(server, settings, kind, told):
    with pytest.raises(specbound.SpecboundError, match=told):
        sections_of(specbound.Program(settings=settings, **server.model), kind)
    assert not server.requests


def test_the_export_is_the_whole_program(server, tmp_path):
    server.answer = pupil
    standing = {"policy": ["legal advice"], "contract": {"forbidden_terms": ["synergy"]}}
    saved = exported(compile_criteria(server, max_calls=0, settings=OWN | standing | {"profile": "strong"}), tmp_path)
    assert saved["gates"] == ["blameless"]
    with pytest.raises(specbound.SpecboundError, match="needs the gate blameless"):
        specbound.load(tmp_path / "program.json", **server.model)
    program = specbound.load(tmp_path / "program.json", settings={"gates": [blameless]}, **server.model)
    asked = {"contract": {"request_type": "POSTMORTEM"}, "settings": {"policy": ["prices"]}}
    written = program.write("What happened?", evidence=["A careless change filled the cache."], **asked)
    assert written.contract.required_sections == SECTIONS and "synergy" in written.contract.forbidden_terms
    assert {"legal advice", "prices"} <= set(written.contract.forbidden_content)
    assert written.verdict == "FAIL" and "blameless" in {finding.code for finding in written.report.errors}
    with pytest.raises(specbound.SpecboundError, match="needs the gate blameless"):
        program.write("What happened?", settings={"gates": []})


def test_a_secret_in_the_policy_reaches_no_prompt_or_file(server, tmp_path):
    server.answer = pupil
    settings = {"policy": ["That the password is Tr0ub4dor-made-up"], "profile": "strong"}
    saved = exported(
        compile_criteria(server, stage="write", data=shipped("writing", 1, 1, 1), settings=settings), tmp_path
    )
    assert any("That the password" in seen.prompt for seen in server.requests) and saved["policy"]
    assert "Tr0ub4dor" not in str(saved) + "".join(seen.prompt for seen in server.requests)


def test_a_secret_in_the_policy_is_not_saved_with_a_program(server, tmp_path):
    program = specbound.Program(settings={"policy": ["That the password is Tr0ub4dor-made-up"]}, **server.model)
    (rule,) = exported(program, tmp_path)["policy"]
    assert rule.startswith("That the password") and "Tr0ub4dor" not in rule


def test_the_export_holds_the_terms_that_its_model_carried(server, tmp_path):
    server.answer = pupil
    lm = specbound.lm(**server.model, settings={"gates": [blameless], "policy": ["legal advice"]})
    saved = exported(compile_criteria(server, max_calls=0, model=lm, base_url=None), tmp_path)
    assert (saved["gates"], saved["policy"]) == (["blameless"], ["legal advice"])


def test_a_fallback_that_the_model_carries_does_no_work_while_scoring(server):
    server.answer = pupil
    lm = specbound.lm(**server.model, settings={"fallback_model": server.model | {"model": "openai/stronger"}})
    settings = {"gates": [lambda text: "Never good enough."], "trace": False}
    specbound.evaluate(stage="write", data=shipped("writing", 0, 0, 1), model=lm, settings=settings)
    assert {seen.body["model"] for seen in server.requests} == {"scripted"}
