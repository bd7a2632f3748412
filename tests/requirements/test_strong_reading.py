"""What a strong model is shown, and what stands of its reading. The replies are scripted."""

import pytest

from specbound.cli import main
from specbound.files.answers import answers_form, read_answers
from tests.plausible import plausible
from tests.requirements.scripted import item, listed, reply
from tests.requirements.support import copying, finalize, functional, shown

TEXT = "Members can reserve a tool. Staff can print a loan report."
ITEMS = [item("S1", "Members can reserve a tool."), item("S2", "Staff can print a loan report.")]
OPTIONS = ["Members sign in with a library card.", "Members need no sign-in."]
ASKED = {"question": "How do members sign in?", "why": "It decides the accounts.", "options": OPTIONS}
GUESSES = [
    {"text": text, "reason": "it is usual", "confidence": 0.8}
    for text in ("The library has one site.", "Loans are free.")
]
FIRST = reply(*ITEMS, questions=[ASKED | {"default": OPTIONS[0], "severity": "optional"}], assumptions=GUESSES)


def test_no_statement_is_hidden_and_one_in_a_fence_can_be_an_item(server):
    text = "# Tools\n\nMembers can reserve a tool.\n\n```{note}\nGuests must never see a member's name.\n```\n\n"
    ban = item("S3", "Guests must never see a member's name.")
    server.reply(reply(item("S2", "Members can reserve a tool."), ban))
    result = finalize(f"{text}## Glossary\n\nA loan lasts a week.\n", server=server)

    assert list(shown(server.requests[0])) == [one.id for one in result.statements]
    assert (functional(result)[1], result.usage.calls) == (ban["text"], 1)


def test_what_it_files_as_background_stays_there_unless_the_author_numbered_it(server):
    server.reply(reply(ITEMS[0], background=["S2", "S3"]))
    text = "Members can reserve a tool. Staff must be able to print a report.\n\nFR-9: Staff can add a tool."
    result = finalize(text, server=server)
    assert [one.id for one in result.items] == ["FR-1", "FR-9"]
    assert (result.status, result.usage.calls) == ("ok", 1)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Follow https://example.org/spec/4.2 for the export format.", "The export format follows the linked spec."),
        ("Of the two potential approaches, we want tools listed by shelf.", "Tools are listed by shelf."),
        ("We charged 14 people twice, and that must never happen again.", "A member is never charged twice."),
    ],
)
def test_a_figure_that_limits_nothing_may_be_left_out(server, source, text):
    server.reply(reply(item("S1", text)))
    assert functional(finalize(source, server=server)) == [text]


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("Guests must not export reports.", "Guests must export reports."),
        ("A loan lasts at most 7 days.", "A loan lasts at least 7 days."),
        ("Search answers within 2 seconds.", "Search answers."),
    ],
)
@pytest.mark.parametrize("insists", [False, True])
def test_what_seems_reversed_or_unlimited_is_put_once_more_and_the_second_word_stands(server, source, wrong, insists):
    second = wrong if insists else source
    server.reply(reply(item("S1", wrong)), reply(item("S1", second)))
    result = finalize(source, server=server)
    assert (functional(result), result.usage.calls) == ([second], 2)
    assert [one.code for one in result.findings] == (["reading-doubted"] if insists else [])


def test_no_item_stands_beside_its_repair(server):
    parts = [item("S1", "Members can reserve a tool."), item("S1", "Members can keep a tool for 9 days.")]
    repaired = [item("S1", "A member can reserve a tool."), item("S1", "A member can keep a tool for 7 days.")]
    server.reply(reply(*parts), reply(*repaired))
    result = finalize("Members can reserve a tool and keep it for 7 days.", server=server)
    assert functional(result) == [one["text"] for one in repaired]


def test_a_changed_figure_that_is_repeated_leaves_the_authors_words(server):
    server.answer = lambda seen: reply(item("S1", "Members can keep a tool for 9 days."))
    result = finalize("Members can keep a tool for 7 days.", server=server)
    assert functional(result) == ["Members can keep a tool for 7 days."]
    assert [one.code for one in result.findings] == ["kept-as-written"]


def test_the_authors_inline_criterion_is_kept_in_their_words(server):
    server.reply(reply(ITEMS[0] | {"tested_by": ["S2"]}))
    result = finalize("Members can reserve a tool. We will check that a reserved tool is hidden.", server=server)
    assert result.items[0].criteria == ["We will check that a reserved tool is hidden."]
    assert result.statements[1].used_by == ["FR-1", "AC-1"]


def test_a_letter_picks_an_option_and_replaces_its_assumption_while_the_rest_keep_their_ids(server):
    server.reply(FIRST)
    first = finalize(TEXT, server=server)
    [question] = first.requirements.clarifications
    assert question.in_full.endswith(f"(b) {OPTIONS[1]} Recommended: {OPTIONS[0]}")
    assert [(one.id, one.text) for one in first.assumptions][1:] == [("AS-2", "Loans are free."), ("AS-3", OPTIONS[0])]

    server.answer = copying
    second = finalize(TEXT, server=server, previous=first, answers={question.id: "b"})
    assert (second.status, second.usage.calls, functional(second)[-1]) == ("ok", 1, OPTIONS[1])
    assert second.assumptions == first.assumptions[:2]


