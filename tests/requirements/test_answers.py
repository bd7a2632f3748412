import pytest

from specbound.signatures.errors import SpecboundError
from tests.requirements.support import finalize, functional, ids

VAGUE = "Build a ticket shop. Customers can buy tickets. It must be fast and handle lots of users."
TORN = "Logs must be kept for at least 90 days. Logs must be deleted within 30 days. Admins can search logs."


def asked(result):
    return [one.id for one in result.requirements.clarifications]


@pytest.mark.parametrize("with_previous", [True, False])
def test_answers_become_traceable_targets_and_ids_stay(with_previous):
    first = finalize(VAGUE)
    answers = dict(zip(asked(first), ["under 2 s", "500 concurrent users"], strict=True))
    second = finalize(VAGUE, answers=answers, previous=first if with_previous else None)
    targets = {one.metric: one.target for one in second.requirements.non_functional_requirements if one.verifiable}

    assert (second.status, targets) == ("ok", {"latency": 2000, "concurrency": 500})
    assert ids(first).items() <= ids(second).items()
    assert second.requirements.id == first.requirements.id
    assert second.source.startswith(VAGUE)
    assert all(second.source[one.start : one.end] == one.text for one in second.statements)


def test_a_later_round_needs_only_the_new_answers_and_a_blank_is_none():
    first = finalize(VAGUE)
    speed, load = asked(first)
    second = finalize(VAGUE, answers={speed: "under 2 s", load: " "}, previous=first)
    third = finalize(VAGUE, answers={load: 500}, previous=second)

    assert (second.status, asked(second)) == ("needs_clarification", [load])
    assert (third.status, [one.id for one in third.answers]) == ("ok", [speed, load])
    assert ids(second).items() <= ids(third).items()


def test_assume_records_what_was_assumed_and_the_questions_still_block():
    result = finalize(VAGUE, assume=True)
    assert result.status == "partially_ok"
    assert [one.severity for one in result.requirements.clarifications] == ["blocking", "blocking"]
    assert all(id_ in text for id_, text in zip(asked(result), result.requirements.assumptions, strict=True))


def test_dont_know_takes_the_default_and_is_no_requirement():
    first = finalize(VAGUE)
    second = finalize(VAGUE, answers=dict.fromkeys(asked(first), "I don't know"), previous=first)
    assert (ids(second), len(second.requirements.assumptions), asked(second)) == (ids(first), 2, [])


@pytest.mark.parametrize("id_", ["Q1", "Q-0a1b2c"])
def test_an_unknown_id_is_refused_with_the_known_ones(id_):
    first = finalize(VAGUE)
    with pytest.raises(SpecboundError, match=f"{id_}.*{asked(first)[0]}"):
        finalize(VAGUE, answers={id_: "soon"}, previous=first)


@pytest.mark.parametrize(("answer", "kept"), [("1", "90"), ("the second", "30"), ("drop 1", "30"), ("90 days", "90")])
def test_an_answer_settles_a_contradiction(answer, kept):
    first = finalize(TORN)
    second = finalize(TORN, answers={asked(first)[0]: answer}, previous=first)

    assert (second.status, second.requirements.contradiction) == ("ok", None)
    assert [kept in text for text in ids(second) if "days" in text] == [True]
    assert [one.code for one in second.findings] == ["withdrawn"]


def test_both_sides_of_a_contradiction_can_be_kept():
    first = finalize(TORN)
    second = finalize(TORN, answers={asked(first)[0]: "both"}, previous=first)
    assert (second.status, ids(second), "both hold" in second.assumptions[0].text) == ("ok", ids(first), True)
    assert second.answers[0].question == first.requirements.clarifications[0].question


def test_an_answer_that_chooses_neither_leaves_the_contradiction():
    first = finalize(TORN)
    second = finalize(TORN, answers={asked(first)[0]: "ask legal"}, previous=first)
    assert (second.status, functional(second)) == ("needs_clarification", functional(first))


@pytest.mark.parametrize(
    "answer", ["Ask the ops team", "TBD", "same as the old site", "yes", "Check with Priya, maybe 2 s", "2 s?", "200"]
)
def test_what_is_no_answer_leaves_a_blocking_question_open(answer):
    first = finalize(VAGUE)
    second = finalize(VAGUE, answers={asked(first)[0]: answer}, previous=first)
    assert (second.status, asked(second), ids(second)) == ("needs_clarification", asked(first), ids(first))
    assert "unclear-answer" in [one.code for one in second.findings]


@pytest.mark.parametrize(
    ("answer", "settles"),
    [
        ("ask legal", False),
        ("Not sure yet", False),
        ("We'll decide next sprint", False),
        ("I'll get back to you", False),
        ("By email", True),
        ("Ask the customer to pick one", True),
    ],
)
def test_a_question_that_needs_no_figure_can_be_put_off_too(answer, settles):
    text = "Customers can buy tickets.\n\n## Open questions\n- How are tickets delivered?\n"
    first = finalize(text)
    second = finalize(text, answers={asked(first)[0]: answer}, previous=first)
    assert (not asked(second), answer in second.items[-1].text) == (settles, settles)


def test_an_answer_belongs_to_its_own_subject():
    checkout, export = "Customers can buy tickets. Checkout must be fast.", " The export must be fast."
    first = finalize(checkout)
    answered = finalize(checkout, answers={asked(first)[0]: "under 2 s"}, previous=first)
    added = finalize(checkout + export, previous=answered)
    replaced = finalize("Customers can buy tickets." + export, previous=answered)

    assert "Response time (checkout): under 2 s" in ids(added)
    assert (added.status, "export" in added.requirements.clarifications[0].question) == ("needs_clarification", True)
    assert (replaced.status, "2 s" in " ".join(ids(replaced))) == ("needs_clarification", False)
    assert "unmatched-answer" in [one.code for one in replaced.findings]


def test_an_answer_in_a_result_stored_without_an_extraction_is_kept():
    text = "Customers can buy tickets. Checkout must be fast."
    stored = finalize(text).model_dump(mode="json", exclude={"extraction", "items", "citations", "last_numbers"})
    stored["answers"] = [{"id": "Q-bbccb9", "question": "How fast?", "answer": "under 2 s"}]
    assert "Response time (checkout): under 2 s" in ids(finalize(text, previous=stored))


def test_a_stored_answer_to_a_question_that_is_no_longer_asked_stays_an_item():
    text = "Members can sign in. An account is locked after several failed sign-ins."
    question = f'The request says "several failed sign-ins" in "{text[21:-1]}". How many?'
    stored = finalize(text).model_dump(mode="json")
    stored["answers"] = [{"id": "Q-0a1b2c", "question": question, "answer": "5"}]
    assert finalize(text, previous=stored).items[-1].text == f"{question} 5"
    assert len(finalize("Members can sign in.", previous=stored).items) == 1


def test_a_figure_in_the_question_is_not_the_answers_target():
    text = "Customers can buy tickets.\n\n## Open questions\n- Is a search time of 5 s acceptable?\n"
    first = finalize(text)
    second = finalize(text, answers={asked(first)[0]: "2 s"}, previous=first)
    assert [one.target for one in second.requirements.non_functional_requirements] == [2000]


def test_a_default_never_reverses_the_request():
    [assumption] = finalize(
        "Nurses can log a visit. It must be highly available.", assume=True
    ).requirements.assumptions
    assert assumption.startswith('"It must be highly available" stands')


def test_a_bare_number_answers_a_question_on_load():
    text = "The site must handle many users. Users can order."
    first = finalize(text)
    assert finalize(text, answers={asked(first)[0]: "200"}, previous=first).status == "ok"
