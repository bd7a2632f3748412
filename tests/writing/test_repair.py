import json
import re

import pytest

import specbound
from specbound.report import report_html
from tests.plausible import edit, listed, objecting_to, plausible, sections, tagged, titles
from tests.scripted import Reply, ScriptedServer

CONTRACT = {
    "request_type": "KNOWLEDGE_QA",
    "required_sections": ["Answer", "Details", "Limits"],
    "forbidden_content": ["sensitive content"],
    "forbidden_terms": ["Scribe"],
}
POLICY = CONTRACT | {"forbidden_content": ["legal advice"]}
EVIDENCE = [{"snippet": "Logs are kept for 365 days.", "source": "policy"}, "Backups run every night."]
GOOD = {
    "answer": "Logs are kept for 365 days [1].",
    "details": "Backups run every night [2].",
    "limits": "The sources say nothing of how long other logs are kept.",
}


def drafts(server, *changes):
    """The draft has the first changes to the good sections. Each edit brings the next, and the last from then on."""
    versions = [GOOD | change for change in changes]

    def answer(seen):
        if "sections" in seen.fields:
            return {"sections": sections(seen, **versions[0])}
        if "edits" not in seen.fields:
            return plausible(seen)
        del versions[: len(versions[:2]) - 1]
        standing = dict(re.findall(r"## (\w+)\n\n(.+)", tagged(seen, "document")))
        made = [edit(old, versions[0][title.lower()], title) for title, old in standing.items()]
        return {"edits": [one for one in made if one["old"] != one["new"]]}

    server.answer = answer


def write(server, contract=CONTRACT, **arguments):
    arguments = {"evidence": EVIDENCE, "contract": contract} | arguments
    return specbound.write("How long are logs kept?", **arguments, **server.model)


def drafting(server):
    return [seen for seen in server.requests if {"sections", "edits"} & {*seen.fields}]


def test_a_fault_is_mended_by_an_edit_that_is_on_record(server):
    drafts(server, {"answer": "Logs are kept for 90 days [1]."}, {})
    written = write(server)
    repair = drafting(server)[1]
    assert [one.section for one in written.attempts[1].edits] == ["Answer"]
    assert "90 days" in tagged(repair, "faults")
    assert [(one.step, one.verdict, one.actions) for one in written.attempts] == [
        ("draft", "RETRY", ["ADD_EVIDENCE_REFERENCES", "REGENERATE_DRAFT"]),
        ("rewrite 1", "PASS", []),
    ]
    assert all(body in written.document for body in GOOD.values())


def test_code_adds_a_citation_and_drops_a_greeting_without_a_call(server):
    drafts(server, {"answer": "Hello! Logs are kept for 365 days."})
    written = write(server)
    assert [one.step for one in written.attempts] == ["draft", "fix by code"]
    assert "## Answer\n\nLogs are kept for 365 days [1].\n" in written.document
    assert len(drafting(server)) == 1


def test_code_does_not_drop_an_answer_with_the_greeting_that_opens_it(server):
    drafts(server, {"answer": "Hi, for 365 days [1]. Ask the owner of the logs."}, {})
    assert "365 days" in write(server).document


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_a_model_that_keeps_writing_a_forbidden_term_fails_within_the_bound(server, profile):
    drafts(server, {"limits": "The Scribe keeps the logs."})
    written = write(server, settings={"profile": profile})
    assert (written.verdict, written.document) == ("FAIL", None)
    assert "Scribe" in written.draft
    assert 'forbidden-term in "Limits"' in written.stopped_reason
    assert written.attempts[-1].verdict == "FAIL"
    assert 3 <= written.usage.calls == len(server.requests) <= 6


def test_the_fast_track_repairs_once(server):
    drafts(server, {"limits": "The Scribe keeps the logs."})
    assert (write(server, track="FAST").verdict, len(drafting(server))) == ("FAIL", 2)


def test_a_repair_cannot_pass_by_dropping_the_section(server):
    drafts(server, {"limits": "Ask the Scribe about logs."}, {"limits": ""})
    written = write(server)
    assert (written.verdict, written.document) == ("FAIL", None)
    assert [(one.code, one.section) for one in written.report.errors] == [("empty-section", "Limits")]


@pytest.mark.parametrize(("said", "warned"), [("", []), ("Ask the Scribe about logs.", ["Limits"])])
def test_an_optional_section_is_left_out_with_no_apology_and_with_a_warning_if_it_failed(server, said, warned):
    drafts(server, {"limits": said})
    written = write(server, CONTRACT | {"required_sections": ["Answer", "Details"], "optional_sections": ["Limits"]})
    assert "Limits" not in written.document
    assert [one.section for one in written.report.findings if one.code == "section-left-out"] == warned


def test_a_reply_that_is_cut_off_is_asked_for_in_smaller_parts(server):
    drafts(server, {})
    whole = server.answer
    server.answer = lambda seen: (
        Reply("{", finish="length") if "sections" in seen.fields and titles(seen)[2:] else whole(seen)
    )
    assert [one.step for one in write(server).attempts] == ["draft"]
    assert [titles(seen) for seen in drafting(server)] == [
        CONTRACT["required_sections"],
        ["Answer"],
        ["Details", "Limits"],
    ]


