"""`update` on a folder with a design. The model is scripted, so this shows what is sent and kept, never quality."""

import itertools
import json

import dspy
import pytest

from specbound import check, diff, finalize, lm, run, update
from specbound.files.results import read_result
from specbound.program import Pipeline
from specbound.program.writing.revision import Revision
from tests.living.conftest import REQUEST, replace, snapshot
from tests.plausible import edit, listed, objecting_to, plausible, review, sections, tagged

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
    mine = design(folder).replace("## Architecture\n", f"## Architecture  \n\n\n{MINE}\n") + f"\n{MINE}\n"
    (folder / "design.md").write_bytes(mine.replace("\n", line_end).encode())
    updated = update(folder, REQUEST.replace(old, new), **server.model)
    assert design(folder) == mine.replace(old, new).replace("\n", line_end)
    stale = {one.name for one in updated.changes.stale}
    assert ("Architecture" in stale, "Interfaces" in stale) == (True, False)
    assert [one["text"] for one in json.loads(tagged(server.requests[0], "statements")) if new not in one["text"]] == []
    assert update(folder, **server.model).files == []


def test_the_summary_calls_no_revised_section_stale_and_names_the_warnings(start, server, cli):
    folder = start()
    replace(folder / "requirements.md", "24 hours", "48 hours")
    assert "Stale section Architecture (FR-2)" in cli("diff", folder / "result.json", folder).out
    gate = 'Finding(code="own-doubt", severity="warning", message="Ask the desk.")'
    (folder.parent / "g.py").write_text(f"from specbound import Finding\ndef doubt(text):\n    yield {gate}\n")
    model = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace"]
    done = cli("update", folder, "--gate", "g.py:doubt", *model)
    assert (done.status, "Stale section" in done.out) == (0, False), done
    assert "Up to date again: section Architecture (FR-2)" in done.out and "Ask the desk." in done.out


def test_added_and_deleted_items_reach_the_design_under_ids_of_their_own(start, server):
    folder = start()
    replace(
        folder / "requirements.md",
        "- **FR-3** (medium) The system sends a reminder by SMS.",
        "- Doctors can block an appointment slot.",
    )
    replace(folder / "requirements.md", "- **NG-1** No online payments.", "")
    assert update(folder, **server.model).applied
    text = design(folder)
    assert [words in text for words in ("SMS", "FR-3", "Out of Scope")] == [False, False, False]
    assert "Checks that doctors can block an appointment slot [FR-5].\n\n## " in text
    written = read_result(folder / "result.json").written
    assert check(text, written.contract, evidence=written.evidence, meaning=False).passed


def test_a_released_design_is_revised_in_place_and_goes_on_citing_by_number(released_run, server):
    server.answer = lambda seen: review(seen, verdict="sound") if "rulings" in seen.fields else plausible(seen)
    before = design(released_run)
    replace(released_run / "requirements.md", "24 hours", "48 hours")
    updated = update(released_run, **server.model)
    assert updated.applied, updated.result.written.report
    assert before.partition("## Acceptance")[0].replace("24 hours", "48 hours") in design(released_run)
    assert "24 hours" not in design(released_run) and "| [2] FR-2 | Patients can cancel" in design(released_run)
    assert '"cite": "[2]"' in next(seen.question for seen in server.requests if "edits" in seen.fields)


def test_the_judge_reads_new_lines_only_until_there_is_a_new_rule(start, server):
    folder = start()
    update(folder, REQUEST.replace("24 hours", "48 hours"), **server.model)
    assert ["48 hours" in (read := tagged(server.requests[-1], "document")), "## Alternatives" in read] == [True, False]
    replace(folder / "requirements.md", "No online payments.\n", "No online payments.\n- No video calls.\n")
    update(folder, **server.model)
    assert "## Alternatives" in tagged(server.requests[-1], "document")


def test_a_hand_edit_that_fails_the_gates_is_reported_and_nothing_is_replaced(start, server, cli):
    folder = start()
    replace(
        folder / "design.md",
        "## Architecture\n",
        "## Architecture\n\nPatients can cancel up to 12 hours before [FR-2].\n",
    )
    before = snapshot(folder)
    done = cli("update", folder, "--no-trace", "--model", "openai/scripted", "--base-url", server.url)
    assert (done.status, "12 hours" in done.out) == (1, True)
    assert {path: kept for path, kept in snapshot(folder).items() if path.name != "draft.md"} == before


@pytest.mark.parametrize("reworded", [False, True])
@pytest.mark.parametrize("profile", ["strong", "small"])
def test_a_stale_line_that_no_edit_touches_is_never_passed_unread(start, server, profile, reworded):
    folder = start()
    replace(
        folder / "design.md", "Checks that the system sends", "Sends" if reworded else "Checks that the system sends"
    )
    idle = objecting_to("by SMS [FR-3]", "contradicted-claim", plausible)
    server.answer = lambda seen: {"edits": []} if "edits" in seen.fields else idle(seen)
    before = design(folder)
    assert not update(folder, REQUEST.replace("SMS", "email"), **server.model, settings={"profile": profile}).applied
    assert design(folder) == before


