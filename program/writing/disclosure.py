"""What a document shows of how it was made: the output modes, the transparency header and the council's sections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from specbound.program.writing.draft import JSON, Draft, Line, Section
from specbound.program.writing.markdown import listed, quoted, table
from specbound.program.writing.templates import role_of
from specbound.signatures.contract import Contract
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance


@dataclass(frozen=True)
class Disclosure:
    """Code writes all of it from the record, and the lock holds in it as it does in the deliverable."""

    contract: Contract
    provenance: Provenance
    attempts: Sequence[Attempt]

    def added_to(self, draft: Draft, mode: OutputMode, transparent: bool) -> Draft:
        """A JSON document has no room for it; the record is in the result all the same."""
        if JSON in draft.parts:
            return draft
        fillers = {"agent_outputs": self._proposals, "judge_check": self._ruling}
        sections = [
            replace(one, lines=fillers[role]()) if one.by_code and (role := role_of(one.title).name) in fillers else one
            for one in draft.sections
        ]
        ownership = {"Contributions": lambda: self._contributions(draft)}
        audit = ownership | {"Objections": self._objections, "Gate Results": self._gate_results}
        transcript = audit | {"Proposals": self._proposals, "Ruling": self._ruling, "Earlier Attempts": self._earlier}
        modes: dict[str, dict[str, Callable[[], list[Line]]]] = {
            "deliverable-ownership": {**ownership},
            "audit": {**audit},
            "full-transcript": {**transcript},
        }
        taken = {section.title.casefold() for section in sections}
        added = [
            Section(f"{title} on Record" if title.casefold() in taken else title, lines, by_code=True)
            for title, make in modes.get(mode, {}).items()
            if (lines := make())
        ]
        return Draft(draft.parts, [*self._header() * transparent, *sections, *added])

    def _safe(self, text: str) -> str:
        return quoted(text, self.contract)

    @property
    def _council(self) -> CouncilRecord:
        return self.provenance.council or CouncilRecord()

    def _header(self) -> list[Section]:
        stages = dict.fromkeys(f"{one.stage} ({one.by})" for one in self.provenance.decisions)
        return [
            Section("", [Line(f"> Transparency. Stages and models: {self._safe(', '.join(stages))}.")], by_code=True)
        ]

    def _proposals(self) -> list[Line]:
        said = [f"{one.id}, {one.role}: {one.text}" for one in self._council.proposals]
        said += [f"The {role} gave nothing: {cause}" for role, cause in self._council.absent.items()]
        return [
            Line(listed([self._safe(entry) for entry in said]) or "One writer made this document, with no council.")
        ]

    def _ruling(self) -> list[Line]:
        council, last = self._council, self.attempts[-1]
        view = {True: "approved", False: "did not approve", None: "gave no ruling"}[council.judge_approved]
        said = [
            f"The gates ruled {last.verdict} at attempt {len(self.attempts)}.",
            f"The judge {view}. {council.judge_notes}",
        ]
        objections = self._objections()
        return [Line(listed([self._safe(entry) for entry in said])), *[Line("")] * bool(objections), *objections]

    def _objections(self) -> list[Line]:
        rows = [
            [one.id, one.proposal, one.text, one.status, f"In {one.section}" if one.section else one.reason]
            for one in self._council.objections
        ]
        return self._table(["Objection", "To", "Flaw", "Status", "Where or why"], rows)

    def _contributions(self, draft: Draft) -> list[Line]:
        writer = "synthesizer" if self.provenance.council else "writer"
        rows = []
        for section in draft.sections:
            if section.title and section.lines and not section.by_code:
                roles = dict.fromkeys(one.role for one in self._council.proposals if one.section == section.title)
                by_code = all(line.by_code for line in section.lines)
                rows.append([section.title, "code" if by_code else writer, ", ".join(roles) or "none"])
        return self._table(["Section", "Written by", "Proposals taken up from"], rows)

    def _gate_results(self) -> list[Line]:
        rows = [
            [one.step, one.model, one.verdict, ", ".join(dict.fromkeys(found.code for found in one.report.findings))]
            for one in self.attempts
        ]
        return self._table(["Attempt", "By", "Verdict", "Findings"], rows)

    def _earlier(self) -> list[Line]:
        told = [f"{one.step}: {one.text}" for one in self.attempts[:-1] if one.text]
        return [Line(listed([self._safe(entry) for entry in told]))] if told else []

    def _table(self, columns: list[str], rows: list[list[str]]) -> list[Line]:
        return table(columns, [(None, [self._safe(cell) or "none" for cell in row]) for row in rows])
