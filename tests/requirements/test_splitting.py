import pytest

from specbound.program.requirements.splitting import split, unwrap_story


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Users can add, edit and delete tasks.", "Users can add tasks.|Users can edit tasks.|Users can delete tasks."),
        (
            "Users can register, log in and reset their password.",
            "Users can register.|Users can log in.|Users can reset their password.",
        ),
        (
            "Coaches pick the squad and players confirm availability.",
            "Coaches pick the squad.|Players confirm availability.",
        ),
        (
            "The router shall use WPA3 and shall not expose Telnet.",
            "The router shall use WPA3.|The router shall not expose Telnet.",
        ),
        (
            "When a policy lapses, the system emails the holder and stops the debit.",
            "When a policy lapses, the system emails the holder.|When a policy lapses, the system stops the debit.",
        ),
    ],
)
def test_each_action_gets_its_subject_and_condition(sentence, parts):
    assert split(sentence) == parts.split("|")


@pytest.mark.parametrize(
    "sentence",
    [
        "Applicants must accept the terms and conditions.",
        "Customers can choose click and collect at checkout.",
        "Teachers and parents can view grades.",
        "Guests must not edit posts and delete comments.",
        "The app locks the card and emails the holder if the PIN is wrong.",
        "The app must send the invoice and print the label within 2 s.",
        "Editors can open a story and publish it.",
        "Show the orders that are late and customers have paid for.",
        'The button reads "save and send the form".',
        "It has to scale and be really responsive.",
        "Admins manage users and user groups in bulk.",
        "A claim atomically removes and returns one voucher.",
        "The app removes and returns one voucher atomically.",
        "Admins will have full access whereas teachers and assistants will have less.",
        "Users must be able to trigger process cleanup and retry counter reset.",
    ],
)
def test_in_doubt_the_sentence_stays_whole(sentence):
    assert split(sentence) == [sentence]


def test_a_user_story_becomes_a_requirement_and_a_reason():
    story = "As a driver, I want to see my next stop so that I am not late."
    assert unwrap_story(story) == ("A driver can see their next stop.", "they are not late")
