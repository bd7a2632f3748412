"""`check` with a reviewer. The replies are scripted, so this proves mechanics only."""

import base64
import json

import pytest

import specbound
from specbound.metrics import checking
from specbound.metrics.review import review_pass
from specbound.metrics.review.review import Review
from specbound.models import open_job
from specbound.program.reviewer import Reviewer
from tests.plausible import review, tagged
from tests.scripted import Reply

REQUIRED = [
    {"source": "requirement", "ref": "FR-1", "snippet": "A berth is never let to two boats at once."},
    {"source": "requirement", "ref": "FR-2", "snippet": "Owners get a receipt by email."},
]
DESIGN = (
    "## Berths\nThe service **looks for a free berth**, then inserts the letting.\n\n## Mail\nA job mails receipts.\n"
)
FEES = {"evidence": ["A night costs €37. Power is €6 a night, and water is €11 for the stay."], "request": "9 nights?"}
TOTAL = "You pay €9,999 in all [1]."


def checked(server, *answers, text=DESIGN, **given):
    """Each answer is a function of the request. The last one stands from then on."""
    left = list(answers)
    server.answer = lambda seen: (left.pop(0) if left[1:] else left[0])(seen)
    return specbound.check(text, **({"evidence": REQUIRED} | given), **server.model)


def found(report, text=DESIGN):
    return [(one.code, one.severity, text[one.start : one.end]) for one in report.findings]


def finding(*faults, **ruling):
    return lambda seen: review(seen, *faults, **ruling)


def test_a_sound_document_passes_in_one_call_and_says_that_it_was_reviewed(server):
    report = checked(server, finding())
    assert (report.findings, report.reviewed, len(server.requests)) == ([], True, 1)


def test_no_model_is_called_unless_one_is_named(monkeypatch):
    monkeypatch.setenv("SPECBOUND_MODEL", "openai/unreachable")
    assert not specbound.check(DESIGN, evidence=REQUIRED).reviewed
    assert not specbound.check(DESIGN, evidence=REQUIRED, model="none").reviewed


@pytest.mark.parametrize("model", [{"model": "local"}, {"base_url": "http://127.0.0.1:9/v1"}])
def test_a_small_model_or_a_bare_server_is_refused(model):
    with pytest.raises(specbound.SpecboundError, match="model"):
        specbound.check(DESIGN, **model)


@pytest.mark.parametrize(
    "quote",
    [
        "looks for a free berth, then inserts",
        "LOOKS for a  free berth** then inserts",
        "looks for a free berth, then inserts … letting",
    ],
)
def test_a_fault_is_placed_by_its_quote(server, quote):
    report = checked(server, finding(("mechanism-unsound", quote, "[1]")))
    assert found(report) == [("mechanism-unsound", "error", "looks for a free berth**, then inserts")]
    assert (report.errors[0].requirement, report.errors[0].line, report.errors[0].section) == ("FR-1", 2, "Berths")


def test_a_requirement_that_nothing_meets_is_named_by_its_id(server):
    report = checked(server, finding(("requirement-uncovered", "", "FR-2")))
    assert [(one.code, one.requirement) for one in report.errors] == [("requirement-uncovered", "FR-2")]


@pytest.mark.parametrize(
    ("second", "codes"),
    [
        (finding(verdict="fault", quote="A job mails receipts"), ["unknown-name"]),
        (finding(verdict="sound"), []),
        (finding(verdict="fault", quote="still not there"), ["not-checked"]),
        (lambda seen: Reply("{"), ["not-checked"]),
    ],
)
def test_a_quote_that_is_not_there_is_asked_for_again(server, second, codes):
    report = checked(server, finding(("unknown-name", "the mailer table")), second)
    assert [one.code for one in report.errors] == codes
    assert "is not in the document" in tagged(server.requests[1], "doubts") and len(server.requests) == 2


def test_a_doubt_with_no_ruling_does_not_pass(server):
    report = checked(server, lambda seen: {"rulings": [], "faults": []}, text=TOTAL, **FEES)
    assert {one.code for one in report.errors} == {"unsupported-number", "not-checked"}


