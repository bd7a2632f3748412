"""Items by rule, in the author's words. They are the result of the model "none", and every model's fallback."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from specbound.program.requirements.filing import Filed
from specbound.program.requirements.ledger import Item, Passage
from specbound.program.requirements.splitting import split, unwrap_story
from specbound.program.requirements.vocabulary import HAS_MODAL, WISH, bare, either, grammar, is_verb
from specbound.signatures.requirements import Kind

_GOAL = re.compile(
    r"(?i)(?:(?:please|(?:can|could) (?:you|someone)|let['’]s|(?:we|i)(?: need| want| would like|['’]d like) to) )?"
    r"(?:build|make|create|write|develop|design|(?:(?:we|i) )?(?:need|want|would like)|(?:we|i)['’]d like) (?:me |us )?"
    r"(?P<product>an? (?:(?!(?:for|to|of|that|with) )[\w+#./-]+ ){0,4}"
    rf"(?:{either(grammar('products'))}(?= (?:for|to|that|which|where|with|in|on) |[,:;])|[\w-]+(?=[.!]?\Z)))"
    r"(?P<purpose> for(?: [\w'’-]+){1,3}(?=[.!]?\Z))?"
)
# A wish with a pronoun needs the words before it.
_WHOLE_WISH = re.compile(rf"(?i){WISH} (?!.*\b(?:it|they|them|this|these|those)\b)")
_SHALL = re.compile(r"(?i)\bshall\b")
# With this many formal requirements, a document's other sentences are there to explain them.
_FORMAL_REQUIREMENTS = 20
_LONG_DOCUMENT = 100  # Statements.
_LONGEST_NAMING = 10  # Words.
_SURE_OF_BACKGROUND = 0.75
_SURE_OF_PART = 0.6
_UNREAD_CONFIDENCE = 0.3

File = Callable[[Sequence[tuple[str, str]]], list[Filed]]


@dataclass
class Baseline:
    """A passage's kind, and its items. Background has none."""

    kind: Kind
    confidence: float
    items: list[Item]


def product_named(text: str) -> str:
    """What a sentence such as "Build a notes app" asks for, with its article."""
    goal = _GOAL.match(text)
    return goal["product"] + (goal["purpose"] or "") if goal else ""


def only_names_product(text: str) -> bool:
    return bool(product_named(text)) and len(text.split()) <= _LONGEST_NAMING


def by_rules(passages: list[Passage], file: File) -> dict[str, Baseline]:
    """File and split every passage that may ask for something."""
    readable = [passage for passage in passages if passage.is_readable]
    worded = [(passage.text, "") if passage.foreign else unwrap_story(passage.text) for passage in readable]
    parts = [
        [text] if passage.foreign or passage.kind else split(text)
        for passage, (text, _) in zip(readable, worded, strict=True)
    ]
    asked = [(passage.text, passage.section) for passage in readable]
    asked += [(part, one.section) for one, some in zip(readable, parts, strict=True) if some[1:] for part in some]
    asked = list(dict.fromkeys(asked))
    filed = dict(zip(asked, file(asked), strict=True))
    is_formal = sum(bool(_SHALL.search(one.text) or _has_id(one)) for one in readable) >= _FORMAL_REQUIREMENTS
    lead_ins = {passage.lead_in.id for passage in readable if passage.lead_in}
    is_long = len(readable) > _LONG_DOCUMENT
    baselines: dict[str, Baseline] = {}
    follows_requirement = False
    for passage, (text, reason), pieces in zip(readable, worded, parts, strict=True):
        whole = _overruled(passage, filed[passage.text, passage.section])
        if is_long:
            whole = _in_long_document(passage, whole, is_formal)
        elif (
            whole.kind == "background"
            and whole.confidence < _SURE_OF_BACKGROUND
            and (passage.listed or follows_requirement)
        ):
            # Background comes first, as a rule. In doubt, a statement among requirements is kept as one.
            whole = Filed("non_functional" if _is_timed(passage) else "functional", 1 - whole.confidence)
        follows_requirement = whole.kind != "background"
        kinds = [filed[piece, passage.section] for piece in pieces] if pieces[1:] else [whole]
        if passage.id in lead_ins or (whole.kind == "background" and not _any_sure(kinds, is_long)):
            baselines[passage.id] = Baseline("background", whole.confidence, [])
            continue
        if pieces[1:] and whole.kind == "non_goal" and all(one.kind != "non_goal" for one in kinds):
            pieces, kinds = [text], [whole]
        items = []
        for piece, own, following in zip(pieces, kinds, [*pieces[1:], ""], strict=True):
            if _is_reason_for_wish(piece, own, following):
                continue
            is_product = pieces[1:] and own.kind == "functional" and product_named(piece)
            kind = own if is_product else _kind_of_part(own, whole, kinds)
            if kind.kind != "background":
                items.append(Item(kind.kind, piece, passage.sources, kind.confidence, passage.rationale or reason))
        kept = whole.kind if any(item.kind == whole.kind for item in items) else items[0].kind
        baselines[passage.id] = Baseline(kept, whole.confidence, items)
    return baselines


