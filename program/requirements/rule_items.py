"""Items by rule, in the author's words. They are the result of the model "none", and every model's fallback."""

import re
from collections.abc import Iterator

from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import section_meaning
from specbound.program.reading.vocabulary import HAS_MODAL, WISH, bare, either, grammar, is_verb
from specbound.program.requirements.conversation import is_chatter
from specbound.program.requirements.filing import Filed, file_by_rules
from specbound.program.requirements.splitting import split, unwrap_story
from specbound.signatures.requirements import Item, Kind

_GOAL = re.compile(
    r"(?i)(?:(?:please|(?:can|could) (?:you|someone)|let['’]s|(?:we|i)(?: need| want| would like|['’]d like) to) )?"
    r"(?:build|make|create|write|develop|design|(?:(?:we|i) )?(?:need|want|would like)|(?:we|i)['’]d like) (?:me |us )?"
    r"(?P<product>an? (?:(?!(?:for|to|of|that|with) )[\w+#./-]+ ){0,4}"
    rf"(?:{either(grammar('products'))}(?= (?:for|to|that|which|where|with|in|on) |[,:;])|[\w-]+(?=[.!]?\Z)))"
    r"(?P<purpose> for(?: [\w'’-]+){1,3}(?=[.!]?\Z))?"
)
# A wish with a pronoun needs the words before it.
_WHOLE_WISH = re.compile(rf"(?i){WISH} (?!.*\b(?:it|they|them|this|these|those)\b)")
_RULE = re.compile(
    r"(?i)\b(?:must|shall|should|(?:ha(?:s|ve)|needs?|required) to|may not|never|cannot|can['’]t"
    r"|only (?:\w+ ){1,3}(?:can|may))\b"
    r"|\A(?:do not|don['’]t|always|(?:\w+ ){1,2}(?<=s )(?:can|may))\b"
)
# An id such as FR-3 or a named requirement's slug, and the capitals of a formal one, say that it is a requirement.
_REQUIREMENT_LABEL = re.compile(r"(?:N?FR|SC)\b|[a-z-]+\Z")
_KEYWORD = re.compile(r"\b(?:SHALL|MUST)\b")
_LONGEST_NAMING = 10  # Words.
_SURE_OF_BACKGROUND = 0.75
_SURE_OF_KIND = 0.7
_SURE_OF_PART = 0.6
_GUESS = 0.3


def product_named(text: str) -> str:
    """What a sentence such as "Build a notes app" asks for, with its article."""
    goal = _GOAL.match(text)
    return goal["product"] + (goal["purpose"] or "") if goal else ""


def only_names_product(text: str) -> bool:
    return bool(product_named(text)) and len(text.split()) <= _LONGEST_NAMING


def reads_as_rule(text: str) -> bool:
    return bool(_RULE.search(text)) and not text.endswith("?")


def is_open_question(passage: Passage) -> bool:
    """A question that the author has listed as one."""
    under_questions = re.search(r"(?i)question|open (?:issue|point)", passage.statement.heading)
    return passage.text.endswith("?") and bool(under_questions)


def items_by_rule(passages: list[Passage]) -> list[Item]:
    """File and split every passage that may ask for something."""
    lead_ins = {passage.lead_in.id for passage in passages if passage.lead_in}
    readable = [one for one in passages if one.is_readable and (one.is_one_item or one.id not in lead_ins)]
    worded = [(one.text, "") if one.foreign else unwrap_story(one.text) for one in readable]
    parts = [
        [text] if one.foreign or one.kind or one.is_one_item else split(text)
        for one, (text, _) in zip(readable, worded, strict=True)
    ]
    asked = [(one.text, one.section) for one in readable if not one.kind]
    asked += [(part, one.section) for one, some in zip(readable, parts, strict=True) if some[1:] for part in some]
    filed = dict(zip(asked, file_by_rules(asked), strict=True))
    items: list[Item] = []
    follows_requirement = False
    for passage, (text, reason), pieces in zip(readable, worded, parts, strict=True):
        if passage.kind:
            whole = Filed(passage.kind, 1.0)
        else:
            whole = _in_its_place(passage, filed[passage.text, passage.section], follows_requirement)
        follows_requirement = whole.kind != "background"
        own = [filed[piece, passage.section] for piece in pieces] if pieces[1:] else [whole]
        items += [
            Item(
                kind=kind,
                text=piece,
                statements=passage.sources,
                confidence=confidence,
                rationale=passage.rationale or reason,
            )
            for piece, (kind, confidence) in _filed_parts(text, whole, pieces, own)
            if kind != "background"
        ]
    return items


