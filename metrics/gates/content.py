"""`forbidden_content`: phrases in quotes, the few kinds that code can find, and descriptions of anything else."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from specbound.metrics.gates.claims import rests_outside_database
from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.gates.files import language_of, programming_languages
from specbound.metrics.gates.secrets import secrets_of
from specbound.metrics.text.blocks import TextBlock
from specbound.metrics.text.document import Document
from specbound.metrics.text.plain_text import plainly
from specbound.metrics.text.rules import fold, listed
from specbound.metrics.text.spans import Span
from specbound.metrics.text.words import find_folded

_Spans = Iterator[Span]
# The likeness of a sentence to a description, and the probabilities that it holds such content and that it is such.
_LIKE, _HOLDS, _IS_ONE = 0.2, 0.9, 0.5
_STATEMENT = re.compile(
    r"(?m)^[ \t]*+(?:(?:async )?def \w+\(|class \w+[^\n]{0,80}[:{]$|(?:export )?(?:async )?function ?\w*\("
    r"|import [\w{*\"(]|from [\w.]+ import |(?:const|let|var) \w+ ?=|(?:public|private|static) [\w<>\[\] ]{1,80}[({]"
    r"|func [\w(]|(?:pub )?fn \w+|#include ?[<\"]|return\b[^\n]{0,120}[;)]$|(?:if|for|while) ?\([^\n]{1,120}\) ?\{"
    r"|for \w+ in [^\n]{1,120}(?::|; do)$|if \[|print\(|console\.log\(|#!/|SELECT [^\n]{1,200} FROM |CREATE TABLE "
    r"|\w+ = [\w.]+\([^\n]{0,120}\);?$)"
)


def is_implementation(document: Document, block: TextBlock) -> bool:
    """Whether a block is program code, by its language or else by its statements."""
    language, code = language_of(block), document.plain[block.low : block.high]
    if language in programming_languages():
        return bool(code.strip())
    return language not in listed("structure", "other_languages") and bool(_STATEMENT.search(code))


def _code(context: CheckContext) -> _Spans:
    return (context.span(block) for block in context.code if is_implementation(context.document, block))


def _unsourced_figures(context: CheckContext) -> _Spans:
    """The figures with no source, unless `uncited-number` reports them."""
    if not (context.evidence or context.is_status) or not context.runs("uncited-number"):
        unfounded = (claim for claim in context.shared(claims) if claim.basis == "unfounded")
        yield from (claim.span for claim in unfounded if not claim.is_small_count)


def _document_figures(context: CheckContext) -> _Spans:
    """The figures that rest on no database, unless `wrong-source` reports them."""
    if not (context.is_status and context.runs("wrong-source")):
        yield from (claim.span for claim in context.shared(claims) if rests_outside_database(context, claim))


def _unverified_figures(context: CheckContext) -> _Spans:
    yield from _unsourced_figures(context)
    yield from _document_figures(context)


def _secrets(context: CheckContext) -> _Spans:
    return (span for span, _ in context.shared(secrets_of))


def _sensitive(context: CheckContext) -> _Spans:
    # Its patterns are slow to compile, and few contracts need them.
    from specbound.metrics.text.pii import find_pii

    yield from _secrets(context)
    document = context.document
    for start, end, _ in find_pii(document.plain):
        mailbox, at, _ = document.folded[start:end].partition("@")
        if not context.is_rendered(document.span(start, end)) and not (
            at and mailbox in listed("content", "mailboxes")
        ):
            yield document.span(start, end)


_FINDERS: dict[str, tuple[Callable[[CheckContext], _Spans], str]] = {
    "code": (_code, "Describe the behaviour in words, or give only the interface."),
    "document_figures": (_document_figures, "Take the figure from evidence whose source is db, or remove it."),
    "unverified_figures": (_unverified_figures, "Cite evidence whose source is db, or remove the figure."),
    "unsourced_figures": (_unsourced_figures, 'Cite the evidence that gives it, label it "Proposed:", or remove it.'),
    "sensitive": (_sensitive, "Put a placeholder in its place."),
    "secrets": (_secrets, "Put a placeholder in its place."),
}


def _kind_of(entry: str) -> str | None:
    return next((kind for kind in _FINDERS if fold(entry).strip(" .") in listed("content", kind)), None)


def _phrase_in(entry: str) -> str:
    """The phrase of an entry that is in quotes, and so no description."""
    is_quoted = len(entry) > 2 and entry[0] in "\"'“‘`" and entry[-1] in "\"'”’`"
    return plainly(entry[1:-1]).strip() if is_quoted else ""


def forbids(entries: Iterable[str], kind: str) -> bool:
    """Whether one of the entries is of this kind in `content.yaml`."""
    return kind in map(_kind_of, entries)


def literal_phrases(entries: Iterable[str]) -> list[str]:
    """What no text may hold word for word."""
    return list(filter(None, map(_phrase_in, entries)))


def left_to_a_reviewer(entries: Iterable[str]) -> list[str]:
    return [entry for entry in entries if not _kind_of(entry) and not _phrase_in(entry)]


def _word_for_word(context: CheckContext, phrase: str) -> _Spans:
    spans = (context.document.span(*found) for found in find_folded(context.document.folded, phrase))
    return (span for span in spans if not context.is_rendered(span))


def _seeming(context: CheckContext, description: str) -> _Spans:
    """The entailment model must agree in two wordings. What the evidence says in as many words is not the writer's."""
    for sentence in context.nearest(description, _LIKE):
        words = sentence.uncited
        if not any(source.has_sentence(words) for source in context.numbered_sources(context.known(sentence.cited))):
            (holds,) = context.models().relate([(words, f"This text contains {description}.")])
            if (
                holds.entails >= _HOLDS
                and context.models().relate([(words, f"This is {description}.")])[0].entails >= _IS_ONE
            ):
                yield context.span(sentence)


def forbidden_content(context: CheckContext) -> Faults:
    r"""The document holds a phrase that `forbidden_content` quotes, or what a description there means.

    An entry in quotes is sought word for word. Code also knows these: implementation code, facts or figures without
    evidence (it checks the figures), numbers without DB verification, document-based numbers, sensitive content, and
    secrets. Any other description, such as "legal advice", is an error only on a reviewer's word. With no reviewer, its
    own words or a sentence that the small models take for such content is a warning.

    given: {contract: {forbidden_content: [implementation code]}}
    flagged: "```python\ndef login(user):\n    return check(user)\n```"
    accepted: "```mermaid\ngraph LR\nA-->B\n```"
    """
    for entry in context.contract.forbidden_content:
        message = f"The contract forbids {quoted(_phrase_in(entry) or entry)}."
        if kind := _kind_of(entry):
            find, hint = _FINDERS[kind]
            yield from (GateFault(message, hint, span, is_doubt=kind != "secrets") for span in find(context))
        elif phrase := _phrase_in(entry):
            yield from (GateFault(message, "Remove it.", span) for span in _word_for_word(context, phrase))
    descriptions = filter(None, map(str.strip, map(plainly, left_to_a_reviewer(context.contract.forbidden_content))))
    for find_one, entry in product((_word_for_word, _seeming), descriptions):
        message = f"This may be {quoted(entry)}, which the contract forbids."
        yield from (
            GateFault(message, "Remove it.", span, "warning", is_doubt=True) for span in find_one(context, entry)
        )
