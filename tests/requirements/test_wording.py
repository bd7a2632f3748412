"""A small model at the wire. The replies are scripted, so these prove mechanics and not quality."""

import pytest

from specbound.models import open_job
from specbound.program.requirements.wording import CriterionWriter, Reworder
from tests.requirements.support import finalize, functional

SMALL = {"profile": "small"}


def call(server, module, **inputs):
    with open_job(**server.model, settings=SMALL):
        return module(**inputs)


def test_a_pronoun_is_replaced_and_the_sentence_then_split(server):
    server.reply(noun="a CV")
    sentence = "Recruiters can annotate it and forward it to the panel."
    result = call(server, Reworder(), before="Candidates upload a CV.", sentence=sentence)
    assert result["items"] == ["Recruiters can annotate the CV.", "Recruiters can forward the CV to the panel."]


@pytest.mark.parametrize("noun", ["invoice", "Candidates", "upload a CV", "", "5 MB"])
def test_a_noun_that_was_never_named_or_does_not_agree_is_refused(server, noun):
    server.reply(noun=noun)
    result = call(server, Reworder(), before="Candidates upload a CV.", sentence="It must be under 5 MB.")
    assert (result["items"], len(result.faults)) == (["It must be under 5 MB."], 1)


@pytest.mark.parametrize(
    ("items", "accepted"),
    [
        (["Tokens must be hashed in storage.", "Tokens must be rotated every 90 days."], True),
        (["Tokens must be hashed in storage.", "Tokens must be rotated every 30 days."], False),
        (["Tokens must be hashed in storage.", "Rotated every 90 days."], False),
        (["Tokens must be hashed in storage."], False),
    ],
)
def test_a_split_must_keep_every_word_and_the_subject(server, items, accepted):
    sentence = "Tokens must be hashed in storage and rotated every 90 days."
    server.reply(items=items)
    assert call(server, Reworder(), sentence=sentence)["items"] == (items if accepted else [sentence])


@pytest.mark.parametrize(
    ("sentence", "item"),
    [
        ("Clerks can refund it.", "Clerks can refund it."),
        ("It must be called over TLS.", "Worldpay must be called over TLS."),
    ],
)
def test_a_means_is_not_what_is_acted_on_and_a_name_takes_no_article(server, sentence, item):
    server.reply(noun="Worldpay")
    assert call(server, Reworder(), before="Guests pay the fee through Worldpay.", sentence=sentence)["items"] == [item]


@pytest.mark.parametrize(
    ("sentence", "noun", "item"),
    [
        ("When a van arrives, the guard waves it in.", "height", "When a van arrives, the guard waves it in."),
        ("When a van arrives, the guard waves it in.", "van", "When a van arrives, the guard waves the van in."),
        ("If a driver asks, the guard checks it.", "height", "If a driver asks, the guard checks the height."),
        ("Guards get a text before they start.", "Guards", "Guards get a text before guards start."),
    ],
)
def test_a_noun_in_the_pronouns_own_sentence_comes_first(server, sentence, noun, item):
    server.reply(noun=noun)
    assert call(server, Reworder(), before="Each bay has a height.", sentence=sentence)["items"] == [item]


def test_a_pronoun_with_rivals_in_its_own_sentence_is_left_alone(server):
    sentence = "When a van breaks down, a driver sends a photo and it is towed."
    assert call(server, Reworder(), sentence=sentence)["items"] == [sentence]


def test_a_sentence_that_stands_alone_costs_no_call(server):
    assert call(server, Reworder(), sentence="Users can add and delete tasks.")["items"][1] == "Users can delete tasks."
    assert server.requests == []


@pytest.mark.parametrize(
    ("then", "accepted"), [("the note stays on top", True), ("it moves in 200 ms", False), ("a note", False)]
)
def test_a_criterion_is_verified(server, then, accepted):
    server.reply(given="a note", when="When a user pins it", then=then)
    result = call(server, CriterionWriter(), requirement="Users can pin a note.")
    assert result.criterion == (f"Given a note, when a user pins it, then {then}." if accepted else "")


def test_useless_replies_leave_the_authors_words_and_long_input_is_bounded(server):
    server.answer = lambda seen: {name: ["text"] if name == "items" else "text" for name in seen.fields}
    text = " ".join(f"Clerks can print form F{number}. They can sign form F{number}." for number in range(150))
    result = finalize(text, server=server, settings=SMALL)

    assert (result.status, functional(result)) == ("ok", functional(finalize(text)))
    assert result.usage.calls <= 40
    assert "text" not in result.requirements.title


def test_a_spent_budget_needs_review(server):
    result = finalize("Users can pin a note.", server=server, settings=SMALL | {"max_calls": 0})
    assert (result.status, functional(result)) == ("needs_human_review", ["Users can pin a note."])