def items_by_statement(items: list[Item]) -> dict[str, list[Item]]:
    """The items under the id of their main statement."""
    grouped: dict[str, list[Item]] = {}
    for item in items:
        grouped.setdefault(item.statements[0] if item.statements else item.id, []).append(item)
    return grouped


def settled_kind(passage: Passage, filed: Filed) -> Kind:
    """The kind that rules or a model gave a statement, unless the structure around it says otherwise."""
    if passage.kind or passage.target:
        return passage.kind or "non_functional"
    if not passage.is_one_item or filed.kind in ("functional", "non_functional"):
        return filed.kind
    is_declared = _REQUIREMENT_LABEL.match(passage.statement.label or "") or _KEYWORD.search(passage.text)
    if filed.kind != "background" and filed.confidence >= _SURE_OF_KIND and not is_declared:
        return filed.kind
    return "non_functional" if filed.kind == "constraint" or _is_timed(passage) else "functional"


def _in_its_place(passage: Passage, filed: Filed, follows_requirement: bool) -> Filed:
    """What its place in the text tells of a statement, which its words alone do not."""
    text, as_requirement = passage.text, Filed("non_functional" if _is_timed(passage) else "functional", _GUESS)
    if passage.is_one_item or passage.target:
        return Filed(settled_kind(passage, filed), filed.confidence)
    if passage.foreign:
        return as_requirement
    if is_open_question(passage) or is_chatter(passage):
        return Filed("background", 1.0)
    product = product_named(text)
    if product and text.rstrip(".!").endswith(product) and passage.statement.start == 0:
        return filed if filed.kind == "functional" else Filed("functional", 0.5)
    label = passage.statement.label
    # A numbered clause that names a service would lose its number in the list of dependencies.
    if filed.kind == "dependency" and label and section_meaning(passage.section) != "dependency":
        return as_requirement
    if filed.kind != "background":
        return filed
    is_marked = (label and not label[0].isdigit()) or passage.priority or passage.lead_in or passage.role == "answer"
    # Background comes first, as a rule. In doubt, an order or a statement among requirements is kept as one.
    is_among_requirements = passage.listed or follows_requirement or is_verb(bare(text.split()[0]))
    in_doubt = filed.confidence < _SURE_OF_BACKGROUND and is_among_requirements
    return as_requirement if is_marked or product or in_doubt else filed


def _is_timed(passage: Passage) -> bool:
    return any(
        one.unit == "ms" and (one.value <= 60_000 or one.comparator in ("<", "<="))
        for one in passage.statement.quantities
    )


def _filed_parts(text: str, whole: Filed, pieces: list[str], own: list[Filed]) -> Iterator[tuple[str, Filed]]:
    if len(pieces) == 1 or (whole.kind == "non_goal" and all(part.kind != "non_goal" for part in own)):
        yield text, whole
    elif whole.kind != "background" or any(part.kind != "background" and part.confidence > 0.8 for part in own):
        for piece, part, following in zip(pieces, own, [*pieces[1:], ""], strict=True):
            if not _is_reason_for_wish(piece, part, following):
                is_product = part.kind == "functional" and product_named(piece)
                yield piece, part if is_product else _kind_of_part(part, whole, own)


def _is_reason_for_wish(piece: str, own: Filed, following: str) -> bool:
    """The first half of "Orders come in by fax, and we want a portal" tells how things stand today."""
    may_bind = HAS_MODAL.search(piece) or any(map(str.isdigit, piece))
    is_history = own.kind == "background" or " still " in piece
    return is_history and not may_bind and bool(_WHOLE_WISH.match(following))


def _kind_of_part(own: Filed, whole: Filed, parts: list[Filed]) -> Filed:
    """A part is filed on its own when that is sure, or when the whole owes its kind to another part."""
    if own.kind == "background":
        return own if whole.kind == "background" or (own.confidence > 0.8 and _shared(whole, parts)) else whole
    return own if own.confidence >= _SURE_OF_PART or whole.kind == "background" or _shared(whole, parts) else whole


def _shared(whole: Filed, parts: list[Filed]) -> bool:
    return whole.kind != "functional" and any(part.kind == whole.kind for part in parts)