def test_one_reply_in_free_text_settles_questions_and_overturns_assumptions(server, tmp_path):
    server.reply(FIRST)
    first = finalize(TEXT, server=server)
    [question] = first.requirements.clarifications
    form = tmp_path / "answers.md"
    form.write_text(answers_form([question]) + "Members sign in by email. It has two sites.", encoding="utf-8")
    settled = [{"statement": question.id, "by": "S3"}, {"statement": "A1", "by": "S4"}]
    server.answer = lambda seen: copying(seen) | {"withdrawn": settled, "questions": FIRST["questions"]}
    second = finalize(TEXT, server=server, previous=first, answers=read_answers(form))

    assert {"A1", "A2", question.id} <= {one["id"] for one in listed(server.requests[1], "surrounding")}
    assert (second.status, [one.id for one in second.assumptions]) == ("ok", ["AS-2"])
    server.answer = copying
    third = finalize(TEXT, server=server, previous=second, answers="Staff can add a tool.")
    assert functional(third)[2:] == ["Members sign in by email.", "It has two sites.", "Staff can add a tool."]
    assert finalize(TEXT, server=server, previous=third, answers="Staff can add a tool.").usage.calls == 0


def test_an_answer_that_the_model_finds_empty_leaves_its_question_open(server):
    server.reply(reply(*ITEMS, questions=[ASKED | {"severity": "blocking"}]), reply(background=["S3"]))
    first = finalize(TEXT, server=server)
    second = finalize(TEXT, server=server, previous=first, answers={first.requirements.clarifications[0].id: "Ask IT"})
    assert (second.status, [one.code for one in second.findings]) == ("needs_clarification", ["unclear-answer"])


def test_a_brief_of_ordinary_length_takes_one_call(server):
    server.answer = copying
    text = "\n\n".join(
        f"Clerks can print the {number}th form from the intake screen quite easily." for number in range(192)
    )
    assert (len(text.split()) > 2300, finalize(text, server=server).usage.calls) == (True, 1)


def test_run_shows_the_questions_before_the_design_is_paid_for(server, tmp_path, capsys):
    (brief := tmp_path / "brief.md").write_text(TEXT, encoding="utf-8")
    shown_before = []

    def answer(seen):
        if "background" in seen.fields:
            return FIRST
        shown_before.append(capsys.readouterr().err)
        return plausible(seen)

    server.answer = answer
    model = ["--model", server.model["model"], "--base-url", server.model["base_url"]]
    main(["run", str(brief), "--out", str(tmp_path / "out"), "--no-trace", *model])
    assert f"Recommended: {OPTIONS[0]}" in shown_before[0]


def test_a_word_sets_no_priority_and_asks_no_question_over_the_model(server):
    text = "Members must reserve a tool, ideally by phone. Search should be fast.\n\n## Open questions\n\n"
    items = item("S1", "Members must reserve a tool, ideally by phone."), item("S2", "Search should be fast.")
    server.reply(reply(*items, background=["S4"], questions=[ASKED | {"severity": "optional"}]))
    result = finalize(f"{text}- Who pays (if anyone?)\n", server=server)
    assert [one.priority for one in result.items] == ["medium", "medium"]
    asked = [one.question for one in result.requirements.clarifications]
    assert asked == [ASKED["question"], "Who pays (if anyone?)"]


@pytest.mark.parametrize(
    ("source", "calls"),
    [
        ("Record 5,500 changes of tenant a year.", 1),
        ("Record 5,500 changes of tenant.", 2),
        ("Record 5,500 changes of tenant, and report on them each year.", 2),
    ],
)
def test_a_rate_may_take_its_period_from_further_on_but_may_not_invent_it(server, source, calls):
    server.reply(reply(item("S1", "Record changes of tenant, about 5,500 a year.")), reply(item("S1", source)))
    assert finalize(source, server=server).usage.calls == calls


@pytest.mark.parametrize("moot", ["A loan report is printed on A4.", "Printed reports list each tool and its member."])
def test_a_removed_statement_takes_only_the_assumptions_that_were_about_it(server, moot):
    kept = "Only staff can print, or reserve a tool for members."
    guesses = [{"text": text, "reason": "no report says so", "confidence": 0.8} for text in (kept, moot)]
    server.reply(reply(*ITEMS, assumptions=guesses))
    first = finalize(TEXT, server=server)
    server.answer = plausible
    second = finalize("Members can reserve a tool.", server=server, previous=first)
    assert [one.text for one in second.assumptions] == [kept]


def test_an_assumption_goes_with_its_statement_though_most_of_its_words_remain(server):
    rest = "Members can reserve a tool from the catalogue. Volunteers check tools out by barcode."
    moot = "A damaged tool that members have reserved is hidden from the catalogue."
    server.answer = plausible
    first = finalize(f"{rest} A damaged tool is hidden until it is repaired.", server=server)
    first.extraction.assumptions = [moot, "Each tool has its own barcode."]
    second = finalize(rest, server=server, previous=first)
    assert [one.text for one in second.assumptions] == ["Each tool has its own barcode."]
