import pytest

from benchmarks.fit_router import accuracy
from specbound.models import open_job
from specbound.program.writing.router import Router, classified
from specbound.signatures.evidence import Evidence


def route(request, **job):
    with open_job(**job):
        return Router()(request=request)


@pytest.mark.parametrize(
    ("asked", "request_type"),
    [
        ("What's the sprint velocity?", "STATUS_METRIC"),
        ("How many tickets are open right now?", "STATUS_METRIC"),
        ("Where are we with the migration?", "STATUS_SUMMARY"),
        ("Design the auth module", "DESIGN_ARCH"),
        ("Design a dashboard for this week's error rate.", "DESIGN_ARCH"),
        ("How do I request access to production?", "HOWTO_POLICY"),
        ("What is a circuit breaker?", "KNOWLEDGE_QA"),
        (
            "Design a billing service. " + "It has parts. " * 100 + "How many? Why? " + "It is big. " * 100,
            "DESIGN_ARCH",
        ),
    ],
    ids=lambda value: value[:40],
)
def test_a_request_is_routed_by_what_it_asks(asked, request_type):
    assert classified(asked)[0] == request_type


def test_a_figure_that_a_rule_fixes_is_mostly_told_from_a_status():
    cases = [
        ("How long are logs kept?", False),
        ("How many days of leave do I get?", False),
        ("How much does a replacement badge cost?", False),
        ("What is the API rate limit?", False),
        ("What is the uptime target?", False),
        ("What percentage is the late fee?", False),
        ("Who owns billing?", False),
        ("Summarise the leave policy.", False),
        ("Summarise the sprint.", True),
        ("Summarise our progress on the paywall.", True),
        ("Who is blocked?", True),
        ("What is the uptime?", True),
        ("How many builds failed?", True),
        ("How many users do we have?", True),
        ("How long has the outage lasted?", True),
        ("How long does a build take these days?", True),
        ("How close are we to the sales target?", True),
        ("Where does the migration stand?", True),
    ]
    evidence = [Evidence(snippet="It is 5.", source="doc")]
    right = [classified(asked, evidence)[0].startswith("STATUS") == is_status for asked, is_status in cases]
    assert sum(right) >= 0.75 * len(cases)


def test_database_evidence_keeps_a_question_a_status():
    evidence = [Evidence(snippet="A build takes 9 minutes.", source="db")]
    assert classified("How long does a build take?", evidence)[0] == "STATUS_METRIC"


def test_the_classifier_is_right_on_four_in_five_held_out_requests():
    assert accuracy("test") >= 0.8


def test_a_trusted_model_routes(server):
    server.reply(reason="It asks for steps.", request_type="HOWTO_POLICY")
    result = route("Design the auth module", **server.model)
    assert (result.request_type, result.reason) == ("HOWTO_POLICY", "It asks for steps.")


@pytest.mark.parametrize("reply", ["rubbish", {"reason": "", "request_type": "POEM"}])
def test_a_bad_reply_falls_back_to_rules_and_says_so(server, reply):
    server.reply(reply)
    result = route("Design the auth module", **server.model)
    assert result.request_type == "DESIGN_ARCH"
    assert "could not be used" in result.reason
    assert len(server.requests) == 1


def test_a_small_model_is_not_asked(server):
    assert route("Design the auth module", **server.model, settings={"profile": "small"}).request_type == "DESIGN_ARCH"
    assert server.requests == []
