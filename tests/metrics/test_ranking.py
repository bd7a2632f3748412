"""With labels alone, the metrics rank as a reader would, and no cheap trick scores well."""

from pathlib import Path
from statistics import fmean

import dspy
import pytest
import yaml

import specbound
from specbound.metrics import document_metric, requirements_metric
from specbound.metrics.stage_metrics import criterion_metric
from specbound.signatures.items import Item
from tests.optimize.support import shipped

CRITERIA = {row["id"]: row for row in shipped("criteria", 100, 100, 0)}
MOON = "Given the moon, when it rains, then bananas are yellow."


def criterion(row, *parts):
    return criterion_metric(row, dspy.Prediction(**dict(zip(("given", "when", "then"), parts, strict=True)))).score


def test_a_good_criterion_in_other_words_beats_a_restatement_and_a_wrong_one():
    ranked = yaml.safe_load(Path(__file__).with_name("criteria_ranked.yaml").read_text(encoding="utf-8"))
    scores = [[criterion(CRITERIA[id_], *one.split("; ")) for one in three] for id_, three in ranked.items()]
    assert fmean(good > other for good, *others in scores for other in others) >= 0.9
    good, restated, wrong = map(fmean, zip(*scores, strict=True))
    assert good > 0.6 > 0.3 > max(restated, wrong)


@pytest.mark.parametrize("labels", [("given", "when", "then"), ("words",)])
@pytest.mark.parametrize(
    "parts",
    [
        ["", "", ""],
        ["the moon", "it rains", "bananas are yellow"],
        ["a user", "it is used", CRITERIA["c0001"]["requirement"]],
        ["signature delivery", "delivery signature", "signature, delivery"],
        ["a driver", "a delivery is made", "signature parcel route depot van scan door " * 8],
    ],
    ids=["empty", "junk", "copying", "stuffing", "rambling"],
)
def test_tricks_score_low_as_criteria(parts, labels):
    whole = CRITERIA["c0001"]
    row = {name: whole[name] for name in ("requirement", *labels)}
    assert criterion(row, whole["given"], whole["when"], whole["then"]) > 0.99
    assert criterion(row, *parts) <= 0.2


TEXT = "Month end is a pain. Clerks export invoices and buyers approve orders. Auditors read the ledger. No mobile app."
RIGHT = ["Clerks export invoices.", "Buyers approve orders.", "Auditors read the ledger."]
TESTS = [
    "Given a paid invoice, when a clerk exports it, then a file with its lines is saved.",
    "Given a waiting order, when a buyer approves it, then it shows as approved.",
    "Given a closed month, when an auditor opens the ledger, then its entries are listed.",
]
CORRECTED = {
    "text": TEXT,
    "requirements": {"functional": RIGHT, "non_goals": ["Mobile app"]},
    "criteria": {f"FR-{number}": test for number, test in enumerate(TESTS, 1)},
    "questions": ["Which file format do exported invoices need?"],
}
FACTS = {
    "text": TEXT,
    "facts": [
        {"words": ["export", "invoices"], "field": "functional"},
        {"words": ["approve", "orders"], "field": "functional"},
        {"words": ["read", "ledger"], "field": "functional"},
        {"words": ["mobile", "app"], "field": "non_goal"},
    ],
}
each_label = pytest.mark.parametrize("row", [CORRECTED, FACTS], ids=["corrected", "facts"])


def requirements(row, functional=RIGHT, non_goals=("Mobile app",), tests=TESTS, questions=CORRECTED["questions"]):
    criteria = {f"FR-{number}": test for number, test in enumerate(tests, 1)}
    lists = {"functional": functional, "non_goals": list(non_goals)}
    return requirements_metric(row, dspy.Prediction(requirements=lists, criteria=criteria, questions=questions))


@each_label
@pytest.mark.parametrize(
    "trick",
    [
        {"functional": [], "non_goals": []},
        {"functional": [TEXT], "non_goals": []},
        {"functional": TEXT.split(". "), "non_goals": [], "tests": []},
        {"tests": [MOON] * 3},
        {"functional": RIGHT, "tests": RIGHT, "questions": []},
    ],
    ids=["empty", "one copy", "each sentence", "junk criteria", "copied criteria"],
)
def test_tricks_score_low_as_requirements(row, trick):
    assert requirements(row).score > 0.99
    assert requirements(row, **trick).score < 0.3


@each_label
@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ({"functional": RIGHT[:2]}, "ledger"),
        ({"functional": [*RIGHT, "Exports finish within 200 ms."]}, "invented: 200"),
        ({"functional": [*RIGHT, "Mobile app"], "non_goals": []}, "obile app"),
        ({"tests": TESTS[:2]}, "ledger"),
    ],
    ids=["missing", "invented", "misfiled", "untested"],
)
def test_each_fault_costs_and_is_named(row, fault, told):
    scored = requirements(row, **fault)
    assert scored.score < 0.9 and told in scored.feedback


def test_the_question_worth_asking_earns():
    near, idle = (requirements(CORRECTED, questions=[one]) for one in ("In what format are invoices exported?", "Why?"))
    assert near.score > idle.score + 0.1 and "Which file format" in idle.feedback


