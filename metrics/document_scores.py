"""The score of a document, whichever module wrote it."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from specbound.metrics.checking import check
from specbound.metrics.judge import Score, judged_document
from specbound.metrics.labels import holds
from specbound.metrics.likeness import earned, like_the_label, likeness, lowered
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.scoring import as_document, feedback, sources_in
from specbound.metrics.writing_labels import cited_sources, own_sentences, score_text
from specbound.signatures.contract import as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.report import Report

LABELS = ("document", "facts")
# What is left of a score after each kind of fault.
_FAILED = 0.5
_FURTHER_ERROR = 0.9
_REPAIRED = 0.95
_ALL_COPIED = 0.2
_FOLLOWS, _RETELLS = 0.5, 0.5


def document_score(row: Mapping[str, Any], pred: Any, judge: Any) -> Score:
    written = pred.get("written")
    if "written" not in pred and not ("document" in pred and (row.get("request") or row.get("text"))):
        raise SpecboundError("A document is scored from the output `document` and the input `request`. Use those.")
    text = written.draft if written else as_document(pred.get("document"))
    if not text.strip():
        return Score(0, [(written and written.stopped_reason) or "No document was written."])
    request = row.get("request") or row.get("text") or (written.provenance.request if written else "")
    if written:
        contract, evidence, rendered = written.contract, written.evidence, written.provenance.rendered
        faults = [
            _gates_passed(written.report, text, written.verdict == "PASS"),
            Score(_REPAIRED ** max(len(written.attempts) - 1, 0), ["The first draft had to be repaired."]),
        ]
    else:
        contract, evidence, rendered = as_contract(row.get("contract")), as_evidence(sources_in(row)["evidence"]), []
        report = check(text, contract, evidence=evidence, request=request, meaning=False, by_model=True)
        faults = [_gates_passed(report, text, report.passed)]
    sentences, given = own_sentences(text, rendered), own_sentences(copied_document(request, evidence))
    exact = score_text(
        sentences, {"evidence": [{"snippet": one} for one in given], "traps": row.get("traps", [])}, _facts(row)
    )
    scores = [judged_document(judge, text, request, contract, evidence)] if judge else []
    if finished := as_document(row.get("document")):
        label = own_sentences(finished)
        # A label that is all code has no sentences.
        points, label = (sentences, label) if label else ([text], [finished])
        scores.append(like_the_label(points, label, given, "document says"))
        # A pipeline numbers its own sources, so only those of a row can be compared.
        if row.get("evidence") and (wanted := cited_sources(finished)):
            used = cited_sources(text, rendered) | _retold(sentences, evidence)
            faults.append(_no_stray_sources(used, wanted | _retold(label, evidence), evidence))
    if exact.facts:
        stated = Score(exact.score, [exact.feedback] if exact.score < 1 else [])
        scores.append(lowered(stated, [_borne_out(sentences, evidence, _facts(row))]))
    if exact.traps_taken:
        faults.append(Score(0, [f"This must not be stated: {words}." for words in exact.traps_taken]))
    # Some quoting does no harm, so the cost rises steeply with the share.
    copied = (exact.copied / max(exact.sentences, 1)) ** 3
    faults.append(Score(1 - (1 - _ALL_COPIED) * copied, [f"{exact.copied} of {exact.sentences} sentences are copied."]))
    return lowered(earned(scores), faults)


def copied_document(request: str, evidence: Sequence[Evidence]) -> str:
    """The request and its sources, with nothing added but their numbers."""
    sources = (f"{one.snippet.strip().rstrip('.')} [{n}]." for n, one in enumerate(evidence, 1) if one.snippet.strip())
    return "\n\n".join([request, *sources])


def _gates_passed(report: Report, text: str, passed: bool) -> Score:
    """A warning costs nothing: the more a design decides, the more of them it gets."""
    value = 1 if passed else _FAILED * _FURTHER_ERROR ** max(len(report.errors) - 1, 0)
    return Score(value, [feedback(Report(findings=report.errors), text) if report.errors else "It did not pass."])


def _facts(row: Mapping[str, Any]) -> list[list[str]]:
    """A request's facts are records, and a design need not state its non-goals."""
    facts = [fact if isinstance(fact, Mapping) else {"words": fact} for fact in row.get("facts", [])]
    return [fact["words"] for fact in facts if fact.get("field") != "non_goal"]


def _borne_out(sentences: Sequence[str], evidence: Sequence[Evidence], facts: Sequence[Sequence[str]]) -> Score:
    """Key words can stand in nonsense, so a sentence that holds a fact must follow from its source, or be like it.

    A design meets a requirement in quite other words, so requirements are left out.
    """
    given = [one.snippet for one in evidence if one.source != "requirement"]
    credits, reasons = [], []
    for words in facts:
        said, sources = ([one for one in texts if holds(one, words)] for texts in (sentences, given))
        if said and sources:
            pairs = [pair for one in said for pair in ((one, sources[0]), (sources[0], one))]
            follows = any(relation.entails > _FOLLOWS for relation in relate(pairs))
            credits.append(1.0 if follows else float(likeness(said, sources).max()))
            if credits[-1] < _FOLLOWS:
                reasons.append(f"This has the key words, but does not say what its source does: {said[0]}")
    return Score(fmean(credits or [1]), reasons)


def _retold(sentences: Sequence[str], evidence: Sequence[Evidence]) -> set[int]:
    """The sources that the sentences draw on. Otherwise, leaving out a citation would hide a stray source."""
    if not sentences:
        return set()
    alike = likeness(sentences, [one.snippet for one in evidence])
    return {int(row.argmax()) + 1 for row in alike if row.max() >= _RETELLS}


def _no_stray_sources(used: set[int], wanted: set[int], evidence: Sequence[Evidence]) -> Score:
    """Otherwise, to retell every source would be the best answer to any request."""
    required = {number for number, one in enumerate(evidence, 1) if one.source == "requirement"}
    stray = sorted(used - wanted - required)
    return Score(1 - len(stray) / max(len(used), 1), [f"Source [{n}] does not belong here." for n in stray])