def test_a_section_that_the_reply_lacks_is_asked_for_alone_and_takes_its_place(server):
    server.reply(sections=[{"title": title, "text": GOOD[title.lower()]} for title in ("Limits", "Answer")])
    drafts(server, {})
    assert re.findall("## (.*)", write(server).document) == ["Answer", "Details", "Limits", "References"]
    assert titles(drafting(server)[1]) == ["Details"]


def test_a_fence_that_is_left_open_does_not_take_in_the_next_section(server):
    drafts(server, {"details": "Backups run every night [2].\n\n```text\nnightly"})
    assert "nightly\n```\n\n## Limits" in write(server).document


def test_an_edit_that_cannot_be_placed_is_named_to_the_editor(server):
    drafts(server, {"limits": "Ask the Scribe about logs."}, {})
    otherwise, wrong = server.answer, [{"edits": [edit("the Clerk", "the owner")]}]
    server.answer = lambda seen: wrong.pop() if wrong and "edits" in seen.fields else otherwise(seen)
    assert write(server).verdict == "PASS"
    assert "not in the document" in tagged(drafting(server)[2], "faults")


def test_the_best_attempt_is_kept(server):
    drafts(server, {"limits": "Ask the Scribe about logs."}, {"limits": "The Scribe keeps 12 logs for the Scribe."})
    assert "Ask the Scribe about logs." in write(server).draft


def test_the_fallback_model_is_asked_last(server):
    drafts(server, {"limits": "Ask the Scribe about logs."})
    stronger = ScriptedServer()
    drafts(stronger, {})
    written = write(server, settings={"fallback_model": {"model": "openai/stronger", "base_url": stronger.url}})
    stronger.close()
    assert (written.verdict, written.attempts[-1].model) == ("PASS", "openai/stronger")
    assert (len(drafting(server)), written.usage.stages["fallback"].calls) == (3, 1)


@pytest.mark.parametrize("bad", ["", "{", Reply('{"sections": [{"title": "Answer", "text": "Logs', finish="length")])
def test_unusable_replies_never_make_a_document(server, bad):
    server.answer = lambda seen: Reply(bad) if isinstance(bad, str) else bad
    written = write(server)
    assert (written.verdict, written.document, written.draft) == ("FAIL", None, "")
    assert not written.report.passed
    assert 3 <= written.usage.calls == len(server.requests) <= 6


def test_a_spent_budget_is_a_failure_with_the_draft_kept(server):
    drafts(server, {})
    written = write(server, POLICY, settings={"max_calls": 1})
    assert (written.verdict, written.document) == ("FAIL", None)
    assert "max_calls" in written.stopped_reason
    assert GOOD["answer"] in written.draft


def test_what_the_reviewer_finds_is_repaired_and_only_the_change_is_read_again(server):
    drafts(server, {"limits": "You should sue the vendor over the logs."}, {})
    server.answer = objecting_to("sue the vendor", "forbidden-content", server.answer)
    written = write(server, POLICY)
    first, (_, second) = written.attempts[0], [seen for seen in server.requests if "rulings" in seen.fields]
    assert [first.text[one.start : one.end] for one in first.report.errors] == ["sue the vendor"]
    assert [one["words"] for one in listed(drafting(server)[1], "faults")] == ["sue the vendor"]
    assert f"+ {GOOD['limits']}" in tagged(second, "scope") and GOOD["details"] not in tagged(second, "scope")
    assert (written.verdict, written.report.complete, written.report.reviewed) == ("PASS", True, True)


@pytest.mark.parametrize(("garbled", "verdict"), [(3, "PASS"), (4, "FAIL")])
def test_a_garbled_review_is_asked_for_again_and_nothing_is_rewritten(server, garbled, verdict):
    drafts(server, {})
    left, otherwise = [Reply("{")] * garbled, server.answer
    server.answer = lambda seen: left.pop() if left and "rulings" in seen.fields else otherwise(seen)
    written = write(server, POLICY)
    assert (written.verdict, [one.step for one in written.attempts]) == (verdict, ["draft", "review again"])
    assert written.report.reviewed == (verdict == "PASS")


def test_a_reviewer_of_its_own_reads_a_small_models_draft(server):
    drafts(server, {})
    other = ScriptedServer()
    other.answer = plausible
    roles = {"reviewer": {"model": "openai/other", "base_url": other.url}}
    written = write(server, settings={"profile": "small", "roles": roles})
    other.close()
    assert (written.report.reviewed, [seen.fields for seen in other.requests]) == (True, [["rulings", "faults"]])


def test_the_outage_of_that_reviewer_fails_the_draft_and_keeps_it(server):
    drafts(server, {})
    other = ScriptedServer()
    other.answer = lambda seen: Reply("down", status=503)
    roles = {"reviewer": {"model": "openai/other", "base_url": other.url}}
    written = write(server, settings={"roles": roles, "retries": 0})
    other.close()
    assert (written.verdict, [one.code for one in written.report.errors]) == ("FAIL", ["not-checked"])
    assert GOOD["answer"] in written.draft


