"""A judge of meaning beyond the embedded models: what it must offer, and how its answer becomes findings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from specbound.metrics.gates.grounding import CONTRADICTION
from specbound.metrics.gates.subject import Ban, Fault, Question, Span, Subject, quoted
from specbound.metrics.text.masking import mask
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.judging import Breach, Doubt, Rule, Ruling


class Answer(Protocol):
    @property
    def rulings(self) -> Sequence[Ruling]: ...
    @property
    def breaches(self) -> Sequence[Breach]: ...


class Judge(Protocol):
    """Called at most once in a check, and only with a doubt or a rule. Secrets are masked in all that it gets."""

    def __call__(self, *, document: str, evidence: list[str], doubts: list[Doubt], rules: list[Rule]) -> Answer: ...


def _place_of(quote: str, text: str) -> Span | None:
    """Emphasis, case, spacing and citations may differ."""
    words = re.findall(r"[^\W_]+", re.sub(r"\[[\d, ]+\]", " ", quote))[:200]
    found = words and re.search(r"(?:\[[\d, ]+\]|[\W_])*?".join(map(re.escape, words)), text, re.IGNORECASE)
    return found.span() if found else None


def _ruled(code: str, fault: Fault, ruling: Ruling) -> Iterator[tuple[str, Fault]]:
    """The judge's word is the second signal that turns a doubt into an error, or it clears the doubt."""
    fault = replace(fault, hint=f"{' '.join(ruling.reason.split())} {fault.hint}".strip())
    if ruling.verdict == "contradicted" and code in ("unsupported-claim", "contradicted-claim"):
        yield "contradicted-claim", replace(fault, message=CONTRADICTION.fault.message, severity="error")
    elif ruling.verdict != "sound" and code == "contradicted-claim":
        yield "unsupported-claim", replace(fault, message="What this cites does not bear it out.", severity="warning")
    elif ruling.verdict != "sound":
        yield code, fault


def heard(
    judge: Judge, subject: Subject, faults: list[tuple[str, Fault]], bans: list[tuple[str, Ban]]
) -> Iterator[tuple[str, Fault]]:
    """The faults as the judge leaves them, and its own. What it fails to settle is noted in `subject.unjudged`."""
    questions: list[Question] = list(dict.fromkeys(fault.question for _, fault in faults if fault.question))
    if not questions and not bans:
        yield from faults
        return
    cited = sorted(subject.known(number for sentence in subject.body for number in sentence.cited)) if bans else []
    if cited and ("contradicted-claim", CONTRADICTION) not in bans and subject.runs("contradicted-claim"):
        # The judge reads the document and its evidence anyway, and may see what the embedded models did not.
        bans = [*bans, ("contradicted-claim", CONTRADICTION)]
    text, evidence, doubts, rules = mask(
        (
            subject.document.text if bans else "",
            [f"{subject.marker(number)} {subject.evidence[number - 1].snippet}" for number in cited],
            [Doubt(number=number, **question._asdict()) for number, question in enumerate(questions, 1)],
            [Rule(number=number, forbids=ban.words) for number, (_, ban) in enumerate(bans, 1)],
        )
    )
    try:
        answer = judge(document=text, evidence=evidence, doubts=doubts, rules=rules)
    except (BadReply, BudgetSpent) as error:
        asked = [*(code for code, fault in faults if fault.question), *(code for code, _ in bans)]
        subject.unjudged += [(code, f"The model gave no ruling that could be used: {error}.") for code in asked]
        yield from faults
        return
    # Of two rulings on one doubt, the harsher holds.
    rulings = {one.doubt: one for one in sorted(answer.rulings, key=lambda one: one.verdict != "sound")}
    for code, fault in faults:
        if ruling := fault.question and rulings.get(questions.index(fault.question) + 1):
            yield from _ruled(code, fault, ruling)
            continue
        if fault.question:
            subject.unjudged.append((code, "The model left a doubt without a ruling."))
        yield code, fault
    for breach in answer.breaches:
        span = _place_of(breach.quote, text)
        if not 1 <= breach.rule <= len(bans) or span is None:
            reason = f"The model reported {quoted(breach.quote)}, but that rule or those words are not there."
            subject.unjudged.append(
                (bans[breach.rule - 1][0] if 1 <= breach.rule <= len(bans) else "forbidden-content", reason)
            )
            continue
        code, ban = bans[breach.rule - 1]
        is_known = any(code == own and one.span[0] < span[1] and span[0] < one.span[1] for own, one in faults)
        if not is_known and not any(start <= span[0] and span[1] <= end for start, end in subject.rendered):
            yield code, replace(ban.fault, span=span)
