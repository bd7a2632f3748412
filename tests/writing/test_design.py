import pytest

import specbound
from specbound.program.writing.callers import bars_the_actor, callers_of
from tests.plausible import blueprint, plausible

BRIEF = """Visitors can search the plant catalogue. Visitors can save a plant to a list in their browser.
A search must answer within 500 ms. No user accounts."""
SMALL = {"profile": "small"}


def section(document, title):
    return document.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("settings", [{}, SMALL])
def test_a_design_cites_each_requirement_and_ends_with_the_trace(server, settings):
    server.answer = plausible
    run = specbound.run(BRIEF, assume=True, settings=settings, **server.model)
    document = run.written.document
    assert all(f"[{number}]" in section(document, "Components") for number in (1, 2, 3))
    assert '["Core Service"]' in section(document, "Architecture")
    assert all(section(document, title).strip() for title in ("Data Flow", "Interfaces", "Security", "Trade-offs"))
    assert run.finalized.requirements.acceptance_criteria[0].id in section(document, "Acceptance Criteria")
    assert specbound.check(document, run.written.contract, evidence=run.written.evidence).passed
    last_row = document.strip().splitlines()[-1]
    assert last_row.startswith("| “A search must answer within 500 ms.” | [3] NFR-1")
    assert last_row.endswith("| Components: Core Service |")
    assert run.usage.calls == run.finalized.usage.calls + run.written.usage.calls == len(server.requests)


def test_dependencies_and_constraints_are_locked(server):
    server.answer = plausible
    text = "Staff can send a reminder. Texts go through our existing Twilio account. The system must comply with GDPR."
    written = specbound.run(text, assume=True, settings=SMALL, **server.model).written
    assert [("Twilio" in one, "GDPR" in one) for one in written.contract.locked_decisions] == [
        (True, False),
        (False, True),
    ]
    assert "Twilio does not answer" in section(written.document, "Failure Handling")


def changed(change):
    def answer(seen):
        reply = plausible(seen)
        return reply | {"components": change(blueprint(seen)["components"])} if "components" in reply else reply

    return answer


def test_a_design_that_builds_a_non_goal_fails(server):
    sign_in = {
        "name": "Sign-in Service",
        "responsibilities": ["Creates an account for each user and checks passwords."],
    }
    server.answer = changed(lambda components: [*components, sign_in])
    written = specbound.run(BRIEF, assume=True, **server.model).written
    assert (written.verdict, written.document) == ("FAIL", None)
    assert {one.code for one in written.report.errors} == {"non-goal-violated"}


def test_the_trace_table_covers_nothing(server):
    server.answer = changed(lambda components: [{"name": "Core Service", "responsibilities": ["Runs on a server."]}])
    written = specbound.run(BRIEF, assume=True, **server.model).written
    assert [one.code for one in written.report.errors] == ["requirement-uncovered"] * 3


def test_a_repaired_component_changes_the_diagram_too(server):
    def answer(seen):
        rename = changed(lambda components: [components[0] | {"name": "Scribe Service"}])
        return plausible(seen) if "<findings>" in seen.question else rename(seen)

    server.answer = answer
    written = specbound.run(BRIEF, assume=True, contract={"forbidden_terms": ["Scribe"]}, **server.model).written
    assert [one.verdict for one in written.attempts] == ["RETRY", "PASS"]
    assert "Scribe" not in written.document


def test_a_small_model_redoes_only_the_requirement_that_it_missed(server):
    def answer(seen):
        lost = "how" in seen.fields and "500 ms" in seen.question and "Mend:" not in seen.question
        return {"component": "Core Service", "how": "Keeps things quick."} if lost else plausible(seen)

    server.answer = answer
    written = specbound.run(BRIEF, assume=True, settings=SMALL, **server.model).written
    assert [one.verdict for one in written.attempts] == ["RETRY", "PASS"]
    assert written.usage.stages["rewrite"].calls == 1
    assert "^A search must answer within 500 ms, so this component (is sized to|" in str(server.requests[-1].body)


def test_a_contradiction_stops_before_the_design_even_when_assuming(server):
    server.answer = plausible
    text = "The service must be stateless. The service keeps user sessions in memory."
    run = specbound.run(text, assume=True, settings=SMALL, **server.model)
    assert (run.finalized.status, run.written) == ("needs_clarification", None)


@pytest.mark.parametrize(
    ("wanted", "callers"),
    [
        ("Sensors report the temperature every 60 seconds.", ["Sensor"]),
        ("Beekeepers can see a chart of each hive.", ["Beekeeper"]),
        ("Members should be able to reserve a tool.", ["Member"]),
        ("A line manager has to approve every claim.", ["Manager"]),
        ("When a tool comes back damaged, the volunteer records a photo.", ["Volunteer"]),
        ("Members must get a reminder before a loan is due.", ["Timer"]),
        ("The grower gets a text when a block dries out.", ["Event"]),
        ("Open the vents automatically when it is humid.", ["Event"]),
        ("Guests get a code 3 hours before they arrive.", ["Timer"]),
        ("A geologist must approve each survey.", ["Geologist"]),
        ("A checklist shows what is left.", ["User"]),
        ("A map shows every block.", ["User"]),
        ("Attendants report damage with a photo.", ["Attendant"]),
    ],
)
def test_the_requirement_says_who_calls(wanted, callers):
    assert callers_of(wanted) == callers


