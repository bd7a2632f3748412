import json
from pathlib import Path

import pytest

from specbound.metrics.fidelity import additions, criterion_faults, omissions

REWORDINGS = Path(__file__).with_name("rewordings.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("source", "item", "fault"),
    [
        ("Keep logs 365 days.", "Keep logs 36 days.", "figure"),
        ("Keep logs 365 days.", "Keep logs 365 hours.", "figure"),
        ("Search answers within 2 s.", "Search answers within 2000 ms.", "figure"),
        ("Keep logs for at least 90 days.", "Keep logs for at most 90 days.", "limit"),
        ("Orders are saved in a shared database.", "Orders are saved in a shared Redis database.", "name"),
        ("Guests must not export reports.", "Guests can export reports.", "negation"),
        ("Guests can export reports.", "Guests cannot export reports.", "negation"),
        ("Vets can view the history but cannot alter it.", "Vets cannot view the history.", "negation"),
        ("Admins can delete posts.", "Only admins can delete posts.", "only"),
        ("Users can add a task.", "Managers approve each task.", "words"),
    ],
)
def test_an_addition_is_named(source, item, fault):
    assert fault in " ".join(additions(item, source))


@pytest.mark.parametrize(
    ("source", "item", "fault"),
    [
        ("Users can upload photos of up to 5 MB.", "Users can upload photos.", "figure"),
        ("Only admins can delete posts.", "Admins can delete posts.", "Only"),
        (
            "Clerks can print, sign and archive the monthly tax return.",
            "Clerks print and archive the monthly tax return.",
            "sign",
        ),
        ("Drivers scan the parcel if the label is torn.", "Drivers scan the parcel label.", "if"),
    ],
)
def test_an_omission_is_named(source, item, fault):
    assert fault in " ".join(omissions([item], source))


@pytest.mark.parametrize(
    ("source", "items"),
    [
        (
            "We'd like carriers to reserve a slot and get a code.",
            ["Carriers can reserve a slot.", "Carriers get a code."],
        ),
        ("Responses must not exceed 200 ms.", ["Responses take at most 200 ms."]),
        (
            "Vets can view the history but can't alter it.",
            ["Vets can view the history.", "Vets must not alter the history."],
        ),
    ],
)
def test_a_faithful_rewording_passes(source, items):
    assert [fault for item in items for fault in additions(item, source)] + omissions(items, source) == []


def test_a_criterion_may_bring_words_and_no_figures():
    requirement = "Users can pin a note."
    assert criterion_faults("Given a note, when the user pins it, then it stays on top.", requirement) == []
    assert criterion_faults("Given a note, when the user pins it, then it moves within 200 ms.", requirement)
    assert criterion_faults("Given a cart, when it is paid, then a receipt is sent.", requirement)


@pytest.mark.parametrize(
    ("when", "is_turned"),
    [
        ("the bay is lower than the van", False),
        ("the van is higher than the bay", False),
        ("the van is lower than the bay", True),
    ],
)
def test_a_criterion_keeps_the_sides_of_a_comparison(when, is_turned):
    criterion = f"Given a van, when {when}, then the van is not sent to the bay."
    assert bool(criterion_faults(criterion, "A van is never sent to a bay that is lower than the van.")) == is_turned


@pytest.mark.parametrize("case", [*map(json.loads, REWORDINGS.splitlines())], ids=lambda case: case["item"])
def test_a_rewording_is_taken_only_if_it_means_the_same(case):
    item = case["item"].removeprefix("non_goal: ")

    assert bool(additions(item, case["source"], excluded=item != case["item"])) != case["right"]
