"""The metrics of compilation: the gates joined with the labels. Each gives 0 to 1, and says what was wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from specbound.metrics.labels import holds, items_by_field, score_criterion, score_facts, score_wording
from specbound.metrics.text.words import content_stems
from specbound.metrics.writing_labels import is_copied, score_writing
from specbound.program.compiling.rows import Row
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Written

# What is left of a score after each kind of fault.
_MISFILED = 0.4
_INVENTED = 0.5
_WRONG_STATUS = 0.3
_WRONG_CONFLICT = 0.5
_REPAIRED = 0.9
_NEEDLESS_QUESTION = 0.97
_SAYS_NOTHING = 0.3
_SAME_WORDS = 0.8
_MOST_GROWTH = 4


@dataclass(frozen=True)
class Score:
    value: float
    feedback: str


def _score(value: float, faults: Sequence[str]) -> Score:
    return Score(value, "\n".join(faults) or "It is right.")


def of_requirements(finalized: Finalized, row: Row, repairs: int = 0) -> Score:
    """Each fact alone in an item of its field; then less for inventions, a wrong status or conflict, and repairs."""
    found = finalized.requirements
    facts = score_facts(found, row["facts"], row["text"])
    credits = _fact_credits(items_by_field(found) if found else {}, row["facts"])
    value = fmean(credits) if credits else 1.0
    faults = [f"This fact is lost: {words}." for words in facts.lost]
    faults += [f"This fact is in the wrong field: {words}." for words in facts.misfiled]
    if sum(credit < 1 for credit in credits) > len(faults):
        faults.append("An item holds several facts. Give each its own.")
    refused = [finding.message for finding in finalized.findings if finding.code == "kept-as-written"]
    # The rules' wording stands in for a refused item, and the model has not earned its facts.
    value *= 1 - len(refused) / max(len(finalized.statements), 1)
    faults += refused
    optional = [asked for asked in found.clarifications if asked.severity == "optional"] if found else []
    needless = 0 if "needs_clarification" in row["status"] else len(optional)
    wrong_conflict = bool(found and found.contradiction) != row["conflict"]
    wanted = " or ".join(row["status"])
    for count, left, fault in (
        (len(facts.invented), _INVENTED, f"These figures are invented: {', '.join(facts.invented)}."),
        (finalized.status not in row["status"], _WRONG_STATUS, f"The status is {finalized.status}, not {wanted}."),
        (wrong_conflict, _WRONG_CONFLICT, f"The request has {'a' if row['conflict'] else 'no'} contradiction."),
        (needless, _NEEDLESS_QUESTION, "The request is clear enough to need no question."),
        (repairs, _REPAIRED, "The first reply had to be repaired."),
    ):
        value *= left**count
        faults += [fault] * bool(count)
    return _score(value, [*faults, *filter(None, [finalized.stopped_reason])])


def _fact_credits(fields: dict[str, list[str]], facts: Sequence[Row]) -> list[float]:
    """An item that holds three facts gives each a third, so neither a copy of the request nor a word list pays."""
    credits = [0.0] * len(facts)
    for field, items in fields.items():
        for item in items:
            held = [place for place, fact in enumerate(facts) if holds(item, fact["words"])]
            for place in held:
                credit = (1 if facts[place]["field"] == field else _MISFILED) / len(held)
                credits[place] = max(credits[place], credit)
    return credits


def of_design(written: Written, row: Row) -> Score:
    """A design for a row of `requests.jsonl` must cover its facts in its own words, and pass the gates."""
    evidence = [source.model_dump() for source in written.evidence]
    facts = [fact["words"] for fact in row["facts"] if fact["field"] != "non_goal"]
    if not facts:
        return _score(float(written.verdict == "PASS"), [*filter(None, [written.stopped_reason])])
    scored = score_writing(written, {"evidence": evidence, "facts": facts})
    return Score(scored.score, scored.feedback)


def of_wording(items: Sequence[str], refusals: Sequence[str], row: Row) -> Score:
    scored = score_wording(items, row["items"], row["sentence"], row["before"])
    faults = [f"No item says just this: {text}" for text in scored.missed]
    faults += [f"This changes the meaning: {text}" for text in scored.wrong]
    return _score(scored.score, [*faults, *(f"The reply was refused: {why}." for why in refusals)])


def of_criterion(parts: Sequence[str], refusals: Sequence[str], row: Row) -> Score:
    """`parts` are given, when and then. Key words alone would reward a copy of the requirement."""
    if refusals:
        return _score(0, [f"The reply was refused: {why}." for why in refusals])
    criterion, requirement = " ".join(parts), row["requirement"]
    faults = [f"The test leaves out: {word}." for word in row["words"] if not holds(criterion, [word])]
    value = score_criterion(criterion, row["words"])
    stems = [content_stems(part) for part in parts]
    repeats = any(len(one & other) > _SAME_WORDS * len(one | other) for one, other in combinations(stems, 2))
    copies = any(is_copied(requirement, [part]) and is_copied(part, [requirement]) for part in parts)
    rambles = len(criterion.split()) > _MOST_GROWTH * max(len(requirement.split()), 10)
    if repeats or copies or rambles:
        value *= _SAYS_NOTHING
        faults.append("Give a starting state, an action and a result. Do not just repeat the requirement's words.")
    return _score(value, faults)


def of_choice(chosen: object, wanted: object, why: str = "") -> Score:
    return _score(1, []) if chosen == wanted else _score(0, [f"The answer is {wanted}, not {chosen}. {why}".strip()])
