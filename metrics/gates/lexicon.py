"""The words that a document may and may not use."""

import re
from collections.abc import Iterable, Iterator

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.text.plain_text import plainly
from specbound.metrics.text.rules import fold, listed, phrases
from specbound.metrics.text.spans import Span, outside
from specbound.metrics.text.words import find_folded, split_camel_case

_LABEL = re.compile(r"([^\W\d_][^\d]{0,30}?)([ _-]?)(\d{1,3})")


def _prefixes(families: dict[str, dict[int, str]]) -> Iterator[tuple[str, dict[int, str], Iterable[int]]]:
    """Each prefix to look for, its family and the numbers that it may have. "Priority 1" is P1, and SEV1 is not."""
    scale = listed("wording", "severity_labels")
    for prefix, family in families.items():
        yield prefix, family, family
        if prefix not in scale:
            continue
        for other in sorted(scale - families.keys()):
            if other.startswith(prefix) or prefix.startswith(other):
                yield other, family, family
            elif not any(other[0] == one[0] for one in families):
                yield other, family, ()


def sibling_labels(folded: str, allowed: Iterable[str]) -> Iterator[tuple[Span, list[str]]]:
    """Each label with the prefix of an allowed one and another number, with the allowed labels of its family."""
    families: dict[str, dict[int, str]] = {}
    spaced = set()
    for term in allowed:
        if label := _LABEL.fullmatch(fold(term)):
            families.setdefault(label[1], {})[int(label[3])] = term
            if label[2]:
                spaced.add(label[1])
    other_names = [name.span() for name in phrases("wording", "not_labels").finditer(folded)] if families else []
    for prefix, family, numbers in _prefixes(families):
        gap = "[ _-]?" if prefix in spaced or len(prefix) > 1 else ""
        pattern = rf"{re.escape(prefix)}(?<![a-z\d].{{{len(prefix)}}}){gap}(0|[1-9]\d{{0,2}})s?(?![a-z\d]|\.\d)"
        # "p95" is a percentile also in "p95-latency", where the list's whole words are not found.
        labels = (one for one in re.finditer(pattern, folded) if one[0] not in listed("wording", "not_labels"))
        for span in outside((one.span() for one in labels if int(one[1]) not in numbers), other_names):
            yield span, list(family.values())


def longer_terms(term: str, allowed: Iterable[str]) -> list[str]:
    """The allowed terms of which a forbidden one is only a part."""
    return [other for other in allowed if find_folded(fold(other), term) not in ([], [(0, len(other))])]


def forbidden_term(context: CheckContext) -> Faults:
    """A forbidden term or its plural appears as a whole word.

    It is found in any case and anywhere: in code, link targets and comments, and across emphasis, line breaks and
    invisible characters. As part of a longer term in `allowed_terms` it is accepted.

    given: {contract: {forbidden_terms: [Scribe]}}
    flagged: "Two scribes take notes."
    accepted: "Subscribe to the status page."
    """
    document = context.document
    for term in filter(plainly, context.contract.forbidden_terms):
        if spans := document.find(plainly(term)):
            allowed = [
                span for other in longer_terms(term, context.contract.allowed_terms) for span in document.find(other)
            ]
            for span in outside(spans, allowed):
                yield GateFault(f"{quoted(term)} is a forbidden term.", "Remove it, or use an allowed term.", span)


def term_not_allowed(context: CheckContext) -> Faults:
    """Under `strict_lexicon`, a label has the prefix of an allowed one and another number.

    Under a lock on one scale of severity, another is refused too, such as SEV2 beside P1 to P3.
    Other words are free, and a percentile such as p95 is no sibling of P1. Lower case with two digits, as in p80 or
    "priority 24", is only a warning beside a label in capitals.

    given: {contract: {allowed_terms: [P1, P2, P3], strict_lexicon: true}}
    flagged: "Cosmetic faults are P4."
    accepted: "A P1 pages the engineer when P99 latency doubles."
    """
    document = context.document
    if context.contract.strict_lexicon:
        for (low, high), family in sibling_labels(document.folded, context.contract.allowed_terms):
            label, hint = document.plain[low:high], f"Use one of {', '.join(family)}."
            is_unlike = label.islower() and label[-2:].isdigit() and not family[0].islower()
            message = f"{quoted(label)} is not an allowed label."
            yield GateFault(message, hint, document.span(low, high), "warning" if is_unlike else "error")


def domain_terms_unused(context: CheckContext) -> Faults:
    """None of the `domain_terms` appears.

    This is a warning, since an error would reward stuffing a text with keywords. "UserStory" is also found as
    "user stories".

    given: {contract: {domain_terms: [WIP, UserStory]}}
    flagged: "We wipe the board."
    accepted: "Each user story has an owner."
    """
    terms = context.contract.domain_terms
    if not terms:
        return
    document = context.document
    code = (document.folded[block.low : block.high] for block in context.code)
    written = "\n".join([*(sentence.folded for sentence in context.body), *code])
    spellings = (spelling for term in terms for spelling in (term, split_camel_case(term), term.replace(" ", "")))
    if not any(find_folded(written, spelling) for spelling in spellings):
        hint = f"Where they fit, use the domain's own words: {', '.join(terms)}."
        yield GateFault("None of the domain terms appears.", hint, severity="warning")
