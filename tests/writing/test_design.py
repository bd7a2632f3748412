import re

import pytest

import specbound
from specbound.program.writing.acts import act_in
from specbound.program.writing.short_forms import in_full, short_schema
from specbound.signatures.prompts.writing import SectionTask, ShownEvidence
from tests.plausible import objecting_to, passages, plausible, sections, tagged

BRIEF = """We have about 4,000 plants in the garden today.

Visitors can search the plant catalogue. Visitors can save a plant to a list in their browser.
A search must answer within 500 ms. No user accounts."""
SMALL = {"profile": "small"}


def section(document, title):
    return document.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def design(server, text=BRIEF, settings=None, **changes):
    """`changes` gives, for a section's key, what stands for its plausible body in a first draft."""

    def answer(seen):
        reply = plausible(seen)
        for key in changes.keys() & reply.get("sections", {}).keys():
            reply["sections"][key] = changes[key](reply["sections"][key], seen)
        return reply

    server.answer = answer
    finalized = specbound.finalize(text, model="none")
    return specbound.run(finalized.model_dump_json(), settings=settings, **server.model)


@pytest.mark.parametrize("settings", [{}, SMALL])
def test_a_design_meets_each_requirement_and_ends_with_the_trace(server, settings):
    run = design(server, settings=settings)
    document = run.written.document
    assert all(f"[{number}]" in section(document, "Mechanisms") for number in (1, 2, 3))
    assert "sequenceDiagram\n  participant p1 as User\n  participant p2 as Core Service\n  p1->>p2: " in document
    assert "| Table | Key | Columns |" in section(document, "Data Model")
    assert specbound.check(document, run.written.contract, evidence=run.written.evidence).passed
    assert "| [3] NFR-1 | A search must answer within 500 ms. | " in section(document, "Trace")
    assert run.usage.calls == run.written.usage.calls == len(server.requests)


def test_a_small_model_is_not_asked_for_sizing_and_the_reader_is_told(server):
    assert "written for them: Sizing, Security, Alternatives." in design(server, settings=SMALL).written.document


def test_the_architect_and_the_drafter_get_all_of_the_requirements(server):
    server.answer = plausible
    finalized = specbound.finalize(BRIEF, model="none")
    first = finalized.items[0]
    first.priority, first.rationale, first.criteria = "high", "queues are long", ["Given a fern, then it is found."]
    finalized.requirements.assumptions.append("The garden has wifi.")
    specbound.run(finalized.model_dump_json(), **server.model)
    wanted = ["4,000 plants", "priority: high", "queues are long", "Given a fern", "has wifi", "target: ", "accounts"]
    for seen in server.requests[:2]:
        assert [words for words in wanted if words not in seen.question] == []


def test_a_blocking_question_stays_marked_under_assume(server):
    server.answer = plausible
    run = specbound.run(
        "Visitors can search. It must be highly available.", assume=True, settings=SMALL, **server.model
    )
    blocking = [one.question for one in run.finalized.requirements.clarifications if one.severity == "blocking"]
    assert blocking
    assert all(f"- Blocking: {question}" in run.written.draft for question in blocking)


def test_dependencies_and_constraints_are_locked(server):
    text = "Staff can send a reminder. Texts go through our existing Twilio account. The system must comply with GDPR."
    locked = design(server, text, SMALL).written.contract.locked_decisions
    assert [("Twilio" in one, "GDPR" in one) for one in locked] == [(True, False), (False, True)]


def test_a_design_that_builds_a_non_goal_fails(server):
    sign_in = {"name": "Sign-in Service", "duty": "Creates an account for each user and checks passwords."}

    def answer(seen):
        reply = plausible(seen)
        if "components" in reply.get("sections", {}):
            reply["sections"]["components"]["components"].append(sign_in)
        return reply

    server.answer = objecting_to("Creates an account for each user", "non-goal-violated", answer)
    written = specbound.run(BRIEF, assume=True, **server.model).written
    assert (written.verdict, written.document) == ("FAIL", None)
    assert {one.code for one in written.report.errors} == {"non-goal-violated"}


