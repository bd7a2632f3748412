"""What the stored traces say about gates, repairs and cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from pydantic import Field, ValidationError

from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.usage import Usage
from specbound.tracking import outbox
from specbound.tracking.digest import Digest, Step, digest_in
from specbound.tracking.store import experiment_id, is_empty, open_store

_PAGE = 500
_NO_DRAFT = ["bad-reply"]


class GateCount(Record):
    """The jobs in which a gate failed, and those whose last attempt still failed it."""

    jobs: int = 0
    to_the_end: int = 0


class RepairCount(Record):
    """How often a kind of repair met a gate's failure, and how often that gate passed afterwards."""

    tried: int = 0
    mended: int = 0


class Audit(Record):
    """Totals over jobs, the most frequent first. `repairs` is by kind of repair, then by gate."""

    format_version: Literal[1] = 1
    jobs: int = 0
    outcomes: dict[str, int] = Field(default_factory=dict)
    requirement_findings: dict[str, int] = Field(default_factory=dict)
    gates: dict[str, GateCount] = Field(default_factory=dict)
    repairs: dict[str, dict[str, RepairCount]] = Field(default_factory=dict)
    usage: Usage = Field(default_factory=Usage)


def audit_store(last: int) -> Audit:
    """Audit the latest jobs."""
    return summed(islice(_digests(min(last, _PAGE)), last))


def summed(digests: Iterable[Digest]) -> Audit:
    outcomes, findings, usage = Counter[str](), Counter[str](), Usage()
    gates: dict[str, GateCount] = defaultdict(GateCount)
    repairs: dict[str, dict[str, RepairCount]] = defaultdict(lambda: defaultdict(RepairCount))
    for digest in digests:
        outcomes[digest.outcome] += 1
        findings.update(digest.findings)
        for stage, spend in digest.usage.stages.items():
            usage.record(stage, spend)
        drafts = [attempt for attempt in digest.attempts if attempt.errors != _NO_DRAFT] or digest.attempts
        for code in {code for attempt in digest.attempts for code in attempt.errors}:
            gates[code].jobs += 1
            gates[code].to_the_end += code in drafts[-1].errors
        for kind, code, mended in _repairs(digest.attempts):
            repairs[kind][code].tried += 1
            repairs[kind][code].mended += mended
    return Audit(
        jobs=outcomes.total(),
        outcomes=dict(outcomes.most_common()),
        requirement_findings=dict(findings.most_common()),
        gates=dict(sorted(gates.items(), key=lambda entry: (-entry[1].jobs, entry[0]))),
        repairs={
            kind: dict(sorted(counts.items(), key=lambda entry: (-entry[1].tried, entry[0])))
            for kind, counts in sorted(repairs.items())
        },
        usage=usage,
    )


def _repairs(attempts: list[Step]) -> Iterator[tuple[str, str, bool]]:
    """An unusable reply mends nothing, and leaves the earlier faults for the next repair."""
    faults = attempts[0].errors if attempts else []
    for attempt in attempts[1:]:
        usable = attempt.errors != _NO_DRAFT
        yield from (
            (attempt.step.rstrip(" 0123456789"), code, usable and code not in attempt.errors) for code in faults
        )
        faults = attempt.errors if usable else faults


def _digests(page_size: int) -> Iterator[Digest]:
    outbox.deliver()
    if is_empty():
        return
    with open_store() as client:
        experiment, token = experiment_id(client), None
        while True:
            page = client.search_traces(
                locations=[experiment],
                max_results=page_size,
                order_by=["timestamp_ms DESC"],
                page_token=token,
                include_spans=False,
            )
            for trace in page:
                try:
                    yield from filter(None, [digest_in(trace.info.trace_metadata)])
                except ValidationError:
                    raise SpecboundError(
                        f"The trace {trace.info.trace_id} has a format that this version does not know. "
                        "Upgrade specbound."
                    ) from None
            if not (token := page.token):
                return
