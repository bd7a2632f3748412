import textwrap

import pytest

from specbound.program.reading.segmenting import segment
from tests.requirements.support import finalize, functional

SENTENCES = [
    "Drivers can photograph a damaged parcel before they hand it to the Recipient at the door.",
    "The depot must keep each photograph for at most 30 days, e.g. for insurance claims.",
    "Uploads are limited to 1.5 GB per driver and are checked by the Fleet Office every night.",
]


def content(text):
    return [passage.text for passage in segment(text) if passage.is_readable]


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize("width", range(40, 100, 3))
def test_hard_wraps_change_nothing(width, ending):
    assert content(ending.join(textwrap.wrap(" ".join(SENTENCES), width))) == SENTENCES


def test_a_page_header_inside_a_sentence_is_left_out_of_the_item():
    header = "\n\nParcel App Specification\nPage {} of 9\n\n"
    text = f"{SENTENCES[0]}{header.format(1)}The depot must keep each photograph for{header.format(2)}at most 30 days."
    last = finalize(text).statements[-1]

    assert content(text) == [SENTENCES[0], "The depot must keep each photograph for at most 30 days."]
    assert [(one.value, one.comparator) for one in last.quantities] == [(30 * 86_400_000, "<=")]


def test_greetings_signatures_and_code_ask_for_nothing():
    text = "Subject: Parcel photos\n\nHi all,\n\nDrivers can add photos.\n\n```\nmust = 1\n```\n\nThanks,\nDepot lead\n"
    assert content(text) == ["Drivers can add photos."]
    assert finalize(text).requirements.title == "Parcel photos requirements"


@pytest.mark.parametrize(
    "text",
    ["# Users can export", "```\nUsers can export\n```", "Date: Users can export", "Thanks!\nAlso Users can export"],
)
def test_a_request_is_not_mistaken_for_an_aside(text):
    [found] = content(text)
    assert found.endswith("Users can export")


def test_a_wish_after_the_sign_off_is_no_signature():
    mail = "Drivers can add photos.\n\nThanks,\nHead of the depot\nSend a reminder every week\n"
    assert content(mail) == ["Drivers can add photos.", "Send a reminder every week"]


def test_numbered_clauses_in_one_paragraph_keep_their_numbers():
    passages = segment("It has two duties. 3.2.1 It shall send. 3.2.2 It shall receive.")
    assert [(one.label, one.text) for one in passages[1:]] == [
        ("3.2.1", "It shall send."),
        ("3.2.2", "It shall receive."),
    ]


def test_a_bare_list_is_one_statement_for_each_line():
    assert content("add a recipe\nsearch by ingredient\nprint a list") == [
        "add a recipe",
        "search by ingredient",
        "print a list",
    ]


def test_a_lead_in_is_part_of_each_entry_so_its_not_is_kept():
    result = finalize("Guests must not:\n- Delete comments\n- Edit posts\n\nAdmins can ban users.")
    assert functional(result) == [
        "Guests must not delete comments",
        "Guests must not edit posts",
        "Admins can ban users.",
    ]
    assert result.statements[0].used_by == ["FR-1", "FR-2"]


def test_an_exclusion_reaches_subsections_and_ends_with_its_list():
    text = "# Shop\n## Out of scope\n### Payments\n- Gift cards\n\nCustomers can return an order.\n"
    result = finalize(text)
    assert (result.requirements.non_goals, functional(result)) == (["Gift cards"], ["Customers can return an order."])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("CC-01 Users can pay.\nCC-02 Users can vote.", ["CC-01", "CC-02"]),
        ("R1. Users can pay.\n[SRS 02] Users can vote.", ["R1", "SRS 02"]),
        ("2.1 Users can pay.\n- 2.1.1 the app shall print.", ["2.1", "2.1.1"]),
        ("- S3: files go here.\n- AES-256 Encryption is required.\n- 1.5 GB is the limit.", [None] * 3),
        ("| Id | Need | Priority |\n|--|--|--|\n| U-1 | Users can pay | High |", ["U-1"]),
    ],
)
def test_ids_are_told_from_names(text, labels):
    assert [passage.label for passage in segment(text) if passage.is_readable] == labels


def test_a_backlog_rows_other_columns_give_only_its_rationale():
    text = "- B-1: Users can export notes. (Priority: Low)\n  > Owner: Sales\n  > Rationale: Auditors ask for them."
    [item] = finalize(text).requirements.functional_requirements
    assert (item.id, item.priority, item.rationale) == ("B-1", "low", "Auditors ask for them.")


def test_turns_have_their_speaker_and_roles_do_not():
    talk = "Lead: Can we pause a plan?\nEngineer: For how long?\nLead: OK, up to 3 months."
    assert [(one.speaker, one.text) for one in segment(talk)][-1] == ("Lead", "OK, up to 3 months.")
    roles = "Admin: can ban users\nGuest: can read posts\nAdmin: can pin posts"
    assert content(roles) == roles.splitlines()


def test_a_section_named_like_a_part_of_a_template_may_be_a_feature():
    text = "## Attachments\n- Users can attach a file\n- At most 10 MB\n- mock.png"
    assert [item.text for item in finalize(text).items][:2] == ["Users can attach a file", "At most 10 MB"]


