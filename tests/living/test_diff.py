import shutil

import pytest
from markdown_it import MarkdownIt

from specbound import SpecboundError, diff
from specbound.program.spec.diff import compare
from specbound.signatures.items import Item
from tests.living.conftest import replace

DESIGN = """# Clinic

## Booking

A unique index stops two bookings of one slot [1].

## Cancelling

A patient's request is refused once the slot is too near [2].

## Timers

A nightly job looks one day ahead.

## Flow

```mermaid
sequenceDiagram
  Worker->>SMS Gateway: send
```

## Search

An index keeps this within 200 ms (NFR-1).
"""
TASKS = (
    "- [x] 1. Refuse late cancellations\n  - _Requirements: FR-2_\n- [ ] 2. Choose an SMS provider\n- [ ] 3. Book [1]\n"
)


@pytest.fixture
def folders(released_run, tmp_path):
    (released_run / "design.md").write_text(DESIGN)
    (released_run / "tasks.md").write_text(TASKS)
    return released_run, shutil.copytree(released_run, tmp_path / "new")


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("24 hours", "48 hours", ["Cancelling", "Timers", "1"]),
        ("SMS", "email", ["Flow", "2"]),
        ("within 200 ms", "within 100 ms", ["Search"]),
        ("**FR-2** (medium)", "**FR-2** (high)", []),
        ("- No online payments.", "- No online payments.\n- No nightly job.", ["Timers"]),
    ],
)
def test_only_what_rests_on_a_change_is_stale(folders, old, new, stale):
    replace(folders[1] / "requirements.md", old, new)
    assert [one.name for one in diff(*folders).stale] == stale


def test_the_three_forms(folders, cli):
    replace(folders[1] / "requirements.md", "24 hours", "48 hours | <b>\x1b[2J")
    (changed,) = cli("diff", *folders, "--json").json["changed"]
    assert (changed["id"], changed["details"]) == (
        "FR-2",
        [{"what": "figure", "before": "24 hours", "after": "48 hours"}],
    )
    shown = cli("diff", *folders)
    assert (shown.status, "\x1b" in shown.out) == (0, False)
    assert "Changed FR-2 24 hours → 48 hours; by hand\n  - Patients can cancel" in shown.out
    html = MarkdownIt().enable("table").render(cli("diff", *folders, "--format", "markdown").out)
    assert (html.count("<td>"), "<b>" in html) == (5, False)
    assert "<li>Task 1: FR-2</li>" in html


def test_items_that_were_numbered_anew_are_paired_by_their_wording():
    def items(*texts):
        return [Item(id=f"FR-{n}", kind="functional", text=text) for n, text in enumerate(texts, 1)]

    found = compare(
        items("Members borrow tools.", "Loans last 7 days.", "Staff print labels."),
        items("Guests can browse.", "Members borrow tools.", "Loans last 14 days."),
    )
    assert [(one.id, [detail.before for detail in one.details]) for one in found.changed] == [
        ("FR-2", ["FR-1"]),
        ("FR-3", ["7 days", "FR-2"]),
    ]
    assert ([one.after for one in found.added], [one.id for one in found.removed]) == (["Guests can browse."], ["FR-3"])


def test_text_in_place_of_a_path_is_refused():
    with pytest.raises(SpecboundError, match="not text"):
        diff("- Patients can book.\n" * 20, "- Patients can cancel.\n" * 20)
