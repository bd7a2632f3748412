"""Holds anyone's design to a spec. Such a design cites little and adds much, so an error needs more than in ours."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from specbound.metrics import checking
from specbound.metrics.gates.exclusions import is_asserted, is_set_aside
from specbound.metrics.gates.subject import CannotJudge, Fault, Subject, quoted
from specbound.metrics.meaning.matching import likeness, links
from specbound.metrics.text.document import Document, Sentence
from specbound.metrics.text.quantities import Figure, supports
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Finding, Report, Severity, Skipped
from specbound.signatures.tasks import Spec

_UNCOVERED, _UNKNOWN, _CONTRADICTED = "requirement-uncovered", "unknown-citation", "contradicted-claim"
_GATES = (_UNCOVERED, _CONTRADICTED, "decision-violated", "non-goal-violated")
# The likeness under which no passage is about a requirement, and that from which one surely is.
_ABSENT, _PRESENT = 0.25, 0.4
_DEADLINE = re.compile(r" (?:before|ahead|in advance|prior)\b")
_CODE_LINES = 4
_WRITTEN_BY_CODE = ("Trace", "Acceptance Criteria")


def with_conformance(
    report: Report, text: str, spec: Spec, select: Iterable[str] | None, meaning: bool, *, has_evidence: bool
) -> Report:
    """`report` with what the spec finds. `[n]` cites the caller's evidence, if there is any."""
    codes = ",".join([select] if isinstance(select, str) else select or ()).lower()
    named = {"not-checked", *re.findall(r"[\w-]+", codes)} if codes else {"not-checked", _UNKNOWN, *_GATES}
    found, skipped = _findings(_subject(text, spec, meaning), is_numbered=spec.is_ours and not has_evidence)
    own = [one for one in report.findings if has_evidence or one.code != _UNKNOWN]
    added = [one for one in found if one.code in named and one not in own]
    return Report(
        findings=sorted(own + added, key=lambda one: one.start),
        skipped=report.skipped + [one for one in skipped if one.code in named and one not in report.skipped],
    )


def _subject(text: str, spec: Spec, meaning: bool) -> Subject:
    cited, items = spec.finalized.cited(), spec.finalized.items
    evidence = [Evidence(snippet="", source="retired")] * cited[-1].number
    for one in cited:
        evidence[one.number - 1] = Evidence(snippet=one.text, source="requirement", ref=one.id)
    contract = Contract(
        non_goals=[item.text for item in items if item.kind == "non_goal"],
        locked_decisions=[item.text for item in items if item.kind in ("constraint", "dependency")],
    )
    document = Document(text, evidence=evidence)
    copied = [one for title in _WRITTEN_BY_CODE if spec.is_ours for one in document.sections_named(title)]
    return Subject(document, contract, evidence, "", [(one.start, one.end) for one in copied], judges_meaning=meaning)


def _findings(subject: Subject, *, is_numbered: bool) -> tuple[list[Finding], list[Skipped]]:
    """The gates go first. What they find to be left out is then looked for by meaning."""
    text, required = subject.document.text, subject.sources_of("requirement")
    gated = checking.check(
        text,
        subject.contract,
        evidence=subject.evidence,
        select=_GATES,
        rendered=subject.rendered,
        meaning=subject.judges_meaning,
    )
    left_out = {one.requirement for one in gated.findings if one.code == _UNCOVERED}
    findings = [one for one in gated.findings if one.code != _UNCOVERED]
    faults = list(_unknown(subject, is_numbered))
    cited = {number for one in subject.body for number in subject.known(one.cited)}
    # Where most requirements are cited, the lack of a citation is a sign in itself.
    passed_over = required.keys() - cited if 2 * len(cited) >= len(required) else set()
    try:
        matching, skipped = _Matching(subject), gated.skipped
    except CannotJudge as error:
        matching, skipped = None, [*gated.skipped, Skipped(code=_CONTRADICTED, reason=str(error))]
        if subject.judges_meaning and not any(one.code == "not-checked" for one in findings):
            faults.append(("not-checked", Fault(str(error), "To check by code alone, add --no-meaning.")))
    for number, source in required.items():
        id_, wrong = subject.id_of(number), matching.other_figures(number) if matching else ()
        faults += ((_CONTRADICTED, one) for one in wrong if not _is_reported(one, findings))
        if id_ in left_out and not (matching and matching.about[number] is not None):
            is_sure = matching.is_absent(number, number in passed_over) if matching else number in passed_over
            message = f"Nothing {'' if is_sure else 'clearly '}deals with {id_}: {quoted(source.text)}"
            hint, severity = f"Say how it is met, and cite {id_}.", _severity(is_sure)
            faults.append((_UNCOVERED, Fault(message, hint, severity=severity, requirement=id_)))
    for code, fault in faults:
        findings.append(fault.finding(code).model_copy(update={"line": text.count("\n", 0, fault.span[0]) + 1}))
    return findings, skipped


