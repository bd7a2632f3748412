"""Runs the conflict rules, and puts doubtful pairs to a model that the profile trusts."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

import dspy

from specbound.program.context import stage
from specbound.program.requirements.conflicts.candidates import candidate_pairs
from specbound.program.requirements.conflicts.claims import Claim, read_claims
from specbound.program.requirements.conflicts.exclusions import excluded_and_asked
from specbound.program.requirements.conflicts.index import MOST_PARTNERS, Clash, Comparisons
from specbound.program.requirements.conflicts.opposites import exclusive_choices, opposed_properties
from specbound.program.requirements.conflicts.permissions import always_and_not_then, denied_and_granted
from specbound.program.requirements.conflicts.ranges import disjoint_ranges
from specbound.program.runtime.job import current_job
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.prompts.decisions import JudgeConflicts, StatementPair
from specbound.signatures.report import Skipped
from specbound.signatures.requirements import Statement

Pair = tuple[int, int]

MOST_JUDGED = 60
# One statement can clash with fifty. A few show the fault, and mending it mends the rest.
_MOST_PER_STATEMENT = 5
# A text with this many claims in "shall" or "must" is a formal specification.
_FORMAL = 20


class Conflict(NamedTuple):
    """`first` and `second` are statement ids, in source order."""

    first: str
    second: str
    explanation: str
    recommendation: str


def claims_of(statements: Sequence[Statement]) -> list[Claim]:
    """The claims of every statement that asks for something. A repeated statement is read once."""
    claims: list[Claim] = []
    latest: list[Claim] = []
    seen = set()
    for position, statement in enumerate(statements):
        key = (statement.text, statement.heading, statement.kind)
        if statement.kind != "background" and key not in seen:
            seen.add(key)
            latest = read_claims(position, statement, latest)
            claims += latest
    return claims


def _only_describes(claim: Claim) -> bool:
    """In a formal specification, "the file is not saved" tells an outcome, where "shall not" would set a rule."""
    return claim.denied and claim.statement.kind != "non_goal" and not claim.says("binding")


def clashes_by_rules(claims: Sequence[Claim]) -> tuple[dict[Pair, Clash], list[Skipped]]:
    """The first clash found for each pair of statements, by their positions."""
    comparisons = Comparisons()
    if sum(claim.says("formal") for claim in claims) >= _FORMAL:
        claims = [claim for claim in claims if not _only_describes(claim)]
    wanted = [claim for claim in claims if claim.statement.kind != "non_goal"]
    found: dict[Pair, Clash] = {}
    shown = Counter[int]()
    for clashes in (
        disjoint_ranges(wanted, comparisons),
        denied_and_granted(wanted, comparisons),
        always_and_not_then(wanted, comparisons),
        opposed_properties(claims, comparisons),
        exclusive_choices(wanted, comparisons),
        excluded_and_asked(claims, comparisons),
    ):
        for clash in clashes:
            first, second = sorted((clash.one.position, clash.other.position))
            if (first, second) not in found and max(shown[first], shown[second]) < _MOST_PER_STATEMENT:
                found[first, second] = clash
                shown.update((first, second))
    count = len(comparisons.cut_short)
    reason = f"{count} statements were each compared with only {MOST_PARTNERS} of the others on their subject."
    return found, [Skipped(code="conflict-rules", reason=reason)] if count else []


def _conflict(first: Statement, second: Statement, reason: str, recommendation: str) -> Conflict:
    quoted = [f'"{shorten(statement.text, 200, placeholder=" …")}"' for statement in (first, second)]
    return Conflict(first.id, second.id, f"{reason.rstrip('. ')}: {quoted[0]} against {quoted[1]}", recommendation)


def _in_context(statement: Statement) -> str:
    scope = "Out of scope" if statement.kind == "non_goal" else statement.heading
    return f"[{scope}] {statement.text}" if scope else statement.text


class ConflictFinder(dspy.Module):
    """Returns `conflicts`; `skipped`; `dismissed`, the rules' findings that the model overruled, with its reason;
    and `stopped_reason` if the budget ran out. It makes one call at most.
    """

    def __init__(self) -> None:
        super().__init__()
        self.judge = dspy.Predict(JudgeConflicts)

    def forward(self, statements: Sequence[Statement]) -> dspy.Prediction:
        with stage("conflict"):
            claims = claims_of(statements)
            clashes, skipped = clashes_by_rules(claims)
            found = {
                (a, b): _conflict(
                    statements[a], statements[b], clash.reason, f"Keep one of the two, or {clash.advice}."
                )
                for (a, b), clash in clashes.items()
            }
            result = dspy.Prediction(conflicts=[], skipped=skipped, dismissed=[], stopped_reason=None)
            if current_job().by_model("conflict"):
                doubtful = [pair for pair, clash in clashes.items() if not clash.certain]
                doubtful += [pair for pair in candidate_pairs(claims) if pair not in clashes]
                self._recheck(statements, doubtful, found, result)
            result.conflicts = [found[pair] for pair in sorted(found)]
            return result

    def _recheck(
        self,
        statements: Sequence[Statement],
        doubtful: list[Pair],
        found: dict[Pair, Conflict],
        result: dspy.Prediction,
    ) -> None:
        asked = dict(enumerate(doubtful[:MOST_JUDGED], 1))
        if not asked:
            return
        pairs = [
            StatementPair(number=number, first=_in_context(statements[a]), second=_in_context(statements[b]))
            for number, (a, b) in asked.items()
        ]
        verdicts, cause = [], "its reply left them out" if len(doubtful) == len(asked) else "one call holds no more"
        try:
            verdicts = self.judge(pairs=pairs).verdicts
        except BadReply as error:
            cause = error.reason
        except BudgetSpent as error:
            cause = result.stopped_reason = str(error)
        answered = {asked[verdict.number]: verdict for verdict in verdicts if verdict.number in asked}
        for (a, b), verdict in answered.items():
            advice = verdict.recommendation or "Keep one of the two, or say when each applies."
            judged = _conflict(statements[a], statements[b], verdict.reason or "The model's verdict", advice)
            if verdict.conflict:
                found[a, b] = judged
            elif found.pop((a, b), None):
                result.dismissed.append(judged._replace(recommendation=""))
        if left := len(doubtful) - len(answered):
            reason = f"The model did not judge {left} of {len(doubtful)} candidate pairs, so the rules stand: {cause}"
            result.skipped.append(Skipped(code="semantic-conflicts", reason=reason))
