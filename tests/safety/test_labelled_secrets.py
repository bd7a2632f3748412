"""A label or a shape makes a secret. Nearness to a word does not."""

from pathlib import Path

import pytest

import specbound
from specbound.metrics.text.masking import MASKED, mask, masked_findings
from specbound.metrics.text.secrets import find_secrets

RANDOM = "t4Nw8XcK2pHs6JvB9mQd"
ANY_LOOK = [
    "Harbour2031",
    "mary.jones41",
    "ROOT_2031",
    "P@55word.9",
    "Heron-Lake-52",
    "sunflower",
    "Yourk1ngdom",
    "48151623",
    "Shade2031",
    "Charles77",
    "2031autumn",
    "ADMIN-2031",
]
SETTINGS = [
    "SMTP_PASSWORD={}",
    "export PGPASSWORD='{}'",
    "Start it with `REDIS_PASS={} npm start`.",
    "DB_PASSWORD_PROD={} # rotate monthly",
    "spring.datasource.password={}",
    "[mail]\npassword = {}\nport = 25",
    "db:\n  password: {}\n  port: 5432",
    "environment:\n  - MYSQL_ROOT_PASSWORD={}\n",
    "environment:\r\n  POSTGRES_PASSWORD: {}  # local\r\n",
    "env:\n  - name: MAIL_PASSWORD\n    value: {}\n",
    '[{{"name": "MAIL_PASSWORD", "value": "{}"}}]',
    '<add key="SmtpPassword" value="{}" />',
    '<dbPassword encrypted="false">{}</dbPassword>',
    '{{"adminPassword":"{}"}}',
    'password: str = "{}"',
    'os.environ["DB_PASSWORD"] = "{}"',
    'user.setPassword("{}");',
    "ENV DB_PASSWORD {}",
    "Run `loader --db-password {} --fast`.",
    "image: db\npassword: ${{DB_PASSWORD:-{}}}",
    "password: |\n  {}\n",
    "CREATE USER app IDENTIFIED BY '{}';",
    "Server=db;Uid=app;Pwd={};Encrypt=yes",
    "https://desk.example/in?user=app&password={}&lang=en",
    "The admin password for staging:\n\n```text\n{}\n```\n",
    "## Database password\n\n~~~\n{}\n~~~",
    "| Host | Admin password | Port |\n|---|---|---|\n| mail | {} | 25 |",
    "Host | Password (staging)\n--- | ---\nmail | `{}`",
    "| **User** | **Password** |\n|:--|:--|\n| app | {} |",
    "| Variable | Meaning | Value |\n|---|---|---|\n| MAIL_PASSWORD | For the relay | {} |",
    "| Setting | Staging |\n|---|---|\n| Mail password | {} |",
    "host,user,password\nmail,app,{}\n",
    "host\tpassword\tport\nmail\t{}\t25\n",
    "|  |  |\n|---|---|\n| Host | Password |\n| mail | {} (until May) |",
    "<tr><th>Password</th><td>{}</td></tr>",
    "Password:\r\r```\r{}\r```",
    "Wifi password: {}",
    "Password:\t{}",
    "- __Password:__ {}",
    "user: app, pass: {}",
    "The password for the mail relay is {}.",
    "Kennwort: {}",
    "数据库密码：{}",
]
KEYS = [
    "CLIENT_SECRET={}",
    "apiKey: {}",
    "SECRET_KEY_BASE={}",
    "MAPS_KEY={}",
    "Our access token:\n```\n{}\n```",
    "| Service | API key |\n|---|---|\n| Maps | {} |",
    "X-Api-Key: {}",
    "## API key\n\n`{}`\n",
    "Here is the token that the depot should use, until May:\n\n```\n{}\n```",
    "| Host | Credentials |\n|---|---|\n| mail | admin / {} |",
    "Authorization: Token {}",
    "Use {} as the API key.",
    "Fetch https://files.example/a.pdf?X-Amz-Expires=60&X-Amz-Signature={}.",
    "See [the file](https://files.example/a?se=2031-01-01&sig={}&sp=r).",
    "https://maps.example/tiles?key={}&zoom=3",
]


def hidden(text):
    return [text[slice(*found.span())] for found in MASKED.finditer(mask(text))]


@pytest.mark.parametrize("frame", SETTINGS)
def test_a_labelled_password_is_masked_whatever_it_looks_like(frame):
    assert [hidden(frame.format(value)) for value in ANY_LOOK] == [[value] for value in ANY_LOOK]


@pytest.mark.parametrize("frame", KEYS)
def test_a_labelled_key_is_masked(frame):
    assert hidden(frame.format(RANDOM)) == [RANDOM]