def _unknown(subject: Subject, is_numbered: bool) -> Iterator[tuple[str, Fault]]:
    for citation in (one for sentence in subject.document.sentences for one in sentence.citations if not one.is_link):
        numbers = [f"[{number}]" for number in citation.numbers if is_numbered and not subject.known([number])]
        # Our designs also cite the request's statements, as [S3].
        for id_ in (*numbers, *(one for one in citation.unknown_ids if not re.fullmatch(r"S\d+", one))):
            span, hint = subject.document.span(citation.low, citation.high), "Correct the id, or remove it."
            yield _UNKNOWN, Fault(f"There is no requirement {id_}.", hint, span, requirement=id_)


def _severity(is_sure: bool) -> Severity:
    return "error" if is_sure else "warning"


def _is_reported(fault: Fault, findings: list[Finding]) -> bool:
    return any(one.start < fault.span[1] and fault.span[0] < one.end and one.severity == "error" for one in findings)


class _Matching:
    """`about` holds the sentences on each requirement, the nearest first. It is None when not even code is on it."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.required = subject, subject.sources_of("requirement")
        texts = [source.text for source in self.required.values()]
        subject.models(*texts)
        sentences = [one for one in subject.body if subject.said(one).concepts]
        passages = [*(subject.said(one).text for one in sentences), *_code_passages(subject)]
        self.scores = dict(zip(self.required, likeness(texts, passages), strict=True))
        self.linked = dict(zip(self.required, links(texts, passages), strict=True))
        self.about: dict[int, list[Sentence] | None] = {}
        for number, scores in self.scores.items():
            near = []
            for place in sorted(np.flatnonzero(scores >= _ABSENT), key=lambda place: -scores[place]):
                sentence = sentences[place] if place < len(sentences) else None
                if sentence and is_set_aside(subject, sentence, self.required[number].sentences):
                    scores[place] = 0
                elif (self.linked[number][place] and scores[place] >= _PRESENT) or (
                    sentence and number in sentence.cited
                ):
                    near.append(sentence)
            self.about[number] = list(filter(None, near)) if near else None

    def is_absent(self, number: int, is_passed_over: bool) -> bool:
        scores = self.scores[number][self.linked[number]] if is_passed_over else self.scores[number]
        return bool(scores.max(initial=0) < _ABSENT)

    def other_figures(self, number: int) -> Iterator[Fault]:
        """Where a figure of the requirement is missing, those of its kind that no requirement gives."""
        subject, source, id_ = self.subject, self.required[number], self.subject.id_of(number)
        asserted = (one for one in self.about[number] or () if is_asserted(subject, one))
        said = [figure for sentence in asserted for figure in subject.document.figures.get(sentence, ())]
        hint = f"Keep to the requirement, or change it: {quoted(source.text)}"
        for wanted in source.figures:
            rivals = [figure for figure in said if _measure(figure) == _measure(wanted)]
            # "Up to 24 hours before" reads as a ceiling and is a floor.
            is_deadline = _DEADLINE.match(source.text, wanted.end)
            is_kept = any(supports(wanted, one) or (_is_stricter(one, wanted) and not is_deadline) for one in rivals)
            for figure in () if is_kept else rivals:
                if not any(supports(one, figure) for other in self.required.values() for one in other.figures):
                    message = f"This gives {quoted(figure.text)} where {id_} asks for {quoted(wanted.text)}."
                    severity = _severity(all(supports(one, figure) for one in rivals))
                    yield Fault(message, hint, subject.document.span(figure.start, figure.end), severity, id_)


def _measure(figure: Figure) -> tuple[object, ...]:
    return figure.kind, figure.per, figure.noun if figure.kind == "count" else None


def _is_stricter(figure: Figure, limit: Figure) -> bool:
    sign = limit.comparator[0]
    return (sign == "<" and figure.amount < limit.amount) or (sign == ">" and figure.amount > limit.amount)


def _code_passages(subject: Subject) -> Iterator[str]:
    """Much of a design is said in diagrams, schemas and the comments of sample code."""
    for block in subject.code:
        lines = [line.strip() for line in subject.document.words_of(block).split("\n") if re.search("[a-z]{3}", line)]
        yield from (" ".join(lines[first : first + _CODE_LINES]) for first in range(0, len(lines), _CODE_LINES))
