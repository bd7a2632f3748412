"""A language model as the judge. The replies are scripted, so this proves mechanics only."""

import pytest

from specbound.metrics.checking import check
from specbound.models import open_job
from specbound.program.judging import ModelJudge
from tests.scripted import Reply

DROPPED = {"text": "Customers get a refund [1].", "evidence": ["Customers get a refund if the item is unopened."]}
ADVICE = {
    "text": "The lease is signed. You **should sue** the landlord.",
    "contract": {"forbidden_content": ["legal advice"]},
}


def judged(server, settings=None, **arguments):
    with open_job(**server.model, settings=settings):
        return check(**arguments, judge=ModelJudge())


def found(report):
    return [(one.code, one.severity) for one in report.findings]


def ruling(verdict, doubt=1):
    return {"doubt": doubt, "reason": "The condition is gone.", "verdict": verdict}


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("sound", []),
        ("unsupported", [("unsupported-claim", "warning")]),
        ("contradicted", [("contradicted-claim", "error")]),
    ],
)
def test_a_ruling_settles_a_doubt(server, verdict, expected):
    server.reply(rulings=[ruling(verdict)], breaches=[])

    assert found(judged(server, **DROPPED)) == expected


def test_there_is_no_call_without_a_doubt_or_a_rule(server):
    report = judged(server, text="Buyers get a refund if the item is unopened [1].", evidence=DROPPED["evidence"])

    assert (report.findings, server.requests) == ([], [])


def test_one_call_holds_doubts_and_every_rule(server):
    server.reply(rulings=[ruling("sound")], breaches=[{"rule": 2, "quote": "Fees are settled in the portal"}])
    contract = {
        "forbidden_content": ["legal advice"],
        "non_goals": ["online payments"],
        "locked_decisions": ["Use Django"],
    }

    report = judged(
        server, **DROPPED | {"text": f"{DROPPED['text']} Fees are settled in the portal."}, contract=contract
    )

    (request,) = server.requests
    assert all(words in request.question for words in ("unopened", "legal advice", "online payments", "Use Django"))
    assert found(report) == [("non-goal-violated", "error")]


def test_a_quote_may_differ_in_emphasis_and_case(server):
    server.reply(rulings=[], breaches=[{"rule": 1, "quote": "you should sue the *landlord*"}])

    (finding,) = judged(server, **ADVICE).findings

    assert (finding.code, ADVICE["text"][finding.start : finding.end]) == (
        "forbidden-content",
        "You **should sue** the landlord",
    )


@pytest.mark.parametrize(
    ("given", "reply"),
    [
        (ADVICE, Reply("It looks fine to me.")),
        (ADVICE, Reply('{"rulings": [], "breaches": [', finish="length")),
        (ADVICE, {"rulings": [], "breaches": [{"rule": 1, "quote": "Take them to court"}]}),
        (ADVICE, {"rulings": [], "breaches": [{"rule": 1, "quote": ""}]}),
        (ADVICE, {"rulings": [], "breaches": [{"rule": 7, "quote": "You should sue"}]}),
        (DROPPED, {"rulings": [], "breaches": []}),
        (DROPPED, {"rulings": [ruling("sound", doubt=2)], "breaches": []}),
    ],
)
def test_a_garbled_ruling_is_never_a_pass(server, given, reply):
    server.answer = lambda seen: reply

    assert [one.code for one in judged(server, **given).errors] == ["not-checked"]


def test_a_spent_budget_is_never_a_pass(server):
    server.reply(rulings=[], breaches=[])
    with open_job(**server.model, settings={"max_calls": 1}):
        first, second = (
            check(**ADVICE | {"text": text}, judge=ModelJudge()) for text in ("It is signed.", "It is void.")
        )

    assert first.passed and [one.code for one in second.errors] == ["not-checked"]


def test_the_judge_cannot_clear_what_code_found(server):
    server.reply(rulings=[], breaches=[])

    report = judged(server, text="Patients pay online.", contract={"non_goals": ["Online payment"]})

    assert found(report) == [("non-goal-violated", "error")]


def test_another_language_goes_to_the_judge(server):
    server.reply(rulings=[], breaches=[{"rule": 1, "quote": "vor der Prüfung"}])

    report = judged(
        server,
        text="Die Protokolle werden vor der Prüfung gelöscht [1].",
        evidence=["Die Protokolle werden nach der Prüfung gelöscht."],
    )

    assert found(report) == [("contradicted-claim", "error")] and "nach der" in server.requests[0].question


def test_a_secret_is_reported_and_never_sent(server):
    server.reply(rulings=[], breaches=[])

    report = judged(server, **ADVICE | {"text": "Connect to postgres://app:Tr0ub4dor-made-up@db.example/shop."})

    assert found(report) == [("secret", "error")] and "Tr0ub4dor" not in server.requests[0].prompt