def test_an_edit_for_a_change_that_cannot_be_placed_is_asked_for_again(start, server):
    folder, lost = start(), edit("the slots table", "the slots table, with a cut-off", "Data Model")

    def answer(seen):
        if "edits" not in seen.fields:
            return plausible(seen)
        return {"edits": [lost | {"old": ""}] if listed(seen, "faults") else [*plausible(seen)["edits"], lost]}

    server.answer = answer
    attempts = update(folder, REQUEST.replace("24", "48"), **server.model).result.written.attempts
    assert [[one.code for one in attempt.report.errors] for attempt in attempts] == [["edit-not-made"], []]
    assert "with a cut-off\n\n## Interfaces" in design(folder)


def test_the_design_comes_back_once_a_contradiction_is_settled(start, server):
    folder = start()
    replace(folder / "design.md", "## Architecture\n", f"## Architecture\n\n{MINE}\n")
    before = design(folder)
    stopped = update(folder, REQUEST + "- Patients cannot book an appointment online.\n", **server.model)
    assert (stopped.result.finalized.status, (folder / "design.md").exists()) == ("needs_clarification", False)
    update(folder, REQUEST, **server.model)
    assert design(folder) == before


def at_full_length(seen):
    """A design about as long as the drafter is asked for, as a real one is."""
    reply = review(seen, verdict="sound") if "rulings" in seen.fields else plausible(seen)
    for section in reply.get("sections", []):
        subject = section["title"].lower()
        section["text"] += f"\n\nThe ward service owns the {subject}, and writes each change to its audit log." * 6
    return reply


def test_one_change_in_fifty_costs_at_most_a_quarter_of_a_fresh_run(start, server):
    people = ["Nurses", "Doctors", "Porters", "Clerks", "Auditors"]
    things = ["rotas", "invoices", "referrals", "scans", "letters", "stock counts", "bed plans", "menus", "badges"]
    duties = [f"- {who} can review the {what} of their ward.\n" for who, what in itertools.product(people, things)]
    request = REQUEST + "".join(duties) + "- Visitors can read the opening times.\n"
    folder = start(request, answer=at_full_length)
    fresh = sum(server.tokens.values())
    assert len(update(folder, request.replace("24 hours", "48 hours"), **server.model).result.finalized.cited()) == 50
    print(f"fresh run: {fresh} tokens; update: {sum(server.tokens.values()) - fresh}")
    assert sum(server.tokens.values()) - fresh <= fresh / 4


@pytest.mark.parametrize("remedy", ["reworded", "waived"])
def test_a_failed_draft_is_not_paid_for_again(server, cli, tmp_path, remedy):
    def answer(seen):
        is_banned = "online payments" in tagged(seen, "contract")
        reply = review(seen, ("non-goal-violated", "takes a deposit")) if is_banned else review(seen, verdict="sound")
        if "sections" in seen.fields:
            return {"sections": sections(seen, interfaces="The booking page takes a deposit.")}
        return reply if "rulings" in seen.fields else plausible(seen)

    server.answer, folder = answer, tmp_path / "out"
    model = ["--model", "openai/scripted", "--base-url", server.url]
    assert cli("run", "-", "--out", "out", "--no-trace", *model, stdin=REQUEST).status == 1
    server.requests.clear()
    if remedy == "waived":
        replace(folder / "draft.md", "a deposit.", "a deposit. <!-- specbound: ignore non-goal-violated -->")
    request = REQUEST.replace("online payments", "refunds") if remedy == "reworded" else None
    assert update(folder, request, **server.model).result.written.verdict == "PASS"
    assert not any({"sections", "required_sections"} & {*seen.fields} for seen in server.requests)
    assert "takes a deposit" in design(folder) and not (folder / "draft.md").exists()


def test_a_persons_own_figure_is_theirs_through_later_updates(start, server):
    folder, mine = start(), "We had 37% fewer missed appointments in the trial [FR-3]."
    replace(folder / "design.md", "## Interfaces\n", f"## Interfaces\n\n{mine}\n")
    assert update(folder, **server.model).applied
    doubting = objecting_to("37% fewer", "unsupported-number", plausible)
    server.answer = lambda seen: {"edits": [edit("37%", "some")]} if tagged(seen, "faults") else doubting(seen)
    replace(folder / "requirements.md", "No online payments.\n", "No online payments.\n- No video calls.\n")
    assert update(folder, **server.model).applied
    assert mine in design(folder)


