"""What a document shows of how it was made: the output modes, the transparency header and the council's sections."""

from collections.abc import Iterable, Sequence

from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import listed, quoted, table
from specbound.program.writing.outline import kind_of
from specbound.signatures.contract import Contract
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance

# Each mode shows this many of the sections on record.
_SHOWN = {"deliverable-only": 0, "deliverable-ownership": 1, "audit": 3, "full-transcript": 6}


class Disclosure:
    """Code writes all of it from the record, and the lock holds in it as it does in the deliverable."""

    def __init__(self, draft: Draft, contract: Contract, provenance: Provenance, attempts: Sequence[Attempt]) -> None:
        self._draft, self._contract, self._provenance, self._attempts = draft, contract, provenance, attempts
        self._council = provenance.council or CouncilRecord()

    def document(self, mode: OutputMode, transparent: bool) -> Draft:
        """The draft with what these options show. A JSON document has no room for it."""
        draft = self._draft
        if self._contract.response_format == "json":
            return draft
        required = {"agent_outputs": self._proposals, "judge_check": self._ruling}
        for section in self._draft.document.sections:
            if section.level == 2 and self._draft.author_at(section.start) == "code":
                fill = required.get(kind_of(section.title))
                draft = draft.with_record(section.title, fill()) if fill else draft
        on_record = [
            ("Contributions", self._contributions),
            ("Objections", self._objections),
            ("Gate Results", self._gate_results),
            ("Proposals", self._proposals),
            ("Ruling", self._ruling),
            ("Earlier Attempts", self._earlier_attempts),
        ]
        for title, make in on_record[: _SHOWN[mode]]:
            draft = draft.with_record(f"{title} on Record" if draft.find(title, 2) else title, make())
        return draft.spliced(0, 0, draft.made(f"{self._header()}\n", "code")) if transparent else draft

    def _header(self) -> str:
        stages = dict.fromkeys(f"{one.stage} ({one.by})" for one in self._provenance.decisions)
        return f"> Transparency. Stages and models: {quoted(', '.join(stages), self._contract)}."

    def _contributions(self) -> str:
        writer, rows = "synthesizer" if self._provenance.council else "writer", []
        for section in self._draft.document.sections:
            if section.level in (2, 3) and self._draft.author_at(section.start) != "code":
                roles = dict.fromkeys(one.role for one in self._council.proposals if one.section == section.title)
                by = "code" if kind_of(section.title) == "sources" else writer
                rows.append([section.title, by, ", ".join(roles)])
        return self._table(["Section", "Written by", "Proposals taken up from"], rows)

    def _objections(self) -> str:
        rows = [
            [one.id, one.proposal, one.text, one.status, f"In {one.section}" if one.section else one.reason]
            for one in self._council.objections
        ]
        return self._table(["Objection", "To", "Flaw", "Status", "Where or why"], rows)

    def _gate_results(self) -> str:
        rows = [
            [one.step, one.model, one.verdict, ", ".join(dict.fromkeys(found.code for found in one.report.findings))]
            for one in self._attempts
        ]
        return self._table(["Attempt", "By", "Verdict", "Findings"], rows)

    def _proposals(self) -> str:
        said = [f"{one.id}, {one.role}: {one.text}" for one in self._council.proposals]
        said += [f"The {role} gave nothing: {cause}" for role, cause in self._council.absent.items()]
        return self._list(said) or "One writer made this document, with no council."

    def _ruling(self) -> str:
        verdict = "PASS" if any(one.verdict == "PASS" for one in self._attempts) else "FAIL"
        view = {True: "approved", False: "did not approve", None: "gave no ruling"}[self._council.judge_approved]
        said = [f"The gates ruled {verdict}, at attempt {len(self._attempts)}.", f"The reviewer {view}."]
        return f"{self._list(said)}\n\n{self._objections()}".strip()

    def _earlier_attempts(self) -> str:
        return self._list(f"{one.step}: {one.text}" for one in self._attempts[:-1] if one.text)

    def _list(self, entries: Iterable[str]) -> str:
        return listed(quoted(entry, self._contract) for entry in entries)

    def _table(self, columns: list[str], rows: list[list[str]]) -> str:
        return table(columns, ([quoted(cell, self._contract) or "none" for cell in row] for row in rows))
