"""The classifier, which needs no language model. Its floors are on rows that it was not fitted on."""

from collections import Counter

import pytest

import specbound
from benchmarks.classifier_quality import counts, kind_of
from benchmarks.fit_statements import rows
from specbound.cli import main
from tests.requirements.support import finalize, functional

BRIEF = """# Seed swap

## Requirements

- Growers must be able to list a packet.

## Alternatives considered

Packets must be labelled with a barcode.
"""


def test_held_out_statements_get_their_kind():
    held_out = rows("statements", "dev")
    assert sum(kind_of(row["text"]) == row["kind"] for row in held_out) >= 0.85 * len(held_out)


def test_held_out_briefs_lose_little_and_are_never_blocked():
    total = sum(map(counts, rows("briefs", "dev")), Counter())
    assert total["wrong"] <= 0.2 * total["items"]
    assert total["kept"] >= 0.88 * total["asks"]
    assert total["kept or doubted"] >= 0.95 * total["asks"]
    assert not total["blocked by a contradiction"]


@pytest.mark.parametrize(
    "text",
    [
        "Editors publish articles.",
        "Each survey shows the name of the respondent.",
        "Admins can see who is currently online.",
        "Users can see last year's orders.",
        "Users can mark a task as not needed.",
        "Yield data is never shared with third parties.",
    ],
)
def test_a_requirement_that_sounds_like_talk_is_not_lost(text):
    result = finalize(text)
    assert result.doubted or result.statements[0].kind not in ("background", "non_goal")


@pytest.mark.parametrize(
    "later", ["Correction of invoices is done by clerks.", "Actually scratch that, just email them when it ships."]
)
def test_nothing_is_withdrawn_without_a_strong_model(later):
    result = finalize(f"Customers can track a parcel. Customers must get a text at every step. {later}")
    assert "Customers must get a text at every step." in functional(result)
    assert not any(one.withdrawn for one in result.statements)


def test_what_seems_to_be_a_change_of_mind_is_asked_about():
    result = finalize("Customers can track a parcel. We should text them. Actually scratch that, just email them.")
    assert result.status == "partially_ok"
    assert "take back" in result.requirements.clarifications[0].question


def test_a_doubted_statement_is_listed_apart_until_a_person_moves_it_in(tmp_path):
    brief, folder, line = tmp_path / "brief.md", tmp_path / "out", "- Packets must be labelled with a barcode.\n"
    brief.write_text(BRIEF, encoding="utf-8")
    main(["finalize", str(brief), "--out", str(folder), "--model", "none"])
    listed = folder / "requirements.md"
    before, _, possible = listed.read_text(encoding="utf-8").partition("## Possible requirements\n\n")
    assert (possible, "barcode" in before, "`partially_ok`" in before) == (line, False, True)

    listed.write_text(f"{before}## Constraints\n\n{line}", encoding="utf-8")
    result = specbound.update(folder, model="none").result
    assert (result.status, result.doubted, result.statements[-1].used_by != []) == ("ok", [], True)
    assert "Possible" not in listed.read_text(encoding="utf-8")


def test_a_long_specification_is_not_flooded_by_its_use_cases():
    rules = "".join(f"- The kiosk shall print form K{number}.\n" for number in range(110))
    steps = "## UC-1: Use case of a label\n\n1. The grower selects a packet.\n2. The system displays its label.\n"
    assert len(finalize(f"# Kiosk\n\n## Printing\n\n{rules}\n{steps}").items) == 110


def test_an_edit_elsewhere_does_not_reclassify_a_statement():
    first = finalize("Growers can list a packet. Growers can rate a swap.")
    first.extraction.items[1].kind = "constraint"
    second = finalize("Growers can hide a packet. Growers can rate a swap.", previous=first)
    assert second.requirements.constraints == ["Growers can rate a swap."]


def test_an_authors_id_stays_whatever_the_kind():
    result = finalize("## Constraints\n- R-7: The budget is $9,000.\n## Dependencies\n- R-8: It runs on Postgres.\n")
    assert [(one.id, one.kind) for one in result.items] == [("R-7", "constraint"), ("R-8", "dependency")]


@pytest.mark.parametrize("form", ["![plan](data:{})", '<img src="data:{}">', "[image1]: <data:{}>"])
def test_the_bytes_of_an_image_are_no_text(form):
    image = form.format("image/png;base64," + "iVBORw0KGgoAAAAN" * 140_000)
    result = specbound.finalize(f"Growers can list a packet.\n\n{image}\n", model="none")
    assert (functional(result)[0], len(result.source) < 200) == ("Growers can list a packet.", True)
    assert result.status in ("ok", "partially_ok")


@pytest.mark.parametrize(
    ("text", "test"),
    [
        ("Growers can list a packet. Acceptance: a listed packet is found by its name.", "found by its name"),
        ("Growers can list a packet. Given a grower, when she lists one, then it is shown.", "it is shown"),
        (
            "FR-1: Growers can list a packet.\n\n### Acceptance criteria\n\n"
            "| Given | When | Then |\n|--|--|--|\n| a grower | she lists one | it is shown |\n",
            "it is shown",
        ),
    ],
)
def test_an_authors_criterion_is_kept_and_shown_as_used(text, test):
    result = finalize(text)
    [criterion] = result.requirements.acceptance_criteria
    assert (criterion.requirement, test in criterion.description, len(result.items)) == ("FR-1", True, 1)
    assert result.statements[-1].used_by == [criterion.id]


def test_a_mail_that_answers_between_quoted_lines_needs_a_strong_model():
    mail = "On Tuesday, the builders wrote:\n> Growers can pay by cheque.\n\nWe would rather they did not.\n"
    assert finalize(mail).status == "needs_human_review"


def test_what_only_its_heading_keeps_out_is_doubted():
    result = finalize("## Needs\n- Growers must be able to list a packet.\n## Environment\nDebian 12 on each kiosk.\n")
    assert result.statements[-1].used_by or result.doubted == [result.statements[-1].id]