def test_the_trace_covers_nothing(server):
    server.answer = lambda seen: (
        {"sections": sections(seen, "It runs on a server.")} if "sections" in seen.fields else plausible(seen)
    )
    written = specbound.run(BRIEF, assume=True, settings=SMALL, **server.model).written
    uncovered = [one.requirement for one in written.report.findings if one.code == "requirement-uncovered"]
    assert sorted(uncovered) == ["FR-1", "FR-2", "NFR-1"]


@pytest.mark.parametrize(
    ("key", "field", "name"),
    [
        ("mechanisms", "component", "Ghost Service"),
        ("main_flow", "receiver", "Ghost Service"),
        ("interfaces", "component", "Ghost Service"),
        ("data_model", "refers_to", ["ghosts"]),
    ],
)
def test_a_name_that_the_design_does_not_define_is_repaired(server, key, field, name):
    def haunted(body, seen):
        return body if tagged(seen, "faults") else [body[0] | {field: name}, *body[1:]]

    written = design(server, **{key: haunted}).written
    assert [[one.code for one in attempt.report.errors] for attempt in written.attempts] == [["unknown-name"], []]
    assert "ghost" not in written.document.lower()


@pytest.mark.parametrize("settings", [{}, SMALL])
def test_only_the_requirement_that_was_missed_is_redone(server, settings):
    def forgetful(body, seen):
        return body if tagged(seen, "faults") else [one for one in body if one["requirement"] != 3]

    only_there = {key: lambda body, seen: ["Visitors look plants up in one web page."] for key in ["overview"]}
    none = {key: lambda body, seen: [] for key in ("sizing", "rollout")}
    written = design(server, settings=settings, mechanisms=forgetful, **only_there, **none).written
    assert [one.verdict for one in written.attempts] == ["RETRY", "PASS"]
    (repair,) = [seen for seen in server.requests if tagged(seen, "faults")]
    assert [number for number, _ in passages(repair, "write")] == ["3"]


def test_a_removed_requirements_number_is_not_used_again(server):
    server.answer = plausible
    before = specbound.finalize(BRIEF, model="none")
    text = BRIEF.replace("Visitors can search the plant catalogue.", "Staff can print a label.")
    evidence = specbound.run(text, previous=before, settings=SMALL, **server.model).written.evidence
    assert [one.ref for one in evidence[:4]] == [None, "FR-2", "NFR-1", "FR-3"]


def test_a_contradiction_stops_before_the_design_even_when_assuming(server):
    server.answer = plausible
    text = "The service must be stateless. The service keeps user sessions in memory."
    run = specbound.run(text, assume=True, settings=SMALL, **server.model)
    assert (run.finalized.status, run.written) == ("needs_clarification", None)


def test_a_small_models_lines_are_read_into_their_fields(server):
    lines = {
        "components": {
            "users": ["Visitor", "Visitor"],
            "front_end": "Plant App: Shows plants.",
            "back_end": "Core Service: Finds plants: by name.",
            "store": "Plant Store: Holds plants.",
            "workers": [],
            "third_parties": [],
        },
        "data_model": ["plants(id, name, bed)"],
        "interfaces": ["Lets the visitor see a plant: GET /plants/{id}"],
        "main_flow": ["Visitor -> Plant App: Types a name", "Plant App -> Core Service: Searches the plants"],
    }
    changes = {key: lambda *_, own=own: own for key, own in lines.items()}
    document = design(server, settings=SMALL, **changes).written.document
    assert (
        "- **Core Service**: Finds plants: by name.\n- **Plant Store**: Holds plants.\n\nUsed by: Visitor.\n"
        in document
    )
    assert "| `plants` | id | name, bed |" in document
    assert "| Core Service | `GET /plants/{id}` | Lets the visitor see a plant |" in document
    assert "p1->>p2: Types a name\n  p2->>p3: Searches the plants" in document


