"""What the drafter and the editor are shown in each call, and what becomes of their replies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from numpy import interp
from pydantic import ValidationError

from specbound.metrics.document_types import DESIGN
from specbound.metrics.text.document import title_key
from specbound.program.context import profile
from specbound.program.predictor import reader
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import inert, under_heading
from specbound.program.writing.outline import Heading
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import BadReply
from specbound.signatures.evidence import EXISTING
from specbound.signatures.prompts.writing import Fault, SectionTask
from specbound.signatures.report import Finding
from specbound.signatures.sections import Section, TextEdit
from specbound.signatures.written import Objection, Proposal

# A design's length in words, at these lengths of its brief.
_BRIEF_WORDS, _DESIGN_WORDS = (0, 600, 2_000, 8_000), (900, 1_150, 1_300, 2_400)
# A system that exists asks as much of a design as this much more brief.
_WORDS_OF_A_SYSTEM = 1_000
_SKETCH_SECTIONS = 4
_LONGEST_WORDS = 300
# Left to itself, an editor answers each fault with a further mechanism.
_WORDS_OF_A_REPAIR = 25
_GROWTH = "The document may grow by at most {} words. Replace a rule that fails, rather than adding one to patch it."


@dataclass
class WriterCalls:
    """Calls the drafter and the editor, and reads their replies. `read` has the numbers of the sources shown so far."""

    assignment: Assignment
    drafter: Any
    editor: Any
    advice: Sequence[Proposal | Objection] = ()
    read: set[int] = field(default_factory=set)

    def batches(self, headings: Sequence[Heading]) -> Iterator[list[Heading]]:
        """The sections of each call. Evidence that does not fit is chosen for each section, unless it is a design's."""
        assignment, left = self.assignment, iter(headings)
        most = profile().sections_per_call if assignment.fits or assignment.is_design else 1
        most = max(most, _SKETCH_SECTIONS) if assignment.is_sketch else most
        if most < len(headings) and not assignment.is_design:
            left = iter(sorted(headings, key=_is_extra))
        while batch := list(islice(left, most)):
            yield batch

    def sections(self, batch: list[Heading], draft: Draft, attempt: int) -> dict[str, str]:
        """The Markdown of each section that the drafter wrote, by title."""
        assignment = self.assignment
        numbers = assignment.fitting(" ".join(f"{one.title} {one.task}" for one in batch))
        if len(batch) == 1 and _is_extra(batch[0]) and numbers and not assignment.is_design:
            used = assignment.cited_in(draft.words_by("model"))
            if not (numbers := [number for number in numbers if number not in used]):
                return {}
        return self.drafted(batch, numbers, draft.own_sections if assignment.is_design else [], attempt)

    def drafted(self, batch: list[Heading], numbers: list[int], written: list[Section], attempt: int) -> dict[str, str]:
        """One call of the drafter, with these sources."""
        self.read.update(numbers)
        titles = {heading.title for heading in batch}
        reply = self.drafter(
            **self.assignment.shown(numbers),
            advice=[one for one in self.advice if batch[1:] or getattr(one, "meant_for", None) in (*titles, None)],
            written=written,
            attempt=attempt or None,
            length=self._length(batch),
            write=[SectionTask(title=one.title, task=one.task, optional=one.optional) for one in batch],
        )
        sections = reply.sections
        if isinstance(sections, Mapping):  # A drafter of the user's may return each text under its title.
            sections = [{"title": title, "text": text} for title, text in sections.items()]
        texts = _by_heading(batch, _read(list[Section], sections))
        if not self.assignment.outline.is_json:
            texts = {one: inert(under_heading(text, one.title, one.level)) for one, text in texts.items()}
        return {heading.title: text for heading, text in texts.items() if text.strip()}

    def edits(self, draft: Draft, errors: list[Finding], changes: list[str], refusal: str, attempt: int) -> Any:
        """One call of the editor. `refusal` is what was wrong with its last reply.

        A design's editor is shown only the sources that the errors and changes concern, as the design has the rest.
        """
        assignment, faults, about = self.assignment, [], ""
        for error in errors:
            said, line = error.model_dump(include={"code", "section", "message", "hint"}), draft.at(error)
            faults.append(Fault(**said, words=draft.text[error.start : error.end][:_LONGEST_WORDS]))
            about += f"{line.text if line else ''}\n{error.message}\n{error.hint}\n[{error.requirement or ''}]\n"
        if refusal:
            faults.append(Fault(code="bad-reply", message=refusal))
        if (revision := assignment.revision) and (changes or any(one.code == "edit-not-made" for one in errors)):
            about += revision.changed
            draft = revision.to_edit if changes else draft
        numbers = assignment.cited_in(about) if assignment.finalized else assignment.fitting(about)
        if changes:
            numbers += [
                n for n in assignment.fitting() if assignment.sources[n].source == EXISTING and n not in numbers
            ]
        self.read.update(numbers)
        reply = self.editor(
            **assignment.shown(numbers) | {"request": assignment.request},
            document=draft.words_by("model", "person").replace("\r\n", "\n").strip(),
            by_hand=[line.text.strip() for line in draft.lines if line.by == "person" and line.text.strip()],
            changes=changes,
            faults=faults,
            length=_GROWTH.format(_WORDS_OF_A_REPAIR * len(faults)) if assignment.is_design and not changes else "",
            attempt=attempt or None,
        )
        return _read(list[TextEdit], reply.edits)

    def _length(self, batch: list[Heading]) -> str:
        assignment = self.assignment
        if not (assignment.is_design and assignment.design_template == DESIGN):
            # A reply that runs past its limit is lost whole, so the model is told of a length well inside it.
            tokens = None if assignment.is_sketch or assignment.is_plan else profile().section_tokens
            return f"At most {tokens // 4 * len(batch)} words" if tokens else ""
        asked = assignment.finalized.source if assignment.finalized else assignment.request
        size = len(asked.split()) + (_WORDS_OF_A_SYSTEM if assignment.changes_a_system else 0)
        words = float(interp(size, _BRIEF_WORDS, _DESIGN_WORDS))
        return f"At most {int(round(words * len(batch) / len(assignment.outline.to_write), -1))} words"


def _is_extra(heading: Heading) -> bool:
    """Asked for alone, such a section comes last, and gets only the sources that the others have left."""
    return heading.optional and heading.kind not in ("steps", "files")


def _read(annotation: Any, value: Any) -> Any:
    try:
        return reader(annotation).validate_python(value)
    except ValidationError as error:
        raise BadReply(f"the reply is not in its form ({first_fault(error)})") from None


def _by_heading(batch: list[Heading], sections: list[Section]) -> dict[Heading, str]:
    """By title, or else by place. A section that was not asked for stays, as a part of the one before it."""
    asked = {title_key(heading.title): heading for heading in batch}
    given = {title_key(section.title) for section in sections}
    texts: dict[Heading, str] = {}
    heading = None
    for place, section in enumerate(sections):
        if title_key(section.title) in asked:
            heading, text = asked[title_key(section.title)], section.text
        elif (len(sections) == len(batch) or not place) and title_key(batch[place].title) not in given:
            heading, text = batch[place], section.text
        elif section.text.strip() and batch[1:]:
            heading = heading or batch[0]
            level = heading.level + 1
            text = f"{'#' * level} {section.title}\n\n{under_heading(section.text, section.title, level)}"
        else:
            continue
        texts[heading] = f"{texts.get(heading, '')}\n\n{text}".strip()
    return texts
