"""The outline of a design that stands already, in which only what went stale is to be written."""

from dataclasses import replace

from specbound.program.writing.assignment import Assignment
from specbound.program.writing.markdown import cited
from specbound.program.writing.outline import Heading, Outline, Part, heading_for
from specbound.signatures.written import Revision


def revised_outline(assignment: Assignment, revision: Revision) -> Outline:
    headings = [replace(heading_for(title, assignment), optional=False) for title in revision.sections]
    citing_most = max(headings, key=lambda one: len(cited(revision.sections[one.title])), default=None)
    covering = next((one for one in headings if one.form == "mechanisms"), citing_most)
    parts = []
    for heading in headings:
        text = revision.sections[heading.title].strip("\n")
        if heading.title not in revision.stale:
            parts.append(Part(heading, kept=text))
        elif heading is covering and revision.stale[heading.title]:
            parts += _line_by_line(replace(heading, form="mechanisms"), text, revision.stale[heading.title], assignment)
        else:
            form = "prose" if heading.form in (None, "mechanisms") else heading.form
            parts.append(Part(replace(heading, form=form), previous=text))
    return Outline(headings, parts, frozenset().union(*revision.stale.values()))


def _line_by_line(heading: Heading, text: str, stale: list[int], assignment: Assignment) -> list[Part]:
    """A stale line gives way to a mechanism for each requirement that it cited. A new requirement's comes last."""
    parts: list[Part] = []
    unwritten = dict.fromkeys(assignment.requirements, True)
    for line in text.split("\n"):
        if cited(line).isdisjoint(stale):
            parts.append(Part(heading, kept=line))
        else:
            parts += [Part(heading, n, previous=line) for n in sorted(cited(line)) if unwritten.pop(n, False)]
    return parts + [Part(heading, number) for number in stale if unwritten.pop(number, False)]