def test_a_small_model_can_give_a_mechanism_to_one_component_only():
    task = SectionTask(key="how", title="How", task="", form="mechanisms", components=["App", "Store"])
    task.requirements = [ShownEvidence(cite="[1]", snippet="Visitors search.")]
    schema = short_schema(task)["items"]["properties"]["component"]
    assert allowed(schema, ["App", "Store", "App, Store", "Old Store"]) == ["App", "Store"]


def allowed(schema, texts):
    return [text for text in texts if re.search(schema["pattern"], text)]


def acting(form, *requirements):
    names = {"components": ["App", "Api", "Store"], "outside": ["Visitor", "Gardener"]}
    shown = [ShownEvidence(cite="[1]", snippet=text) for text in requirements]
    return short_schema(SectionTask(key=form, title=form, task="", form=form, requirements=shown, **names))


def test_in_a_small_models_flow_each_user_does_what_the_requirements_say():
    first, second, third, *_ = acting("flow", "Visitors can search.", "The gardener applies a label.")["prefixItems"]
    calls = ["Visitor -> Api: Search plants", "Gardener -> Api: Search plants", "Gardener -> Api: Apply a label"]
    assert (allowed(first, calls), allowed(third, calls)) == (calls[:1], calls[2:])
    assert allowed(second, ["Api -> Store: Find them", "Store -> Visitor: Show them"]) == ["Api -> Store: Find them"]


def test_with_no_store_a_small_models_flow_answers_the_user():
    task = SectionTask(key="flow", title="Flow", task="", form="flow", components=["Shell", "Core"], outside=["User"])
    calls = ["Core -> User: Done", "Core -> Disk: Save", "The user types -> Core: Go"]
    assert allowed(short_schema(task)["prefixItems"][1], calls) == calls[:1]


def test_a_small_model_writes_an_operation_for_each_thing_that_a_user_does():
    schema = acting("operations", "Visitors search.", "Visitors save a plant.", "A gardener can add a plant.")
    lines = ["Lets the gardener add a plant: POST /plants", "Lets the gardener list plants: GET /plants"]
    assert (schema["minItems"], allowed(schema["prefixItems"][2], lines)) == (3, lines[:1])


@pytest.mark.parametrize(
    ("requirement", "verb"),
    [
        ("Members should be able to reserve a tool.", "reserve"),
        ("the club member approves a loan", "approves"),
        ("Members only see their own loans.", "see"),
        ("Members apply for a card.", "apply"),
        ("Members must get a reminder.", None),
        ("Members must never see a fine.", None),
        ("Members are told of a delay.", None),
        ("Member data must stay in the EU.", None),
        ("Each loan is shown to members at once.", None),
    ],
)
def test_what_a_user_does(requirement, verb):
    assert act_in(requirement, ["Member"]) == (verb and ("Member", verb))


def test_a_user_whom_a_small_model_forgets_is_added_and_the_acts_come_in_the_authors_order(server):
    text = "NFR-1: Developers upload a file within 2 s.\n\nFR-1: Reviewers approve each string."
    written = design(server, text, SMALL).written
    assert [one.ref for one in written.evidence[:2]] == ["FR-1", "NFR-1"]
    assert "Used by: User, Reviewer, Developer." in written.document
    [asked] = [one.question for one in server.requests if "main_flow" in str(one.schema)]
    assert re.findall("Developers|Reviewers", asked)[-2:] == ["Developers", "Reviewers"]


def test_a_small_models_risk_is_about_a_part_of_the_design():
    task = SectionTask(key="risks", title="Risks", task="", form="risks", components=["App"], outside=["Mailer"])
    risks = ["App runs out of memory", "Mailer is down", "Paper cards get lost"]
    assert allowed(short_schema(task)["items"]["properties"]["risk"], risks) == risks[:2]


