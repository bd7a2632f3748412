"""Runs the gates on a document."""

import inspect
import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeAlias

from specbound.metrics.gates.catalogue import GATES
from specbound.metrics.gates.json_format import load_json, wants_json
from specbound.metrics.gates.satisfiable import ensure_satisfiable
from specbound.metrics.gates.silencing import Silencer, silencers
from specbound.metrics.gates.subject import Ban, CannotJudge, Fault, Subject
from specbound.metrics.gates.unchecked import not_checked
from specbound.metrics.text.document import MAX_CHARACTERS, Document
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.report import Finding, Report, Skipped

if TYPE_CHECKING:
    from specbound.metrics.judge import Judge

__all__ = ["CODES", "Gate", "check", "code_of", "ensure_satisfiable", "parse"]

CODES = tuple(GATES)
Gate: TypeAlias = Callable[..., Iterable[Finding | Skipped | str] | Finding | Skipped | str | None]


def parse(text: str) -> Document:
    """Read Markdown into sections, blocks and sentences."""
    return Document(text)


def check(
    text: str,
    contract: Contract | Mapping[str, Any] | None = None,
    *,
    evidence: Iterable[Evidence | Mapping[str, Any] | str] | None = None,
    request: str | None = None,
    select: Iterable[str] | None = None,
    gates: Iterable[Gate] = (),
    rendered: Sequence[tuple[int, int]] = (),
    meaning: bool = True,
    judge: "Judge | None" = None,
    by_model: bool = False,
) -> Report:
    """Report every fault of a document, in the order of the text.

    `select` narrows the gates to the codes named. `gates` are your own functions; `docs/contracts.md` shows one.
    `rendered` holds the spans that code wrote from the record: they cover nothing, leak nothing and need no citation.
    The embedded models judge `meaning`, and a `judge` has the last word on it. A text `by_model` can silence nothing.
    """
    if not isinstance(text, str) or not isinstance(request, str | None):
        raise SpecboundError("The document and the request must be strings; read or decode them first.")
    terms = as_contract(contract)
    ensure_satisfiable(terms)
    own = [(code_of(gate), gate) for gate in gates]
    named = _selection(select, [*CODES, *(code for code, _ in own)])
    sources = as_evidence(evidence)
    if max(len(request or ""), sum(len(source.snippet) for source in sources)) > 5 * MAX_CHARACTERS:
        raise SpecboundError(
            f"The evidence or request is over {5 * MAX_CHARACTERS:,} characters; give only what is cited."
        )
    document, has_judge = _read(text, terms, sources), meaning and judge is not None
    subject = Subject(document, terms, sources, (request or "").strip(), rendered, named, meaning, has_judge)
    results = list(_run_shipped(subject, judge if meaning else None, [] if by_model else silencers(document)))
    results += [result for code, gate in own if subject.runs(code) for result in _run_own(code, gate, subject)]
    findings = _tidy(subject, [result for result in results if isinstance(result, Finding)])
    return Report(findings=findings, skipped=[result for result in results if isinstance(result, Skipped)])


def _run_shipped(subject: Subject, judge: "Judge | None", comments: list[Silencer]) -> Iterator[Finding | Skipped]:
    results: list[tuple[str, Fault | Ban | Skipped]] = []
    for code, gate in GATES.items():
        if gate is not not_checked and subject.runs(code):
            try:
                for result in gate(subject):
                    results.append((code, result))
            except CannotJudge as error:
                subject.unjudged.append((code, str(error)))
    faults = [(code, result) for code, result in results if isinstance(result, Fault)]
    if judge:
        from specbound.metrics.judge import heard  # Its masking is slow to import, and most checks have no judge.

        faults = list(heard(judge, subject, faults, [(code, ban) for code, ban in results if isinstance(ban, Ban)]))
    contradicted = {fault.span for code, fault in faults if code == "contradicted-claim"}
    for code, fault in faults:
        if code == "unsupported-claim" and fault.span in contradicted:
            continue
        if any(comment.silences(code, fault) for comment in comments):
            yield Skipped(code=code, reason=f"A comment in the document silences this: {fault.message}")
        else:
            yield fault.finding(code)
    yield from (result for _, result in results if isinstance(result, Skipped))
    yield from (one.finding("not-checked") if isinstance(one, Fault) else one for one in not_checked(subject))


