"""A document neither chats nor talks of how it was made."""

import re

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.text.plain_text import CODE, plainly
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases
from specbound.metrics.text.words import UNSPACED, find_folded
from specbound.signatures.contract import Contract

# A quoted message and a user's story are not the writer's own voice.
_OTHER_VOICE = re.compile(r'"[^"]*"|“[^”]*”|\bi (?:want|need|can|would like) .*')


@from_rules
def _chat() -> re.Pattern[str]:
    """Matches a sentence that opens like a chat. Most of these words do so only before punctuation or a name."""
    greetings, addressees, interjections, pleasantries, personas = (
        either(listed("wording", key))
        for key in ("greetings", "addressees", "interjections", "pleasantries", "personas")
    )
    return re.compile(
        rf"(?i)[^\w`\"“]*({greetings}(?!,? world)(?= {addressees}\b| ?(?:[^\w\s'\"/()&+=`-]|- |$)|[{UNSPACED}])"
        rf"|(?:{greetings}|dear)(?= (?:{addressees}|(?-i:[A-Z])\w*\.?)(?: \w+)?[,.!:])"
        rf"|{interjections}(?=[,!.—]| [-—–])|{pleasantries}\b|(?:i am|i'm) (?:[\w'-]+,? ){{0,5}}{personas}\b"
        rf"|(?:acting )?as an? (?:\w+ ){{0,5}}{personas}(?=[^.]{{0,60}} (?:i|my)\b(?! want| need| can| would like)))"
    )


def _is_surely_chat(chat: re.Match[str]) -> bool:
    """Whether the words that open a sentence cannot be a name or the start of a statement, as "Hello Fresh" can."""
    opener, rest = fold(chat[1]), fold(chat.string[chat.end() :])
    if opener.startswith(("i ", "i'")) or (opener in listed("wording", "greetings") and rest.startswith(",")):
        return True
    words = re.sub(r"^\W+", "", rest)
    return not words or rest.endswith("!") or bool(phrases("wording", "addressees").match(words))


def greeting(context: CheckContext) -> Faults:
    """The document opens with a greeting or a persona line, and the request did not greet first.

    Runs when there is a request. The opening is the first sentence, and any heading above it. Words that may be a
    name or start a statement, as in "Hello Fresh, our client", are a warning, or an error on a reviewer's word.

    given: {request: Design a cache}
    flagged: "Hello! Here is the design."
    accepted: "Hi-res images are cached for a day."
    """
    request = fold(" ".join(plainly(context.request[:200]).split()))
    # A request may greet loosely: "hey can you design a cache".
    greeted = phrases("wording", "greetings").match(request) and not request.startswith("hello world")
    if greeted or _chat().match(request) or not (request or "greeting" in context.named):
        return
    for sentence in context.body:
        prose, section = context.document.prose[sentence.low : sentence.high].replace("’", "'"), sentence.section
        is_message = section and section.level > 1 and phrases("wording", "template_titles").search(section.key)
        if (chat := _chat().match(prose)) and not is_message and sentence.block.kind != "row":
            hint = "Remove the line and start with the content."
            message, span = f"The document opens with {quoted(chat[1])}.", context.span(sentence, chat.span(1))
            yield GateFault(message, hint, span, "error" if _is_surely_chat(chat) else "warning")
        if chat or sentence.block.kind != "heading":
            return


def _asked_words(context: CheckContext) -> str:
    contract = context.contract
    terms = [*contract.required_sections, *contract.domain_terms, *contract.allowed_terms, *contract.glossary]
    topic = context.request or "".join(one.title for one in context.document.sections[:1] if one.level == 1)
    return fold("\n".join([topic, *terms, *contract.locked_decisions, *(one.snippet for one in context.evidence)]))


def _not_asked_for(context: CheckContext, key: str, words: str) -> re.Match[str] | None:
    """The first entry of a list that these words have, and the request, contract and evidence do not."""
    for found in phrases("wording", key).finditer(words):
        asked = context.shared(_asked_words)
        if not (find_folded(asked, found[0].removesuffix("s")) or phrases("wording", "model_topics").search(asked)):
            return found
    return None


def pipeline_leak(context: CheckContext) -> Faults:
    """The document talks of the drafts, agents, prompts or gates that made it.

    Runs when there is a request or a contract. A set phrase such as "my previous draft" or "lexicon lock" is an error.
    A phrase that may mean something else, or a critic, judge or quality gate that seems to have had a say, is a
    warning, or an error on a reviewer's word. The names of such parts are free in a section that the contract requires
    for them, and where the request or evidence has them too. With no request, the document's title stands in for it.

    given: {request: Design a blog}
    flagged: "The critic objected to my first draft, so comments are now moderated."
    accepted: "Editors save a draft, and a support agent reviews it."
    """
    if not (context.request or context.contract != Contract() or "pipeline-leak" in context.named):
        return
    terms, named = phrases("wording", "pipeline_terms"), context.document.sections_named
    asked = (one for title in context.contract.required_sections if terms.search(fold(title)) for one in named(title))
    free = {block for section in asked for block in (section.heading, *section.blocks)}
    for sentence in (one for one in context.body if one.block not in free):
        words = fold(context.document.prose[sentence.low : sentence.high])
        voiced = _OTHER_VOICE.sub(lambda quote: CODE * len(quote[0]), words)
        talk = phrases("wording", "self_talk").search(voiced)
        # "Marketed as an AI" and "Where is my draft?" are not the writer speaking of itself.
        is_own = talk and (not talk.start() or talk[0].startswith("my ")) and not words.endswith("?")
        sure = talk if is_own else _not_asked_for(context, "pipeline_terms", words)
        had_a_say = phrases("wording", "pipeline_verbs").search(words)
        if found := sure or talk or (had_a_say and _not_asked_for(context, "pipeline_roles", words)):
            said, verb = quoted(sentence.text[found.start() : found.end()]), "talks" if sure else "may talk"
            message, span = f"{said} {verb} of how the document was made.", context.span(sentence, found.span())
            hint = "Remove it, and keep only what the reader asked for."
            yield GateFault(message, hint, span, "error" if sure else "warning")