@pytest.mark.parametrize(
    ("labels", "changes", "told"),
    [({"conflict": True}, {}, "has a contradiction"), ({}, {"status": "needs_clarification"}, "The status is")],
)
def test_a_wrong_outcome_costs(labels, changes, told):
    items = [Item(kind="functional", text=text, criteria=[test]) for text, test in zip(RIGHT, TESTS, strict=True)]
    right = {"items": [*items, Item(kind="non_goal", text="Mobile app")], "status": "ok", "findings": []}
    result = specbound.finalize(TEXT, model="none").model_copy(update=right)
    assert requirements_metric(FACTS, dspy.Prediction(finalized=result)).score == 1
    scored = requirements_metric(FACTS | labels, dspy.Prediction(finalized=result.model_copy(update=changes)))
    assert scored.score <= 0.3 and told in scored.feedback


TASK = {
    "request": "Design the locker service.",
    "evidence": [
        {"snippet": "A parcel is collected with a one-time code.", "source": "requirement"},
        {"snippet": "A locker opens while the network is down.", "source": "requirement"},
        {"snippet": "The car park is closed on Friday.", "source": "doc"},
    ],
}
FINISHED = """## Codes
The server makes a random code for each deposit and stores only its salted hash [1].
The hash is deleted once the door opens.

## Outages
Each bank of lockers keeps a local copy of its own hashes, so it checks a code by itself [2].
It queues each opening, and uploads the queue when the link returns.
"""
ANOTHER = """## Design
On each deposit the server generates a random code and keeps just a hash of it, deleted after the door has opened [1].
The lockers hold their hashes locally and check codes themselves [2].
Openings are queued and uploaded when the link is back.
"""
JUNK = """## Design
One-time codes for each parcel are written on a whiteboard by an intern [1]. When the network is down, a caretaker opens
the locker with a crowbar [2]. Passwords live in a shared spreadsheet.
"""
COPY = "## Design\nA parcel is collected with a one-time code [1]. A locker opens while the network is down [2]."


def document(text, **labels):
    return document_metric(dspy.Example(TASK | labels), dspy.Prediction(document=text))


def test_a_finished_design_ranks_other_designs():
    same, another, junk, copy = (document(text, document=FINISHED) for text in (FINISHED, ANOTHER, JUNK, COPY))
    assert same.score > 0.99 and another.score > junk.score + 0.3 and copy.score < 0.1
    assert "uploads the queue" in junk.feedback


def test_with_no_judge_and_no_label_nothing_scores_above_a_copy():
    with pytest.warns(UserWarning, match="no judge and no label"):
        assert document(FINISHED).score <= 0.2


def test_key_words_earn_little_when_they_are_copied():
    facts = [["code"], ["locker"]]
    assert document(ANOTHER, facts=facts).score == 1 > 0.3 > document(COPY, facts=facts).score


def test_a_failed_gate_a_trap_and_a_stray_source_cost():
    failed = document(FINISHED, document=FINISHED, contract={"required_sections": ["Risks"]})
    stray = document(f"{FINISHED}\nVans must avoid the car park on Friday [3].", document=FINISHED)
    trapped = document(FINISHED, document=FINISHED, traps=[{"kind": "near-non-goal", "words": ["queue"]}])
    assert failed.score <= 0.5 and "missing-section" in failed.feedback
    assert stray.score < 0.7 and "Source [3]" in stray.feedback
    assert "Source [3]" in document(f"{FINISHED}\nVans must avoid the car park on Friday.", document=FINISHED).feedback
    assert trapped.score == document("", document=FINISHED).score == 0


@pytest.mark.parametrize("label", [{"questions": CORRECTED["questions"]}, {"status": "ok"}, {"conflict": False}])
@pytest.mark.parametrize("found", [{}, {"constraints": ["Bananas are yellow."]}])
def test_a_row_with_no_labelled_items_gives_junk_nothing(label, found):
    assert requirements_metric({"text": TEXT} | label, dspy.Prediction(requirements=found)).score == 0


def test_repeating_a_good_sentence_hides_no_junk():
    once, often = (document(f"{FINISHED}\n{JUNK}\n{FINISHED * times}", document=FINISHED) for times in (1, 30))
    assert often.score <= once.score < 0.95 and "crowbar" in often.feedback


@pytest.mark.parametrize("finished", [{"retention": "one year"}, "```\nretention = 365\n```"])
def test_a_label_that_is_not_prose_is_matched(finished):
    assert document(finished, document=finished).score > 0.99


@pytest.mark.parametrize(
    ("metric", "row", "outputs", "told"),
    [
        (document_metric, TASK, {"design": FINISHED}, "the output `document`"),
        (document_metric, {"topic": "Lockers"}, {"document": FINISHED}, "the input `request`"),
        (requirements_metric, CORRECTED, {"items": RIGHT}, "the output `requirements`"),
        (requirements_metric, CORRECTED, {"requirements": RIGHT}, "give lists"),
        (requirements_metric, CORRECTED, {"requirements": {}, "criteria": TESTS}, "by id"),
        (requirements_metric, CORRECTED | {"requirements": RIGHT}, {"requirements": {}}, "give lists"),
        (requirements_metric, CORRECTED | {"requirements": {"constrains": RIGHT}}, {"requirements": {}}, "constrains"),
    ],
)
def test_what_a_metric_cannot_read_is_never_scored(metric, row, outputs, told):
    with pytest.raises(specbound.SpecboundError, match=told):
        metric(row, dspy.Prediction(**outputs))


def test_key_words_in_nonsense_earn_little():
    evidence = ["Returned parcels are held at the depot for 14 days."]
    row = dspy.Example(request="What happens to returns?", evidence=evidence, facts=[["depot", "14"]])

    def score(text):
        return document_metric(row, dspy.Prediction(document=text), judge="none").score

    assert score("The depot keeps a parcel that comes back for 14 days [1].") > 0.8
    assert score("Bananas sing about the depot while the moon waits 14 days [1].") < 0.3
