"""Runs the gates on a document."""

import inspect
import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeAlias

from specbound.metrics.gates.catalogue import GATES
from specbound.metrics.gates.json_format import load_json, wants_json
from specbound.metrics.gates.satisfiable import ensure_satisfiable
from specbound.metrics.gates.subject import Fault, Subject
from specbound.metrics.text.document import MAX_CHARACTERS, Document
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.report import Finding, Report, Skipped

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
) -> Report:
    """Report every fault of a document, in the order of the text. No model is called.

    `select` narrows the gates to the codes named. `gates` are your own functions; `docs/contracts.md` shows one.
    `rendered` holds the spans that code wrote from the record: they cover nothing, leak nothing and need no citation.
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
    subject = Subject(_read(text, terms), terms, sources, (request or "").strip(), rendered, named)
    results = [
        result.finding(code) if isinstance(result, Fault) else result
        for code, gate in GATES.items()
        if code in named or not named
        for result in gate(subject)
    ]
    results += [result for code, gate in own if code in named or not named for result in _run_own(code, gate, subject)]
    findings = _tidy(subject, [result for result in results if isinstance(result, Finding)])
    return Report(findings=findings, skipped=[result for result in results if isinstance(result, Skipped)])


def _read(text: str, contract: Contract) -> Document:
    if wants_json(contract) and len(text) <= MAX_CHARACTERS:
        try:
            load_json(text)
        except json.JSONDecodeError:
            return Document(text)
        return Document(text, is_json=True)
    return Document(text)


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
    """Order the findings, give each its line, and drop those that say the same of the same words."""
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
        one.model_copy(update={"line": bisect_right(line_starts, one.start)})
        for one in sorted(unique.values(), key=lambda one: one.start)
    ]