def test_the_editor_is_told_of_an_answer_and_shown_the_whole_design(server):
    server.answer, request = plausible, REQUEST + "- It must be highly available.\n"
    old = finalize(request, model="none")
    written, asked = run(old, assume=True, **server.model).written, old.requirements.clarifications[0]
    new = finalize(request, model="none", previous=old, answers={asked.id: "99.9% uptime"})
    with dspy.context(lm=lm(**server.model)):
        revision = Revision(written.document, written, old, new)
        revised = Pipeline()(text=new, revision=revision).document
    (editing,) = [seen for seen in server.requests if "edits" in seen.fields]
    assert any(asked.question in one and "99.9% uptime" in one for one in listed(editing, "changes"))
    assert "For the alternatives" in tagged(editing, "document")
    assert (asked.question in written.document, asked.question in revised) == (True, False)


def test_a_formatter_that_wraps_lines_makes_none_of_them_a_persons(released_run, server):
    server.answer = lambda seen: review(seen, verdict="sound") if "rulings" in seen.fields else plausible(seen)
    formatted = design(released_run).replace("|---|---|---|", "| :-- | :-- | :-- |")
    formatted = formatted.replace("confirms: ", "confirms:\n  ")
    (released_run / "design.md").write_text(formatted.replace("| [", "| \\["), encoding="utf-8")
    replace(released_run / "requirements.md", "24 hours", "48 hours")
    written = update(released_run, **server.model).result.written
    assert (written.verdict, written.provenance.by_hand, "24 hours" in written.document) == ("PASS", [], False)
    assert written.document.count("AC-2") == 0 and written.document.count("| Cited as |") == 1


def test_a_required_section_that_a_person_renames_is_reported_and_not_written_again(start, server):
    folder = start()
    replace(folder / "design.md", "## Failures and Risks", "## What Can Go Wrong")
    written = update(folder, **server.model).result.written
    assert [(one.code, one.section) for one in written.report.errors] == [("missing-section", "Failures and Risks")]
    assert not any("sections" in seen.fields for seen in server.requests)


def test_a_folder_differs_from_its_request_only_where_the_request_has_changed(start, tmp_path):
    def rewording(seen):
        reply = plausible(seen)
        return json.loads(json.dumps(reply).replace("The system sends a reminder", "Each reminder is sent"))

    folder, request = start(answer=rewording), tmp_path / "request.md"
    assert "Each reminder is sent" in (folder / "requirements.md").read_text(encoding="utf-8")
    request.write_text(REQUEST, encoding="utf-8")
    assert diff(folder, request).groups() == diff(request, folder).groups() == {}
    request.write_text(REQUEST.replace("24", "48") + "- Doctors can print their schedule.\n", encoding="utf-8")
    changes = diff(folder, request)
    assert ([one.id for one in changes.changed], len(changes.added), changes.removed) == (["FR-2"], 1, [])


def test_the_summary_names_what_was_caught_and_says_that_a_sketch_is_one(server, cli):
    def answer(seen):
        if "edits" in seen.fields:
            return {"edits": [edit("For the interfaces", "For each route")]}
        return objecting_to("For the interfaces", "mechanism-unsound", plausible)(seen)

    server.answer = answer
    run_it = ["run", "-", "--no-trace", "--model", "openai/scripted", "--base-url", server.url]
    assert "mechanism-unsound, now fixed" in cli(*run_it, "--out", "a", stdin=REQUEST).out
    assert "This is a sketch" in cli(*run_it, "--out", "b", "--profile", "small", stdin=REQUEST).out


def test_a_minor_fault_stays_in_the_report_while_its_words_stand(start, server):
    def answer(seen):
        if "sections" in seen.fields:
            return {"sections": sections(seen, interfaces="The kiosk polls the rota.")}
        if "rulings" not in seen.fields:
            return {"edits": []} if tagged(seen, "faults") else plausible(seen)
        reply = review(seen, ("mechanism-unsound", "kiosk polls"), verdict="sound")
        is_shown = "kiosk polls" in tagged(seen, "document")
        return reply | {"faults": [one | {"weight": "minor"} for one in reply["faults"] if is_shown]}

    folder = start(answer=answer)
    written = update(folder, REQUEST.replace("24 hours", "48 hours"), **server.model).result.written
    assert "kiosk polls" not in server.requests[-1].question
    found = [(one.severity, written.draft[one.start : one.end]) for one in written.report.findings]
    assert found == [("warning", "kiosk polls")]


def test_a_minor_fault_in_what_an_update_wrote_gets_one_edit(start, server):
    def answer(seen):
        if tagged(seen, "faults"):
            return {"edits": [edit("kiosk polls", "kiosk is sent")]}
        if "edits" in seen.fields:
            return {"edits": [*plausible(seen)["edits"], edit("", "The kiosk polls the rota.", "Interfaces")]}
        reply = objecting_to("kiosk polls", "mechanism-unsound", plausible)(seen)
        return (
            reply | {"faults": [one | {"weight": "minor"} for one in reply["faults"]]} if "faults" in reply else reply
        )

    folder = start()
    server.answer = answer
    written = update(folder, REQUEST.replace("24 hours", "48 hours"), **server.model).result.written
    assert ("kiosk is sent" in design(folder), written.report.findings) == (True, [])
