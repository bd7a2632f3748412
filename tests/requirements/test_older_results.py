"""Going on from results that 0.2.0 wrote: one under the small profile, and one before and after an answer."""

from pathlib import Path

import pytest

from specbound import Finalized, finalize

STORED = Path(__file__).with_name("results-0.2.0.jsonl").read_bytes().splitlines()
SMALL, CONFLICTING, SETTLED = map(Finalized.model_validate_json, STORED)


def texts(result):
    return {item.id: item.text for item in result.items}


@pytest.mark.parametrize("stored", [SMALL, CONFLICTING, SETTLED], ids=["small", "conflicting", "settled"])
def test_an_unchanged_request_keeps_its_items_status_and_stakeholders(stored):
    again = finalize(stored.request, previous=stored, model="none")
    assert (texts(again), again.status) == (texts(stored), stored.status)
    assert again.requirements.stakeholders == stored.requirements.stakeholders != []


def test_a_conflict_that_only_the_earlier_rules_found_can_still_be_settled():
    answers = {CONFLICTING.requirements.clarifications[0].id: "1"}
    assert texts(finalize(CONFLICTING.request, previous=CONFLICTING, answers=answers, model="none")) == texts(SETTLED)


def test_a_change_in_another_cell_reaches_only_its_own_entry():
    changed = finalize(SETTLED.request.replace("want paper", "have no email"), previous=SETTLED, model="none")
    assert [item.rationale for item in changed.items[:2]] == [SETTLED.items[0].rationale, "Some have no email"]
    assert changed.items[0].text == SETTLED.items[0].text