def _read(text: str, contract: Contract, evidence: list[Evidence]) -> Document:
    is_json = wants_json(contract) and len(text) <= MAX_CHARACTERS
    if is_json:
        try:
            load_json(text)
        except json.JSONDecodeError:
            is_json = False
    return Document(text, is_json=is_json, evidence=evidence)


def _selection(select: Iterable[str] | None, known: list[str]) -> frozenset[str]:
    codes = select.split(",") if isinstance(select, str) else select or ()
    named = frozenset(filter(None, (code.strip().lower() for code in codes)))
    for code in sorted(named.difference(known)):
        nearest = get_close_matches(code, known, n=1, cutoff=0)[0]
        raise SpecboundError(f"There is no gate {code!r}; the nearest code is {nearest!r}.")
    return named


def code_of(gate: Gate) -> str:
    if not callable(gate):
        raise SpecboundError(f"A gate must be a function, and {gate!r} is none; to choose among codes, use select.")
    name: str = getattr(getattr(gate, "func", gate), "__name__", type(gate).__name__)
    return name.strip("_<>").replace("_", "-").lower()


def _run_own(code: str, gate: Gate, subject: Subject) -> Iterator[Finding | Skipped]:
    """Call a user's gate with the arguments that it names."""
    text = subject.document.text
    offered = {"text": text} | {
        name: getattr(subject, name) for name in ("document", "contract", "evidence", "request")
    }
    parameters = inspect.signature(gate).parameters
    try:
        returned = gate(**{name: offered[name] for name in parameters if name in offered})
        is_single = isinstance(returned, str | Finding | Skipped) or not isinstance(returned, Iterable)
        results: list[Any] = [] if returned is None else [returned] if is_single else list(returned)
    except Exception as error:
        raise SpecboundError(
            f"The gate {code!r} failed with {error!r}; mend it. Its parameters may be {', '.join(offered)}."
        ) from error
    for result in results:
        if not isinstance(result, str | Finding | Skipped):
            raise SpecboundError(f"The gate {code!r} gave {result!r}; give a Finding or a message for each fault.")
        if isinstance(result, Finding) and not 0 <= result.start <= result.end <= len(text):
            raise SpecboundError(f"The gate {code!r} gave a span outside the text; use offsets into `text`.")
        yield Finding(code=code, message=result) if isinstance(result, str) else result


def _tidy(subject: Subject, findings: list[Finding]) -> list[Finding]:
    """Order the findings, give each its line and section, and drop those that say the same of the same words."""
    if not findings:
        return []
    text = subject.document.text
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    taken = {(one.start, one.end) for one in findings if one.code != "forbidden-content" and one.severity == "error"}
    unique = {
        (one.start, one.end, one.code, one.message): one
        for one in findings
        if one.code != "forbidden-content" or (one.start, one.end) not in taken
    }
    return [
        one.model_copy(update={"line": bisect_right(line_starts, one.start), "section": _section_of(subject, one)})
        for one in sorted(unique.values(), key=lambda one: one.start)
    ]


def _section_of(subject: Subject, finding: Finding) -> str | None:
    """The title of the required section that holds the finding, or else of the nearest."""
    sections = subject.document.sections
    index = bisect_right(sections, finding.start, key=lambda section: section.start)
    if finding.section or not finding.end or not index:
        return finding.section
    nearest = sections[index - 1]
    return next((one for one in nearest.lineage() if one.heading in subject.required_headings), nearest).title
