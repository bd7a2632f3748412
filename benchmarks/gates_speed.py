"""Times `check` with every gate on: python benchmarks/gates_speed.py"""

import os
import statistics
import subprocess
import sys
import time

from markdown_it import MarkdownIt

from specbound.metrics.checking import check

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


def document(size: int) -> str:
    text, part = OPENING, 0
    while len(text) < size:
        index = part % len(THINGS)
        part += 1
        text += SECTION.format(part=part, thing=THINGS[index], seconds=index + 2, cited=index + 1, retries=index + 2)
    return text


def run(text: str) -> float:
    started = time.process_time()
    report = check(text, CONTRACT, evidence=EVIDENCE, request="Design a booking tool for a dental clinic")
    spent = time.process_time() - started
    assert report.passed, report.errors
    return spent * 1000


def parse_only(text: str) -> float:
    """A yardstick for the machine: the Markdown parser with no gate."""
    parser, started = MarkdownIt("commonmark").enable("table"), time.process_time()
    parser.parse(text)
    return (time.process_time() - started) * 1000


def cold_start() -> float:
    code = "import specbound; specbound.check('It waits 30 s [1].', evidence=['It waits 30 s.'], request='Plan it')"
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-c", code], check=True)
    return (sum(os.times()[2:4]) - before) * 1000


def main() -> None:
    small, large = document(10_000), document(100_000)
    run(small)
    rounds = [(run(small), run(large)) for _ in range(15)]
    short, long = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"10 kB: {short:.1f} ms; 100 kB: {long:.0f} ms, {long / short:.1f} times that (CPU time, median of 15)")
    print(f"markdown-it-py alone on the 10 kB: {statistics.median(parse_only(small) for _ in range(15)):.1f} ms")
    print(f"first report, new process: {statistics.median(cold_start() for _ in range(5)):.0f} ms (CPU, median of 5)")


if __name__ == "__main__":
    main()
