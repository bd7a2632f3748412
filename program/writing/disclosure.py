"""What a document shows of how it was made: the output modes, the transparency header and the council's sections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import listed, quoted, table
from specbound.program.writing.outline import kind_of
from specbound.signatures.contract import Contract
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance

# Each mode shows this many of the sections on record.
_SHOWN = {"deliverable-only": 0, "deliverable-ownership": 1, "audit": 3, "full-transcript": 6}


@dataclass(frozen=True)
class Disclosure:
    """Code writes all of it from the record, and the lock holds in it as it does in the deliverable."""

    contract: Contract
    provenance: Provenance
    attempts: Sequence[Attempt]

    def added_to(self, draft: Draft, mode: OutputMode, transparent: bool) -> Draft:
        """A JSON document has no room for it; the record is in the result all the same."""
        if self.contract.response_format == "json":
            return draft
        fillers = {"agent_outputs": self._proposals, "judge_check": self._ruling}
        for section in [one for one in draft.document.sections if one.level == 2]:
            if (fill := fillers.get(kind_of(section.title))) and draft.lines[
                draft.index_at(section.start)
            ].by == "code":
                draft = draft.with_record(section.title, fill())
        makers: dict[str, Callable[[], str]] = {
            "Contributions": lambda: self._contributions(draft),
            "Objections": self._objections,
            "Gate Results": self._gate_results,
            "Proposals": self._proposals,
            "Ruling": self._ruling,
            "Earlier Attempts": lambda: self._list(
                [f"{one.step}: {one.text}" for one in self.attempts[:-1] if one.text]
            ),
        }
        added = {title: make() for title, make in list(makers.items())[: _SHOWN[mode]]}
        for title, text in added.items():
            draft = draft.with_record(f"{title} on Record" if draft.find(title, 2) else title, text)
        return draft.spliced(0, 0, draft.made(f"{self._header()}\n", "code")) if transparent else draft

    @property
    def _council(self) -> CouncilRecord:
        return self.provenance.council or CouncilRecord()

    def _header(self) -> str:
        stages = dict.fromkeys(f"{one.stage} ({one.by})" for one in self.provenance.decisions)
        return f"> Transparency. Stages and models: {quoted(', '.join(stages), self.contract)}."

    def _proposals(self) -> str:
        said = [f"{one.id}, {one.role}: {one.text}" for one in self._council.proposals]
        said += [f"The {role} gave nothing: {cause}" for role, cause in self._council.absent.items()]
        return self._list(said) or "One writer made this document, with no council."

    def _ruling(self) -> str:
        council = self._council
        verdict = "PASS" if any(one.verdict == "PASS" for one in self.attempts) else "FAIL"
        view = {True: "approved", False: "did not approve", None: "gave no ruling"}[council.judge_approved]
        said = [
            f"The gates ruled {verdict}, at attempt {len(self.attempts)}.",
            f"The reviewer {view}.",
        ]
        return f"{self._list(said)}\n\n{self._objections()}".strip()

    def _objections(self) -> str:
        rows = [
            [one.id, one.proposal, one.text, one.status, f"In {one.section}" if one.section else one.reason]
            for one in self._council.objections
        ]
        return self._table(["Objection", "To", "Flaw", "Status", "Where or why"], rows)

    def _contributions(self, draft: Draft) -> str:
        writer = "synthesizer" if self.provenance.council else "writer"
        rows = []
        for section in (one for one in draft.document.sections if one.level in (2, 3)):
            roles = dict.fromkeys(one.role for one in self._council.proposals if one.section == section.title)
            if draft.lines[draft.index_at(section.start)].by != "code":
                rows.append(
                    [section.title, "code" if kind_of(section.title) == "sources" else writer, ", ".join(roles)]
                )
        return self._table(["Section", "Written by", "Proposals taken up from"], rows)

    def _gate_results(self) -> str:
        rows = [
            [one.step, one.model, one.verdict, ", ".join(dict.fromkeys(found.code for found in one.report.findings))]
            for one in self.attempts
        ]
        return self._table(["Attempt", "By", "Verdict", "Findings"], rows)

    def _list(self, entries: list[str]) -> str:
        return listed(quoted(entry, self.contract) for entry in entries)

    def _table(self, columns: list[str], rows: list[list[str]]) -> str:
        return table(columns, ([quoted(cell, self.contract) or "none" for cell in row] for row in rows))
