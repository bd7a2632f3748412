import json

import pytest

import specbound
from tests.plausible import plausible, sections, tagged
from tests.scripted import Reply, ScriptedServer

CONTRACT = {
    "request_type": "KNOWLEDGE_QA",
    "required_sections": ["Answer", "Details", "Limits"],
    "forbidden_content": ["sensitive content"],
    "forbidden_terms": ["Scribe"],
}
EVIDENCE = [{"snippet": "Logs are kept for 365 days.", "source": "policy"}, "Backups run every night."]
GOOD = {
    "Answer": "Logs are kept for 365 days [1].",
    "Details": "Backups run every night [2].",
    "Limits": "The sources say nothing of other records.",
}


def write(server, contract=CONTRACT, **arguments):
    arguments = {"evidence": EVIDENCE, "contract": contract} | arguments
    return specbound.write("How long are logs kept?", **arguments, **server.model)


def test_only_the_failing_section_is_rewritten_from_its_findings(server):
    server.reply(sections=GOOD | {"Answer": "Logs are kept for 90 days [1]."})
    server.reply(sections={"Answer": GOOD["Answer"], "Details": "A change that nobody asked for."})
    written = write(server)
    repair = server.requests[1]
    assert list(repair.schema["properties"]["sections"]["properties"]) == ["Answer"]
    assert "90 days" in tagged(repair, "findings")
    assert [(one.step, one.verdict, one.actions) for one in written.attempts] == [
        ("draft", "RETRY", ["ADD_EVIDENCE_REFERENCES", "REGENERATE_DRAFT"]),
        ("rewrite 1", "PASS", []),
    ]
    assert all(body in written.document for body in GOOD.values())


def test_code_adds_a_citation_and_drops_a_greeting_without_a_call(server):
    server.reply(sections=GOOD | {"Answer": "Hello! Logs are kept for 365 days."})
    written = write(server)
    assert [one.step for one in written.attempts] == ["draft", "fix by code"]
    assert "## Answer\n\nLogs are kept for 365 days [1].\n" in written.document
    assert written.usage.calls == 1


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_a_model_that_keeps_writing_a_forbidden_term_fails_within_the_bound(server, profile):
    def stubborn(seen):
        if "passage" in seen.fields:
            return {"passage": [{"source": 1, "sentence": "The Scribe keeps them."}]}
        return {"sections": sections(seen, "The Scribe keeps them.")}

    server.answer = stubborn
    written = write(server, settings={"profile": profile})
    assert (written.verdict, written.document) == ("FAIL", None)
    assert "Scribe" in written.draft
    assert "forbidden-term" in written.stopped_reason
    assert written.attempts[-1].verdict == "FAIL"
    assert 3 <= written.usage.calls == len(server.requests) <= 25


def test_the_fast_track_repairs_once(server):
    server.answer = lambda seen: {"sections": sections(seen, "The Scribe keeps them.")}
    assert [one.step for one in write(server, track="FAST").attempts] == ["draft", "rewrite 1"]


def test_a_repair_cannot_pass_by_dropping_the_section(server):
    server.reply(sections=GOOD | {"Limits": "Ask the Scribe."})
    server.answer = lambda seen: {"sections": {}}
    written = write(server)
    assert (written.verdict, written.document) == ("FAIL", None)
    assert [(one.code, "Limits" in one.message) for one in written.report.errors] == [("missing-section", True)]


def test_the_best_attempt_is_kept(server):
    server.reply(sections=GOOD | {"Limits": "Ask the Scribe."})
    server.answer = lambda seen: {"sections": sections(seen, "The Scribe keeps 12 files for the Scribe.")}
    assert "Ask the Scribe." in write(server).draft


def test_the_fallback_model_is_asked_last(server):
    server.answer = lambda seen: {
        "sections": {name: (GOOD | {"Limits": "Ask the Scribe."})[name] for name in sections(seen)}
    }
    stronger = ScriptedServer()
    stronger.reply(sections={"Limits": GOOD["Limits"]})
    written = write(server, settings={"fallback_model": {"model": "openai/stronger", "base_url": stronger.url}})
    stronger.close()
    assert (written.verdict, written.attempts[-1].model) == ("PASS", "openai/stronger")
    assert (len(server.requests), written.usage.stages["fallback"].calls) == (3, 1)


@pytest.mark.parametrize("bad", ["", "{", Reply('{"sections": {"Answer": "Logs are kept for 36', finish="length")])
def test_unusable_replies_never_make_a_document(server, bad):
    server.answer = lambda seen: Reply(bad) if isinstance(bad, str) else bad
    written = write(server)
    assert (written.verdict, written.document, written.draft) == ("FAIL", None, "")
    assert not written.report.passed
    assert written.usage.calls == len(server.requests) == 3


def test_a_spent_budget_is_a_failure_with_the_draft_kept(server):
    server.reply(sections=GOOD)
    policy = CONTRACT | {"forbidden_content": ["legal advice"]}
    written = write(server, policy, settings={"max_calls": 1})
    assert (written.verdict, written.document) == ("FAIL", None)
    assert "max_calls" in written.stopped_reason
    assert GOOD["Answer"] in written.draft


def test_the_guardian_puts_to_a_model_what_code_cannot_judge(server):
    policy = CONTRACT | {"forbidden_content": ["legal advice"]}
    server.reply(sections=GOOD | {"Limits": "You should sue the vendor."})
    server.reply(breaches=[{"rule": 1, "quote": "sue the  vendor"}])
    server.reply(sections={"Limits": GOOD["Limits"]})
    server.reply(breaches=[{"rule": 1, "quote": "words that are not there"}])
    written = write(server, policy)
    first = written.attempts[0]
    assert [first.text[one.start : one.end] for one in first.report.errors] == ["sue the vendor"]
    assert (written.verdict, written.report.complete) == ("PASS", False)


def test_a_small_model_is_never_asked_to_judge_policy(server):
    server.answer = plausible
    written = write(server, CONTRACT | {"forbidden_content": ["legal advice"]}, settings={"profile": "small"})
    assert [one.code for one in written.report.skipped] == ["forbidden-content"]
    assert not any("breaches" in seen.fields for seen in server.requests)


def test_a_users_gate_takes_part_in_verdict_and_repair(server):
    def no_silence(text):
        return "Say what is known." if "say nothing" in text else None

    server.reply(sections=GOOD)
    server.reply(sections=GOOD | {"Limits": "Other records are not covered by these sources."})
    written = write(server, settings={"gates": [no_silence]})
    assert [one.code for one in written.attempts[0].report.errors] == ["no-silence"]
    assert written.verdict == "PASS"


def test_json_is_held_to_the_callers_schema(server):
    schema = {
        "type": "object",
        "properties": {"period": {"$ref": "#/$defs/text"}},
        "required": ["period"],
        "$defs": {"text": {"type": "string"}},
    }
    server.reply(document={"period": ["a list"]})
    server.reply(document={"period": "365 days [1]"})
    contract = {"request_type": "KNOWLEDGE_QA", "forbidden_content": ["sensitive content"], "json_schema": schema}
    written = write(server, contract)
    assert "FIX_JSON_FORMAT" in written.attempts[0].actions
    assert json.loads(written.document) == {"period": "365 days [1]"}
    sent = server.requests[0].body["response_format"]["json_schema"]
    assert (sent["strict"], sent["schema"]["$defs"]) == (False, schema["$defs"])


def test_a_result_survives_storage(server):
    server.reply(sections=GOOD)
    written = write(server)
    assert specbound.Written.model_validate_json(written.model_dump_json()) == written
