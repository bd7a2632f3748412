"""A document neither chats nor talks of how it was made."""

import re

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, Span, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.plain_text import CODE, plainly
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases
from specbound.metrics.text.words import find_folded, is_plural
from specbound.signatures.contract import Contract

_STOP = r"(?= ?(?:[,!.:;—–，！。]|- |[^\w\s'\"/()&+=`-]|$))"
_WORK = r"(?:drafts?|answers?|outputs?|responses?|versions?|document|feedback|objections?|findings|critique|proposals?)"
_THIS = (
    r"(?:this|the final|the above|the following) (?:answer|response|document|draft|version|design|text|revision|plan)"
)
_EARLIER = r"(?:previous|earlier|first|last|prior|initial|original|second|revised) draft"
_GATE = r"(?:(?:quality|contract|lexicon|completeness) (?:gates?|checks?)|gates? [a-e]\b|(?:all|the|every|a) gates?)"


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
    """People greet more loosely than documents do: "hey can you design a cache"."""
    opening = " ".join(plainly(request[:200]).split())
    if _greeting_in(opening, fold(opening)):
        return True
    hello = _hello().match(fold(opening))
    following = fold(opening[hello.end() :]).split()[:1] if hello else []
    return hello is not None and hello[1] not in ("greetings", "morning") and not any(map(is_plural, following))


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


@from_rules
def _self_talk() -> re.Pattern[str]:
    """What is a leak whatever the document is about."""
    role = _any("pipeline_roles")
    did = "(?:merged|combined|revised|rewrote|rewritten|repaired|removed|fixed|corrected|synthesi[sz]ed|regenerated)"
    return re.compile(
        rf"\b(?:{_any('self_talk')}\b|as (?:the|your) {role}, (?:i|we)\b(?! want| need)"
        rf"|i(?: have|'ve)? {did}\b[^.\n]{{0,40}}?\b(?:{_WORK}|forbidden terms?|sections?|gates?)\b"
        rf"|{_THIS} [^.\n]{{0,40}}?\b(?:{_GATE}|{_EARLIER}|{role}s?'?s? {_WORK}|(?:merged|synthesi[sz]ed) from)"
        rf"|{role}s? (?:\w+ ){{1,3}}{_THIS}\b)"
    )


@from_rules
def _pipeline_talk() -> re.Pattern[str]:
    """What is a leak unless the document was asked to describe such a pipeline."""
    role = either(listed("wording", "pipeline_roles") - {"agent", "director"})
    # "The council approved" may be a leak, and "the city council approved" is none.
    one = rf"(?:^|(?<=[,:;] )|(?:the|our|all|both|each|two|three|other|and) )(?:{role}|agent [a-e1-9])"
    said, lacked = _any("pipeline_verbs"), _any("draft_faults")
    return re.compile(
        rf"\b(?:{_any('pipeline_terms')}\b|the synthesi[sz]er\b|{one}(?: agent)?s? (?:has |have |all )?{said}\b"
        rf"|{one}(?:'s|s'|s)? {_WORK}\b|agents'? (?:drafts|outputs)|(?:other|three|all) agents {said}"
        rf"|(?:feedback|drafts?|objections?) (?:from|of|by) (?:the |all |each )?(?:\w+ )?{role}s?\b"
        rf"|{_EARLIER} (?:\w+ )?{lacked}|(?:draft \d|attempt \d of \d) (?:of \d|failed)"
        rf"|(?:passed|failed|to pass|to satisfy) (?:the )?{_GATE}|{_GATE} (?:have |has )?(?:passed|failed|flagged))"
    )


@from_rules
def _cues() -> frozenset[str]:
    """Every leak holds one of these words, so most sentences need no closer look."""
    entries = (entry for key in ("pipeline_roles", "pipeline_terms", "self_talk") for entry in listed("wording", key))
    last_words = {re.findall(r"[a-z]+", entry)[-1] for entry in entries if re.search("[a-z]", entry)} - {"to"}
    words = last_words | {"i", "prompt", "draft", "attempt", "gate", "check", "merged", "synthesized", "synthesised"}
    return frozenset(words | {word + "s" for word in words})


def _is_asked_for(context: CheckContext, sentence: Sentence, talk: str) -> bool:
    """Whether the request, contract or evidence speaks of the same part of a pipeline."""
    asked = context.shared(_asked_words)
    parts = [*listed("wording", "pipeline_roles"), *listed("wording", "pipeline_terms"), "draft", "gate"]
    if any(find_folded(talk, part) and find_folded(asked, part) for part in parts):
        return True
    if phrases("wording", "model_topics").search(asked):
        return True
    # Build pipelines have quality gates too.
    return "gate" in talk and bool(phrases("wording", "build_topics").search(sentence.folded + " " + asked))


def _asked_words(context: CheckContext) -> str:
    contract = context.contract
    terms = [*contract.required_sections, *contract.domain_terms, *contract.allowed_terms, *contract.glossary]
    topic = context.request or "".join(one.title for one in context.document.sections[:1] if one.level == 1)
    return fold("\n".join([topic, *terms, *contract.locked_decisions, *(e.snippet for e in context.evidence)]))


def _in_asked_section(context: CheckContext, sentence: Sentence) -> bool:
    titles = [title for title in context.contract.required_sections if _pipeline_talk().search(fold(title))]
    asked = {section for title in titles for section in context.document.sections_named(title)}
    return bool(sentence.section and asked.intersection(sentence.section.lineage()))


def pipeline_leak(context: CheckContext) -> Faults:
    """The document talks of the drafts, agents, prompts or gates that made it.

    Runs when there is a request or a contract. Such words are free in their ordinary sense, in a section that the
    contract requires for them, and where the request or evidence is itself about such a system. With no request, the
    document's title tells what it is about.

    given: {request: Design a blog}
    flagged: "The critic objected to the first draft, so comments are now moderated."
    accepted: "Editors save a draft, and a support agent reviews it."
    """
    if not (context.request or context.contract != Contract() or "pipeline-leak" in context.named):
        return
    document = context.document
    for sentence in filter(
        lambda sentence: not _cues().isdisjoint(re.findall(r"[a-z]+", sentence.folded)), context.body
    ):
        words = fold(document.prose[sentence.low : sentence.high])
        # A quoted message, such as a template, is not the writer's own voice.
        leak = _self_talk().search(re.sub(r'"[^"]*"|“[^”]*”', lambda quote: CODE * len(quote[0]), words))
        talks = (talk for talk in _pipeline_talk().finditer(words) if not _is_asked_for(context, sentence, talk[0]))
        leak = leak or next(talks, None)
        if leak and not _in_asked_section(context, sentence):
            message = f"{quoted(sentence.text[leak.start() : leak.end()])} talks of how the document was made."
            yield GateFault(
                message, "Remove it, and keep only what the reader asked for.", context.span(sentence, leak.span())
            )
