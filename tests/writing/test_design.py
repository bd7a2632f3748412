import re

import pytest

import specbound
from tests.plausible import edit, objecting_to, passages, plausible, sections, tagged
from tests.requirements.scripted import item, reply

BRIEF = """# Plant finder

We have about 4,000 plants in the garden today.

Visitors can search the plant catalogue. Visitors can save a plant to a list in their browser.
A search must answer within 500 ms. No user accounts."""
SMALL = {"profile": "small"}


def section(document, title):
    return document.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def drafting(**texts):
    return lambda seen: {"sections": sections(seen, **texts)} if "sections" in seen.fields else plausible(seen)


def design(server, text=BRIEF, settings=None, **texts):
    server.answer = drafting(**texts)
    return specbound.run(specbound.finalize(text, model="none"), settings=settings, **server.model)


def test_a_design_opens_with_its_decisions_and_cites_by_id_in_three_calls(server):
    run = design(server)
    document = run.written.document
    assert re.findall("(?m)^## (.*)", document) == [
        *("Main Decisions", "Architecture", "Data Model", "Interfaces", "Failures and Risks", "Alternatives"),
        *("Testing and Rollout", "Assumptions", "Out of Scope"),
    ]
    assert all(f"[{id_}]" in section(document, "Architecture") for id_ in ("FR-1", "FR-2", "NFR-1"))
    assert specbound.check(document, run.written.contract, evidence=run.written.evidence, meaning=False).passed
    assert run.usage.calls == len(server.requests) == 3


def test_the_drafter_and_the_reviewer_read_the_authors_text_once(server):
    design(server)
    assert [seen.question.count("about 4,000 plants") for seen in server.requests] == [1, 1, 1]
    assert [seen.question.count("A search must answer within") for seen in server.requests[:2]] == [1, 2]


def test_a_persons_edit_outranks_the_authors_text(server):
    server.answer = plausible
    finalized = specbound.finalize(BRIEF, model="none")
    finalized.edits.append({"before": finalized.items.pop(1).model_dump()})
    finalized.items[0].priority, finalized.items[0].rationale = "low", "queues are long"
    specbound.run(finalized.model_dump_json(warnings=False), **server.model)
    assert not any("save a plant" in seen.question for seen in server.requests)
    assert all(words in server.requests[1].question for words in ("4,000 plants", "priority: low", "queues are long"))


def test_a_diagram_is_delivered_as_it_was_written(server):
    diagram = "```mermaid\nflowchart LR\n  a[Search] -->|status != damaged & n < 5| b[(Plants)]\n```"
    assert diagram in design(server, interfaces=diagram).written.document


def test_a_section_that_does_not_apply_is_left_out_without_a_word(server):
    written = design(server, data_model="").written
    assert ("Data Model" in written.document, written.report.findings) == (False, [])


def test_a_blocking_question_stays_marked_under_assume(server):
    server.answer = plausible
    run = specbound.run(
        "Visitors can search. It must be highly available.", assume=True, settings=SMALL, **server.model
    )
    blocking = [one.question for one in run.finalized.requirements.clarifications if one.severity == "blocking"]
    assert blocking
    assert all(f"- Blocking: {question}" in run.written.draft for question in blocking)


def test_dependencies_and_constraints_are_locked(server):
    text = "Staff can send a reminder. Texts go through our existing Twilio account. The system must comply with GDPR."
    locked = design(server, text, SMALL).written.contract.locked_decisions
    assert [("Twilio" in one, "GDPR" in one) for one in locked] == [(True, False), (False, True)]


def test_a_design_that_builds_a_non_goal_fails(server):
    said = "The Sign-in Service creates an account for each user."
    server.answer = objecting_to("creates an account", "non-goal-violated", drafting(main_decisions=said))
    written = specbound.run(BRIEF, assume=True, **server.model).written
    assert (written.verdict, written.document) == ("FAIL", None)
    assert {one.code for one in written.report.errors} == {"non-goal-violated"}


