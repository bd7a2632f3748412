"""A long specification also holds captions, examples and explanation, which only look like requirements."""

import re
from collections import Counter

from specbound.program.requirements.passages import Passage
from specbound.program.requirements.structure import is_usual_id
from specbound.program.requirements.vocabulary import HAS_MODAL, bare, is_verb
from specbound.signatures.report import Finding

_LONG_DOCUMENT = 100  # Statements.
# With this many that have an id or say "shall", a document's other sentences are there to explain them.
_FORMAL_REQUIREMENTS = 20
_SHORT_SECTION = 2  # Sentences.
_SHALL = re.compile(r"(?i)\bshall\b")
_BINDING = re.compile(r"(?i)\b(?:shall|must|should|never|(?:is|are) required)\b|^(?:do not|don['’]t)\b|^as an? ")
_OF_THE_DOCUMENT = re.compile(
    r"(?i)\b(?:this|the following|the rest of the) (?:\w+ )?(?:document|section|subsection|chapter|appendix|table|srs)\b"
    r"|^(?:figure|table|section|chapter|appendix|in (?:figure|table|section|chapter)) [\dA-Z]|^for example\b|^copyright\b"
)
_ILLUSTRATION = re.compile(r"(?i)use[- ]?cases?\b|\bflows?\b|stimulus|^appendix|\bexamples?\b|template")
_OF_REQUIREMENTS = re.compile(r"(?i)requirement|constraint|criteria|quality|attributes|features|functions|scope")


def set_aside_explanation(passages: list[Passage], paths: list[tuple[str, ...]]) -> None:
    """`paths` holds the headings above each passage."""
    open_ = [(one, path) for one, path in zip(passages, paths, strict=True) if one.is_readable and not one.foreign]
    if len(open_) <= _LONG_DOCUMENT:
        return
    is_formal = sum(bool(one.whole or _SHALL.search(one.text)) for one, _ in open_) >= _FORMAL_REQUIREMENTS
    prose = Counter(path for one, path in open_ if not one.listed or one.continues)
    aside = [
        one
        for one, path in open_
        if one.kind != "non_goal"
        and not one.speaker
        and (_explains(one, path, prose[path] <= _SHORT_SECTION) if is_formal else False or _is_furniture(one))
    ]
    for one in aside:
        one.kind, one.whole = "background", False
    if aside:
        message = f"{len(aside)} statements were read as explanation, captions or examples, and are background."
        hint = 'Give an id to any that is a requirement, or word it with "must" or "shall".'
        start, end = aside[0].statement.start, aside[0].statement.end
        aside[0].findings.append(
            Finding(code="read-as-explanation", severity="warning", message=message, hint=hint, start=start, end=end)
        )


def _is_furniture(passage: Passage) -> bool:
    text = passage.text
    if passage.whole or passage.priority or _SHALL.search(text):
        return False
    is_fragment = not passage.listed and not re.search(r"[.!?;][\"”’)]*\Z", text) and len(text.split()) < 8
    return bool(_OF_THE_DOCUMENT.search(text)) or (is_fragment and not HAS_MODAL.search(text))


def _explains(passage: Passage, path: tuple[str, ...], is_short_section: bool) -> bool:
    text, label = passage.text, passage.statement.label
    if _SHALL.search(text) and not text.startswith("For example"):
        return False
    if any(_ILLUSTRATION.search(heading) for heading in path):
        return not (label and is_usual_id(label))
    if passage.whole or passage.priority:
        return False
    if _is_furniture(passage) or text.endswith("?"):
        return True
    is_order = is_verb(bare(text.split()[0])) and len(text.split()) > 3
    in_requirements = bool(path and _OF_REQUIREMENTS.search(path[-1]))
    is_brief = is_short_section and len(text.split()) > 3
    return not (
        _BINDING.search(text)
        or (is_order and passage.listed)
        or is_brief
        or (in_requirements and HAS_MODAL.search(text))
    )
