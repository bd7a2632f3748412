import pytest

from specbound.program.writing.draft import Draft, Line, split_lines
from specbound.program.writing.editing import edited
from specbound.program.writing.outline import Heading, Outline
from specbound.signatures.sections import TextEdit

TEXT = """## Loans

A loan lasts 5 days, or 15 days for staff.

- One table.
- A nightly
  job.

## Holds

A hold lasts 5 days. <b>Mine.</b>

```text
<tag>
```

## Out of Scope

- No fees.
"""
OUTLINE = Outline([Heading("Loans"), Heading("Holds"), Heading("Risks", optional=True)])


def apply(section, old, new, text=TEXT):
    authors = {"No fees": "code", "Mine": "person"}
    lines = [
        Line(one, next((by for words, by in authors.items() if words in one), "model")) for one in split_lines(text)
    ]
    edit = TextEdit(section=section, old=old, new=new)
    draft, refused = edited(Draft(tuple(lines)), [edit], OUTLINE, lambda line: line.by == "model")
    return draft.text, [why for _, why in refused]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (("Loans", "5 days", "7 days"), "loan lasts 5", "loan lasts 7"),
        (("Wrong", "One table", "Two tables"), "One table", "Two tables"),
        (("Loans", "A nightly job.", "A timer."), "A nightly\n  job.", "A timer."),
        (("Loans", "One table.", ""), "- One table.\n", ""),
        (
            ("Loans", "A loan lasts 5 days, or 15 days for staff.", ""),
            "A loan lasts 5 days, or 15 days for staff.\n\n",
            "",
        ),
        (("Loans", "One table.", "One table.\n- An index."), "table.\n", "table.\n- An index.\n"),
        (("Loans", "", "Fines are waived."), "job.\n", "job.\n\nFines are waived.\n"),
        (("Risks", "", "## Risks\nThe disk fills."), "## Out", "## Risks\n\nThe disk fills.\n\n## Out"),
        (("Loans", "One table.", "One <img src=x>."), "One table.", "One &#60;img src=x>."),
        (("Holds", "<tag>", "<other>"), "<tag>", "<other>"),
    ],
)
def test_an_edit_changes_its_own_words_and_no_others(edit, before, after, line_end):
    wanted = TEXT.replace(before, after).replace("\n", line_end)
    assert apply(*edit, text=TEXT.replace("\n", line_end)) == (wanted, [])


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (("", "lasts", "takes"), "several places"),
        (("Loans", "a week", "two weeks"), "not in the document"),
        (("Holds", "hold lasts 5", "hold lasts 9"), "a person"),
        (("Out of Scope", "No fees", "Fees"), "code"),
        (("", "", "Something."), "no words"),
    ],
)
def test_an_edit_that_is_ambiguous_or_not_the_models_to_make_is_refused(edit, why):
    text, (reason,) = apply(*edit)
    assert (text, why in reason) == (TEXT, True)


def test_an_edit_cannot_bring_a_tag_to_life_by_taking_its_fence_away():
    assert "\n&#60;tag>\n" in apply("Holds", "```text\n<tag>\n```", "<tag>")[0]


def test_a_new_section_does_not_split_one_that_has_a_later_title_as_its_subheading():
    text = "## Loans\n\nA loan lasts 5 days.\n\n### Risks\n\nBooks go missing.\n"
    assert apply("Holds", "", "A hold lasts a day.", text) == (f"{text}\n## Holds\n\nA hold lasts a day.\n", [])
