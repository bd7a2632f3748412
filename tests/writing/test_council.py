import json
from pathlib import Path

import pytest

import specbound
from tests.plausible import plausible, review, sections, tagged, titles
from tests.scripted import Reply, ScriptedServer

INCIDENT = json.loads((Path(__file__).parents[2] / "examples/incident-framework.json").read_text(encoding="utf-8"))
OBJECTION = {"proposal": "A1", "flaw": "Nobody covers weekends.", "fix": "Add a weekend rota with a deputy."}
FIXED = "A weekend rota names a deputy."
NO_RETRY = {"retries": 0}


def adding(seen, words, title="Severity criteria"):
    return [one | {"text": f"{one['text']}\n\n{words}"} if one["title"] == title else one for one in sections(seen)]


def council(server, changes=None, request=INCIDENT, **arguments):
    """`changes` maps an output's name to what its stage says in place of the plausible reply."""

    def answer(seen):
        reply = plausible(seen)
        for field, change in (changes or {}).items():
            if field in seen.fields:
                said = change(seen) if callable(change) else change
                reply = said if isinstance(said, Reply) else reply | {field: said}
        return reply

    server.answer = answer
    return specbound.write(request, **arguments, **server.model)


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_the_request_object_turns_on_the_council_and_its_gates(server, profile):
    written = council(server, settings={"profile": profile})
    assert written.verdict == "PASS"
    assert (written.contract.completeness, written.contract.strict_lexicon) == (True, True)
    assert all(f"## {title}\n" in written.document for title in INCIDENT["output_contract"]["required_headings"])
    assert "- A4, optimiser: " in written.document
    assert "## JUDGE CHECK\n\n- The gates ruled PASS, at attempt 1.\n" in written.document
    assert "What are the MTTA targets?" in written.document
    assert {"specialist:researcher", "synthesizer"} <= written.usage.stages.keys()
    after_routing = [seen for seen in server.requests if not {"request_type", "rulings"} & {*seen.fields}]
    assert all("Only P1, P2, P3 severities" in seen.question for seen in after_routing)
    assert all("SEV0" in seen.question for seen in after_routing)


@pytest.mark.parametrize(("words", "code"), [("Page for P0.", "forbidden-term"), ("Log P4 later.", "term-not-allowed")])
def test_a_reviewer_cannot_pass_a_council_that_keeps_breaking_the_lock(server, words, code):
    written = council(server, {"sections": lambda seen: adding(seen, words)})
    assert (written.verdict, written.document, written.provenance.council.judge_approved) == ("FAIL", None, False)
    assert code in {one.code for one in written.report.errors}
    assert written.usage.calls == len(server.requests) <= 25


def test_the_lock_holds_in_the_sections_from_the_record(server):
    proposals = [{"section": "Roles", "text": "Let the Scribe declare a P0 or a P4."}]
    written = council(server, {"proposals": proposals}, output_mode="full-transcript")
    assert written.verdict == "PASS"
    assert not any(term in written.document for term in ("Scribe", "P0", "P4", "SEV0"))


@pytest.mark.parametrize(
    ("body", "unanswered", "status", "section"),
    [
        ("", True, "open", None),
        (FIXED, True, "open", None),
        (FIXED, False, "resolved", "Severity criteria"),
        ("", False, "rejected", None),
    ],
)
def test_an_objection_is_resolved_only_where_the_document_shows_it(server, body, unanswered, status, section):
    changes = {
        "objections": [OBJECTION],
        "sections": lambda seen: adding(seen, body),
        "rulings": lambda seen: review(seen, verdict="fault" if unanswered else "sound")["rulings"],
    }
    written = council(server, changes)
    assert [(one.status, one.section) for one in written.provenance.council.objections] == [(status, section)]
    assert ("objection-open" in [one.code for one in written.report.findings]) == (status == "open")


def test_the_reviewer_is_the_only_judge_and_hears_each_objection(server):
    written = council(server, {"objections": [OBJECTION]})
    (heard,) = [seen for seen in server.requests if "rulings" in seen.fields]
    assert OBJECTION["flaw"] in tagged(heard, "doubts")
    assert (written.report.reviewed, written.provenance.council.judge_approved) == (True, True)


def test_a_proposal_is_credited_where_the_document_says_it_in_other_words(server):
    def proposals(seen):
        is_researcher = tagged(seen, "specialist").startswith("researcher")
        return [
            {"section": "Roles", "text": "Name a deputy in the weekend rota." if is_researcher else "Buy a kettle."}
        ]

    written = council(server, {"proposals": proposals, "sections": lambda seen: adding(seen, FIXED, "Escalation")})
    assert (
        "| Escalation | synthesizer | researcher |\n| Communication templates | synthesizer | none |"
        in written.document
    )


