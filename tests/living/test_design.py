"""`update` on a folder with a design. The model is scripted, so this shows what is sent and kept, never quality."""

import itertools
import json
import re

import pytest

from specbound import check, update
from specbound.files.results import read_result
from tests.living.conftest import REQUEST, replace, snapshot
from tests.plausible import plausible, tagged

MINE = "Receptionists  asked for a *paper* copy of the daily list.  "


def design(folder):
    return (folder / "design.md").read_bytes().decode()


def test_with_nothing_changed_there_is_no_call_and_no_write(start, server, released_run):
    for folder in (start(), released_run):
        before = snapshot(folder)
        assert update(folder, **server.model).files == []
        assert (snapshot(folder), server.requests) == (before, [])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "new"), [("24 hours", "48 hours"), ("SMS", "email")])
def test_only_stale_lines_change_and_hand_edits_stay_byte_for_byte(start, server, old, new, line_end):
    folder = start()
    mine = design(folder).replace("## Mechanisms\n", f"## Mechanisms  \n\n\n{MINE}\n") + f"\n{MINE}\n"
    (folder / "design.md").write_bytes(mine.replace("\n", line_end).encode())
    updated = update(folder, REQUEST.replace(old, new), **server.model)
    assert design(folder) == mine.replace(old, new).replace("\n", line_end)
    stale = {one.name for one in updated.changes.stale}
    assert ("Mechanisms" in stale, "Components" in stale) == (True, False)
    assert [one["text"] for one in json.loads(tagged(server.requests[0], "statements")) if new not in one["text"]] == []
    assert update(folder, **server.model).files == []


def test_added_and_deleted_items_reach_the_design_under_numbers_of_their_own(start, server):
    folder = start()
    replace(
        folder / "requirements.md",
        "- **FR-3** (medium) The system sends a reminder by SMS.",
        "- Doctors can block an appointment slot.",
    )
    replace(folder / "requirements.md", "- **NG-1** No online payments.", "")
    assert update(folder, **server.model).applied
    text = design(folder)
    assert [words in text for words in ("SMS", "[3]", "Out of Scope", "| [5] FR-5 |")] == [False, False, False, True]
    assert "Checks that doctors can block an appointment slot [5].\n\n## " in text
    written = read_result(folder / "result.json").written
    assert check(text, written.contract, evidence=written.evidence, meaning=False).passed


def test_a_released_design_is_revised_in_place_with_the_lines_that_the_gates_now_refuse(released_run, server):
    def answer(seen):
        if not tagged(seen, "faults"):
            return plausible(seen)
        numbers = re.findall(r"Line (\d+): ", tagged(seen, "write"))
        said = iter(["books", "cancels", "moves", "confirms", "exports", "prints", "lists"])
        lines = [{"line": n, "text": f"A receptionist {next(said)} an appointment for a patient."} for n in numbers]
        return {"sections": {"revised_lines": lines}}

    server.answer = answer
    components = re.search(r"(?s)## Components.*?\n## ", design(released_run))[0]
    replace(released_run / "requirements.md", "24 hours", "48 hours")
    updated = update(released_run, **server.model)
    assert updated.applied, updated.result.written.report
    assert components.replace("24 hours", "48 hours") in design(released_run)
    assert "24 hours" not in design(released_run)


def test_the_judge_reads_new_lines_only_until_there_is_a_new_rule(start, server):
    folder = start()
    update(folder, REQUEST.replace("24 hours", "48 hours"), **server.model)
    assert ["48 hours" in (read := tagged(server.requests[-1], "document")), "## Rollout" in read] == [True, False]
    replace(folder / "requirements.md", "No online payments.\n", "No online payments.\n- No video calls.\n")
    update(folder, **server.model)
    assert "## Rollout" in tagged(server.requests[-1], "document")


def test_a_hand_edit_that_fails_the_gates_is_reported_and_nothing_is_replaced(start, server, cli):
    folder = start()
    replace(
        folder / "design.md", "## Mechanisms\n", "## Mechanisms\n\nPatients can cancel up to 12 hours before [2].\n"
    )
    before = snapshot(folder)
    done = cli("update", folder, "--no-trace", "--model", "openai/scripted", "--base-url", server.url)
    assert (done.status, "12 hours" in done.out) == (1, True)
    assert {path: kept for path, kept in snapshot(folder).items() if path.name != "draft.md"} == before


def test_a_line_that_the_model_leaves_out_is_never_passed_as_revised(start, server):
    folder = start()
    server.answer = lambda seen: {"sections": {"revised_lines": []}} if "sections" in seen.fields else plausible(seen)
    before = design(folder)
    assert not update(folder, REQUEST.replace("SMS", "email"), **server.model).applied
    assert design(folder) == before


def test_the_design_comes_back_once_a_contradiction_is_settled(start, server):
    folder = start()
    replace(folder / "design.md", "## Mechanisms\n", f"## Mechanisms\n\n{MINE}\n")
    before = design(folder)
    stopped = update(folder, REQUEST + "- Patients cannot book an appointment online.\n", **server.model)
    assert (stopped.result.finalized.status, (folder / "design.md").exists()) == ("needs_clarification", False)
    update(folder, REQUEST, **server.model)
    assert design(folder) == before


def test_one_change_in_fifty_costs_at_most_a_quarter_of_a_fresh_run(start, server):
    people = ["Nurses", "Doctors", "Porters", "Clerks", "Auditors"]
    things = ["rotas", "invoices", "referrals", "scans", "letters", "stock counts", "bed plans", "menus", "badges"]
    duties = [f"- {who} can review the {what} of their ward.\n" for who, what in itertools.product(people, things)]
    request = REQUEST + "".join(duties) + "- Visitors can read the opening times.\n"
    folder = start(request)
    fresh = sum(server.tokens.values())
    assert len(update(folder, request.replace("24 hours", "48 hours"), **server.model).result.finalized.cited()) == 50
    print(f"fresh run: {fresh} tokens; update: {sum(server.tokens.values()) - fresh}")
    assert sum(server.tokens.values()) - fresh <= fresh / 4
