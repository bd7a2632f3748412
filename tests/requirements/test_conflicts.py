from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound.models import open_job
from specbound.program.requirements.conflicts.finder import ConflictFinder
from specbound.program.requirements.conflicts.search import Search
from specbound.program.requirements.filing import file_by_rules
from specbound.signatures.requirements import Statement
from tests.requirements.support import finalize
from tests.scripted import Reply

LINES = Path(__file__).with_name("conflict_cases.txt").read_text(encoding="utf-8").splitlines()
CASES = [line for line in LINES if not line.startswith("#")]
STATELESS = ["The API must be stateless.", "User sessions are kept in server memory."]
PARAPHRASED = ["Tickets are non-transferable.", "Fans can pass a ticket on to a friend."]


def statements(texts, headings=None, kinds=None):
    headings, kinds = headings or [""] * len(texts), kinds or ["functional"] * len(texts)
    return [
        Statement(id=f"S{number}", start=0, end=len(text), text=text, heading=heading, kind=kind)
        for number, (text, heading, kind) in enumerate(zip(texts, headings, kinds, strict=True), 1)
    ]


def pairs(*arguments, **options):
    return sorted(Search(statements(*arguments, **options), (), ()).clashes())


def find(texts, **job):
    with open_job(**job):
        return ConflictFinder()(statements=statements(texts))


def verdict(conflict, number=1):
    return {"number": number, "reason": "The model's reason.", "conflict": conflict, "recommendation": "Its advice."}


@pytest.mark.parametrize("case", CASES)
def test_a_pair_gets_its_verdict_in_either_order(case):
    texts = case[2:].split(" | ")
    kinds = [filed.kind for filed in file_by_rules([(text, "") for text in texts])]
    assert bool(pairs(texts, kinds=kinds)) == (case[0] == "+")
    if case[0] == "?":
        assert [one.verdict for one in find(texts, model="none").verdicts] == ["doubtful"]
    if not texts[-1].startswith("They"):
        assert bool(pairs(texts[::-1], kinds=kinds[::-1])) == (case[0] == "+")


def test_a_conflict_names_both_statements_in_source_order_with_advice():
    texts = ["Uploads of at least 1 GB must be accepted.", "Users can log out.", "Uploads are limited to 5 MB."]
    result = find(texts, model="none")
    (conflict,) = result.conflicts
    assert (conflict.first, conflict.second) == ("S1", "S3")
    assert "1 GB, 5 MB" in conflict.reason
    assert conflict.recommendation.startswith("Keep one")
    assert result.skipped == []


def test_headings_for_different_tiers_keep_limits_apart():
    texts = ["Uploads are limited to 5 MB.", "Uploads of at least 1 GB must be accepted."]
    assert pairs(texts, ["Free plan", "Enterprise plan"]) == []
    assert pairs(texts, ["Limits", "Features"]) == [(0, 1)]


def test_a_bare_item_that_is_a_non_goal_conflicts_with_its_feature():
    assert pairs(["Users can share a recipe.", "Sharing"], kinds=["functional", "non_goal"]) == [(0, 1)]


def test_background_conflicts_with_nothing():
    both = statements(
        ["Today orders are saved in Postgres.", "It uses no database."], kinds=["background", "constraint"]
    )
    assert ConflictFinder()(statements=both).verdicts == []


def test_a_conflict_is_found_among_a_thousand_look_alikes():
    texts = [f"Clerks can export report R{number}." for number in range(1000)]
    assert pairs([*texts, "Clerks must not export report R700."]) == [(700, 1000)]


def test_comparisons_that_were_cut_short_are_reported():
    texts = [f"Role R{number} can export reports." for number in range(600)]
    (skipped,) = find([*texts, "Guests must not export reports."], model="none").skipped
    assert skipped.code == "conflict-rules"


WORDS = "only guests can cannot not no must export or and but , ; they 5 MB up to figure9x when by is optional every 用"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), st.sampled_from(["functional", "non_goal"]))
def test_no_text_conflicts_with_its_own_repetition(text, kind):
    assert pairs([text, text], kinds=[kind, kind]) == []


def test_a_trusted_model_finds_what_the_rules_miss_in_one_call(server):
    assert pairs(PARAPHRASED) == []
    server.reply(verdicts=[verdict(True), verdict(True, number=7)])
    (conflict,) = find([*PARAPHRASED, "Coaches print a roster."], **server.model).conflicts
    assert (conflict.first, conflict.second, conflict.recommendation) == ("S1", "S2", "Its advice.")
    (request,) = server.requests
    assert "roster" not in request.prompt


