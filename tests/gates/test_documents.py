"""Whole documents with every gate on: a good one is clean, and one fault gives its own finding."""

import pytest

from specbound.metrics.checking import check

INCIDENTS = {
    "request": "Design an incident severity framework with P1, P2, P3 only",
    "contract": {
        "context_pack": {
            "locked_decisions": ["Only P1, P2, P3 severities", "Only roles: IC, Comms Lead, On-call Engineer"]
        },
        "lexicon_lock": {"forbidden_terms": ["P0", "Scribe"], "allowed_terms": ["P1", "P2", "P3", "Eng Manager"]},
        "strict_lexicon": True,
        "completeness": True,
    },
    "text": """# Incident severity framework

## Severity
| Level | Criteria | Owner |
|---|---|---|
| P1 | Checkout is down, or p99 latency doubles | Incident Commander (IC) |
| P2 | One feature fails | On-call Engineer |
| P3 | A cosmetic fault | On-call Engineer |

## Roles
- **IC:** decides, and keeps the timeline.
- **Comms Lead:** writes every update.

## Steps
1. Page the On-call Engineer.
2. If nobody answers in 5 minutes, escalate to the Eng Manager.
3. Lead the call until the fault is gone.

## Message templates
> Hi all, we are looking into a fault in checkout.

## Assumptions and risks
- We assume one time zone.
- Too many faults may be called P1.
""",
}
LIBRARY = {
    "request": "Design a tool library for a community of 300 members",
    "evidence": [
        {"source": "requirement", "snippet": snippet}
        for snippet in (
            "Members can reserve a tool for up to 7 days.",
            "Members get an email reminder 1 day before the due date.",
            "Only volunteers can add tools.",
            "Search must answer in under 500 ms.",
            "Members must not see other members' loans.",
            "Photos are at most 5 MB.",
        )
    ],
    "contract": {
        "required_sections": ["Overview", "Data Flow", "Contracts/Interfaces", "Error Handling"],
        "forbidden_content": ["implementation code", "unverified performance claims", "sensitive content"],
        "non_goals": ["Online payment", "No mobile app"],
        "locked_decisions": ["Loans are stored in PostgreSQL 16"],
        "completeness": True,
    },
    "text": """# Tool library

## 1. Overview
The design has two parts, a web app and a worker, and serves 300 members. A member reserves a tool for at most a
week [1]. Fees are paid at the desk; there is no online payment and no mobile app.

## 2. Data flow
```mermaid
graph LR
Web --> API --> DB[(PostgreSQL)]
```
1. The API writes the loan to PostgreSQL 16. We considered MongoDB, but loans are relational.
2. The worker emails a reminder 24 hours before the loan is due [2].
3. A trigram index keeps search under 0.5 s [4].

## 3. Contracts / interfaces
| Endpoint | Who | Status |
|---|---|---|
| `POST /v1/tools` | Only volunteers add tools [3], with photos of up to 5 MB [6] | 201 |
| `GET /v1/loans` | A member sees only their own loans, never those of other members [5] | 200 |

## 4. Error handling
If two members reserve the same tool, the second gets a 409. Photos over 5 MB are rejected with HTTP 413 [6].
Passwords are hashed with Argon2id, and the SMTP password is read from `SMTP_PASSWORD`.

## Assumptions
- A reminder is tried 3 times.

## Risks
- Members may ask for a mobile app.
- Email may be slow, so reminders wait in a table.
""",
}


@pytest.mark.parametrize("given", [INCIDENTS, LIBRARY], ids=["plan", "design"])
def test_a_good_document_passes(given):
    report = check(**given)

    assert report.passed and len(report.findings) <= 1
    assert report.complete


@pytest.mark.parametrize(
    ("given", "good", "bad", "expected"),
    [
        (INCIDENTS, "| P3 |", "| P4 |", {"term-not-allowed"}),
        (INCIDENTS, "escalate to", "tell", {"domain-incomplete"}),
        (LIBRARY, "3. A trigram index keeps search under 0.5 s [4].\n", "", {"requirement-uncovered"}),
        (LIBRARY, "under 0.5 s", "under 5 s", {"unsupported-number"}),
        (LIBRARY, "read from `SMTP_PASSWORD`", "`made-up-77`", {"secret"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_change_is_found(given, good, bad, expected):
    report = check(**given | {"text": given["text"].replace(good, bad)})

    assert {finding.code for finding in report.errors} == expected
