"""A design of any length that is dense with tables and figures, and a contract that turns on nearly every gate."""

THINGS = ["slot", "invoice", "reminder", "patient", "report", "room", "referral", "note", "waiting list", "receipt"]
EVIDENCE = [
    {"source": "requirement", "snippet": f"Staff can search each {thing} within {number} s."}
    for number, thing in enumerate(THINGS, 2)
]
CONTRACT = {
    "required_sections": ["Overview", "Steps", "Assumptions", "Risks"],
    "forbidden_terms": ["P0", "SEV0", "Scribe", "Incident Liaison"],
    "allowed_terms": ["P1", "P2", "P3"],
    "strict_lexicon": True,
    "forbidden_content": ["implementation code", "unverified performance claims", "facts or figures without evidence"],
    "domain_terms": ["Component", "Interface"],
    "non_goals": ["Online payment", "No mobile app"],
    "locked_decisions": ["Bookings are stored in PostgreSQL", "Uploads are at most 10 MB"],
    "file_count": 0,
    "completeness": True,
}
OPENING = """# Clinic booking

## Overview
The desk books visits for patients. Online payment is out of scope.

## Steps
1. Build the search index.
2. Test it against the limits.

## Assumptions
- Every patient has a mobile number on file.

## Risks
- The index may fall behind, so a failed update is retried.
"""
SECTION = """
## Component {part}: the {thing} service
Staff can search each **{thing}** within {seconds} s [{cited}]. The service of part {part} keeps its index beside the
records, and rebuilds it from the change log whenever the two disagree. A caller that sends a stale version gets
HTTP 409, reads the record again and repeats its change.

| Operation | Behaviour |
|---|---|
| `GET /items` | Lists what matches the query, newest first |
| `POST /items` | Checks the input and writes it to PostgreSQL |

- Proposed: retry a failed update {retries} times.
- The audit trail records who changed the {thing}, and when.
"""


def document(size):
    text, part = OPENING, 0
    while len(text) < size:
        index = part % len(THINGS)
        part += 1
        text += SECTION.format(part=part, thing=THINGS[index], seconds=index + 2, cited=index + 1, retries=index + 2)
    return text
