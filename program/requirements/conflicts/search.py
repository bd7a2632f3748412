"""Chooses the pairs of statements that are about the same thing, and looks at them without a language model."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import product
from typing import Literal

import numpy as np

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import WORD, content_stems
from specbound.program.classifier import plain
from specbound.program.reading.vocabulary import HAS_MODAL
from specbound.program.requirements.conflicts.claims import Claim, pattern, read_claims
from specbound.program.requirements.conflicts.clashes import Clash, Meaning, clash_of
from specbound.program.requirements.conflicts.opposites import opposed_properties
from specbound.program.requirements.splitting import unwrap_story
from specbound.signatures.report import Skipped
from specbound.signatures.requirements import Conflict, Statement

Pair = tuple[int, int]

# Likeness by the encoder: of any pair worth a look, of two statements on one subject, and of two versions of one.
_RELATED, _ONE_SUBJECT, _TWO_VERSIONS = 0.15, 0.6, 0.85
_SUSPECT, _APART = 0.3, 0.25
_FEWEST_NEIGHBOURS = 4
_CLOSEST = 600  # Pairs that are compared whatever they say. In any other, one side must restrict something.
_MOST_READ = 40  # Pairs for the entailment model, in each of its two jobs.
_LONGEST_DOUBTED = 8  # Terms. The entailment model sees conflicts in too many longer claims.
_SHORT_TEXT = 30  # Statements.
_MOST_ENCODED = 500
_MOST_PARTNERS = 10
_ROWS_AT_ONCE = 512
# One statement can clash with fifty. A few show the fault, and mending it mends the rest.
_MOST_PER_STATEMENT = 5


def near_pairs(texts: Sequence[str]) -> dict[Pair, float]:
    """Each text with the few that are nearest to it, and their likeness. The closest pairs come first."""
    rows, pairs = encode(texts), {}
    count = min(max(_FEWEST_NEIGHBOURS, 2 * _CLOSEST // (len(texts) or 1)) + 1, len(texts))
    for first in range(0, len(texts), _ROWS_AT_ONCE):
        for place, row in enumerate(rows[first : first + _ROWS_AT_ONCE] @ rows.T, first):
            for at in np.argpartition(-row, count - 1)[:count].tolist():
                if at != place and row[at] > _RELATED:
                    pairs[min(place, at), max(place, at)] = float(row[at])
    return dict(sorted(pairs.items(), key=lambda pair: (-pair[1], pair[0])))


class Search:
    """One search for conflicts. A pair is two places among the statements, of which a repeat is left out."""

    def __init__(
        self, statements: Sequence[Statement], known: Sequence[Conflict], compared: Sequence[Collection[str]]
    ) -> None:
        self._statements = list({(one.text, one.heading, one.kind): one for one in reversed(statements)}.values())[::-1]
        self._known = {frozenset((one.first, one.second)) for one in known}
        self._compared = [frozenset(group) for group in compared]
        # All stories are alike in their frame, and a "not" in their reason restricts nothing.
        self._asked = [unwrap_story(one.text)[0] for one in self._statements]
        self._restricts = [
            one.kind == "non_goal" or bool(pattern("restricts").search(fold(text)))
            for one, text in zip(self._statements, self._asked, strict=True)
        ]
        self._units = [{quantity.unit for quantity in one.quantities} for one in self._statements]
        self._is_long = len(self._statements) > _MOST_ENCODED
        places = self._shortlist() if self._is_long else range(len(self._statements))
        near = near_pairs([plain(self._asked[at]) for at in places])
        self._near = {(places[first], places[second]): likeness for (first, second), likeness in near.items()}
        self._claims = cache(self._read_claims)
        self._for_rules, self._for_doubts = (Meaning(_MOST_READ // (4 if self._is_long else 1)) for _ in range(2))

    def clashes(self) -> dict[Pair, Clash]:
        found: dict[Pair, Clash] = {}
        shown = Counter[int]()
        for pair, clash in self._every_clash():
            is_new = pair not in found and self._ids(pair) not in self._known
            if is_new and max(shown[at] for at in pair) < _MOST_PER_STATEMENT:
                found[pair] = clash
                shown.update(pair)
        return found

    def candidates(self, clashes: Collection[Pair]) -> Iterator[Pair]:
        """The pairs that pull against each other, and that neither rules nor a model have dealt with."""
        return (pair for pair in self._open(clashes) if self._is_tense(pair) or self._near[pair] > _TWO_VERSIONS)

    def suspects(self, clashes: Collection[Pair]) -> Iterator[Pair]:
        """In a short text, the pairs that the entailment model takes for conflicts."""
        for pair in self._open(clashes) if len(self._statements) <= _SHORT_TEXT else ():
            if self._near[pair] >= (_SUSPECT if self._is_tense(pair) else _ONE_SUBJECT) and self._contradict(pair):
                yield pair

    def likeness(self, pair: Pair) -> float:
        """By the encoder, and less where the two seem to be for different cases."""
        is_apart = any(_are_for_different_cases(*both) for both in product(*map(self._claims, pair)))
        return self._near[pair] - _APART * is_apart

    def doubts(self, clashes: Collection[Pair]) -> Iterator[tuple[Pair, str]]:
        """The pairs that are worth a question to the author, with the reason."""
        for pair in self._open(clashes):
            if self._near[pair] < _ONE_SUBJECT or self._for_doubts.left <= 0:
                return
            ones, others = (self._claims(at) for at in pair)
            if not ones or not others or any(_are_for_different_cases(*both) for both in product(ones, others)):
                continue
            if self._near[pair] > _TWO_VERSIONS and _are_versions(*(self._statements[at] for at in pair)):
                yield pair, "They read as two versions of one requirement"
            elif any(self._pull_apart(pair, *both) for both in product(ones, others)) and self._contradict(pair):
                yield pair, "They are on one subject, and seem to go against each other"

    def skipped(self) -> list[Skipped]:
        is_cut_short = self._is_long or self._for_rules.left < 0 or self._for_doubts.left <= 0
        reason = "The text has many statements on one subject, so only the closest pairs were compared for conflicts."
        return [Skipped(code="conflict-rules", reason=reason)] * is_cut_short

    def conflict(
        self, pair: Pair, verdict: Literal["certain", "doubtful", "dismissed"], reason: str, advice: str = ""
    ) -> Conflict:
        first, second = (self._statements[at].id for at in pair)
        recommendation = f"Keep one of the two, or {advice}." if advice else ""
        return Conflict(first=first, second=second, verdict=verdict, reason=reason, recommendation=recommendation)

    def texts(self, pair: Pair) -> dict[str, str]:
        """The pair as a model is shown it."""
        both = [self._statements[at] for at in pair]
        scopes = ["Out of scope" if one.kind == "non_goal" else one.heading for one in both]
        shown = [f"[{scope}] {one.text}" if scope else one.text for scope, one in zip(scopes, both, strict=True)]
        return {"first": shown[0], "second": shown[1]}

    def _shortlist(self) -> list[int]:
        """In a very long text, the statements that share the most words with one that they pull against."""
        words, holding = [content_stems(one.text) for one in self._statements], defaultdict(list)
        for place, stems in enumerate(words):
            for stem in stems:
                holding[stem].append(place)
        best: dict[int, float] = defaultdict(float)
        for place, stems in enumerate(words):
            rarest = sorted((holding[stem] for stem in sorted(stems) if len(holding[stem]) > 1), key=len)[:2]
            for at in {at for others in rarest for at in others[:_MOST_PARTNERS] if at != place}:
                if self._is_tense((place, at)):
                    shared = len(stems & words[at]) / len(stems | words[at])
                    best[place], best[at] = max(best[place], shared), max(best[at], shared)
        return sorted(sorted(best, key=lambda at: (-best[at], at))[: _MOST_ENCODED // 2])

    def _every_clash(self) -> Iterator[tuple[Pair, Clash]]:
        for rank, pair in enumerate(self._near):
            if rank < _CLOSEST or self._is_tense(pair):
                for one, other in product(self._claims(pair[0]), self._claims(pair[1])):
                    if clash := clash_of(one, other, self._for_rules) or clash_of(other, one, self._for_rules):
                        yield pair, clash
        for rule, breach, reason in opposed_properties(self._statements):
            yield (min(rule, breach), max(rule, breach)), Clash(reason, "say which part of the product each applies to")

    def _open(self, clashes: Collection[Pair]) -> Iterator[Pair]:
        for pair in self._near:
            ids = self._ids(pair)
            if pair not in clashes and ids not in self._known and not any(ids <= group for group in self._compared):
                yield pair

    def _ids(self, pair: Pair) -> frozenset[str]:
        return frozenset(self._statements[at].id for at in pair)

    def _read_claims(self, place: int) -> list[Claim]:
        return read_claims(self._statements[place], self._statements[place - 1].text if place else "")

    def _is_tense(self, pair: Pair) -> bool:
        first, second = pair
        return self._restricts[first] or self._restricts[second] or bool(self._units[first] & self._units[second])

    def _pull_apart(self, pair: Pair, one: Claim, other: Claim) -> bool:
        """A long text is full of neighbours on one subject, so there they must be about the very same case."""
        if max(len(one.terms), len(other.terms)) > _LONGEST_DOUBTED:
            return False
        if len(self._statements) <= _SHORT_TEXT:
            return self._is_tense(pair)
        ours, theirs = ({figure.amount for figure in claim.figures} for claim in (one, other))
        is_opposed = (
            one.denied != other.denied or one.says("sole") != other.says("sole") or (ours - theirs and theirs - ours)
        )
        is_alike = len(one.terms & other.terms) >= 0.6 * max(len(one.terms), len(other.terms))
        return bool(is_opposed) and is_alike and one.condition == other.condition

    def _contradict(self, pair: Pair) -> bool:
        return self._for_doubts.contradict(self._asked[pair[0]], self._asked[pair[1]], both_ways=True)


def _are_for_different_cases(one: Claim, other: Claim) -> bool:
    """They name different roles or conditions, or each has a subject that the other does not speak of."""
    sides = [(one.roles, other.roles), (one.condition, other.condition)]
    is_apart = any(ours - theirs and theirs - ours for ours, theirs in sides)
    return is_apart or bool(one.subject - other.terms and other.subject - one.terms) or (one.denied and other.denied)


def _are_versions(first: Statement, second: Statement) -> bool:
    """Whether one long sentence is the other with a few words put in, or with another limit or quantifier."""
    shorter, longer = sorted(
        (
            [word for word in WORD.findall(fold(text)) if not HAS_MODAL.match(word)]
            for text in (first.text, second.text)
        ),
        key=len,
    )
    changes = [
        change
        for change in SequenceMatcher(None, shorter, longer, autojunk=False).get_opcodes()
        if change[0] != "equal"
    ]
    lost = " ".join(word for _, start, end, _, _ in changes for word in shorter[start:end])
    added = " ".join(word for *_, start, end in changes for word in longer[start:end])
    common = content_stems(" ".join(shorter))
    new = content_stems(added) - common
    # Where the author has numbered both, more detail in one is meant.
    says_more = (new and not lost and not (first.label and second.label)) or pattern("quantifier").search(
        f"{lost} {added}"
    )
    is_other_case = content_stems(lost) or "non" in new or len(new) > 2
    return len(changes) <= 2 and len(common) > 4 and bool(says_more) and not is_other_case
