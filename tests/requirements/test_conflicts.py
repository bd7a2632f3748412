import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound.models import open_job
from specbound.program.requirements.conflicts.exact import exact_conflicts
from specbound.program.requirements.conflicts.finder import ConflictFinder
from specbound.signatures.items import Statement
from tests.requirements.support import copying, finalize, functional
from tests.scripted import Reply

STATELESS = ["The API must be stateless.", "User sessions are kept in server memory."]
PARAPHRASED = ["Tickets are non-transferable.", "Fans can pass a ticket on to a friend."]
HIDDEN = "Marks are hidden from students until the term ends. Students see each mark as soon as it is entered."


def statements(texts, headings=None):
    return [
        Statement(id=f"S{number}", start=0, end=len(text), text=text, heading=heading, kind="functional")
        for number, (text, heading) in enumerate(zip(texts, headings or [""] * len(texts), strict=True), 1)
    ]


def pairs(texts):
    return sorted((one.first, one.second) for one in exact_conflicts(statements(texts)))


def find(texts, headings=None, **job):
    with open_job(**job):
        return ConflictFinder()(statements=statements(texts, headings))


@pytest.mark.parametrize(
    ("first", "second", "clashes"),
    [
        ("Uploads are limited to 5 MB.", "Uploads of at least 1 GB must be accepted.", True),
        ("Logs must be kept for at least 90 days.", "Logs must be deleted within one month.", True),
        ("The link expires after 15 minutes.", "The link expires after 2 hours.", True),
        ("Guests can export reports.", "Guests must not be able to export reports.", True),
        ("The app must store card numbers.", "The app mustnt store card numbers.", True),
        (*STATELESS, True),
        ("The tool uses no database.", "Orders are saved in Postgres.", True),
        ("It is a single-user app.", "It must be multi-tenant.", True),
        ("Search must return in under 2 s.", "Search must return in under 500 ms.", False),
        ("Logs are kept for 30 days.", "Logs are kept for one month.", False),
        ("Logs are kept for 30 days.", "Backups are kept for 7 days.", False),
        ("Orders must be shipped within 2 days.", "Orders must be kept for at least 90 days.", False),
        ("Role: Porter; Shift: 8 hours", "Role: Nurse; Shift: 12 hours", False),
        ("Clerks can print form 1.", "Clerks can print form 2.", False),
        ("Clerks print labels for nobody.", "Clerks print labels for couriers.", False),
        ("Guests cannot cancel a stay.", "Guests can cancel a stay up to a day before.", True),
        ("Admins can export reports.", "Guests cannot export reports.", False),
        ("The API must be stateless.", "It keeps no sessions in server memory.", False),
        ("The API must be stateless.", "Trainers can book a gym session.", False),
        ("The API need not be stateless.", "User sessions are kept in server memory.", False),
        ("There are no database changes.", "Orders are saved in Postgres.", False),
    ],
)
def test_only_what_is_exact_conflicts_in_either_order(first, second, clashes):
    assert [bool(pairs(texts)) for texts in ([first, second], [second, first])] == [clashes] * 2


def test_a_conflict_names_both_statements_in_source_order():
    texts = ["Uploads of at least 1 GB must be accepted.", "Users can log out.", "Uploads are limited to 5 MB."]
    [conflict] = find(texts, model="none").conflicts
    assert (conflict.first, conflict.second, "1 GB, 5 MB" in conflict.reason) == ("S1", "S3", True)


def test_the_same_words_under_two_headings_are_a_question():
    texts = ["Uploads are limited to 5 MB.", "Uploads of at least 1 GB must be accepted."]
    assert [one.verdict for one in find(texts, ["Free plan", "Paid plan"], model="none").verdicts] == ["doubtful"]


def test_a_conflict_is_found_among_a_thousand_look_alikes():
    texts = [f"Clerks can export report R{number}." for number in range(1000)]
    assert pairs([*texts, "Clerks must not export report R700."]) == [("S701", "S1001")]


WORDS = "only guests can cannot not no must export or and , they 5 MB up to stateless sessions server database 用"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()[:-4]), max_size=12).map(" ".join))
def test_no_text_conflicts_with_its_own_repetition(text):
    assert pairs([text, text]) == []


def test_a_strong_model_compares_all_in_one_call_and_an_unknown_id_is_dropped(server):
    reported = [{"first": first, "second": "S1", "reason": "Why.", "recommendation": "How."} for first in ("S2", "S9")]
    server.reply(conflicts=reported, repeats=[])
    [conflict] = find([*PARAPHRASED, "Coaches print a roster."], **server.model).conflicts
    assert (conflict.first, conflict.second, conflict.recommendation) == ("S1", "S2", "How.")


@pytest.mark.parametrize(
    ("texts", "verdict"),
    [(STATELESS, "doubtful"), (["Guests can export reports.", "Guests cannot export reports."], "certain")],
)
def test_a_strong_models_silence_clears_all_but_a_flat_contradiction(server, texts, verdict):
    server.reply(conflicts=[], repeats=[])
    assert [one.verdict for one in find(texts, **server.model).verdicts] == [verdict]


def test_a_small_model_is_not_asked(server):
    result = find([*STATELESS, *HIDDEN.split(". ")], **server.model, settings={"profile": "small"})
    assert (len(result.conflicts), server.requests) == (1, [])


@pytest.mark.parametrize("reply", ["rubbish", Reply({"conflicts": [], "repeats": []}, finish="length")])
def test_a_bad_reply_leaves_what_is_exact_and_is_recorded(server, reply):
    server.reply(reply)
    result = find(STATELESS, **server.model)
    assert (len(result.conflicts), [one.code for one in result.skipped]) == (1, ["semantic-conflicts"])
    assert [one.severity for one in result.findings] == ["error"]


def test_parts_are_compared_in_one_more_call_which_joins_a_repeat_but_not_another_figure(server):
    middle = "\n\n".join(f"Clerks can print form F{number} from the intake screen." for number in range(400))
    text = f"Staff can lend 3 tools.\n\n{middle}\n\nEmployees may lend tools.\n\nEmployees may lend 4 saws."
    repeats = [{"repeat": repeat, "of": "S1"} for repeat in ("S402", "S403")]
    server.answer = lambda seen: {"conflicts": [], "repeats": repeats} if "repeats" in seen.fields else copying(seen)
    result = finalize(text, server=server)

    assert sum("repeats" in seen.fields for seen in server.requests) == 1
    assert (result.items[0].statements, functional(result)[-1]) == (["S1", "S402"], "Employees may lend 4 saws.")
    assert finalize(text, server=server, previous=result).usage.calls == 0


def test_a_list_item_takes_its_actor_and_denial_from_the_lead_in():
    lists = "{} can:\n- Export reports\n\nGuests must not:\n- Export reports\n"
    assert finalize(lists.format("Guests")).requirements.contradiction
    assert not finalize(lists.format("Admins")).requirements.contradiction


def test_what_only_the_entailment_model_sees_is_a_question_that_an_answer_settles():
    first = finalize(HIDDEN)
    [question] = first.requirements.clarifications
    assert (first.status, first.requirements.contradiction, question.statements) == ("partially_ok", None, ["S1", "S2"])
    second = finalize(HIDDEN, previous=first, answers={question.id: "1"})
    assert (second.status, [one.withdrawn for one in second.statements]) == ("ok", [False, True, False])


def test_two_user_stories_are_no_suspects():
    texts = ["As a donor, I want to book a donation slot.", "As a donor, I want to cancel my booking."]
    assert find(texts, model="none").verdicts == []