def _has_id(passage: Passage) -> bool:
    return bool(passage.statement.label and not passage.statement.label[0].isdigit())


def _is_timed(passage: Passage) -> bool:
    return any(
        one.unit == "ms" and (one.value <= 60_000 or one.comparator in ("<", "<="))
        for one in passage.statement.quantities
    )


def _any_sure(parts: list[Filed], is_long: bool) -> bool:
    return (
        not is_long and parts[1:] != [] and any(part.kind != "background" and part.confidence > 0.8 for part in parts)
    )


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


def _overruled(passage: Passage, filed: Filed) -> Filed:
    """What layout tells of a statement, which its words alone do not."""
    if passage.kind:
        return Filed(passage.kind, 1.0)
    if passage.foreign and filed.kind in ("background", "functional"):
        return Filed("non_functional" if _is_timed(passage) else "functional", _UNREAD_CONFIDENCE)
    if (
        filed.kind != "functional"
        and (product := product_named(passage.text))
        and passage.text.rstrip(".!").endswith(product)
    ):
        is_first = passage.statement.start == 0
        return Filed("functional", 0.5) if is_first or filed.kind == "background" else filed
    if is_open_question(passage):
        return Filed("background", 1.0)
    if filed.kind == "background" and (_is_marked(passage) or product_named(passage.text)):
        return Filed("functional", 1 - filed.confidence)
    return filed


def _is_marked(passage: Passage) -> bool:
    return bool(_has_id(passage) or passage.priority or passage.lead_in or passage.role == "answer")


def _in_long_document(passage: Passage, filed: Filed, is_formal: bool) -> Filed:
    """A long document also holds captions, names, scenarios and explanation, which only look like requirements."""
    text = passage.text
    if passage.kind or passage.foreign or _is_marked(passage) or unwrap_story(text)[0] != text:
        return filed
    has_modal, is_action = HAS_MODAL.search(text), passage.listed and is_verb(bare(text.split()[0]))
    in_section = re.search(r"(?i)requirement|constraint|dependenc|scope|non-?goal|exclu", passage.section)
    is_fragment = not passage.listed and not re.search(r"[.!?;][\"”’)]*\Z", text) and len(text.split()) < 8
    is_denial = filed.kind == "non_goal" and re.match(r"(?i)no(?:thing)?\b|there\b", text) and not in_section
    is_explanation = is_formal and not (is_action or in_section or filed.kind == "non_goal")
    if is_denial or (not has_modal and (is_fragment or is_explanation)):
        return Filed("background", 1 - filed.confidence)
    return filed


def is_open_question(passage: Passage) -> bool:
    """A question that the author has listed as one."""
    return passage.text.endswith("?") and bool(
        re.search(r"(?i)question|open (?:issue|point)", passage.statement.heading)
    )
