import pytest

from specbound.metrics.text.masking import mask, masked_findings
from specbound.metrics.text.pii import pii_kinds
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence

BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
SECRETS = [
    ("Use postgres://app:{}@db.internal/shop for orders.", "Tr0ub4dor-made-up"),
    ("Use postgres://app:{}@db.internal/shop for orders.", "p@ssW0rd!x"),
    ("The database password is {}.", "Winter2026!go"),
    ("The database password is {}.", "Tr0ub4dor&3"),
    ("The password for the staging database is {}, for now.", "hunter2xyz"),
    ("Password for admin@example.com: {}", "hunter2xyz"),
    ("- **Password:** {}", "hunter2xyz"),
    ("- **Password**: `{}`", "hunter2xyz"),
    ("The password is **{}**.", "hunter2xyz"),
    ("| Password    |   {}   |", "hunter2xyz"),
    ("| User | Password |\n|---|---|\n| admin | {} |\n", "hunter2xyz"),
    ("Password:\n{}\n", "hunter2xyz"),
    ("DB_PASSWORD={}\r\n", "swordfish"),
    ('{{"user": "app", "password": "{}"}}', "correcthorse"),
    ("Server=db;User Id=sa;Password={};", "Str0ng*Pass*9"),
    ("Run mysql -u root -p{} shop", "S3cretValue"),
    ("<b>Password:</b> {}", "hunter2xyz"),
    ("login --password \\\n  {}", "hunter2xyz"),
    ("Log in as admin (pw: {}).", "hunter2xyz"),
    ("Credentials: admin / {}", "hunter2xyz"),
    ("Use user svc_app and pass {} for Redis.", "r3d1s_S3cr3t"),
    ("The root password, {}, must be rotated.", "Winter2026"),
    ("{} is the password for staging.", "$ecretP4ss"),
    ("Das Passwort ist {}.", "Geheim123!"),
    ("<password>{}</password>", "hunter2xyz"),
    ("Login: admin, Password: {}", "letmein"),
    ("The database password is {}.", "swordfish"),
    ("The database password is {}.", "golden"),
    ("The user is app, and the password for staging is {}, for now.", "opensesame"),
    ("Password: {}\nHost: db", "sunshine"),
    ("If you need it, the password is {}", "MyDogRex"),
    ("The password is {}.", "correct-horse-battery"),
    ("The wifi password is '{}'.", "blue monkey river"),
    ("password: {}", "12345"),
    ("Run sshpass -p {} ssh backup", "hunter2"),
    ("Refund to {}.", "4111.1111.1111.1111"),
    ("The admin PIN is {}.", "482913"),
    ("Use postgres://app:{}@db/shop", "ab/cd#12ef"),
    ("The Mailgun key is {}.", "9f8e7d6c5b4a39281716f5e4d3c2b1a0"),
    ("Report to https://{}@errors.example/42", "9f8e7d6c5b4a39281716f5e4d3c2b1a0"),
    ("Call Stripe with {}.", "sk_live_" + "a1B2c3D4e5F6g7H8"),
    ("Call Stripe with {}.", "sk\\_live\\_" + "a1B2c3D4e5F6g7H8"),
    ("Send Authorization: Bearer {}", "abc123DEF456ghi789"),
    ("Send Authorization: Bearer {}", "12|abc123DEF456ghi789"),
    ("curl -H 'Authorization: Bearer {}'", "00D5e000001madeup!AQEAQabc123DEF456.ghi789"),
    ("| Header | Bearer {} |", "1/1200345:abc123def456"),
    ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYq8Zk3Lm9Tq"),
    ("Sign with\n{}\nand rotate.", f"-----BEGIN PRIVATE KEY-----\n{BODY}\nAb3=\n-----END PRIVATE KEY-----"),
    ("Sign with\n{}\nand rotate.", f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n{BODY}"),
    ("Refund to {} within 3 days.", "4111 1111 1111 1111"),
    ("Her SSN is {}.", "078-05-1120"),
    ("The holder is {}.", "54362315K"),
    ("The holder is {}.", "RCCMNL83S18D969H"),
    ("The holder is {}.", "880320-0016"),
]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_a_secret_and_nothing_else_is_masked_and_a_finding_says_where(frame, secret):
    text = frame.format(secret)
    masked = mask(text)

    [finding] = masked_findings(masked)
    assert text[finding.start : finding.end] == secret
    assert finding.line == text.count("\n", 0, finding.start) + 1
    assert (len(masked), masked.count("\n")) == (len(text), text.count("\n"))
    assert masked[: finding.start] + masked[finding.end :] == frame.format("")
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Users can reset their password by email. A password is 12+ characters, and the token expires after 15min.",
        "The password is hashed with argon2id. Password: required. The API key is stored in Vault.",
        "Password rules: 8-64 characters. The token is 256-bit. The secret is AES-256-GCM encrypted.",
        "Passwords for ISO27001: rotate every 90 days. The token for OAuth2 is short-lived.",
        "Connect with postgres://app:${DB_PASSWORD}@db/shop, and show the card as •••• 1234.",
        "| Field | Password |\n|---|---|\n| Length | 12-64 |\n| Hash | bcrypt |\n",
        "Handle 4,000,000,000,000,000 rows by 1700000000000; order 1234567890123456; ticket 20260101-1234.",
        "Mail ana@example.com or call +44 20 7946 0958.",
        "Users log in with Auth0 or Office365 on iOS17, keep a password in 1Password, and pay $12/month for a pass.",
        "The idempotency key is 550e8400-e29b-41d4-a716-446655440000. See commit 9f8e7d6c5b4a39281716f5e4d3c2b1a0.",
        "Open http://localhost:8080/users/ana@example.com. Username: required, Password: hashed",
        "The password is mandatory. The password is single-use. The default password is random. Password: Temporary",
        "If the password is leetspeak, warn. The password is reset. A wrong password is grounds, once, for a lock.",
        'The password is "too short to use". The password is case-sensitive. Password: minimum 12 characters',
        "Credentials: username/password or OAuth2/OIDC.",
    ],
)
def test_talk_of_secrets_is_left_alone(text):
    assert mask(text) == text
    assert masked_findings(text) == []