def test_a_small_model_can_write_a_stop_inside_a_name_but_no_second_sentence():
    schema = short_schema(SectionTask(key="overview", title="Overview", task="", form="prose"))["items"]
    sentences = [
        "It runs on Node.js.",
        "It takes 1.5 s, e.g. for ferns.",
        "It runs. It is fast.",
        "It runs.it is fast.",
    ]
    assert allowed(schema, sentences) == sentences[:2]


def test_a_small_model_sees_one_requirement_at_a_time_and_code_numbers_its_mechanism(server):
    def unnumbered(body, seen):
        return [{"how": one["how"], "component": one["component"]} for one in body]

    document = design(server, settings=SMALL, mechanisms=unnumbered).written.document
    asked = [seen.question for seen in server.requests if "Write:\nMechanisms" in seen.question]
    assert [re.findall(r"\[\d\]", one) for one in asked] == [["[1]"], ["[2]"], ["[3]"]]
    assert "within 500 ms [3]." in section(document, "Mechanisms")


def test_a_figure_of_the_designs_own_needs_no_label(server):
    written = design(server, rollout=lambda *_: ["Pilot the plant search for 3 weeks."]).written
    assert "for 3 weeks." in written.document
    assert [(attempt.step, attempt.report.findings) for attempt in written.attempts] == [("draft", [])]


def test_a_figure_in_a_requirements_reason_can_be_cited(server):
    finalized = specbound.finalize(BRIEF, model="none")
    finalized.items[0].rationale = "18% of visitors leave without finding their plant"
    said = "Today 18% of visitors leave without finding their plant [WHY-1]."

    def answer(seen):
        reply = plausible(seen)
        return {"sections": reply["sections"] | {"overview": [said]}} if "sections" in reply else reply

    server.answer = answer
    written = specbound.run(finalized.model_dump_json(), **server.model).written
    assert (len(written.attempts), said in written.document) == (1, True)


def test_a_design_says_which_side_of_a_conflict_was_ruled_out(server):
    server.answer = plausible
    text = "Loan records must be kept for at least 365 days. Loan records must be kept for at most 30 days."
    first = specbound.finalize(text, model="none")
    settled = specbound.finalize(text, model="none", answers={first.requirements.clarifications[0].id: "1"})
    written = specbound.run(settled, **server.model).written
    assert "to settle a conflict: Loan records must be kept for at most 30 days [AS-1]." in written.document
    assert specbound.check(written.document, written.contract, evidence=written.evidence).passed


def test_a_small_model_may_begin_one_line_too_many_and_it_is_dropped():
    task = SectionTask(key="calls", title="Interfaces", task="", form="operations", components=["App"])
    schema, line = short_schema(task), "Lists the plants: GET /plants"
    assert schema["prefixItems"][schema["maxItems"] - 1] == {"const": ""}
    assert in_full(task, [line, ""]) == [{"call": "GET /plants", "component": "App", "result": "Lists the plants"}]


def test_a_user_is_listed_once_in_the_authors_spelling(server):
    respelt = {"components": lambda body, _: body | {"users": ["User", "Traveler"]}}
    assert (
        "Used by: User, Traveller.\n" in design(server, "Travellers rent a locker.", SMALL, **respelt).written.document
    )


def test_a_small_models_design_of_a_tool_with_no_store_has_none_and_no_http_calls(server):
    tiers = {"front_end": "Shell: Reads flags.", "back_end": "Core Service: Renames.", "store": "None: No database."}
    changes = {"components": lambda *_: {"users": ["User"], **tiers, "workers": [], "third_parties": []}}
    document = design(server, "Photos are renamed by their date.", SMALL, **changes).written.document
    assert re.findall(r"\*\*(.+)\*\*", section(document, "Components")) == ["Shell", "Core Service"]
    assert "## Interfaces" not in document
