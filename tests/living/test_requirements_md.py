"""Reading a person's edits back from requirements.md."""

import re

import pytest

from specbound import SpecboundError, diff
from specbound.files.hand_edits import with_hand_edits
from specbound.files.requirements_md import requirements_markdown
from specbound.files.saved_folder import SavedResult
from tests.living.conftest import replace
from tests.report import samples

SMS = "- **FR-3** (medium) The system sends a reminder by SMS the day before.\n"


def edited(folder):
    return with_hand_edits(SavedResult(folder / "result.json").finalized, folder / "requirements.md")


def pending(folder):
    groups = diff(folder / "result.json", folder).groups()
    return {name: [change.id for change in changes] for name, changes in groups.items()}


@pytest.mark.parametrize("extra", ["", " <b>*x*</b> \x1b[2J a\\_b [1] ~~no~~ &amp;\n  **(high)**", " `x`|y"])
def test_the_file_as_written_holds_no_edit(tmp_path, extra):
    saved = samples.finalized(extra)
    (tmp_path / "r.md").write_text(requirements_markdown(saved, saved.requirements), encoding="utf-8")
    read = with_hand_edits(saved, tmp_path / "r.md")
    assert (read.items, read.edits, read.overview_edits) == (saved.items, [], [])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n- ", "\n\n* ").replace("\n  - ", "\n\t+ ").encode(),
        lambda text: re.sub(r"(?m)^(.{40,60}) ", "\\1\n    ", text).encode(),
    ],
)
def test_an_editor_or_formatter_makes_no_edit(released, save):
    path = released / "requirements.md"
    path.write_bytes(save(path.read_text()))
    assert (edited(released).edits, edited(released).overview_edits) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("24 hours", "48 hours", {"Changed": ["FR-2"]}),
        ("**FR-2** (medium)", "**FR-2** (High)", {"Changed": ["FR-2"]}),
        ("the Twilio API.", "the Twilio Verify API.", {"Changed": ["DEP-2"]}),
        (SMS, "", {"Removed": ["FR-3"]}),
        (SMS, "- **FR-3** (medium) ~~The system sends a reminder by SMS the day before.~~\n", {"Removed": ["FR-3"]}),
        (SMS, "- The system sends a reminder by email the day before.\n", {"Added": ["FR-5"], "Removed": ["FR-3"]}),
        ("- No online", "- No app.\n- No online", {"Added": ["NG-2"]}),
        ("## Non-goals", "- **DEP-7** It needs Redis.\n\n## Non-goals", {"Added": ["DEP-7"]}),
        (
            "- It must run on PostgreSQL.\n",
            "## Constraints\n- It must run on PostgreSQL.\n## Dependencies\n",
            {"Changed": ["DEP-1"]},
        ),
    ],
)
def test_each_kind_of_edit_is_read(released, old, new, expected):
    replace(released / "requirements.md", old, new)
    assert pending(released) == expected


def test_the_notes_of_a_deleted_line_do_not_pass_to_its_neighbour(released):
    path = released / "requirements.md"
    path.write_text(re.sub(r"- \*\*FR-[13]\*\*.*\n", "", path.read_text()))
    assert pending(released) == {"Removed": ["FR-1", "FR-3"]}
    assert all(edit.after is None for edit in edited(released).edits)


def test_a_criterion_for_the_old_figure_goes_with_it(released):
    replace(
        released / "requirements.md",
        "(medium) Patients can cancel an appointment up to 24",
        "(medium) Patients can cancel an appointment up to 48",
    )
    assert edited(released).edits[0].after.criteria == []


@pytest.mark.parametrize(
    ("old", "new", "line", "fault"),
    [
        ("**FR-2** (medium)", "**FR-2** (urgent)", 17, "priority 'urgent'"),
        ("**FR-3**", "**FR-2**", 19, "uses FR-2 again"),
        ("**FR-4**", "**FR-9**", 21, "renames FR-4 to FR-9"),
        ("## Dependencies", "## Ideas", 30, "unknown heading"),
        (SMS, "Ask Sam about this one\n", 19, "not a list item"),
        (SMS, "<<<<<<< HEAD\n", 19, "merge marker"),
        (SMS, "- **FR-3** (medium)\n", 19, "no wording"),
        (SMS, SMS + "  - and by post\n", 20, "not a note"),
        ("latency <= 200 ms", "latency <= 100 ms", 27, "changes a Target line"),
        ("## Stakeholders", "## Questions\n- Is it cheap? Yes\n## Stakeholders", 8, "adds to the questions"),
        ("# Clinic booking requirements", "", 1, "no title"),
    ],
)
def test_what_cannot_be_kept_is_refused_by_line(released, old, new, line, fault):
    replace(released / "requirements.md", old, new)
    with pytest.raises(SpecboundError, match=f"requirements.md, line {line} .*{fault}"):
        edited(released)