def test_the_editor_of_a_design_is_shown_only_the_requirements_at_fault(server):
    first = drafting(architecture="An index on names serves search [FR-1]. Lists are kept in localStorage [FR-2].")

    def answer(seen):
        added = edit("", "The index is held in memory, so a search answers within 500 ms [NFR-1].", "Architecture")
        return {"edits": [added]} if "edits" in seen.fields else first(seen)

    server.answer = answer
    written = specbound.run(specbound.finalize(BRIEF, model="none"), **server.model).written
    assert [one.verdict for one in written.attempts] == ["RETRY", "PASS"]
    (repair,) = [seen for seen in server.requests if tagged(seen, "faults")]
    assert [id_ for id_, _ in passages(repair)] == ["NFR-1"]


def test_a_removed_requirements_number_is_not_used_again(server):
    server.answer = plausible
    before = specbound.finalize(BRIEF, model="none")
    text = BRIEF.replace("Visitors can search the plant catalogue.", "Staff can print a label.")
    evidence = specbound.run(text, previous=before, settings=SMALL, **server.model).written.evidence
    assert [one.ref for one in evidence[:4]] == [None, "FR-2", "NFR-1", "FR-3"]


def test_a_contradiction_stops_before_the_design_even_when_assuming(server):
    server.answer = plausible
    text = "The service must be stateless. The service keeps user sessions in memory."
    run = specbound.run(text, assume=True, settings=SMALL, **server.model)
    assert (run.finalized.status, run.written) == ("needs_clarification", None)


def test_a_figure_of_the_designs_own_needs_no_label(server):
    written = design(server, testing_and_rollout="Pilot the plant search for 3 weeks.").written
    assert [(attempt.step, attempt.report.findings) for attempt in written.attempts] == [("draft", [])]


def test_a_design_says_which_side_of_a_conflict_was_ruled_out(server):
    server.answer = plausible
    text = "# Loans\n\nLoan records must be kept for at least 365 days. Loan records must be kept for at most 30 days."
    first = specbound.finalize(text, model="none")
    settled = specbound.finalize(text, model="none", answers={first.requirements.clarifications[0].id: "1"})
    written = specbound.run(settled, **server.model).written
    assert "to settle a conflict: Loan records must be kept for at most 30 days [AS-1]." in written.document
    assert specbound.check(written.document, written.contract, evidence=written.evidence).passed
    assert re.search(r"Question: Which holds: .*\nAnswer: 1", tagged(server.requests[1], "request"))


@pytest.mark.parametrize("settings", [{}, SMALL])
def test_only_a_small_models_design_is_called_a_sketch(server, settings):
    assert design(server, settings=settings).written.document.startswith("# Sketch: " if settings else "# Design: ")


@pytest.mark.parametrize(
    ("own", "listed"),
    [("", [0, 1]), ("Guests are assumed to stay [AS-1].", []), ("The catalogue is small.", [])],
)
def test_code_lists_guesses_and_questions_only_if_the_design_states_no_assumptions(server, own, listed):
    asked = [
        {"question": f"How long do {who} stay?", "default": f"{who} stay all day.", "severity": "optional"}
        for who in ("Guests", "Guides")
    ]
    server.reply(reply(item("S1", "Visitors can search the catalogue."), questions=asked))
    server.answer = drafting(assumptions=own)
    document = specbound.run("Visitors can search the catalogue.", **server.model).written.document
    for field in ("question", "default"):
        assert [place for place, one in enumerate(asked) if one[field].rstrip(".") in document] == listed


def test_the_architects_pitfalls_reach_the_writer_and_the_first_review_traces_each_mechanism(server):
    pitfall = "Two visitors save the last place at once."
    server.answer = lambda seen: plausible(seen) | ({"pitfalls": [pitfall]} if "pitfalls" in seen.fields else {})
    assert specbound.run(specbound.finalize(BRIEF, model="none"), **server.model).written.verdict == "PASS"
    _, drafted, reviewed = server.requests
    assert pitfall in tagged(drafted, "advice")
    assert "concrete cases" in tagged(reviewed, "scope") and pitfall not in reviewed.question
