"""What a person types in requirements.md is kept or refused by line, whatever markup is around it."""

import pytest

from specbound import SpecboundError, update
from specbound.files.requirement_lines import words_of
from tests.living.conftest import replace
from tests.living.test_requirements_md import SMS, edited

WORDS = "The system sends a reminder by SMS the day before."


@pytest.mark.parametrize(
    "line",
    [
        f"- [x] **FR-3** (medium) {WORDS}",
        f"- [ ] FR-3 {WORDS}",
        f"- FR-3: {WORDS}",
        f"- fr-03 - {WORDS}",
        f"- *FR-3* (medium) {WORDS}",
        f"- __FR-3__ **(medium)** {WORDS}",
        f"- **FR-3:**{WORDS}",
        f"- `FR-3` {WORDS}",
        f"- [FR-3] {WORDS}",
        f"- (medium) **FR-3** {WORDS}",
        f"- **FR-3 (medium) {WORDS}**",
        f"- **FR-3** (medium) {WORDS.replace('SMS', '~~post~~ ***SMS***')}",
    ],
)
def test_ticks_and_emphasis_are_no_edit_and_stay_in_the_file(released, line):
    replace(released / "requirements.md", SMS, line + "\n")
    assert edited(released).edits == []
    replace(released / "requirements.md", "Twilio", "Vonage")
    update(released, model="none")
    after = (released / "requirements.md").read_text()
    assert ("[x]" in line) == ("[x]" in after) and ("***SMS***" in line) == ("***SMS***" in after)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("**No** patient is under 16.", "No patient is under 16."),
        ("**SHA-256** signs _every_ letter.", "SHA-256 signs every letter."),
        ("**S3** holds *.csv and *.pdf in 2*3*4 rows.", "S3 holds *.csv and *.pdf in 2*3*4 rows."),
        (r"`a_*b*_\_c` is in __init__.py &amp; \*here\*.", r"`a_*b*_\_c` is in __init__.py & *here*."),
    ],
)
def test_no_word_is_taken_for_markup(released, typed, words):
    assert words_of(typed) == words
    more = f"- {typed}\n\n## Assumptions\n\n- {typed}\n\n## Stakeholders\n\n- {typed}\n\n## Non-goals"
    replace(released / "requirements.md", "\n## Non-goals", more)
    found = update(released, model="none").result.requirements
    assert found.dependencies[-1] == found.assumptions[-1] == found.stakeholders[-1] == words
    assert (released / "requirements.md").read_text().count(typed) == 3
    assert update(released, model="none").files == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (SMS, SMS + "  - Target: within 5 s\n", "20 changes a Target"),
        (SMS, SMS.replace("SMS", "post") + "  - Source: the board's minutes\n", "20 changes a Source"),
        (SMS, SMS + "- Doctors can block a day.\n  - Target: within 5 s\n", "21 changes a Target"),
        (SMS, SMS.replace("**FR-3**", "~~**FR-3**~~"), "19 has a struck id"),
        ("- patient\n", "- patient\n  - Why: they book\n", "10 is a note"),
        ("Status: `ok`.", "Status: `ok`. Sam agreed.", "3 adds to the status"),
        ("Status: `ok`.", "Status: `ok`.\nSam agreed.", "3 adds to the status"),
        ("## Stakeholders", "## Contradictions\n- Sam says no.\n## Stakeholders", "8 adds to the contradictions"),
    ],
)
def test_a_note_that_would_be_dropped_is_refused(released, old, new, fault):
    replace(released / "requirements.md", old, new)
    with pytest.raises(SpecboundError, match=f"line {fault}"):
        edited(released)


def test_a_figure_may_be_replaced_all_through_the_file(released):
    replace(released / "requirements.md", "200 ms", "150 ms")
    assert update(released, model="none").result.requirements.non_functional_requirements[0].target == 150


def test_a_replacement_may_reach_a_question_and_an_answer_may_not(cli, tmp_path):
    request = "- Logs must be kept for at least 90 days.\n- Logs must be kept for at most 30 days.\n"
    assert cli("finalize", "-", "--out", "out", "--model", "none", "--no-trace", stdin=request).status == 1
    page = tmp_path / "out/requirements.md"
    asked = next(line for line in page.read_text().splitlines() if "**Q-" in line)
    for answer in ("the first one", "90 days"):
        replace(page, asked, f"{asked} {answer}")
        with pytest.raises(SpecboundError, match="adds to the questions"):
            edited(page.parent)
        replace(page, f"{asked} {answer}", asked)
    replace(page, "30 days", "120 days")
    assert update(page.parent, model="none").result.status == "ok"