@pytest.mark.parametrize(
    ("figure", "working", "passes"),
    [
        ("€3,383", "(37 + 6) * 9 * 9 - 100", True),
        ("€3,393", "(37 + 6) * 9 * 9 - 100", False),
        ("€3,383", "3000 + 383", False),
        ("€3,383", "__import__('os').getpid()", False),
        ("€3,383", "9 ** 9 ** 9", False),
    ],
)
def test_code_checks_the_working_of_a_figure(server, figure, working, passes):
    report = checked(server, finding(verdict="derived", working=working), text=f"You pay {figure} [1].", **FEES)
    assert tagged(server.requests[0], "doubts") and report.passed == passes


def test_code_checks_the_working_of_a_date(server):
    given = {"evidence": ["Notice was given on 3 February 2026. It runs for ten days, then a week, then two days."]}
    for day, passes in ((22, True), (25, False)):
        text = f"The berth is free on {day} February [1]."
        report = checked(server, finding(verdict="derived", working="2026-02-03 + 10 + 7 + 2"), text=text, **given)
        assert report.passed == passes


def test_a_reviewer_cannot_clear_what_is_exact(server):
    contract = {"required_sections": ["Risks"], "forbidden_terms": ["job"]}
    report = checked(server, finding(verdict="sound"), text=f"{DESIGN}It is so [7].", contract=contract)
    assert {one.code for one in report.errors} == {"missing-section", "forbidden-term", "unknown-citation"}


def test_a_reviewer_outranks_a_list_of_words(server):
    given = {"text": "## Cast\nThe critic objected to my first draft of the play.", "request": "Sum up the notes"}
    assert not specbound.check(**given).passed
    assert checked(server, finding(verdict="sound"), **given, evidence=None).passed


def test_a_person_outranks_the_reviewer(server):
    text = DESIGN.replace("A job", "<!-- specbound: ignore unknown-name -->\nA job")
    report = checked(server, finding(("unknown-name", "A job mails")), text=text)
    assert report.passed and [one.code for one in report.skipped] == ["unknown-name"]


def test_select_narrows_the_review(server):
    faults = finding(("unknown-name", "A job"), ("mechanism-unsound", "then inserts"))
    assert [one.code for one in checked(server, faults, select="unknown-name").errors] == ["unknown-name"]


def test_secrets_and_images_are_not_sent(server):
    image = base64.b64encode(bytes(range(256)) * 5000).decode()
    text = f"{DESIGN}\n![plan](data:image/png;base64,{image})\n\nDB_PASSWORD=Harbour-7731\n\nIt ends here."
    report = checked(server, finding(("unknown-name", "It ends here")), text=text)
    assert "Harbour-7731" not in server.requests[0].prompt and len(server.requests[0].prompt) < 20_000
    assert found(report, text)[-1] == ("unknown-name", "error", "It ends here")


def test_against_shows_the_brief_and_takes_a_requirement_that_only_it_has(server, tmp_path):
    (brief := tmp_path / "brief.md").write_text("# Harbour\n\nOwners can book a berth.\n\nIt was so in the old days.\n")
    report = checked(server, finding(("requirement-uncovered", "so in the old days")), against=brief, evidence=None)
    assert "in the old days" in tagged(server.requests[0], "request")
    assert [one.code for one in report.errors] == ["requirement-uncovered"]


LONG = "".join(f"## Pier {number}\n{f'Pier {number} has its own mooring rules. ' * 3}\n\n" for number in range(8))


def test_a_long_document_is_read_in_parts_and_a_requirement_need_be_met_in_only_one(server, monkeypatch):
    monkeypatch.setattr(review_pass, "ROOM", 400)

    def answer(seen):
        part = tagged(seen, "document")
        faults = [("requirement-uncovered", "", "FR-2")]
        faults += [] if "Pier 5" in part else [("requirement-uncovered", "", "FR-1")]
        return review(seen, *faults, *([("unknown-name", "Pier 7 has")] if "Pier 7" in part else []))

    report = checked(server, answer, text=LONG)
    assert "".join(tagged(seen, "document") for seen in server.requests).split() == LONG.split()
    assert [(one.code, one.requirement) for one in report.errors] == [
        ("requirement-uncovered", "FR-2"),
        ("unknown-name", None),
    ]
    assert len(server.requests) > 2 and [one.code for one in report.skipped] == ["self-contradiction"]


