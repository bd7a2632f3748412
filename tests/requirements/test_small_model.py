"""The short jobs of a small model. The replies are scripted, so these prove mechanics and not quality."""

import pytest

from specbound.models import open_job
from specbound.program.requirements.criteria import CriterionWriter
from tests.requirements.support import finalize, functional

SMALL = {"profile": "small"}
NOTES = "Users can pin a note. Users can print a note."


def helpful(seen):
    if "summary" in seen.fields:
        return {
            "title": "Note pinning and printing",
            "summary": "Users keep notes at hand by pinning or printing them.",
        }
    verb = "prints" if "print" in seen.question else "pins"
    return {"given": "a note", "when": f"a user {verb} it", "then": "the note is at hand"}


@pytest.mark.parametrize(
    ("then", "accepted"), [("the note stays on top", True), ("it moves in 200 ms", False), ("a note", False)]
)
def test_a_criterion_is_verified(server, then, accepted):
    server.reply(given="a note", when="When a user pins it", then=then)
    with open_job(**server.model, settings=SMALL):
        result = CriterionWriter()(requirement="Users can pin a note.")
    assert result.criterion == (f"Given a note, when a user pins it, then {then}." if accepted else "")


def test_it_writes_criteria_and_a_summary_and_a_rerun_pays_only_for_what_is_new(server):
    server.answer = helpful
    first = finalize(NOTES, server=server, settings=SMALL)
    same = finalize(NOTES, server=server, settings=SMALL, previous=first)
    more = finalize(f"Users can pin a photo note. {NOTES}", server=server, settings=SMALL, previous=first)

    assert (first.requirements.title, len(first.requirements.acceptance_criteria)) == ("Note pinning and printing", 2)
    assert [result.usage.calls for result in (first, same, more)] == [3, 0, 1]
    assert same.model_dump(exclude={"usage": True, "requirements": {"meta"}}) == first.model_dump(
        exclude={"usage": True, "requirements": {"meta"}}
    )


@pytest.mark.parametrize("opening", ["# Pocket notes app", "Subject: Pocket notes app"])
def test_the_authors_title_stands_and_saves_a_call(server, opening):
    server.answer = helpful
    found = finalize(f"{opening}\n\n{NOTES}", server=server, settings=SMALL).requirements
    assert found.title == "Pocket notes app"
    assert [seen.fields for seen in server.requests] == [["given", "when", "then"]] * 2


def test_useless_replies_leave_the_authors_words_and_long_input_is_bounded(server):
    server.answer = lambda seen: dict.fromkeys(seen.fields, "text")
    text = " ".join(f"Clerks can print form F{number}. They can sign form F{number}." for number in range(150))
    result = finalize(text, server=server, settings=SMALL)

    assert functional(result) == functional(finalize(text))
    assert (result.usage.calls <= 41, result.requirements.acceptance_criteria) == (True, [])
    assert "text" not in result.requirements.title


def test_a_spent_budget_needs_review(server):
    result = finalize("Users can pin a note.", server=server, settings=SMALL | {"max_calls": 0})
    assert (result.status, functional(result)) == ("needs_human_review", ["Users can pin a note."])
