"""The score of a document, whichever module wrote it."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from specbound.metrics.checking import check
from specbound.metrics.judge import Score, judged_document
from specbound.metrics.labels import holds, is_copied, sentences_of
from specbound.metrics.likeness import earned, like_the_label, likeness, lowered
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.scoring import as_document, feedback, sources_in
from specbound.metrics.text.citations import cited
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import is_negated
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
_FACTS_COPIED, _FACTS_STRUNG_TOGETHER = 0.6, 0.5
_FOLLOWS, _RETELLS = 0.5, 0.5
_SHORTEST_SENTENCE_WORDS = 4
_WITHHELD = re.compile(r"\b(?:unavailable|unknown|out of scope|excluded)\b", re.IGNORECASE)


def document_score(row: Mapping[str, Any], pred: Any, judge: Any) -> Score:
    """Scores the `written` of a `Writer` or `Pipeline`, or any module's `document`."""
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
    own = without_spans(text, rendered)
    sentences, given = sentences_of(own), sentences_of(copied_document(request, evidence))
    copied, whole = count_copied(sentences, given)
    scores = [judged_document(judge, text, request, contract, evidence)] if judge else []
    if finished := as_document(row.get("document")):
        label = sentences_of(finished)
        # A label that is all code has no sentences.
        points, label = (sentences, label) if label else ([text], [finished])
        scores.append(like_the_label(points, label, given, "document says"))
        # A pipeline numbers its own sources, so only those of a row can be compared.
        if row.get("evidence") and (wanted := cited(finished)):
            used = cited(own) | _retold(sentences, evidence)
            faults.append(_no_stray_sources(used, wanted | _retold(label, evidence), evidence))
    if facts := _facts(row):
        in_own_words = 1 - (1 - _FACTS_COPIED) * copied / whole if whole else 0
        factors = [_borne_out(sentences, evidence, facts), Score(in_own_words, [])]
        scores.append(lowered(_facts_stated(sentences, facts), factors))
    if taken := traps_taken(sentences, row.get("traps", [])):
        faults.append(Score(0, [f"This must not be stated: {words}." for words in taken]))
    # Some quoting does no harm, so the cost rises steeply with the share.
    left = 1 - (1 - _ALL_COPIED) * (copied / max(whole, 1)) ** 3
    return lowered(earned(scores), [*faults, Score(left, [f"{copied} of {whole} sentences are copied."])])


def without_spans(text: str, rendered: Sequence[tuple[int, int]]) -> str:
    """The part that a model wrote. A quotation in the references, which code adds, proves nothing about it."""
    for start, end in sorted(rendered, reverse=True):
        text = text[:start] + text[end:]
    return text


def count_copied(sentences: Sequence[str], passages: Sequence[str]) -> tuple[int, int]:
    """How many sentences are copied, and of how many. Very short ones are not counted."""
    whole = [said for said in sentences if len(said.split()) >= _SHORTEST_SENTENCE_WORDS]
    return sum(is_copied(said, passages) for said in whole), len(whole)


def traps_taken(sentences: Sequence[str], traps: Sequence[Mapping[str, Any]]) -> list[str]:
    """The key words of each labelled mistake that some sentence makes."""
    return [" ".join(trap["words"]) for trap in traps if any(_takes(said, trap) for said in sentences)]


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


def _facts_stated(sentences: Sequence[str], facts: Sequence[Sequence[str]]) -> Score:
    missing = [" ".join(words) for words in facts if not any(holds(said, words) for said in sentences)]
    stated = Score(1 - len(missing) / len(facts), [f"This fact is missing: {words}." for words in missing])
    # Key words strung together hold every fact and say nothing.
    if any(sum(holds(said, words) for words in facts) > 2 for said in sentences):
        return lowered(stated, [Score(_FACTS_STRUNG_TOGETHER, ["One sentence lists many facts. Give each its own."])])
    return stated


def _takes(sentence: str, trap: Mapping[str, Any]) -> bool:
    if not holds(sentence, trap["words"]):
        return False
    if trap["kind"] == "doc-figure":
        return True
    if trap["kind"] == "missing-figure":
        return bool(read_quantities(sentence))
    return not is_negated(sentence) and not _WITHHELD.search(sentence)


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