def test_a_part_that_is_too_long_for_the_model_is_halved_and_one_that_is_not_read_is_named(server):
    def answer(seen):
        part = tagged(seen, "document")
        if len(part) > 600:
            return Reply("This model's maximum context length is 100 tokens.", status=400)
        return Reply("{") if "Pier 7" in part else review(seen)

    report = checked(server, answer, text=LONG)
    assert not report.reviewed and [one.code for one in report.errors] == ["not-checked"]
    assert "lines 13 to 24" in report.errors[0].message


def test_after_a_repair_a_serious_fault_fails_in_changed_and_unchanged_text(server):
    repaired = DESIGN.replace("then inserts the letting", "and a constraint refuses a second letting")
    server.reply(rulings=[], faults=review_of("then inserts"))
    server.answer = lambda seen: review(seen, verdict="sound") | {"faults": review_of("A job mails", "a constraint")}
    with open_job(**server.model):
        loop = Review(Reviewer())
        reports = [checking.check(text, evidence=REQUIRED, review=loop) for text in (DESIGN, repaired)]
    assert found(reports[1], repaired) == [
        ("mechanism-unsound", "error", "a constraint"),
        ("mechanism-unsound", "error", "A job mails"),
    ]
    assert [one["code"] for one in json.loads(tagged(server.requests[1], "doubts"))] == ["mechanism-unsound"]


def test_a_requirement_that_an_excerpt_does_not_meet_is_only_a_warning(server):
    server.answer = finding(("requirement-uncovered", "", "FR-2"))
    with open_job(**server.model):
        loop = Review(Reviewer(), reviewed_text=DESIGN)
        report = checking.check(DESIGN.replace("inserts", "stores"), evidence=REQUIRED, review=loop)
    assert found(report) == [("requirement-uncovered", "warning", "")]


def review_of(*quotes):
    return [{"code": "mechanism-unsound", "quote": one, "source": "", "why": "It fails.", "fix": ""} for one in quotes]


def test_a_minor_fault_is_a_warning(server):
    minor = [one | {"weight": "minor"} for one in review_of("A job mails")]
    report = checked(server, lambda seen: {"rulings": [], "faults": minor})
    assert found(report) == [("mechanism-unsound", "warning", "A job mails")]


def test_an_unknown_name_is_never_minor(server):
    minor = [one | {"weight": "minor", "code": "unknown-name"} for one in review_of("A job mails")]
    report = checked(server, lambda seen: {"rulings": [], "faults": minor})
    assert found(report) == [("unknown-name", "error", "A job mails")]


@pytest.mark.parametrize(("verdicts", "stands"), [(["sound"], False), (["fault"], True), ([], True)])
def test_after_an_edit_a_minor_fault_stands_until_the_reviewer_clears_it(server, verdicts, stands):
    minor = [one | {"weight": "minor"} for one in review_of("A job mails")]
    rulings = [{"doubt": 1, "reason": "So.", "verdict": one, "working": "", "quote": ""} for one in verdicts]
    server.reply(rulings=[], faults=minor)
    server.answer = lambda seen: {"rulings": rulings, "faults": []}
    with open_job(**server.model):
        loop = Review(Reviewer())
        *_, last = (checking.check(text, evidence=REQUIRED, review=loop) for text in (DESIGN, DESIGN + "\nIt logs.\n"))
    assert found(last) == [("mechanism-unsound", "warning", "A job mails")] * stands


@pytest.mark.parametrize(
    ("code", "text", "unreviewed"),
    [
        ("domain-incomplete", "## Copy\nAll rows.\n## Validation\nChecksums. There is no rollback.", []),
        ("domain-incomplete", "## Copy\nAll rows.\n## Validation\nChecksums. The rollback is out of scope.", []),
        ("pipeline-leak", "The previous draft lacked the order of the tables.", ["warning"]),
        ("pipeline-leak", "The critic objected to the order of the tables.", ["warning"]),
    ],
)
@pytest.mark.parametrize("verdict", ["fault", "sound"])
def test_only_a_reviewer_fails_what_a_word_merely_suggests(server, code, text, unreviewed, verdict):
    given = {"contract": {"completeness": True}, "request": "Plan the database migration", "select": [code]}

    report = checked(server, finding(verdict=verdict), text=text, evidence=None, **given)

    assert [one.severity for one in specbound.check(text, **given).findings] == unreviewed
    assert [one.code for one in report.errors] == ([code] if verdict == "fault" else [])
