import random

import pytest

from tests.requirements.support import copying, finalize, ids, item, reply, shown

SENTENCES = [
    "Members can reserve a tool.",
    "Staff can print a weekly loan report.",
    "Volunteers record each repair.",
    "The system emails a reminder before the due date.",
    "Search must answer within 2 seconds.",
    "It must comply with GDPR.",
    "The budget is $9,000.",
    "It runs on our Postgres 14 server.",
    "Home delivery is out of scope.",
]


def test_no_id_or_citation_number_is_shifted_or_reused():
    chance, result, owners = random.Random(0), None, {}
    for _ in range(25):
        before = {one.text: one.id for one in result.items} if result else {}
        result = finalize(" ".join(chance.sample(SENTENCES, chance.randint(2, 8))), previous=result)
        assert all(before.get(one.text, one.id) == one.id for one in result.items)
        names = [(one.id, one.text) for one in [*result.items, *result.statements]]
        for name, text in [*names, *((one.number, one.text) for one in result.cited())]:
            assert owners.setdefault(name, text) == text


def test_the_last_id_stays_retired_after_it_is_deleted():
    first = finalize(" ".join(SENTENCES[:3]))
    second = finalize(" ".join(SENTENCES[:2]), previous=first)
    third = finalize(" ".join([*SENTENCES[:2], SENTENCES[3]]), previous=second.model_dump(mode="json"))
    assert [(one.number, one.id) for one in third.cited()] == [(1, "FR-1"), (2, "FR-2"), (4, "FR-4")]


def test_an_id_survives_other_words_and_a_renumbered_list():
    first = finalize("1. Members can reserve a tool.\n2. Staff can delete an account.\n")
    second = finalize(
        "1. Volunteers log repairs.\n2. Employees are able to remove accounts.\n3. Members can reserve a tool.\n",
        previous=first,
    )
    assert list(ids(second).values()) == ["FR-3", "FR-2", "FR-1"]


def test_only_changed_statements_go_to_the_model(server):
    text = " ".join(f"Clerks can print form F{number} within {number + 2} hours." for number in range(20))
    asked = {"question": "Which printer is used?", "severity": "optional", "default": "", "statements": ["S1"]}
    server.reply(copying_all(text) | {"questions": [asked], "summary": "Clerks print forms in hours."})
    first = finalize(text, server=server)
    same = finalize(text, server=server, previous=first)
    server.answer = copying
    changed = finalize(text.replace("F9 within 11", "F9 within 48"), server=server, previous=first)

    assert (same.usage.calls, same.items) == (0, first.items)
    assert shown(server.requests[1]) == {"S10": "Clerks can print form F9 within 48 hours."}
    assert list(ids(changed).values()) == list(ids(first).values())
    assert changed.requirements.summary == "Clerks print forms in hours."
    assert changed.requirements.clarifications == first.requirements.clarifications


REMINDERS = "Members get a text 2 days before a loan is due. Member data stays in the EU. Staff can print a report."


def asking_about(server, question, statements):
    asked = {"question": question, "severity": "optional", "default": "The carrier is in the EU"}
    assumed = {"text": "Members own a mobile phone", "reason": "they get a text 2 days ahead", "confidence": 0.9}
    server.reply(copying_all(REMINDERS) | {"questions": [asked | {"statements": statements}], "assumptions": [assumed]})
    first = finalize(REMINDERS, server=server)
    server.answer = copying
    return first


@pytest.mark.parametrize(
    ("statements", "old", "new"),
    [
        (["S1", "S2"], "2 days", "3 days"),
        (["S1"], "2 days", "3 days"),
        (["S2", "S3"], " Staff can print a report.", ""),
    ],
)
def test_a_question_and_the_assumptions_outlive_an_edit(server, statements, old, new):
    first = asking_about(server, "Does the EU rule cover the carrier of the texts?", statements)
    second = finalize(REMINDERS.replace(old, new), server=server, previous=first)

    assert [one.id for one in second.requirements.clarifications] == [first.requirements.clarifications[0].id]
    assert [(one.id, one.text) for one in second.assumptions] == [(one.id, one.text) for one in first.assumptions]
    assert old not in " ".join(second.requirements.assumptions)


@pytest.mark.parametrize(
    ("question", "statements", "old", "new"),
    [
        ("Who reads the printed report?", ["S3"], " Staff can print a report.", ""),
        ("Do the 2 days count weekends?", ["S1"], "2 days", "6 hours"),
    ],
)
def test_a_question_goes_with_all_its_statements_or_with_a_figure_that_it_quotes(
    server, question, statements, old, new
):
    first = asking_about(server, question, statements)
    assert finalize(REMINDERS.replace(old, new), server=server, previous=first).requirements.clarifications == []


def copying_all(text):
    return reply(*(item(f"S{n}", f"{part.rstrip('.')}.") for n, part in enumerate(text.split(". "), 1)))


def test_a_part_that_went_unread_is_sent_again_and_another_model_reads_all(server):
    text = " ".join(SENTENCES[:2])
    server.reply("rubbish", "rubbish", copying_all(text), copying_all(text))
    recovered = finalize(text, server=server, previous=finalize(text, server=server))
    after_rules = finalize(text, server=server, previous=finalize(text))
    assert [(result.status, result.usage.calls) for result in (recovered, after_rules)] == [("ok", 1)] * 2