def test_criteria_after_several_requirements_belong_to_none_of_them():
    text = "## Needs\n- R-1: Users can pay.\n- R-2: Users can vote.\n## Acceptance criteria\n- A receipt is sent."
    assert content(text)[-1] == "A receipt is sent."


def test_a_cell_that_announces_a_list_ends_with_its_row():
    text = "| ID | Requirement |\n|--|--|\n| R1 | It shall hold:<br>1. Name<br>2. Age |\n| R2 | It shall print. |"
    assert content(text) == ["It shall hold: Name; Age", "It shall print."]


def test_a_lead_in_needs_no_colon():
    assert content("Guests must not\n- delete posts\n- edit posts")[-1] == "Guests must not edit posts"
    assert content("R-1: Users shall be able to\n- pay\n- vote") == ["Users shall be able to pay; vote"]


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\r\n", " "])
@pytest.mark.parametrize("marks", ["**{}.**", "*{}*.", "__{}.__"])
def test_a_heading_may_run_into_its_paragraph(marks, gap):
    sections = {"Problem": "The ladders go missing.", "Not wanted": "Fines.", "Must have": "Members can borrow a tool."}
    result = finalize(gap.join(f"{marks.format(name)} {text}" for name, text in sections.items()))

    assert [(one.kind, one.text) for one in result.items] == [
        ("non_goal", "Fines."),
        ("functional", "Members can borrow a tool."),
    ]
    assert result.items[1].priority == "high"


def test_a_remark_on_a_heading_can_leave_its_section_out():
    result = finalize("## Loans\n- Members can renew a loan.\n## Ideas (future releases)\n- Members can rate a tool.")
    assert [one.kind for one in result.items] == ["functional", "non_goal"]


def test_a_run_in_section_ends_with_its_paragraph():
    result = finalize("**Out of scope.** Fines.\n\nMembers can renew a loan.\n\n- Staff can add a tool.")
    assert [one.kind for one in result.items] == ["non_goal", "functional", "functional"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **Loans.** Members can borrow a tool.", ["Loans: Members can borrow a tool."]),
        ("Goal: Members can borrow a tool.", ["Members can borrow a tool."]),
        ("Performance: under 2 s.", ["Performance: under 2 s."]),
        ("Rejected: The claim goes back to its author.", ["Rejected: The claim goes back to its author."]),
        ("**Encrypt backups.** Keep them for a year.", ["Encrypt backups.", "Keep them for a year."]),
        ("**No fines.** Members can renew.", ["No fines.", "Members can renew."]),
    ],
)
def test_an_opening_stays_where_the_statement_needs_it(text, expected):
    assert content(text) == expected


@pytest.mark.parametrize("form", ["{}:\n\n- {}\n", "- {}:\n  - {}\n", "**{}:**\n- {}\n"])
@pytest.mark.parametrize(
    ("label", "kind", "priority"),
    [("Nice to have", "functional", "low"), ("Must have", "functional", "high"), ("Won't have", "non_goal", None)],
)
def test_a_tag_on_a_line_of_its_own_holds_for_its_list(form, label, kind, priority):
    text = "Members can reserve a tool.\n\n" + form.format(label, "Members can rate a tool.")
    last = finalize(text).items[-1]
    assert (last.kind, last.priority if priority else None) == (kind, priority)


def test_a_long_lead_in_that_only_announces_its_list_is_not_repeated():
    lead_in = "We asked around at the last open day and here is what people think that the new site should offer:"
    entries = ["Renewing a loan from a phone", "A calendar of the repair evenings"]
    assert content(f"{lead_in}\n- {entries[0]}\n- {entries[1]}\n")[1:] == entries


def test_a_long_lead_in_keeps_its_condition():
    lead_in = "When a tool comes back late, damaged or without one of its listed parts, the volunteer on duty must"
    assert content(f"{lead_in}:\n- write a note on the loan\n")[-1] == f"{lead_in} write a note on the loan"


@pytest.mark.parametrize(
    ("text", "last", "priority"),
    [
        ("Members can sort wishes into needs and extras (nice to haves).", "(nice to haves).", "medium"),
        ("Members can rate a tool (nice to have).", "a tool", "low"),
        ("## Extras (nice to haves)\n- Members can rate a tool.", "a tool.", "low"),
        ("Some further ideas came up (nice to haves):\n- Members can rate a tool.", "a tool.", "low"),
    ],
)
def test_a_tag_in_the_plural_holds_only_for_a_list(text, last, priority):
    item = finalize(text).items[-1]
    assert (item.text.endswith(last), item.priority) == (True, priority)


def test_a_clause_keeps_its_number_whatever_its_kind():
    tender = (
        "4.1 Residents shall be able to book a collection.\n\n4.2 The service shall comply with the GDPR.\n\n"
        "4.3 Payments shall go through the council's existing Stripe account.\n"
    )
    first = finalize(tender)
    assert [one.id for one in first.items] == ["FR-4.1", "CON-4.2", "DEP-4.3"]
    assert [one.id for one in finalize(tender, previous=first).items] == ["FR-4.1", "CON-4.2", "DEP-4.3"]
