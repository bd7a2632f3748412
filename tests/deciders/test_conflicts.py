from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound.models import open_job
from specbound.models.encoder import load_encoder
from specbound.program.requirements.conflicts import ConflictFinder
from specbound.program.requirements.conflicts.finder import claims_of, clashes_by_rules
from specbound.program.requirements.filing import file_by_rules
from specbound.signatures.requirements import Statement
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
    return sorted(clashes_by_rules(claims_of(statements(*arguments, **options)))[0])


def find(texts, **job):
    with open_job(**job):
        return ConflictFinder()(statements=statements(texts))


def verdict(conflict, number=1):
    return {"number": number, "reason": "The model's reason.", "conflict": conflict, "recommendation": "Its advice."}


@pytest.mark.parametrize("case", CASES)
def test_a_pair_gets_its_verdict_in_either_order(case):
    texts = case[2:].split(" | ")
    kinds = [filed.kind for filed in file_by_rules([(text, "") for text in texts], load_encoder())]
    assert bool(pairs(texts, kinds=kinds)) == (case[0] == "+")
    if not texts[-1].startswith("They"):
        assert bool(pairs(texts[::-1], kinds=kinds[::-1])) == (case[0] == "+")


def test_a_conflict_names_both_statements_in_source_order_with_advice():
    texts = ["Uploads of at least 1 GB must be accepted.", "Users can log out.", "Uploads are limited to 5 MB."]
    result = find(texts, model="none")
    (conflict,) = result.conflicts
    assert (conflict.first, conflict.second) == ("S1", "S3")
    assert all(part in conflict.explanation for part in (texts[0], texts[2], "at most 5 MB"))
    assert conflict.recommendation.startswith("Keep one")
    assert result.skipped == []


def test_headings_for_different_tiers_keep_limits_apart():
    texts = ["Uploads are limited to 5 MB.", "Uploads of at least 1 GB must be accepted."]
    assert pairs(texts, ["Free plan", "Enterprise plan"]) == []
    assert pairs(texts, ["Limits", "Features"]) == [(0, 1)]


def test_a_list_item_takes_its_actor_and_denial_from_the_lead_in():
    assert pairs(["Export reports", "Export reports"], ["Guests can:", "Guests must not:"]) == [(0, 1)]
    assert pairs(["Export reports", "Export reports"], ["Admins can:", "Guests must not:"]) == []


def test_a_bare_item_that_is_a_non_goal_conflicts_with_its_feature():
    assert pairs(["Users can share a recipe.", "Sharing"], kinds=["functional", "non_goal"]) == [(0, 1)]


def test_background_conflicts_with_nothing():
    assert (
        pairs(["Today orders are saved in Postgres.", "It uses no database."], kinds=["background", "constraint"]) == []
    )


def test_in_a_formal_specification_only_a_binding_denial_counts():
    formal = [f"The system shall print form F{number}." for number in range(25)]
    assert pairs([*formal, "Users can delete a group.", "The group is not deleted."]) == []
    assert pairs(["Users can delete a group.", *formal, "A group shall not be deleted."]) == [(0, 26)]


def test_a_conflict_is_found_among_a_thousand_look_alikes():
    texts = [f"Clerks can export report R{number}." for number in range(1000)]
    assert pairs([*texts, "Clerks must not export report R700."]) == [(700, 1000)]


def test_comparisons_that_were_cut_short_are_reported():
    texts = [f"Role R{number} can export reports." for number in range(300)]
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
    assert "The model's reason" in result.dismissed[0].explanation


def test_a_flat_contradiction_is_not_put_to_the_model(server):
    result = find(["Guests can export reports.", "Guests cannot export reports."], **server.model)
    assert (len(result.conflicts), server.requests) == (1, [])


def test_no_candidates_means_no_call(server):
    result = find(["Coaches print a roster.", "Invoices are numbered."], **server.model)
    assert (result.conflicts, result.skipped, server.requests) == ([], [], [])


def test_a_small_model_is_never_asked(server):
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
    assert first.stopped_reason is None
    assert second.stopped_reason
    assert len(second.conflicts) == 1
