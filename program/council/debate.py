"""The council's record while it sits, and what became of each point in the final document."""

from dataclasses import dataclass, field
from typing import Any

from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import content_stems
from specbound.program.writing.draft import Draft
from specbound.signatures.errors import SpecboundError
from specbound.signatures.written import CouncilRecord, Decision, Objection

# The share of a point's own words that one sentence must hold for the point to count as taken up.
_TAKEN_UP = 0.6
OMISSION = "It does not say "


@dataclass
class Debate:
    record: CouncilRecord = field(default_factory=CouncilRecord)
    decisions: list[Decision] = field(default_factory=list)
    meant_for: dict[str, str] = field(default_factory=dict)
    answers: list[Any] = field(default_factory=list)
    standing: list[Objection] = field(default_factory=list)
    reopened: set[str] = field(default_factory=set)
    refusals: list[SpecboundError] = field(default_factory=list)
    stopped_reason: str | None = None

    def hear(self, objection: Objection) -> None:
        """Every objection goes on record. One that only echoes its proposal goes no further."""
        self.record.objections.append(objection)
        if self._echoes(objection):
            objection.status, objection.reason = "rejected", "It only repeats the proposal."
        else:
            self.standing.append(objection)

    def proposals_told(self) -> str:
        return "\n".join(f"{one.id} {one.text}" for one in self.record.proposals)

    def objections_told(self) -> str:
        return "\n".join(f"{one.id} (to {one.proposal}) {one.text} Fix: {one.fix}" for one in self.standing)

    def advice(self) -> str:
        proposals = [f"{one.id} (for {self.meant_for[one.id]}) {one.text}" for one in self.record.proposals]
        return "\n".join([*proposals, self.objections_told()]).strip()

    def notes(self) -> dict[str, str]:
        """The advice for each heading, as a small model can use it: the proposals and the critic's fixes."""
        points = [(one.id, one.text) for one in self.record.proposals]
        points += [(one.proposal, one.fix) for one in self.standing]
        notes: dict[str, list[str]] = {}
        for proposal, words in points:
            notes.setdefault(self.meant_for[proposal], []).append(words)
        return {title: " ".join(dict.fromkeys(said)) for title, said in notes.items()}

    def nearest_proposal(self, words: str) -> str:
        return max(self.record.proposals, key=lambda one: len(content_stems(one.text) & content_stems(words))).id

    def settle_against(self, draft: Draft) -> None:
        """A claim that an objection was resolved counts only if the document bears it out."""
        sentences = [
            (section.title, " ".join(text[start:end].split()))
            for section in draft.sections
            for line in section.lines
            if not (section.by_code or line.by_code)
            for text in line.text.splitlines()
            for start, end in sentence_spans(text)
        ]
        for proposal in self.record.proposals:
            proposal.section = _taken_up(content_stems(proposal.text), sentences)
        for objection in self.standing:
            self._settle(objection, sentences)

    def _echoes(self, objection: Objection) -> bool:
        """It misses a statement that the proposal makes, or asks for more and offers the proposal as its fix."""
        missed = objection.text.removeprefix(OMISSION)
        said = missed if missed.startswith("that ") else f"{missed} {objection.fix}"
        return missed != objection.text and content_stems(said) <= self._attacked(objection)

    def _attacked(self, objection: Objection) -> frozenset[str]:
        return next(content_stems(one.text) for one in self.record.proposals if one.id == objection.proposal)

    def _settle(self, objection: Objection, sentences: list[tuple[str, str]]) -> None:
        attacked = self._attacked(objection)
        answer = next((answer for answer in self.answers if answer.objection == objection.id), None)
        words = " ".join(answer.words.split()) if answer else ""
        if answer and answer.outcome == "rejected" and words:
            objection.status, objection.reason = "rejected", words
            return
        # Words that the proposal had already show nothing about the objection.
        section = _taken_up(content_stems(objection.fix) - attacked, sentences)
        own = content_stems(f"{objection.text} {objection.fix}") - attacked
        if answer and answer.outcome == "resolved" and own & content_stems(words):
            section = next((title for title, said in sentences if words.rstrip(".") in said), section)
        if objection.id in self.reopened:
            objection.reason = "The judge found it unanswered."
        elif section is None:
            objection.reason = "The document does not take it up."
        else:
            objection.status, objection.section = "resolved", section


def _taken_up(stems: frozenset[str], sentences: list[tuple[str, str]]) -> str | None:
    held = [(len(stems & content_stems(said)), title) for title, said in sentences]
    count, title = max(held, key=lambda pair: pair[0], default=(0, ""))
    return title if count and count >= _TAKEN_UP * len(stems) else None
