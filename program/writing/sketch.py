"""Holds a small model's sketch to the request: every requirement stands under a part, and nothing is made up."""

import re
from collections.abc import Container

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.citations import without_markers
from specbound.metrics.text.comparison import new_figures, new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.markdown import quoted, unformatted, with_citation

COMPONENTS, _DATA, _FLOW, _DECISIONS = "Components", "Data", "Main Flow", "Decisions to Make"
_WHOLE_SYSTEM = "- **The whole system**"
# The likeness under which a requirement belongs to no one part.
_UNRELATED = 0.3
# Another part must be this much more like a requirement than the one that cites it, to get it.
_MISPLACED = 0.25
# A step must follow from a requirement this surely, or else be this like one to be put in its words.
_FOLLOWS, _SAME_SUBJECT = 0.8, 0.5
_CITATION = re.compile(r" ?[\[(](?:[A-Z][A-Z-]*-?\d[\d.]*[ ,;]*(?:and )?)+[\])]")
_LABEL = re.compile(r"\A\s*(?:[-*+]|\d+[.)])\s+(\*\*[^*]+\*\*)?")
_PART, _UNDER_A_PART = re.compile(r"(?:[-*+]|\d+[.)]) "), re.compile(r"\s+[-*+] ")


def checked_sketch(draft: Draft, assignment: Assignment) -> Draft:
    """Only a model's lines change. One that is stale, or that adds a name, a figure or a command, is dropped."""
    labels = " ".join(re.findall(r"\*\*([^*]+)\*\*", draft.text))
    known = " ".join([assignment.request, *(source.snippet for source in assignment.sources.values()), labels])
    stale = {line for line in assignment.revision.stale if line.by == "model"} if assignment.revision else set()
    for title in (section.title for section in draft.own_sections):
        if (section := draft.find(title, 2)) is None:
            continue
        body = list(draft.lines[section.start + 1 : section.stop])
        if title == COMPONENTS and assignment.requirements:
            body = _with_requirements(draft, body, assignment, known, stale)
        else:
            kept = (_kept(line, title, known, assignment) for line in body if line not in stale)
            body = [line for line in kept if line]
            body = _renumbered(_borne_out(body, assignment) if title == _FLOW and assignment.requirements else body)
        is_empty = not any(line.text.strip() for line in body)
        draft = draft.without(section) if is_empty else draft.spliced(section.start + 1, section.stop, body)
    return draft


def _adds_something(text: str, known: str) -> bool:
    words = _LABEL.sub("", _CITATION.sub("", text)).lstrip(": ")
    # "Two people" is a way of speaking, and no figure.
    counts = {one.text for one in read_quantities(words) if one.in_words and one.kind == "count"}
    return bool({*new_figures(words, known)} - counts or new_names(words, known) or "`" in words)


def _kept(line: Line, title: str, known: str, assignment: Assignment) -> Line | None:
    """A small model puts ids in the wrong places, so they stand only beside their own words."""
    if line.by != "model" or not line.text.strip():
        return line
    text = _CITATION.sub("", line.text) if assignment.finalized else line.text
    if title == _DATA and (record := re.fullmatch(r"(?s)(.*?\*\*:? )(.*?)(\.?\s*)", text)):
        fields = [one for one in re.split(r", (?![^()]*\))", record[2]) if not _adds_something(f"a {one}", known)]
        text = f"{record[1]}{', '.join(fields)}{record[3]}" if fields else text
    if _adds_something(without_markers(text), known) or (title == _DECISIONS and "?" not in text):
        return None
    return _with_text(line, text)


def _borne_out(steps: list[Line], assignment: Assignment) -> list[Line]:
    """A small model garbles who does what. A step that does not follow from its requirement gets that one's words."""
    required = [assignment.sources[number].snippet for number in assignment.requirements]
    vectors, lines, told = encode(required), list[Line](), set[str]()
    last = next((line for line in reversed(steps) if _PART.match(line.text)), None)
    for line in steps:
        if line.by != "model" or not (opening := _PART.match(line.text)):
            lines.append(line)
            continue
        words = line.text[opening.end() :].strip()
        likeness = vectors @ encode([words])[0]
        nearest = required[int(likeness.argmax())]
        own_words = quoted(nearest, assignment.contract)
        if nearest in told:
            continue
        if words == own_words or relate([(nearest, words)])[0].entails >= _FOLLOWS:
            lines.append(line)
        elif likeness.max() >= _SAME_SUBJECT or (line is last and not told):
            lines.append(Line(line.text.replace(words, own_words)))
        else:
            continue
        told.add(nearest)
    return lines


def _with_text(line: Line, text: str) -> Line:
    return line if text == line.text else Line(text)


def _renumbered(lines: list[Line]) -> list[Line]:
    steps = [line for line in lines if re.match(r"\d+\. ", line.text)]
    numbers = {line: place for place, line in enumerate(steps, 1) if line.by == "model"}
    texts = {line: re.sub(r"\d+", str(number), line.text, count=1) for line, number in numbers.items()}
    return [_with_text(line, texts.get(line, line.text)) for line in lines]


def _with_requirements(
    draft: Draft, body: list[Line], assignment: Assignment, known: str, stale: Container[Line]
) -> list[Line]:
    """Each requirement in its own words, under the part that cites it, or else the part that is most like it."""
    homes: dict[int, Line | None] = {}
    parts: list[Line] = []
    for line in body:
        if _PART.match(line.text):
            parts.append(line)
        if parts:
            for number in assignment.cited_in(line.text):
                homes.setdefault(number, None if line.by == "person" else parts[-1])
    if not parts:
        return [line for line in body if line.by != "model"]
    whole = next((line for line in parts if line.text.startswith(_WHOLE_SYSTEM)), draft.made(_WHOLE_SYSTEM)[0])
    for number in (number for number in assignment.requirements if number not in homes):
        homes[number] = _home(number, None, [part for part in parts if part is not whole], assignment) or whole
    for number, part in list(homes.items()):
        if part and number in assignment.cited_in(part.text):
            homes[number] = _home(number, part, parts, assignment)
    if whole not in parts:
        end = max(place for place, line in enumerate(body) if line.text.strip()) + 1
        body = [*body[:end], whole, *body[end:]]
    existing, lines = {unformatted(line.text): line for line in body}, []
    for line in body:
        own = [number for number in assignment.requirements if homes[number] is line]
        if line.by != "model" or not line.text.strip():
            lines.append(line)
        elif own:
            label = _LABEL.match(line.text)
            is_bare = label and label[1] and (line in stale or _adds_something(line.text, known))
            lines.append(
                _with_text(line, label[0] + draft.line_end if label and is_bare else _CITATION.sub("", line.text))
            )
        elif not (_PART.match(line.text) or _UNDER_A_PART.match(line.text) or _adds_something(line.text, known)):
            lines.append(line)
        for source in (assignment.sources[number] for number in own):
            # The gates take no question for the place where a requirement is dealt with.
            words = re.sub(r"\?\Z", " (to settle).", quoted(source.snippet, assignment.contract))
            (made,) = draft.made(f"  - {with_citation(words, source.cite)}")
            lines.append(existing.get(unformatted(made.text), made))
    return lines


def _home(number: int, citing: Line | None, parts: list[Line], assignment: Assignment) -> Line | None:
    if not parts:
        return None
    likeness = encode(_CITATION.sub("", part.text) for part in parts) @ encode([assignment.sources[number].snippet])[0]
    least = likeness[parts.index(citing)] + _MISPLACED if citing else _UNRELATED
    return parts[int(likeness.argmax())] if likeness.max() >= least else citing