def test_a_small_model_sits_as_neither_critic_nor_reviewer_and_the_record_says_so(server):
    written = council(server, settings={"profile": "small"})
    assert [one.stage for one in written.provenance.decisions if one.outcome == "left out"] == ["critic"]
    assert (written.report.reviewed, written.provenance.council.judge_approved) == (False, None)
    assert not any({"objections", "rulings"} & {*seen.fields} for seen in server.requests)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("The MTTA for P1 is 5 minutes.", "FAIL"),
        ("\n| Level | MTTA |\n|---|---|\n| P1 | 5 minutes |", "FAIL"),
        ("Proposed: the MTTA for P1 is 5 minutes.", "PASS"),
    ],
)
def test_an_open_question_gets_no_invented_answer(server, body, verdict):
    written = council(server, {"sections": lambda seen: adding(seen, body)})
    assert written.verdict == verdict


def test_a_specialist_that_times_out_is_named_and_the_rest_go_on(server):
    def slow_researcher(seen):
        slow = tagged(seen, "specialist").startswith("researcher")
        return Reply("", delay=1.5) if slow else plausible(seen)["proposals"]

    written = council(server, {"proposals": slow_researcher}, settings={"timeout": 1, "retries": 0})
    record = written.provenance.council
    assert (written.verdict, list(record.absent), len(record.proposals)) == ("PASS", ["researcher"], 3)
    assert "The researcher gave nothing" in written.document


def test_with_no_specialist_left_the_verdict_is_fail(server):
    written = council(server, {"proposals": Reply("down", status=500)}, settings=NO_RETRY)
    assert (written.verdict, written.report.passed, len(written.provenance.council.absent)) == ("FAIL", False, 4)


def test_a_key_that_every_specialist_is_refused_stops_the_job(server):
    with pytest.raises(specbound.SpecboundError, match="key"):
        council(server, {"proposals": Reply("no", status=401)})


@pytest.mark.parametrize("failure", [Reply("down", status=503), Reply("{")])
def test_the_proposals_survive_a_failed_synthesizer(server, failure):
    written = council(server, {"sections": failure}, settings=NO_RETRY)
    assert (written.verdict, list(written.provenance.council.absent)) == ("FAIL", ["synthesizer"])
    assert "data engineer: Check the record" in written.draft


@pytest.mark.parametrize(
    ("mode", "shown"),
    [
        ("deliverable-only", []),
        ("deliverable-ownership", ["Contributions"]),
        ("audit", ["Contributions", "Objections", "Gate Results"]),
        ("full-transcript", ["Contributions", "Objections", "Gate Results", "Proposals", "Ruling"]),
    ],
)
def test_each_output_mode_adds_to_the_last(server, mode, shown):
    written = council(server, {"objections": [OBJECTION]}, "How do I order a laptop?", council=True, output_mode=mode)
    titles = [line[3:] for line in written.document.splitlines() if line.startswith("## ")]
    assert titles[len(written.contract.required_sections) :] == shown


def test_the_transparency_header_names_stages_and_models_and_no_prompt(server):
    header = council(server, transparency_mode=True).document.splitlines()[0]
    assert "critic (openai/scripted)" in header
    assert "Obey" not in header
    assert "Transparency" not in council(server).document


def test_each_role_reaches_its_own_server_with_its_own_key_and_the_lock(server):
    other = ScriptedServer()
    other.answer = plausible
    roles = {
        name: {"model": "openai/other", "base_url": other.url, "api_key": f"{name}-key"} for name in ("lawyer", "judge")
    }
    settings = {"roles": roles, "specialists": {"lawyer": "the law", "medic": "health"}, "api_key": "main-key"}
    written = council(server, settings=settings)
    other.close()
    assert [seen.headers["authorization"] for seen in other.requests] == ["Bearer lawyer-key", "Bearer judge-key"]
    assert {seen.headers["authorization"] for seen in server.requests} == {"Bearer main-key"}
    assert all("Only P1, P2, P3" in seen.question for seen in other.requests)
    assert "-key" not in written.model_dump_json()


def test_the_file_count_is_enforced(server):
    def files(count):
        notices = [f"**notice{number}.txt**\n\n```\nThe notice.\n```" for number in range(count)]
        return lambda seen: sections(seen, files="\n\n".join(notices))

    arguments = {"request": "Prepare the notices", "contract": {"file_count": 2}, "council": True}
    assert council(server, {"sections": files(2)}, **arguments).verdict == "PASS"
    assert [one.code for one in council(server, {"sections": files(1)}, **arguments).report.errors] == ["file-count"]


def test_a_section_is_asked_for_again_after_a_bad_reply_and_the_others_are_kept(server):
    def once_cut_off(seen):
        return (
            Reply("{", finish="length") if "Roles" in titles(seen) and not tagged(seen, "attempt") else sections(seen)
        )

    written = council(server, {"sections": once_cut_off}, settings={"profile": "small"})
    assert [one.verdict for one in written.attempts] == ["RETRY", "PASS"]
    assert [titles(seen) for seen in server.requests if tagged(seen, "attempt") and "sections" in seen.fields] == [
        ["Roles"]
    ]
    assert "### Roles\n" in written.document


def test_a_request_object_in_a_file_keeps_its_locks(server, tmp_path):
    path = tmp_path / "request.json"
    path.write_text('{"query": "How do I order a laptop?", "lexicon_lock": {"forbidden_terms": ["P0"]}}')
    server.answer = plausible
    written = specbound.write(path, **server.model)
    assert (written.provenance.request, written.contract.forbidden_terms) == ("How do I order a laptop?", ["P0"])
