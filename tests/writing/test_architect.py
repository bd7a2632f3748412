import pytest

import specbound
from tests.plausible import plausible, tagged
from tests.scripted import Reply

PLAN = {
    "reason": "It asks how something works.",
    "request_type": "KNOWLEDGE_QA",
    "response_format": "markdown",
    "required_sections": ["Answer", "Details", "Limits"],
    "forbidden_content": [],
    "domain_terms": ["demurrage", "blockchain"],
    "pitfalls": [],
}
QUESTION = "What is demurrage?"


@pytest.fixture(autouse=True)
def _rest_is_plausible(server):
    server.answer = plausible


def decision(written, stage):
    return next(one for one in written.provenance.decisions if one.stage == stage)


def test_a_clean_write_takes_three_calls_at_most(server):
    server.reply(PLAN | {"forbidden_content": ["legal advice"]})
    written = specbound.write(QUESTION, evidence=["Demurrage is charged for a container left in port."], **server.model)
    assert (written.verdict, written.report.complete) == ("PASS", True)
    assert [seen.fields[-1] for seen in server.requests] == ["domain_terms", "sections", "faults"]
    assert written.usage.calls == 3
    assert decision(written, "route").reason == PLAN["reason"]
    assert written.contract.required_sections == PLAN["required_sections"]
    assert written.contract.domain_terms == ["demurrage"]


def test_every_contract_forbids_invention_secrets_and_the_callers_policy(server):
    written = specbound.write(QUESTION, settings={"policy": ["medical advice"]}, **server.model)
    assert {"facts or figures without evidence", "sensitive content", "medical advice"} <= {
        *written.contract.forbidden_content
    }
    assert "medical advice" in tagged(server.requests[-1], "contract")


def test_a_status_contract_forbids_estimates_whatever_the_architect_says(server):
    server.reply(PLAN | {"request_type": "STATUS_METRIC"})
    written = specbound.write("What's the sprint velocity?", **server.model)
    assert {"estimated values", "speculation about future values"} <= {*written.contract.forbidden_content}
    assert "unavailable" in written.document


@pytest.mark.parametrize(
    "reply",
    [
        "not json",
        Reply('{"reason": "It', finish="length"),
        PLAN | {"required_sections": ["Answer", "answer", "Limits"]},
        PLAN | {"required_sections": [f"Part {letter}" for letter in "ABCDEFGHI"]},
        PLAN | {"required_sections": ["Answer", "Limits", "def fee(): return x;"]},
        PLAN | {"required_sections": ["Answer", "Limits", "Why 99% of claims fail"]},
        PLAN | {"required_sections": ["Answer", "Limits", "Tariff"]},
    ],
)
def test_an_unusable_plan_falls_back_to_the_template_on_record(server, reply):
    server.reply(reply)
    written = specbound.write(QUESTION, contract={"forbidden_terms": ["tariff"]}, **server.model)
    assert written.contract.required_sections == ["Answer", "Evidence"]
    assert decision(written, "architect").by == "template"
    assert "plan-refused" in [one.code for one in written.report.findings]


def test_the_callers_terms_stand_and_a_saved_contract_comes_back_unchanged(server):
    mine = {"required_sections": ["Only This"], "forbidden_terms": ["P0"], "non_goals": ["Billing"]}
    first = specbound.write(QUESTION, contract=mine, **server.model).contract
    assert {key: getattr(first, key) for key in mine} == mine
    assert specbound.write(QUESTION, contract=first.model_dump(mode="json"), **server.model).contract == first
    assert not any("required_sections" in seen.fields for seen in server.requests)


def test_the_fast_track_takes_the_template(server):
    written = specbound.write("How do I request a laptop?", track="FAST", **server.model)
    assert written.contract.optional_sections[:2] == ["Prerequisites", "Steps"]
    assert not any("required_sections" in seen.fields for seen in server.requests)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"contract": {"required_sections": ["Scribe"], "forbidden_terms": ["scribe"]}}, "Scribe"),
        ({"contract": {"required_section": []}}, "required_sections"),
        ({"contract": {"request_type": "DESIGN"}}, "nearest is DESIGN_ARCH"),
        ({"track": "SLOW"}, "QUALITY, FAST"),
        ({"output_mode": "everything"}, "audit"),
        ({"evidence": lambda request: 1 / 0}, "retriever"),
        ({"council": True, "settings": {"roles": {"jduge": "openai/x"}}}, "jduge"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(server, arguments, cause):
    with pytest.raises(specbound.SpecboundError, match=cause):
        specbound.write(QUESTION, **arguments, **server.model)
    assert not server.requests


def test_a_design_keeps_its_own_sections_and_gains_the_architects(server):
    server.reply(
        PLAN | {"request_type": "DESIGN_ARCH", "required_sections": ["Data Model", "Offline Sync", "Evidence"]}
    )
    titles = specbound.write("Design a field survey app", **server.model).contract.required_sections
    assert titles == ["Main Decisions", "Architecture", "Offline Sync", "Evidence", "Failures and Risks"]


POSTMORTEM = {
    "required_sections": ["Impact", "Cause"],
    "guidance": {"Cause": "Blame no person."},
    "examples": ["Write up what went wrong in last night's outage"],
}


@pytest.mark.parametrize(
    ("asked", "profile"),
    [
        ("Draft a postmortem for the billing failure", "strong"),
        ("Draft a postmortem for the billing failure", "small"),
        ("Write up what went wrong during the checkout outage", "small"),
    ],
)
def test_a_type_of_the_users_is_routed_to_and_binds_the_architect(server, asked, profile):
    server.answer = lambda seen: (
        plausible(seen) | ({"required_sections": list("ABC")} if "domain_terms" in seen.fields else {})
    )
    settings = {"document_types": {"POSTMORTEM": POSTMORTEM}, "profile": profile}
    written = specbound.write(asked, settings=settings, **server.model)
    assert (written.contract.request_type, written.contract.required_sections) == ("POSTMORTEM", ["Impact", "Cause"])
    assert any("Blame no person." in seen.question for seen in server.requests)


def test_a_users_type_does_not_draw_other_requests(server):
    settings = {"document_types": {"POSTMORTEM": POSTMORTEM}, "profile": "small"}
    assert specbound.write(QUESTION, settings=settings, **server.model).contract.request_type == "KNOWLEDGE_QA"


def test_the_model_none_cannot_write():
    with pytest.raises(specbound.SpecboundError, match="only finalize"):
        specbound.write(QUESTION, model="none")
