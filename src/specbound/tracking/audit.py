"""What the stored traces say about gates, repairs and cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, Literal

from pydantic import Field, ValidationError

from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.usage import Usage
from specbound.tracking import outbox
from specbound.tracking.store import experiment_id, is_empty, open_store

_PAGE = 500
_NO_DRAFT = ["bad-reply"]
_KEY = "specbound.digest."
# A tracking server cuts longer metadata values without a word.
_PIECE_CHARACTERS = 250


class AttemptCodes(Record):
    """One attempt at a document, and the codes of the gates that it failed."""

    step: str
    errors: list[str]


class JobCodes(Record):
    """What an audit reads of a job. It sits in the trace's metadata, so an audit loads no spans."""

    format_version: Literal[1] = 1
    outcome: str
    findings: list[str]
    attempts: list[AttemptCodes]
    usage: Usage

    def as_metadata(self) -> dict[str, str]:
        text = self.model_dump_json(exclude_none=True)
        starts = range(0, len(text), _PIECE_CHARACTERS)
        return {f"{_KEY}{number:03}": text[start : start + _PIECE_CHARACTERS] for number, start in enumerate(starts)}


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
    jobs = (codes_in(trace.info.trace_metadata) for trace in stored_traces())
    return summed(islice(filter(None, jobs), last))


def summed(jobs: Iterable[JobCodes]) -> Audit:
    outcomes, findings, usage = Counter[str](), Counter[str](), Usage()
    gates: dict[str, GateCount] = defaultdict(GateCount)
    repairs: dict[str, dict[str, RepairCount]] = defaultdict(lambda: defaultdict(RepairCount))
    for job in jobs:
        outcomes[job.outcome] += 1
        findings.update(job.findings)
        for stage, spend in job.usage.stages.items():
            usage.record(stage, spend)
        drafts = [attempt for attempt in job.attempts if attempt.errors != _NO_DRAFT] or job.attempts
        for code in {code for attempt in job.attempts for code in attempt.errors}:
            gates[code].jobs += 1
            gates[code].to_the_end += code in drafts[-1].errors
        for kind, code, mended in _repairs(job.attempts):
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


def _repairs(attempts: list[AttemptCodes]) -> Iterator[tuple[str, str, bool]]:
    """An unusable reply fixes nothing, and leaves the earlier faults for the next repair."""
    faults = attempts[0].errors if attempts else []
    for attempt in attempts[1:]:
        usable = attempt.errors != _NO_DRAFT
        yield from (
            (attempt.step.rstrip(" 0123456789"), code, usable and code not in attempt.errors) for code in faults
        )
        faults = attempt.errors if usable else faults


def codes_in(metadata: Mapping[str, str]) -> JobCodes | None:
    """None for a trace that something else wrote."""
    text = "".join(piece for key, piece in sorted(metadata.items()) if key.startswith(_KEY))
    try:
        return JobCodes.model_validate_json(text) if text else None
    except ValidationError:
        raise SpecboundError("A trace has a format that this version does not know. Upgrade specbound.") from None


def stored_traces() -> Iterator[Any]:
    """The traces of the chosen experiment, the latest first, with those that commands have left to be stored."""
    outbox.deliver()
    if is_empty():
        return
    with open_store() as client:
        search = partial(client.search_traces, locations=[experiment_id(client)], order_by=["timestamp_ms DESC"])
        token = None
        while True:
            yield from (page := search(max_results=_PAGE, page_token=token, include_spans=False))
            if not (token := page.token):
                return
