import pytest

from specbound.metrics.text.pii import pii_kinds, redact

PERSONAL = {
    "email": ["ana.silva@example.com", "j+ops@mail.example.co.uk", "o'neil@example.org", "kim [at] example [dot] com"],
    "phone": [
        "+44 20 7946 0958",
        "+1 (415) 555-0132",
        "+14155550132",
        "(415) 555-0132",
        "415-555-0132",
        "415.555.0132",
        "415 555 0132",
        "020 7946 0958",
        "07700 900123",
        "06 39 98 12 34",
        "010-1234-5678",
        "+44\u00a020\u00a07946\n0958",
    ],
    "card_number": ["4111 1111 1111 1111", "5555-5555-5555-4444", "378282246310005", "3782 822463 10005"],
    "iban": ["DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432", "BE68 5390 0754 7034"],
    "national_id": ["078-05-1120", "QQ 12 34 56 C", "123.456.789-09", "900101-1234567"],
    "ip_address": ["203.0.113.42", "2001:db8:85a3::8a2e:370:7334"],
    "street_address": ["221B Baker Street", "350 W 5th Avenue", "12 rue de Rivoli", "Hauptstraße 5", "PO Box 118"],
}


@pytest.mark.parametrize(("kind", "value"), [(kind, value) for kind, values in PERSONAL.items() for value in values])
@pytest.mark.parametrize("frame", ["Use {}.", "{} for now", "Ours ({}), then", "to='{}'"])
def test_a_value_is_named_and_removed_whole(kind, value, frame):
    assert pii_kinds(frame.format(value)) == [kind]
    assert redact(frame.format(value)) == frame.format(f"[{kind}]")


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("Call me on 555 0132.", "Call me on [phone]."),
        ("Phone: 4155550132", "Phone: [phone]"),
        ("Her passport number is X1234567.", "Her passport number is [national_id]."),
        ("a@example.com/b@example.com...c@example.com", "[email]/[email]...[email]"),
        ("SSN 078051120", "SSN [national_id]"),
        ("A patient born on 3 March 1984 asked.", "A patient born on [date_of_birth] asked."),
        ("DOB: 1984-03-03", "DOB: [date_of_birth]"),
        ("Mail a@example.com or +44 20 7946 0958, not b@example.com", "Mail [email] or [phone], not [email]"),
    ],
)
def test_a_label_marks_a_value_that_has_no_shape_of_its_own(text, redacted):
    assert redact(text) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Users can reset their password by email. The link expires after 15 minutes.",
        "Store the phone number, passport number, date of birth and street address.",
        "Handle 1 000 000 000 rows, 10,000,000 users and +10 000 000 views.",
        "Call 10000000 times. Text 2500000 users.",
        "Release 2024-03-15, or call on 15.03.2024 at 10:30:00.",
        "Python 3.11.4, Chrome 120.0.6099.109 and version 10.2.0.45; see 3.2.1.4.",
        "Listen on 127.0.0.1:8080 or 0.0.0.0 in 10.0.0.0/8, with mask 255.255.255.0 and host 192.168.1.20.",
        "Tickets REQ-123-45-6789, CVE-2021-44228, ISBN 978-3-16-148410-0 and order 1234567890123456.",
        "Timestamp 1700000000000 and id 550e8400-e29b-41d4-a716-446655440000.",
        "Clone git@example.com:team/app.git, install react@18.2.0 and add logo@2x.png.",
        "Sync 2 Google Drive folders over a 2 way link.",
        "Meet ISO 27001 and RFC 3339 for 2019-2024; the budget is $250,000.",
    ],
)
def test_figures_versions_dates_and_ids_are_not_personal(text):
    assert pii_kinds(text) == []
    assert redact(text) == text
