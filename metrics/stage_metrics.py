"""The DSPy metrics of our own modules: the gates, joined with whatever labels an example has.

Each gives a `score` from 0 to 1 and `feedback`. While bootstrapping, it says only whether the run is fit to be a demo.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, TypeAlias

import dspy

from specbound.metrics.labels import corrected_items, holds, items_by_field, score_criterion, score_facts, shared_words
from specbound.metrics.scoring import feedback, graded
from specbound.metrics.text.words import content_stems
from specbound.metrics.writing_labels import cited_sources, is_copied, own_sentences, score_text
from specbound.signatures.requirements import Finalized

Metric: TypeAlias = Callable[..., Any]

GOOD_ENOUGH_FOR_A_DEMO = 0.75
# What is left of a score after each kind of fault.
_MISFILED = 0.4
_INVENTED = 0.5
_STOPPED = 0.3
_WRONG_STATUS = 0.3
_WRONG_CONFLICT = 0.5
_REPAIRED = 0.9
_NEEDLESS_QUESTION = 0.97
_FAILED = 0.5
_SAYS_NOTHING = 0.3
# Two good wordings of one point share about this much, so it earns full credit.
_ALIKE = 0.7
_SAME_WORDS = 0.8
_MOST_GROWTH = 4
_SHARE_OF_THE_DESIGN = 0.4


def requirements_metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
    """Scores what a `Finalizer` or `Pipeline` gave. Its labels are `facts`, `requirements`, `conflict` and `status`."""
    finalized, labels, repairs = pred.finalized, _labels(gold), pred.get("repairs") or 0
    found = finalized.requirements
    credit, faults = _items_credit(finalized, labels)
    refused = [finding.message for finding in finalized.findings if finding.code == "kept-as-written"]
    # The author's wording stands in for a refused item, and the model has not earned it.
    value = credit * max(0, 1 - len(refused) / max(len(finalized.statements), 1))
    # Labelled items with no word of a conflict mean a request that is clear.
    conflict = labels.get("conflict", False if {"facts", "requirements"} & labels.keys() else None)
    usual = {None: [], True: ["needs_clarification"], False: ["ok", "partially_ok"]}[conflict]
    status = labels.get("status") or usual
    wanted = [status] if isinstance(status, str) else status
    optional = [asked for asked in found.clarifications if asked.severity == "optional"] if found else []
    invented = score_facts(found, [], finalized.source).invented
    for count, left, fault in (
        (len(invented), _INVENTED, f"These figures are invented: {', '.join(invented)}."),
        (bool(finalized.stopped_reason), _STOPPED, finalized.stopped_reason),
        (
            finalized.status not in (wanted or [finalized.status]),
            _WRONG_STATUS,
            f"The status is {finalized.status}, not {' or '.join(wanted)}.",
        ),
        (
            conflict is not None and conflict != bool(found and found.contradiction),
            _WRONG_CONFLICT,
            f"The request has {'a' if conflict else 'no'} contradiction.",
        ),
        (
            len(optional) * bool(wanted and "needs_clarification" not in wanted),
            _NEEDLESS_QUESTION,
            "The request is clear enough to need no question.",
        ),
        (repairs, _REPAIRED, "The first reply had to be repaired."),
    ):
        value *= left**count
        faults += [fault] * bool(count)
    return _ruling(value, faults + refused, trace, pred_name, clean=not (repairs or refused))


def _items_credit(finalized: Finalized, labels: Mapping[str, Any]) -> tuple[float, list[str]]:
    """An item that holds three facts gives each a third, so neither a copy of the request nor a word list pays."""
    by_field = items_by_field(finalized.requirements or {})
    items = [(field, text) for field, texts in by_field.items() for text in texts]
    facts, credits, faults = labels.get("facts") or [], [], []
    for fact in facts:
        holding = [(field, text) for field, text in items if holds(text, fact["words"])]
        shares = [
            (1 if fact.get("field", field) == field else _MISFILED) / sum(holds(text, one["words"]) for one in facts)
            for field, text in holding
        ]
        credits.append(max(shares, default=0))
        is_filed = any(fact.get("field", field) == field for field, _ in holding)
        fault = "is lost" if not holding else "shares its item with others" if is_filed else "is in the wrong field"
        faults += [f"This fact {fault}: {' '.join(fact['words'])}."] * (credits[-1] < 1)
    for kind, texts in corrected_items(labels["requirements"]).items() if labels.get("requirements") else ():
        for wanted in texts:
            shares = [_alike(text, wanted) * (1 if field == kind else _MISFILED) for field, text in items]
            credits.append(max(shares, default=0))
            faults += [f"The corrected requirements have this {kind} item: {wanted}"] * (credits[-1] < 1)
    return fmean(credits or [1.0]), faults


def document_metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
    """Scores what a `Writer` or `Pipeline` gave. Its labels are `facts`, `traps` and a finished `document`."""
    written, labels = pred.get("written"), _labels(gold)
    if written is None:
        return _ruling(0, ["No document was written."], trace, pred_name)
    facts = [
        fact["words"] if isinstance(fact, Mapping) else fact
        for fact in labels.get("facts", [])
        if not (isinstance(fact, Mapping) and fact.get("field") == "non_goal")
    ]
    sentences, repairs = own_sentences(written.draft, written.provenance.rendered), max(len(written.attempts) - 1, 0)
    evidence = [source.model_dump() for source in written.evidence]
    text = score_text(sentences, {"evidence": evidence, "traps": labels.get("traps", [])}, facts)
    # Key words say more exactly than a finished document's wording what must be there.
    finished = labels.get("document", "")
    points = [] if facts else own_sentences(finished)
    credits = [max((_alike(said, point) for said in sentences), default=0) for point in points]
    # Otherwise, to retell every source would be the best answer to any request.
    used, wanted = cited_sources(written.draft, written.provenance.rendered), cited_sources(finished)
    stray = sorted(used - wanted) if wanted else []
    grade = graded(written.report, repairs)
    value = text.score * fmean(credits or [1.0]) * (1 - len(stray) / (len(used) or 1))
    value *= grade if written.verdict == "PASS" else min(grade, _FAILED)
    faults = [text.feedback] * (text.score < 1) + [feedback(written.report, written.draft)]
    faults += [f"The finished document says: {point}" for point, got in zip(points, credits, strict=True) if got < 1]
    faults += [f"Source [{number}] does not belong here. Leave it out." for number in stray]
    faults += ["The first draft had to be repaired."] * bool(repairs) + [*filter(None, [written.stopped_reason])]
    return _ruling(value, faults, trace, pred_name, clean=written.verdict == "PASS" and not repairs)


def pipeline_metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
    """Both of the above. A run that rightly stops for a person is scored on its requirements alone."""
    labels, early = _labels(gold), requirements_metric(gold, pred, trace, pred_name)
    if pred.written is None and (labels.get("conflict") or pred.finalized.status in labels.get("status", [])):
        return early
    late = document_metric(gold, pred, trace, pred_name)
    if isinstance(early, bool):
        return early and late
    score = (1 - _SHARE_OF_THE_DESIGN) * early.score + _SHARE_OF_THE_DESIGN * late.score
    return dspy.Prediction(score=score, feedback=f"Requirements: {early.feedback}\nDesign: {late.feedback}")


def criterion_metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
    """The share of the key `words` in an acceptance criterion, and little for a mere copy of the requirement."""
    if pred.faults:
        return _ruling(0, [f"The reply was refused: {why}." for why in pred.faults], trace, pred_name)
    parts, words = [pred.given, pred.when, pred.then], _labels(gold).get("words", [])
    criterion, requirement = " ".join(parts), gold["requirement"]
    faults = [f"The test leaves out: {word}." for word in words if not holds(criterion, [word])]
    value = score_criterion(criterion, words) if words else 1.0
    stems = [content_stems(part) for part in parts]
    repeats = any(len(one & other) > _SAME_WORDS * len(one | other) for one, other in combinations(stems, 2))
    copies = any(is_copied(requirement, [part]) and is_copied(part, [requirement]) for part in parts)
    rambles = len(criterion.split()) > _MOST_GROWTH * max(len(requirement.split()), 10)
    if repeats or copies or rambles:
        value *= _SAYS_NOTHING
        faults.append("Give a starting state, an action and a result. Do not just repeat the requirement's words.")
    return _ruling(value, faults, trace, pred_name, clean=not faults)


def was_repaired(trace: Sequence[Any]) -> bool:
    """Every predictor of ours is given the `attempt` that it is to repair."""
    return any(inputs.get("attempt") for _, inputs, _ in trace)


def _labels(gold: Any) -> dict[str, Any]:
    return {name: value for name, value in (gold.items() if gold is not None else ()) if value is not None}


def _alike(one: str, other: str) -> float:
    return min(1, shared_words(one, other) / _ALIKE)


def _ruling(score: float, faults: Sequence[str], trace: Any, pred_name: Any, clean: bool = True) -> Any:
    # GEPA passes a trace too, but with the name of a predictor.
    if trace is not None and pred_name is None:
        return clean and not was_repaired(trace) and score >= GOOD_ENOUGH_FOR_A_DEMO
    return dspy.Prediction(score=score, feedback="\n".join(faults) or "It is right.")
