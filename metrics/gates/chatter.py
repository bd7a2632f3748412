"""A document neither chats nor talks of how it was made."""

import re

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.plain_text import CODE, plainly
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases
from specbound.metrics.text.spans import Span
from specbound.metrics.text.words import find_folded
from specbound.signatures.contract import Contract
from specbound.signatures.report import Severity

_STOP = r"(?= ?(?:[,!.:;—–，！。]|- |[^\w\s'\"/()&+=`-]|$))"
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')


def _any(key: str) -> str:
    return either(listed("wording", key))


@from_rules
def _hello() -> re.Pattern[str]:
    return re.compile(rf"[^\w`\"“]*({_any('greetings')}(?![a-z-])(?!,? world)|dear(?= \w))")


@from_rules
def _chat() -> re.Pattern[str]:
    persona = rf"(?:[\w'-]+,? ){{0,5}}{_any('personas')}\b"
    return re.compile(
        rf"[^\w`\"“]*({_any('interjections')}(?=[,!.]| [-—–]|—)|{_any('pleasantries')}\b|(?:i am|i'm) {persona}"
        rf"|(?:as|acting as) an? {persona}(?=[^.]{{0,60}}\b(?:i|my|let me)\b(?! (?:want|need|can|would like)))"
        rf"|your {persona} here\b)"
    )


@from_rules
def _roles() -> re.Pattern[str]:
    return re.compile(rf"\b{_any('pipeline_roles')}s?\b")


def _greeting_in(words: str, folded: str) -> Span | None:
    hello = _hello().match(folded)
    if not hello:
        return None
    rest = hello.end()
    if not hello[1].isascii() or re.match(rf",? {_any('addressees')}\b| i\b| here(?:'s| is)|{_STOP}", folded[rest:]):
        return hello.span(1)
    return (
        hello.span(1) if re.match(r"(?: [A-Z][\w.]*){1,2} ?[,!.—–]", words[rest:]) and hello[1] != "morning" else None
    )


def _greets(request: str) -> bool:
    """Whether the request opens with a greeting, however loosely: "hey can you design a cache"."""
    return bool(_hello().match(fold(" ".join(plainly(request[:200]).split()))))


def greeting(context: CheckContext) -> Faults:
    """The document opens with a greeting or a persona line, and the request did not greet first.

    Runs when there is a request. The opening is the first sentence, and any heading above it.

    given: {request: Design a cache}
    flagged: "Hello! Here is the design."
    accepted: "Hi-res images are cached for a day."
    """
    if not (context.request or "greeting" in context.named) or _greets(context.request):
        return
    for sentence in context.body:
        prose = context.document.prose[sentence.low : sentence.high]
        chat = _chat().match(fold(prose)) if sentence.block.kind != "row" else None
        span = _greeting_in(prose, fold(prose)) or (chat and chat.span(1))
        is_topic = sentence.block.kind == "heading" and sentence.folded in ("greetings", "morning")
        is_template = sentence.section and phrases("wording", "template_titles").search(sentence.section.key)
        if span and not is_topic and not (is_template and sentence.section and sentence.section.level > 1):
            message = f"The document opens with {quoted(prose[span[0] : span[1]])}."
            yield GateFault(message, "Remove the line and start with the content.", context.span(sentence, span))
        if span or sentence.block.kind != "heading":
            return


def _is_asked_for(context: CheckContext, sentence: Sentence, term: str) -> bool:
    """Whether the request, contract or evidence speaks of the same part of a pipeline."""
    asked = context.shared(_asked_words)
    if find_folded(asked, term.removesuffix("s")) or phrases("wording", "model_topics").search(asked):
        return True
    # Build pipelines have quality gates too.
    return "gate" in term and bool(phrases("wording", "build_topics").search(f"{sentence.folded} {asked}"))


def _asked_words(context: CheckContext) -> str:
    contract = context.contract
    terms = [*contract.required_sections, *contract.domain_terms, *contract.allowed_terms, *contract.glossary]
    topic = context.request or "".join(one.title for one in context.document.sections[:1] if one.level == 1)
    return fold("\n".join([topic, *terms, *contract.locked_decisions, *(e.snippet for e in context.evidence)]))


def _in_asked_section(context: CheckContext, sentence: Sentence) -> bool:
    """Whether the contract requires a section on the pipeline, such as "Judge check", and the sentence is in it."""
    sections = sentence.section.lineage() if sentence.section else ()
    terms = phrases("wording", "pipeline_terms")
    return any(one.heading in context.required_headings and terms.search(one.key) for one in sections)


def _leak_in(context: CheckContext, sentence: Sentence) -> tuple[re.Match[str], Severity | None] | None:
    words = fold(context.document.prose[sentence.low : sentence.high])
    # A quoted message, such as a template, is not the writer's own voice.
    if found := phrases("wording", "self_talk").search(_QUOTED.sub(lambda quote: CODE * len(quote[0]), words)):
        return found, "error"
    for found in phrases("wording", "pipeline_terms").finditer(words):
        if not _is_asked_for(context, sentence, found[0]):
            return found, "error"
    for found in _roles().finditer(words):
        if phrases("wording", "pipeline_verbs").search(words) and not _is_asked_for(context, sentence, found[0]):
            return found, "warning"
    if (draft := re.search(r"\bdraft\b", words)) and phrases("wording", "draft_faults").search(words):
        return None if _is_asked_for(context, sentence, draft[0]) else (draft, None)
    return None


def pipeline_leak(context: CheckContext) -> Faults:
    """The document talks of the drafts, agents, prompts or gates that made it.

    Runs when there is a request or a contract. A set phrase such as "my previous draft" or "system prompt" is an error.
    A critic, judge or specialist who seems to have had a say is a warning, or an error on a reviewer's word. These
    words are free in a section that the contract requires for them, and where the request or evidence has them too.
    With no request, the document's title stands in for it.

    given: {request: Design a blog}
    flagged: "The critic objected to my first draft, so comments are now moderated."
    accepted: "Editors save a draft, and a support agent reviews it."
    """
    if not (context.request or context.contract != Contract() or "pipeline-leak" in context.named):
        return
    for sentence in context.body:
        if (leak := _leak_in(context, sentence)) and not _in_asked_section(context, sentence):
            found, severity = leak
            verb = "talks" if severity == "error" else "may talk"
            message = f"{quoted(sentence.text[found.start() : found.end()])} {verb} of how the document was made."
            hint = "Remove it, and keep only what the reader asked for."
            yield GateFault(message, hint, context.span(sentence, found.span()), severity)
