"""Talk and chat, with the replies that a strong model gives to them."""

from pathlib import Path

from tests.requirements.support import copying, finalize, ids, reply, shown

MEETING = Path(__file__).with_name("texts").joinpath("clinic-meeting.txt").read_text(encoding="utf-8")
BRIEF = Path(__file__).with_name("texts").joinpath("returns-brief.md").read_text(encoding="utf-8")
# Each item is its kind, its text, and words from each statement that it cites.
SETTLED = [
    (
        "functional",
        "Patients can cancel or move an appointment online up to 24 hours before it.",
        ["cancel or move", "up to 24 hours"],
    ),
    (
        "functional",
        "Less than 24 hours before an appointment, patients have to ring the desk to cancel or move it.",
        ["ring the desk", "up to 24 hours"],
    ),
    (
        "functional",
        "The system sends a reminder by SMS 48 hours before the appointment.",
        ["And reminders", "make it 48", "Agreed, 48"],
    ),
    ("non_goal", "Charging a deposit", ["charged a deposit", "No.", "no deposits"]),
    ("functional", "When someone cancels, the slot is offered to the first person on the waitlist.", ["waitlist"]),
    (
        "functional",
        "A person on the waitlist has two hours to accept an offered slot, then it goes to the next one.",
        ["get to accept", "Two hours"],
    ),
    ("dependency", "The system has to write back to Cliniko.", ["Cliniko"]),
    ("constraint", "The Cliniko API is limited to 200 requests a minute.", ["Their API"]),
    ("constraint", "The texts can't mention what the appointment is for.", ["can't mention", "privacy thing"]),
    ("non_functional", "The system needs to be really easy to use for patients over 70.", ["over 70"]),
    ("non_functional", "The system meets WCAG 2.2 AA.", ["WCAG", "the standard"]),
    ("non_goal", "Welsh translations", ["Welsh", "Park that"]),
    ("functional", "The manager gets a weekly no-show report per clinician.", ["no-show report"]),
]
WANTED = [
    ("functional", "Build a self-serve returns portal.", ["self-serve"]),
    ("functional", "Customers look up their order with order number + email, with no login.", ["look up their"]),
    ("functional", "Customers pick the items they're sending back and give a reason.", ["look up their"]),
    ("functional", "Customers get a prepaid label as a PDF.", ["prepaid"]),
    ("dependency", "Labels come from EasyPost.", ["EasyPost"]),
    ("dependency", "Orders live in Shopify, which stays the source of truth.", ["Shopify"]),
    ("functional", "The return window is 30 days from delivery.", ["Return window"]),
    ("functional", "Final-sale items can't be returned.", ["Final-sale"]),
    ("functional", "The refund should go out as soon as the carrier scans the parcel.", ["carrier scans"]),
    ("functional", "Any refund over $200 needs a support lead to approve it before it is issued.", ["$200"]),
    ("functional", "Warehouse staff scan the parcel when it arrives.", ["Warehouse folks"]),
    ("functional", "Warehouse staff grade each item as resellable, damaged or wrong item.", ["Warehouse folks"]),
    ("functional", "Resellable items go back into stock automatically.", ["back into stock"]),
    ("non_functional", "Unloading at the Reno warehouse must not stop when the wifi drops out.", ["Reno"]),
    (
        "functional",
        "Customers are emailed when the label is created, when the parcel arrives and when the refund is issued.",
        ["just email"],
    ),
    ("non_goal", "SMS notifications to customers", ["just email"]),
    ("non_functional", "A replayed webhook must never refund a customer twice.", ["Black Friday"]),
    ("constraint", "No money leaves our account until the warehouse has physically inspected the goods.", ["no money"]),
    ("functional", "Finance gets a CSV of all refunds every month.", ["CSV"]),
    ("constraint", "Auditors can see who approved what for 7 years.", ["CSV"]),
    ("non_goal", "Exchanges in v1", ["exchanges"]),
    ("non_goal", "International returns", ["International"]),
    ("constraint", "Returns are US only for now.", ["International"]),
    ("non_functional", "Order lookup on phones takes under 2 seconds at p95.", ["snappy"]),
    ("non_functional", "The portal handles a January peak of roughly 5x normal volume.", ["January"]),
    ("dependency", "The portal is built on Postgres + Django.", ["Django"]),
    ("constraint", "Two engineers build it, so it uses nothing exotic.", ["Django"]),
    ("functional", "A dashboard of top return reasons would be nice to have.", ["dashboard"]),
]


def reading(items, withdrawn=(), conflicts=()):
    def answer(seen):
        if "items" not in seen.fields:
            return copying(seen)
        said = shown(seen, "surrounding") | shown(seen)

        def id_of(words):
            return next((id_ for id_, text in said.items() if words.lower() in text.lower()), "")

        made = [{"kind": kind, "text": text, "statements": list(map(id_of, cited))} for kind, text, cited in items]
        used = {id_ for one in made for id_ in one["statements"]}
        return reply(
            *made,
            background=[id_ for id_ in said if id_ not in used],
            withdrawn=[{"statement": id_of(words), "by": id_of(by)} for words, by in withdrawn],
            conflicts=[{"first": id_of(a), "second": id_of(b), "reason": "They differ on when."} for a, b in conflicts],
        )

    return answer


def test_a_clean_reading_of_a_meeting_is_taken_at_the_first_reply(server):
    server.answer = reading(SETTLED, withdrawn=[("send one three days", "make it 48")])
    result = finalize(MEETING, server=server)

    assert [one.message for one in result.findings if one.code not in ("vague", "withdrawn")] == []
    assert sorted(one.text for one in result.items) == sorted(text for _, text, _ in SETTLED)
    assert [one.text for one in result.statements if one.withdrawn] == ["Can we send one three days before?"]
    assert [seen.fields for seen in server.requests if "items" in seen.fields][1:] == []


def test_speech_never_stands_as_a_requirement_without_a_person(server):
    server.answer = lambda seen: reply() if "items" in seen.fields else copying(seen)
    assert finalize(MEETING, server=server).status == "needs_human_review"
    by_rule = finalize(MEETING)
    assert (by_rule.status, "No." in ids(by_rule)) == ("needs_human_review", False)


def test_a_clean_reading_of_a_brief_is_taken_and_the_conflict_that_it_reports_blocks(server):
    server.answer = reading(WANTED, conflicts=[("no money", "carrier scans")])
    result = finalize(BRIEF, server=server)
    [issue] = result.requirements.contradiction.issues

    assert [one.message for one in result.findings if one.code != "withdrawn"] == []
    assert sorted(one.text for one in result.items) == sorted(text for _, text, _ in WANTED)
    assert (result.status, result.usage.calls) == ("needs_clarification", 1)
    assert issue.explanation.index("carrier scans") < issue.explanation.index("no money")
