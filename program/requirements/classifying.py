"""Makes items with no language model: one, in the author's words, for each statement that asks for something."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from math import inf

from specbound.program.numbering import number_statements
from specbound.program.reading.finishing import QUOTED
from specbound.program.reading.passages import Passage, lone_passage, needs_person, shortened
from specbound.program.reading.segmenting import segment
from specbound.program.reading.structure import ILLUSTRATION, prefix_meaning
from specbound.program.requirements.assembly import gathered
from specbound.program.requirements.classifier import KINDS, Classified, scores_of
from specbound.program.requirements.features import is_plain_request
from specbound.program.requirements.questions import question_id
from specbound.signatures.extraction import Extraction, Question
from specbound.signatures.items import Item, Kind
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Finalized
from specbound.signatures.source import Source

_SURE_OF_KIND = 0.7
_CLEAR, _STRONG, _AGAINST_PROSE = 1, 4, 6  # In log-odds.
_SHORT_TEXT, _LONG_TEXT, _MANY_MARKED, _SHORT_SECTION = 20, 100, 20, 4  # Statements.
_SHORTEST_SPOKEN_ASK = 3  # Words.
_STRAY_SHARE = 0.05
# The key words by which authors mark a requirement and its rank, as in RFC 2119 and MoSCoW.
_SHALL, _MUST, _COULD = (re.compile(rf"(?i)\b(?:{words})\b") for words in ("shall", "shall|must", "could"))


def classifiable(passages: Sequence[Passage]) -> list[Passage]:
    """The statements that may ask for something. A lead-in is left out, as each entry under it repeats its words."""
    lead_ins = {one.lead_in for one in passages}
    return [one for one in passages if one.is_readable and (one.is_one_item or one not in lead_ins)]


def classify(passages: Sequence[Passage], known_to_ask: Collection[str] = ()) -> Extraction:
    """Gives the items, the doubted statements, and a question for each statement that seems to take one back."""
    found, said = Extraction(), classifiable(passages)
    against_each = _template_weights(said) | _formal_weights(said)
    # A short text has few chances of a false alarm, so there less is enough.
    least_to_take_back = -_CLEAR if len(said) <= _SHORT_TEXT else 0
    for passage, scores in zip(said, scores_of(said), strict=True):
        against = against_each.get(passage.id, 0)
        if _is_small_talk(passage) or against == inf:
            continue
        is_asked = passage.is_marked_as_asked or passage.foreign or passage.id in known_to_ask
        if is_asked or scores.asks > against:
            found.items.append(as_written(passage, _kind(passage, scores), round(float(scores.kinds.max()), 3)))
        elif scores.may_ask > (0 if passage.describes else min(against, _STRONG)):
            found.doubted.append(passage.id)
        if scores.takes_back > least_to_take_back and passage is not said[0]:
            found.questions.append(_change_of_mind(passage))
    # A heading such as "Alternatives considered" outweighs the words under it, but a clear demand there is shown.
    set_aside = [one for one in passages if one.role == "content" and not (one.is_readable or one.withdrawn)]
    alone = scores_of([lone_passage(one.text) for one in set_aside])
    found.doubted += [one.id for one, scores in zip(set_aside, alone, strict=True) if scores.asks > _CLEAR]
    return found


def items_without_model(source: Source) -> Finalized:
    """The statements and items alone, as `finalize` gives them with no language model."""
    number_statements(passages := segment(source), None)
    items, statements = gathered(classify(passages), passages, None), [passage.statement for passage in passages]
    return Finalized(status="ok", source=source.text, requirements=None, statements=statements, items=items)


def beyond_the_classifier(passages: Sequence[Passage], read: Collection[str]) -> Iterator[Finding]:
    """An error for a discussion, and for more than a stray line in another language, unless a model has `read` it."""
    readable = [one for one in passages if one.is_readable]
    foreign = [one for one in readable if one.foreign and one.id not in read]
    if len(foreign) > len(readable) * _STRAY_SHARE:
        message = (
            f"{len(foreign)} of {len(readable)} statements are not in English, which is all that the embedded models "
            "read. Name a stronger model with --model."
        )
        yield needs_person("not-checked", message, "The items are the author's words, unchecked.", foreign)
    spoken = [one for one in readable if one.speaker and one.id not in read]
    speakers = {one.speaker for one in spoken}
    if len(speakers) > 1 and (QUOTED in speakers or sum(map(_is_small_talk, spoken)) >= max(2, len(spoken) / 10)):
        message = "The text is a discussion, and only a strong model can follow what was agreed in it."
        hint = "The items are the speakers' own words. Review them, or name a strong model with --model."
        yield needs_person("unread", message, hint, spoken)


def as_written(passage: Passage, kind: Kind, confidence: float) -> Item:
    text = passage.text
    return Item(
        kind=kind,
        text=text,
        statements=passage.sources,
        priority="high" if _MUST.search(text) else "low" if _COULD.search(text) else "medium",
        rationale=passage.rationale,
        confidence=confidence,
    )


def _is_small_talk(passage: Passage) -> bool:
    """Whether it is a spoken question, or a reply too short to ask for anything."""
    return bool(passage.speaker) and (passage.text.endswith("?") or len(passage.text.split()) < _SHORTEST_SPOKEN_ASK)


def _template_weights(said: Sequence[Passage]) -> dict[str, float]:
    """By id, the log-odds that count against what a short form, such as a ticket, has under "Environment" or the like.

    Nearly all of a short text is taken to ask, which does not hold of these.
    """
    described = [one for one in said if one.describes] if is_plain_request(said) else []
    return {one.id: _STRONG for one in described if all(q.comparator == "=" for q in one.quantities)}


def _formal_weights(said: Sequence[Passage]) -> dict[str, float]:
    """By id, the log-odds that count against a statement of a long specification that marks its requirements.

    The use cases and explanations of such a text read like requirements, and outnumber them.
    """
    if len(said) <= _LONG_TEXT or sum(bool(one.is_one_item or _SHALL.search(one.text)) for one in said) < _MANY_MARKED:
        return {}
    sizes, against = Counter(one.section for one in said), {}
    for one in said:
        if any(ILLUSTRATION.search(heading.text) for heading in one.under) and not _SHALL.search(one.text):
            against[one.id] = inf
        elif _MUST.search(one.text) and not one.describes:
            against[one.id] = -inf
        elif one.listed and not (one.continues or one.is_row):
            against[one.id] = -_CLEAR if sizes[one.section] <= _SHORT_SECTION else 0
        elif sizes[one.section] > _SHORT_SECTION:
            against[one.id] = _AGAINST_PROSE
    return against


def _kind(passage: Passage, scores: Classified) -> Kind:
    """An entry with an id stays a requirement, unless the classifier is sure of another kind."""
    if passage.kind or passage.target:
        return passage.kind or "non_functional"
    if passage.is_excluded:
        return "non_goal"
    label = passage.label or ""
    is_declared = prefix_meaning(label) or label.islower() or "SHALL" in passage.text
    is_unsure = scores.kinds.max() < _SURE_OF_KIND
    if passage.foreign or (passage.is_one_item and is_declared) or (is_unsure and (passage.is_one_item or label)):
        return KINDS[int(scores.kinds[:2].argmax())]
    return scores.kind


def _change_of_mind(passage: Passage) -> Question:
    return Question(
        id=question_id(passage.typed),
        question=f'Does "{shortened(passage.typed, 300)}" take back something that was said before it?',
        context="Only a strong model follows a change of mind. Delete what no longer holds from requirements.md.",
        statements=[passage.id],
    )