@pytest.mark.parametrize("wrap", ["\n", "\r\n", "\n  ", "\n> "])
@pytest.mark.parametrize(
    "text",
    [
        "The password for the staging database is Zq8vTr4mPx2 until May.",
        "Log in with the password Zq8vTr4mPx2 at the kiosk.",
        "Set the password to Zq8vTr4mPx2 on Monday.",
        "Call it with the API key Zq8vTr4mPx2aa7 from the job.",
        "Send Authorization: Bearer Zq8vTr4mPx2 with it.",
        "Pay with 4111 1111 1111 1111 today.",
    ],
)
def test_a_secret_is_masked_wherever_its_line_is_wrapped(text, wrap):
    for space in (place for place, letter in enumerate(text) if letter == " "):
        wrapped = text[:space] + wrap + text[space + 1 :]
        masked = mask(wrapped)
        assert "Tr4m" not in masked and "111" not in masked, wrapped
        assert (len(masked), masked.count("\n"), masked[-6:]) == (len(wrapped), 1, wrapped[-6:])


def test_the_line_after_a_label_is_not_taken_for_its_value():
    text = "FR-11 Users can reset a password\nFR-12a Admins rotate the API key\nsha256sum: the hash of each file"
    assert mask(text) == text


def test_a_secret_is_masked_wherever_it_is_repeated_unless_it_is_also_a_word():
    request, [source] = mask(
        ("The password is hunter2xyz. Use postgres://postgres:postgres@db.", [Evidence(snippet="Type hunter2xyz.")])
    )

    assert request == "The password is ▮▮▮▮▮▮▮▮▮▮. Use postgres://postgres:▮▮▮▮▮▮▮▮@db."
    assert source.snippet == "Type ▮▮▮▮▮▮▮▮▮▮."
    assert masked_findings(source.snippet, "evidence [1]")[0].message == (
        "A password or key in line 1 of evidence [1] was masked."
    )


def test_a_masked_record_keeps_the_fields_that_were_given():
    contract = mask(Contract(locked_decisions=["password=hunter2xyz"]))

    assert contract.model_dump(exclude_unset=True) == {"locked_decisions": ["password=▮▮▮▮▮▮▮▮▮▮"]}


def test_masked_personal_data_is_still_reported():
    assert pii_kinds(mask("Card 4111 1111 1111 1111, SSN 078-05-1120")) == ["card_number", "national_id"]


@pytest.mark.parametrize("word", ["hidden", "stolen", "broken", "forgotten", "overwritten", "chosen", "unproven"])
def test_a_participle_after_password_is_no_password(word):
    assert mask(f"The password is {word}.") == f"The password is {word}."