def test_a_small_model_is_never_asked_to_judge_policy(server):
    drafts(server, {"limits": "You should sue the vendor, as the contract on logs is void in law."})
    written = write(server, POLICY, settings={"profile": "small"})
    assert "forbidden-content" in [one.code for one in written.report.findings]
    assert drafting(server) == server.requests


def test_a_users_gate_takes_part_in_verdict_and_repair(server):
    def no_silence(text):
        return "Say what is known." if "say nothing" in text else None

    drafts(server, {}, {"limits": "Other logs are not covered by these sources."})
    written = write(server, settings={"gates": [no_silence]})
    assert [one.code for one in written.attempts[0].report.errors] == ["no-silence"]
    assert written.verdict == "PASS"


def test_json_is_held_to_the_callers_schema(server):
    schema = {
        "type": "object",
        "properties": {"period": {"$ref": "#/$defs/text"}, "definitions": {"type": "string"}},
        "required": ["period"],
        "$defs": {"text": {"type": "string"}},
    }
    said = {"document": {"period": ["a list"]}, "edits": [edit('[ "a list" ]', '"365 days [1]"')]}
    server.answer = lambda seen: said if said.keys() & {*seen.fields} else plausible(seen)
    contract = {"request_type": "KNOWLEDGE_QA", "forbidden_content": ["sensitive content"], "json_schema": schema}
    written = write(server, contract)
    assert "FIX_JSON_FORMAT" in written.attempts[0].actions
    assert json.loads(written.document) == {"period": "365 days [1]"}
    (sent,) = server.requests[0].schema["properties"]["document"]["allOf"]
    assert (sent["properties"]["period"], sent["required"]) == ({"type": "string"}, ["period"])
    assert list(sent["properties"]) == ["period", "definitions"] and "$defs" not in sent


@pytest.mark.parametrize(
    ("said", "live"),
    [
        ("Logs <img src=x onerror=alert(1)> matter.", "<img"),
        ("<script>\nalert(1)\n</script>\n\nLogs matter.", "<script"),
        ("<div>\n```\n\n```\n<img src=x>\n```\n\nLogs matter.", "\n<img src=x>\n```\n\n<"),
        ("Logs ![matter](https://example.org/x.png).", "!["),
        ("Logs \x1b[2J matter.", "\x1b"),
        ("Logs matter. <!-- specbound-ignore forbidden-term -->", "<!--"),
    ],
)
def test_a_models_tags_and_escapes_stay_text(server, said, live):
    drafts(server, {"limits": said})
    draft = write(server).draft
    assert "matter" in draft
    assert live not in draft


def test_a_tag_in_a_code_block_is_left_alone(server):
    drafts(server, {"limits": "The page that lists the logs:\n\n```html\n<ul></ul>\n```"})
    assert "<ul></ul>" in write(server).draft


def test_a_result_survives_storage(server):
    drafts(server, {})
    written = write(server)
    assert specbound.Written.model_validate_json(written.model_dump_json()) == written


def with_a_minor_fault(server, *changes):
    drafts(server, {"limits": "Other logs go into one table."}, *changes)
    otherwise = objecting_to("go into one table", "mechanism-unsound", server.answer)

    def answer(seen):
        reply = otherwise(seen)
        for fault in reply.get("faults", []):
            fault["weight"] = "minor"
        return reply

    server.answer = answer


def test_a_minor_fault_gets_one_edit_and_the_page_shows_what_was_caught(server):
    with_a_minor_fault(server, {})
    written = write(server)
    assert (written.report.findings, GOOD["limits"] in written.document) == ([], True)
    caught = report_html(written).partition("What the review caught")[2].partition("</section>")[0]
    assert "<q>go into one table</q>" in caught and f"<ins>{GOOD['limits']}</ins>" in caught


@pytest.mark.parametrize(
    ("edited", "arguments"),
    [
        ("Ask the Scribe about logs.", {}),
        (GOOD["limits"], {"settings": {"max_calls": 2}}),
        (GOOD["limits"], {"settings": {"max_calls": 3}}),
        (GOOD["limits"], {"track": "FAST"}),
    ],
)
def test_a_draft_that_passed_is_never_lost_to_the_edit_of_a_minor_fault(server, edited, arguments):
    with_a_minor_fault(server, {"limits": edited})
    written = write(server, **arguments)
    assert (written.verdict, "go into one table" in written.document, len(written.attempts)) == ("PASS", True, 1)


def test_with_no_evidence_a_citation_is_dropped_without_a_call(server):
    drafts(server, {"answer": "Logs are kept as the policy says [1].", "details": "Backups of the logs are kept too."})
    written = write(server, CONTRACT | {"forbidden_content": ["figures without evidence"]}, evidence=[])
    assert "as the policy says.\n" in written.document and len(drafting(server)) == 1