def test_a_finding_that_the_model_overrules_stays_on_record(server):
    server.reply(verdicts=[verdict(False)])
    result = find(STATELESS, **server.model)
    assert result.conflicts == []
    assert [(one.verdict, one.reason) for one in result.verdicts] == [("dismissed", "The model's reason.")]


def test_a_flat_contradiction_is_not_put_to_the_model(server):
    result = find(["Guests can export reports.", "Guests cannot export reports."], **server.model)
    assert (len(result.conflicts), server.requests) == (1, [])


def test_no_candidates_means_no_call(server):
    result = find(["Coaches print a roster.", "Invoices are numbered."], **server.model)
    assert (result.conflicts, result.skipped, server.requests) == ([], [], [])


def test_a_small_model_is_not_asked_about_what_rules_find(server):
    result = find(STATELESS, **server.model, settings={"profile": "small"})
    assert (len(result.conflicts), server.requests) == (1, [])


@pytest.mark.parametrize("reply", ["rubbish", {"verdicts": []}, Reply({"verdicts": [verdict(False)]}, finish="length")])
def test_a_bad_reply_leaves_the_rules_verdict_and_is_recorded(server, reply):
    server.reply(reply)
    result = find(STATELESS, **server.model)
    assert len(result.conflicts) == len(server.requests) == 1
    assert [skipped.code for skipped in result.skipped] == ["semantic-conflicts"]


def test_a_spent_budget_leaves_the_rules_verdict_and_says_so(server):
    server.reply(verdicts=[verdict(True)])
    with open_job(**server.model, settings={"max_calls": 1}):
        first, second = (ConflictFinder()(statements=statements(STATELESS)) for _ in range(2))
    assert ([one.severity for one in first.findings], [one.severity for one in second.findings]) == ([], ["error"])
    assert len(second.conflicts) == 1


def test_a_list_item_takes_its_actor_and_denial_from_the_lead_in():
    lists = "{} can:\n- Export reports\n\nGuests must not:\n- Export reports\n"
    assert finalize(lists.format("Guests")).requirements.contradiction
    assert not finalize(lists.format("Admins")).requirements.contradiction


HIDDEN = "Marks are hidden from students until the term ends. Students see each mark as soon as it is entered."


def test_what_only_the_entailment_model_sees_is_a_question_that_an_answer_settles():
    first = finalize(HIDDEN)
    [question] = first.requirements.clarifications
    assert (first.status, first.requirements.contradiction, question.statements) == ("partially_ok", None, ["S1", "S2"])
    second = finalize(HIDDEN, previous=first, answers={question.id: "1"})
    assert (second.status, [one.withdrawn for one in second.statements]) == ("ok", [False, True, False])


def test_two_versions_of_a_requirement_are_a_question():
    said = "The system shall require {} to sign a medication order digitally."
    result = finalize(f"{said.format('a smart card and a PIN')} {said.format('a smart card')}")
    assert "two versions" in result.requirements.clarifications[0].context


@pytest.mark.parametrize(("yes", "blocks"), [(-0.1, True), (-3.0, False)])
def test_a_small_models_odds_of_yes_decide_and_not_its_word(server, yes, blocks):
    top = [{"token": "yes", "logprob": yes}, {"token": "no", "logprob": -1.0}]
    message = {"role": "assistant", "content": '{"contradict": "no"}'}
    choice = {"message": message, "finish_reason": "stop", "logprobs": {"content": [top[1] | {"top_logprobs": top}]}}
    server.reply(Reply(body={"id": "1", "model": "scripted", "choices": [choice | {"index": 0}]}))
    result = find(HIDDEN.split(". "), **server.model, settings={"profile": "small"})
    assert [one.verdict for one in result.verdicts] == ["certain" if blocks else "doubtful"]


def test_user_stories_are_compared_by_what_they_ask_and_not_by_their_frame_or_reason():
    texts = [
        "As a donor, I want to book a donation slot so that I do not have to queue.",
        "As a donor, I want to cancel my booking.",
        "As a nurse, I want to record each donation and the donor's iron level.",
    ]
    search = Search(statements(texts), (), ())
    assert [*search.suspects(()), *search.doubts(())] == []
    assert pairs(["As a guest, I want to delete posts so that I can tidy up.", "Guests cannot delete posts."])
