"""Runs the gates on a document."""

import inspect
import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeAlias

from specbound.metrics.gates.catalogue import BY_REVIEW, BY_WORDING, GATES
from specbound.metrics.gates.context import CannotJudge, CheckContext, GateFault
from specbound.metrics.gates.ignore_comments import is_silenced
from specbound.metrics.gates.json_format import load_json, wants_json
from specbound.metrics.gates.satisfiable import ensure_satisfiable
from specbound.metrics.gates.unchecked import not_checked
from specbound.metrics.text.blocks import line_starts
from specbound.metrics.text.document import MAX_CHARACTERS, Document
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.report import Finding, Report, Skipped

if TYPE_CHECKING:
    from specbound.metrics.review.review import Review

__all__ = ["CODES", "CustomGate", "check", "code_of", "ensure_satisfiable"]

CODES = (*GATES, *BY_REVIEW)
CustomGate: TypeAlias = Callable[..., Iterable[Finding | Skipped | str] | Finding | Skipped | str | None]


def check(
    text: str,
    contract: Contract | Mapping[str, Any] | None = None,
    *,
    evidence: Iterable[Evidence | Mapping[str, Any] | str] | None = None,
    request: str | None = None,
    select: Iterable[str] | None = None,
    gates: Iterable[CustomGate] = (),
    rendered: Sequence[tuple[int, int]] = (),
    meaning: bool = True,
    review: "Review | None" = None,
    numbered: int | None = None,
    brief: str = "",
    by_model: bool = False,
) -> Report:
    """Report every fault of a document, in the order of the text.

    `select` narrows the gates to the codes named. `gates` are your own functions; `docs/contracts.md` shows one.
    `rendered` holds the spans that code wrote from the record: they cover nothing, leak nothing and need no citation.
    A `review` has the last word on what words mean. With none, the small models judge `meaning`. Only the first
    `numbered` pieces of evidence were numbered for the author, and `brief` is the text that its requirements are from.
    A text `by_model` can silence nothing.
    """
    if not isinstance(text, str) or not isinstance(request, str | None):
        raise SpecboundError("The document and the request must be strings; read or decode them first.")
    terms = as_contract(contract)
    ensure_satisfiable(terms)
    own = [(code_of(gate), gate) for gate in gates]
    named = _selection(select, [*CODES, *(code for code, _ in own)])
    sources = as_evidence(evidence)
    if max(_length([request or ""]), _length(source.snippet for source in sources)) > 5 * MAX_CHARACTERS:
        raise SpecboundError(
            f"The evidence or request is over {5 * MAX_CHARACTERS:,} characters; give only what is cited."
        )
    document, count = _read(text, terms, sources, numbered != 0), len(sources) if numbered is None else numbered
    asked = (request or "").strip()
    context = CheckContext(
        document, terms, sources, asked, count, brief, rendered, named, meaning, bool(review), by_model
    )
    faults, skipped, reviewed = list(_run_shipped(context)), list[Skipped](), False
    if review:
        ruled, skipped, reviewed = review.of(context, [one for one in faults if one.is_doubt])
        faults = [one for one in faults if not one.is_doubt] + ruled
    results: list[Finding | Skipped] = [*skipped]
    for fault in (one for one in faults if one.severity):
        if not by_model and is_silenced(context, fault):
            results.append(Skipped(code=fault.code, reason=f"A comment in the document silences this: {fault.message}"))
        else:
            results.append(fault.finding())
    results += not_checked(context)
    results += [result for code, gate in own if context.runs(code) for result in _run_own(code, gate, context)]
    findings = _tidy(context, [result for result in results if isinstance(result, Finding)])
    skipped = [result for result in results if isinstance(result, Skipped)]
    return Report(findings=findings, skipped=skipped, reviewed=reviewed)


def _length(texts: Iterable[str]) -> int:
    return sum(len(without_embedded_files(text)) for text in texts)


def _run_shipped(context: CheckContext) -> Iterator[GateFault]:
    for code, gate in GATES.items():
        if gate is not not_checked and context.runs(code):
            try:
                yield from (
                    replace(one, code=code, is_doubt=one.is_doubt or code in BY_WORDING) for one in gate(context)
                )
            except CannotJudge as error:
                if not context.has_reviewer:
                    context.unjudged.append((code, str(error)))


def _read(text: str, contract: Contract, evidence: list[Evidence], is_numbered: bool) -> Document:
    is_json = wants_json(contract) and len(text) <= MAX_CHARACTERS
    if is_json:
        try:
            load_json(text)
        except json.JSONDecodeError:
            is_json = False
    return Document(text, is_json=is_json, evidence=evidence, is_numbered=is_numbered)


def _selection(select: Iterable[str] | None, known: list[str]) -> frozenset[str]:
    codes = select.split(",") if isinstance(select, str) else select or ()
    named = frozenset(filter(None, (code.strip().lower() for code in codes)))
    for code in sorted(named.difference(known)):
        nearest = get_close_matches(code, known, n=1, cutoff=0)[0]
        raise SpecboundError(f"There is no gate {code!r}; the nearest code is {nearest!r}.")
    return named


def code_of(gate: CustomGate) -> str:
    if not callable(gate):
        raise SpecboundError(f"A gate must be a function, and {gate!r} is none; to choose among codes, use select.")
    name: str = getattr(getattr(gate, "func", gate), "__name__", type(gate).__name__)
    return name.strip("_<>").replace("_", "-").lower()


def _run_own(code: str, gate: CustomGate, context: CheckContext) -> Iterator[Finding | Skipped]:
    """Call a user's gate with the arguments that it names."""
    text = context.document.text
    offered = {"text": text} | {
        name: getattr(context, name) for name in ("document", "contract", "evidence", "request")
    }
    parameters = inspect.signature(gate).parameters
    try:
        returned = gate(**{name: offered[name] for name in parameters if name in offered})
        is_single = isinstance(returned, str | Finding | Skipped) or not isinstance(returned, Iterable)
        results: list[Any] = [] if returned is None else [returned] if is_single else list(returned)
    except Exception as error:
        raise SpecboundError(
            f"The gate {code!r} failed with {error!r}; fix it. Its parameters may be {', '.join(offered)}."
        ) from error
    for result in results:
        if not isinstance(result, str | Finding | Skipped):
            raise SpecboundError(f"The gate {code!r} gave {result!r}; give a Finding or a message for each fault.")
        if isinstance(result, Finding) and not 0 <= result.start <= result.end <= len(text):
            raise SpecboundError(f"The gate {code!r} gave a span outside the text; use offsets into `text`.")
        yield Finding(code=code, message=result) if isinstance(result, str) else result


def _tidy(context: CheckContext, findings: list[Finding]) -> list[Finding]:
    """Order the findings, give each its line and section, and drop those that say the same of the same words."""
    if not findings:
        return []
    starts = line_starts(context.document.text)
    taken = {(one.start, one.end) for one in findings if one.code != "forbidden-content" and one.severity == "error"}
    unique = {
        (one.start, one.end, one.code, one.message): one
        for one in findings
        if one.code != "forbidden-content" or (one.start, one.end) not in taken
    }
    return [
        one.model_copy(update={"line": bisect_right(starts, one.start), "section": _section_of(context, one)})
        for one in sorted(unique.values(), key=lambda one: one.start)
    ]


def _section_of(context: CheckContext, finding: Finding) -> str | None:
    """The title of the required section that holds the finding, or else of the nearest."""
    sections = context.document.sections_at(finding.start)
    if finding.section or not finding.end or not sections:
        return finding.section
    return next((one for one in sections if one.heading in context.required_headings), sections[0]).title