@pytest.mark.parametrize(
    ("frame", "value"),
    [
        ("https://files.example/a?sig={}&sp=r", "t4Nw!8Xc.K2pHs"),
        ("The password was changed to {}.", "Harbour2031"),
        ("DB_PASSWORD={}", "mary.jones"),
        ("DB_PASSWORD={}", "mysecretpassword"),
        ("DB_PASSWORD={}", "1111"),
        ("DB_PASSWORD={}", "a;b&c,9"),
        ("DB_PASSWORD={}", "Running"),
        ('DB_PASSWORD="{}"', "is this the way"),
        ("db:\n  password: {}\n", "mountain"),
        ("db:\n  password: {}\n", "golden"),
        ("Password: {}", "golden"),
        ("| User | Password |\n|---|---|\n| app | {} |", "Spring"),
        ("| User | Password |\n|---|---|\n| app | {} |", "admin"),
        ("| User | Password |\n|---|---|\n| app | {} |", "otter-river"),
        ("DB_PASSWORD={}", "ab|cd12"),
        ("DB_PASSWORD={}", "Quay(2031)"),
        ("DB_PASSWORD={}", "Maxxxx99"),
        ("JWT_SECRET={}", "keyboardcat"),
        ("API_TOKEN={}", "7c9e6679-7425-40de-944b-e07fc1f90ae7"),
        ("Passphrase: {}", "amber goat window lamp"),
        ("Set the root password to {} first.", "Harbour2031"),
        ("Sign in as admin / {}.", "Harbour2031"),
        ("The password is\n{} on staging.", "Harbour2031"),
        ("Signing key:\n```\n{}\n```", f"{RANDOM}\n{RANDOM[::-1]}=="),
        ("Card number: {}", "4111111111111111"),
        ("Refund the order to {}.", "4111 1111 1111 1111"),
        ("Her number is {}.", "4111111111111111"),
        ("| Order | Card |\n|---|---|\n| 12 | {} |", "4111111111111111"),
        ("NHS number {}", "943 476 5919"),
    ],
)
def test_other_labelled_values_are_masked(frame, value):
    assert hidden(frame.format(value)) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "Sign in must work on Server2016 and Server2022 hosts.",
        "The password screen must open in Outlook2021.",
        "Sync the password to Office2021 clients.",
        "Undo the password change of commit 8c1d4e9a7f, and pass the audit for release v2.123.4-rc1.",
        f"The password page follows https://design.example/file/{RANDOM}/Password",
        f"The key screen is in the folder {RANDOM}.",
        "Login: Firefox120/Chrome121",
        "The NHS 2030-31 figures, and the passport 2029-2030 backlog.",
        "The scanner with IMEI 490154203237518 reads GTIN-13 4012345678901.",
        "Order number 4111111111111111 is late, as is meter no. 5555555555554444.",
        '{"tracking_id": "4111111111111111"}',
        "| Parcel | Weight |\n|---|---|\n| 4111111111111111 | 2 kg |",
        "Part number 123-45-6789 is out of stock.",
        f'{{"nextPageToken": "{RANDOM}", "public_key": "{RANDOM}"}}',
        f"GET /crossings?page_token={RANDOM}\nIdempotency-Key: {RANDOM}",
        "PASSWORD_MIN_LENGTH=12\nDB_PASSWORD_FILE=/run/secrets/db\nTOKEN_TTL=3600s\nPWD=/home/app",
        "DB_PASSWORD=${DB_PASSWORD}\nAPI_KEY=<your key>\nSMTP_PASSWORD=\nMAIL_PASSWORD=$MAIL_PW\nTOKEN=your-token-here",
        "connect(user=name, password=given)\ntoken = session.current\nif password == expected:",
        "interface Login {\n  password: string;\n  token: AccessToken;\n  secret: Optional[str]\n}",
        '{"password": "Must be at least 12 characters", "required": ["password", "email2"]}',
        "| Role | Password | Notes |\n|---|---|---|\n| Clerk | Required | None |\n| Guest | No | 12 characters |",
        "| Action | Reset password |\n|---|---|\n| Clerk | Allowed |\n| Guest | Own only |",
        "| Token | Use |\n|---|---|\n| blue-500 | Links |",
        "| Secret | Kept in |\n|---|---|\n| STRIPE_API_KEY | Vault |",
        "Rotate the password with:\n\n```\n./rotate.sh\n```",
        "| Step | Screen |\n|---|---|\n| Change password | Settings |",
        "Access token: JWT/RS256. Each token is ERC20-compatible.",
        "Forgot password:\n- Users get a link by email.",
        "Boarding pass: QR2031A. Bypass=enabled. Pass: 95%. The PIN is 6 digits.",
        "Pass --password to the loader, or --token and a name.",
    ],
)
def test_what_is_only_near_a_label_or_labelled_otherwise_stays(text):
    assert (hidden(text), find_secrets(text)) == ([], [])


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("The importer must connect with the password {}.", "Harbour2031", "Harbour2032"),
        ("The importer must connect with the password {}.", "Harbour2031", "Quay2031!"),
        ("Clerks must be able to refund the card {}.", "4111 1111 1111 1111", "5555 5555 5555 4444"),
    ],
)
def test_statements_that_differ_only_in_a_secret_stay_apart(frame, one, other):
    result = specbound.finalize("\n".join(frame.format(value) for value in (one, other, one)), model="none")

    assert [item.statements for item in result.items] == [["S1", "S3"], ["S2"]]
    assert result.items[0].text != result.items[1].text
    assert [finding.line for finding in result.findings if finding.code == "masked"] == [1, 2, 3]


def test_a_new_secret_is_not_masked_like_one_that_the_text_holds_already():
    lines = mask(mask("password=Harbour2031\n") + "password=Harbour2032\n").splitlines()

    assert len(set(lines)) == len(masked_findings("\n".join(lines))) == 2


def test_a_value_that_is_marked_harmless_stays_and_others_are_still_masked(job):
    Path("brief.md").write_text("The demo must accept the password Demo2031!\nSet SMTP_PASSWORD=Harbour2031 first.\n")
    done = job("run", "brief.md", "--assume", "--harmless", "Demo2031!", "--json")

    assert done.json["finalized"]["source"].startswith("The demo must accept the password Demo2031!\n")
    assert [one["line"] for one in done.json["finalized"]["findings"] if one["code"] == "masked"] == [2]
    assert (done.status, "Demo2031!" in Path("out/brief/design.md").read_text()) == (0, True)
    assert "Harbour2031" not in done.out


def test_a_harmless_card_number_holds_for_one_call_only():
    text = "The sandbox must accept the card 4111 1111 1111 1111."

    assert specbound.finalize(text, model="none", settings={"harmless": ["4111 1111 1111 1111"]}).source == text
    assert "4111" not in specbound.finalize(text, model="none").source
