"""A long specification also holds captions, examples and explanation, which only look like requirements."""

import re
from collections import Counter

from specbound.program.requirements.passages import Passage
from specbound.program.requirements.structure import is_usual_id
from specbound.program.requirements.vocabulary import HAS_MODAL, bare, grammar, is_verb
from specbound.signatures.report import Finding

_LONG_DOCUMENT = 100  # Statements.
# With this many that have an id or say "shall", a document's other sentences are there to explain them.
_FORMAL_REQUIREMENTS = 20
# Fewer are no habit of the author's, and each is filed by its own words.
_MUCH_EXPLANATION = 20
_SHORT_SECTION = 2  # Sentences.
_SHALL = re.compile(r"(?i)\bshall\b")
_QUOTED = re.compile(r"“[^“”]*”|\"[^\"]*\"")
_BINDING = re.compile(r"(?i)\b(?:must|never|(?:is|are) required)\b|^(?:do not|don['’]t) |^as an? [^,]+, I ")
_PART = r"(?:document|srs|(?:sub)?section|chapter|appendix|figure|table)"
_OF_THE_DOCUMENT = re.compile(
    rf"(?i)\b(?:this|the following|the rest of the) (?:\w+ )?{_PART}s?\b|^(?:in )?{_PART} (?-i:[\dA-Z])"
    rf"|\b(?:described|illustrated|shown|found) (?:in|at)\b|^(?:for example|copyright|back to|go to top)\b"
)
_ILLUSTRATION = re.compile(
    r"(?i)use[- ]?cases?\b|\bflows?\b|stimulus|\bexamples?\b|template|user classes|personas|^appendix(?!.*requirements)"
)
_OF_REQUIREMENTS = re.compile(r"(?i)requirements\b|constraints|criteria|quality|attributes|features|functions")


def set_aside_explanation(passages: list[Passage], paths: list[tuple[str, ...]]) -> None:
    """`paths` holds the headings above each passage."""
    placed = [(one, path) for one, path in zip(passages, paths, strict=True) if one.is_readable]
    if len(placed) <= _LONG_DOCUMENT:
        return
    is_formal = sum(bool(one.whole or _SHALL.search(one.text)) for one, _ in placed) >= _FORMAL_REQUIREMENTS
    prose = Counter(path for one, path in placed if not one.listed or one.continues)
    placed = [
        (one, path)
        for one, path in placed
        if not (one.kind == "non_goal" or one.speaker or one.foreign or one.priority)
    ]
    explained = {id(one) for one, path in placed if is_formal and _explains(one, path, prose[path])}
    if len(explained) < _MUCH_EXPLANATION:
        explained = set()
    aside = [one for one, path in placed if id(one) in explained or _illustrates(one, path, is_formal)]
    for one in aside:
        one.kind, one.whole = "background", False
    if aside:
        message = f"{len(aside)} statements, from here on, were read as explanation, captions or examples."
        hint = 'Give an id to any that is a requirement, or word it with "shall".'
        start, end = aside[0].statement.start, aside[0].statement.end
        aside[0].findings.append(
            Finding(code="read-as-explanation", severity="warning", message=message, hint=hint, start=start, end=end)
        )


def _illustrates(passage: Passage, path: tuple[str, ...], is_formal: bool) -> bool:
    text, label = _QUOTED.sub("", passage.text), passage.statement.label
    if is_formal and any(_ILLUSTRATION.search(heading) for heading in path) and not _SHALL.search(text):
        return not (label and "." not in label[:2] and is_usual_id(label))
    if passage.whole or text.endswith("?"):
        return not passage.whole
    if _SHALL.search(text) or _BINDING.search(text):
        return bool(_OF_THE_DOCUMENT.match(text) or re.search(r"this document\W*\Z", text))
    is_fragment = not passage.listed and not re.search(r"[.!?;][\"”’)]*\Z", passage.text) and len(text.split()) < 8
    return bool(_OF_THE_DOCUMENT.search(text)) or (is_fragment and not HAS_MODAL.search(text))


def _explains(passage: Passage, path: tuple[str, ...], prose: int) -> bool:
    """`prose` is the number of sentences in its section that stand in no list."""
    is_short_section = prose <= _SHORT_SECTION
    text = _QUOTED.sub("", passage.text)
    if passage.whole or _SHALL.search(text) or _BINDING.search(text) or (passage.listed and not prose):
        return False
    words = [bare(word) for word in text.split()]
    if len(words) < 4 or not path or text.endswith(":") or (passage.continues and not is_short_section):
        return True
    is_order = passage.listed and is_verb(words[0])
    is_wanted = _OF_REQUIREMENTS.search(path[-1]) and HAS_MODAL.search(text)
    return not (
        is_order or is_wanted or (is_short_section and not (passage.continues and words[0] in grammar("leaning")))
    )