@pytest.mark.parametrize(
    ("how", "wanted", "is_barred"),
    [
        ("Indexes files, and prevents them from being read by staff.", "Staff search old files.", True),
        ("Blocks members from booking.", "Members can book a room.", True),
        ("Prevents a double booking, and tells the member.", "Members can book a room.", False),
        ("Blocks members who book twice.", "Members can book a room, but never twice.", False),
        ("Blocks the driver's card.", "Drivers can block a lost card.", False),
    ],
)
def test_a_duty_may_not_shut_out_the_one_who_is_to_act(how, wanted, is_barred):
    assert bars_the_actor(how, wanted) == is_barred


def test_a_small_model_cannot_give_two_components_one_recovery(server):
    names = iter(["Search Service", "List Service"])
    own = {"component": lambda: next(names), "recovery": lambda: "Reject the request", "table": lambda: "savedPlants"}
    server.answer = lambda seen: plausible(seen) | {field: say() for field, say in own.items() if field in seen.fields}
    evidence = [{"source": "requirement", "snippet": f"Visitors can {verb} a plant."} for verb in ("find", "save")]
    written = specbound.write("Design a plant catalogue.", evidence=evidence, settings=SMALL, **server.model)
    assert ["|Reject|" in str(seen.body) for seen in server.requests if "recovery" in seen.fields] == [True, False]
    assert "the saved plant records" in written.document


def test_a_small_model_that_moves_a_limit_is_asked_again(server):
    replies = iter(["Sends claims of £500 or more to finance for sign-off.", "Sends claims over £500 to finance."])
    server.answer = lambda seen: plausible(seen) | ({"how": next(replies)} if "how" in seen.fields else {})
    evidence = [{"source": "requirement", "snippet": "Claims over £500 go to finance for sign-off."}]
    written = specbound.write("Design an expenses system", evidence=evidence, settings=SMALL, **server.model)
    assert "claims over £500 to finance [1]" in written.document


def test_a_small_model_that_strays_twice_starts_from_the_authors_words(server):
    def how(seen):
        is_held = "so this component" in str(seen.body["response_format"])
        return "Loans can be renewed, so this component stores the new date." if is_held else "Installs cameras."

    written = designed(server, "Loans can be renewed.", how=how)
    assert (len(written.attempts), "stores the new date [1]" in written.document) == (1, True)


@pytest.mark.parametrize(
    "aim", ["We need an expenses tool for about 120 staff.", "Managers need a better way to approve claims."]
)
def test_a_sentence_that_only_names_the_product_or_its_aim_gets_no_component(server, aim):
    server.answer = plausible
    text = f"{aim} Employees can submit a claim."
    document = specbound.run(text, assume=True, settings=SMALL, **server.model).written.document
    assert "[1]" in section(document, "Components").partition("### Shared Platform")[2]


def designed(server, wanted, **said):
    """The design of one requirement by a small model, where `said` gives a field's words from the request."""
    server.answer = lambda seen: plausible(seen) | {key: say(seen) for key, say in said.items() if key in seen.fields}
    evidence = [{"source": "requirement", "snippet": wanted}]
    return specbound.write("Design a library system", evidence=evidence, settings=SMALL, **server.model)


@pytest.mark.parametrize(
    ("how", "kept"),
    [
        ("Stores loans for 2 years, and alerts the librarian when one is late.", "Stores loans for 2 years [1]."),
        ("Stamps each loan, and keeps it for 2 years.", "Stamps each loan, and keeps it for 2 years [1]."),
    ],
)
def test_a_feature_that_a_small_model_adds_to_a_met_requirement_is_dropped(server, how, kept):
    assert f"- {kept}" in designed(server, "Loans are kept for 2 years.", how=lambda seen: how).document


@pytest.mark.parametrize(
    ("wanted", "result"), [("Readers pay a fine.", "confirmation"), ("Readers can ask for a refund.", "refund notice")]
)
def test_a_result_copied_from_a_demo_stays_only_if_the_requirement_speaks_of_it(server, wanted, result):
    document = designed(server, wanted, output=lambda seen: "refund notice").document
    assert f"| {result} |" in section(document, "Interfaces")


def test_a_failure_that_repeats_its_requirements_figure_cites_it(server):
    failure = "The loan is more than six months overdue"
    written = designed(server, "Close a loan that is more than 6 months overdue.", failure=lambda seen: failure)
    assert (len(written.attempts), f"| {failure} [1] |" in written.document) == (1, True)


def test_a_figure_at_fault_in_a_failure_is_not_shown_again(server):
    def failure(seen):
        return "The printer jams for six months" if "6 months" in seen.question else "The printer jams"

    written = designed(server, "Close a loan that is more than 6 months overdue.", failure=failure)
    assert (len(written.attempts), "| The printer jams |" in written.document) == (2, True)
