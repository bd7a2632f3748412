"""A long specification also holds captions, examples and explanation, which only look like requirements."""

import re
from collections import Counter

from specbound.program.reading.findings import warning
from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import DEMAND, is_usual_id
from specbound.program.reading.vocabulary import HAS_MODAL, bare, is_role, is_verb, leans

_LONG_DOCUMENT = 100  # Statements.
# With this many that have an id or say "shall", a document's other sentences are there to explain them.
_FORMAL_REQUIREMENTS = 20
# Fewer are no habit of the author's, and each is filed by its own words.
_MUCH_EXPLANATION = 20
_SHORT_SECTION = 2  # Sentences.
_SHALL = re.compile(r"(?i)\bshall\b")
_BINDING = re.compile(r"(?i)\b(?:shall|must|never)\b|^(?:do not|don['’]t) |^as an? [^,]+, I ")
_FINISHED = re.compile(r"[.!?;][\"”’)]*\Z")
_PART = r"(?:document|srs|(?:sub)?section|chapter|appendix|figure|table)"
_OF_THE_DOCUMENT = re.compile(
    rf"(?i)\b(?:this|the following|the rest of the) (?:\w+ )?{_PART}s?\b|^(?:in )?{_PART} (?-i:[\dA-Z])"
    rf"|\b(?:described|illustrated|shown|found|organi[sz]ed) (?:in|at|by|here)\b"
    r"|^(?:for example|copyright|back to|refer to)\b|\bno (?:\w+ ){0,3}requirements\b"
)
_QUOTED_RULE = re.compile(r"(?:“|(?<!\S)\")[^“”\"]*\bshall\b")
_APART = re.compile(r"(?i)user classes|personas|^appendix(?!.*requirements)")
_PERSONA = re.compile(r"([A-Z][a-z]+), an? ")
_ILLUSTRATION = re.compile(r"(?i)use[- ]?cases?\b|\bflows?\b|stimulus|\bexamples?\b|template")
_OF_REQUIREMENTS = re.compile(r"(?i)requirements\b|constraints|criteria|quality|attributes|features|functions")


def set_aside_explanation(passages: list[Passage], paths: list[tuple[str, ...]]) -> None:
    """`paths` holds the headings above each passage."""
    placed = [(one, path) for one, path in zip(passages, paths, strict=True) if one.is_readable]
    if len(placed) <= _LONG_DOCUMENT:
        return
    is_formal = sum(bool(one.is_one_item or _SHALL.search(one.text)) for one, _ in placed) >= _FORMAL_REQUIREMENTS
    prose = Counter(path for one, path in placed if not one.listed or one.continues)
    placed = [(one, path) for one, path in placed if not (one.kind or one.speaker or one.foreign or one.priority)]
    explained = {id(one) for one, path in placed if is_formal and _explains(one, path, prose[path])}
    if len(explained) < _MUCH_EXPLANATION:
        explained = set()
    aside = [one for one, path in placed if id(one) in explained or _illustrates(one, path, is_formal)]
    # What is told of a made-up user, wherever it stands, is a story.
    personas = {
        found[1]
        for one, path in zip(passages, paths, strict=True)
        if path and _APART.search(path[-1]) and (found := _PERSONA.match(one.text))
    }
    aside += [
        one
        for one, _ in placed
        if personas.intersection(re.findall(r"\w+", one.text)) and not (one.is_one_item or DEMAND.search(one.text))
    ]
    for one in aside:
        one.kind, one.is_one_item = "background", False
    if aside:
        message = f"{len(aside)} statements, from here on, were read as explanation, captions or examples."
        hint = 'Give an id to any that is a requirement, or word it with "shall".'
        aside[0].findings.append(warning("read-as-explanation", message, hint, aside[0].statement))


def _illustrates(passage: Passage, path: tuple[str, ...], is_formal: bool) -> bool:
    """Whether it tells of the document, its readers or an example, and not of the system."""
    text, label = passage.text, passage.statement.label
    is_example = is_formal and not _SHALL.search(text) and any(map(_ILLUSTRATION.search, path))
    if is_example or any(map(_APART.search, path)):
        return not (label and "." not in label[:2] and is_usual_id(label))
    if passage.is_one_item:
        return False
    if _BINDING.search(text):
        return bool(_OF_THE_DOCUMENT.match(text) or _QUOTED_RULE.search(text) or text.endswith("this document."))
    is_fragment = not passage.listed and len(text.split()) < (3 if _FINISHED.search(text) else 8)
    return bool(_OF_THE_DOCUMENT.search(text)) or text.endswith("?") or (is_fragment and not HAS_MODAL.search(text))


def _explains(passage: Passage, path: tuple[str, ...], prose: int) -> bool:
    """`prose` is the number of sentences in its section that stand in no list."""
    text, is_short_section = passage.text, prose <= _SHORT_SECTION
    if passage.is_one_item or _BINDING.search(text) or (passage.listed and not prose):
        return False
    words = [bare(word) for word in text.split()]
    is_sentence = passage.listed or _FINISHED.search(text)
    if len(words) < 4 or not (path and is_sentence) or (passage.continues and (leans(text) or not is_short_section)):
        return True
    is_granted = HAS_MODAL.search(text) and (passage.listed or "should" in words or any(map(is_role, words[:2])))
    is_wanted = is_granted and _OF_REQUIREMENTS.search(path[-1])
    return not (is_short_section or is_wanted or (passage.listed and is_verb(words[0])))
