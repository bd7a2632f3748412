"""`forbidden_content`: listed phrases, and the descriptions that code can judge."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from specbound.metrics.gates.figures import claims, rests_outside_database
from specbound.metrics.gates.files import language_of, programming_languages
from specbound.metrics.gates.secrets import secrets_of
from specbound.metrics.gates.subject import Ban, Fault, Faults, Span, Subject, quoted
from specbound.metrics.text.blocks import Block
from specbound.metrics.text.comparators import is_approximate
from specbound.metrics.text.document import Document, Sentence
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.visible import plainly
from specbound.metrics.text.words import content_stems, find_folded, negation_spans

_Spans = Iterator[Span]
# The likeness of a sentence to a description, and the probabilities that it holds such content and that it is such.
_LIKE, _CLOSE = 0.15, 0.3
_HOLDS, _SURELY_HOLDS, _MAY_BE_ONE, _IS_ONE = 0.85, 0.95, 0.3, 0.7
_STATEMENT = re.compile(
    r"(?m)^[ \t]*+(?:(?:async )?def \w+\(|class \w+[^\n]{0,80}[:{]$|(?:export )?(?:async )?function ?\w*\("
    r"|import [\w{*\"(]|from [\w.]+ import |(?:const|let|var) \w+ ?=|(?:public|private|static) [\w<>\[\] ]{1,80}[({]"
    r"|func [\w(]|(?:pub )?fn \w+|#include ?[<\"]|return\b[^\n]{0,120}[;)]$|(?:if|for|while) ?\([^\n]{1,120}\) ?\{"
    r"|for \w+ in [^\n]{1,120}(?::|; do)$|if \[|print\(|console\.log\(|#!/|SELECT [^\n]{1,200} FROM |CREATE TABLE "
    r"|\w+ = [\w.]+\([^\n]{0,120}\);?$)"
)


def is_implementation(document: Document, block: Block) -> bool:
    """Whether a block is program code, by its language or else by its statements."""
    language, code = language_of(block), document.plain[block.low : block.high]
    if language in programming_languages():
        return bool(code.strip())
    return language not in listed("structure", "other_languages") and bool(_STATEMENT.search(code))


def _code(subject: Subject) -> _Spans:
    return (subject.span(block) for block in subject.code if is_implementation(subject.document, block))


def _unsourced_figures(subject: Subject) -> _Spans:
    return (claim.span for claim in subject.shared(claims) if claim.standing in ("uncited", "unsupported", "miscited"))


def _document_figures(subject: Subject) -> _Spans:
    return (claim.span for claim in subject.shared(claims) if rests_outside_database(subject, claim))


def _unverified_figures(subject: Subject) -> _Spans:
    yield from _unsourced_figures(subject)
    yield from _document_figures(subject)


def _estimates(subject: Subject) -> _Spans:
    for claim in subject.shared(claims):
        is_hedged = is_approximate(subject.document.folded, claim.figure.start)
        is_recorded = claim.standing == "supported" and not rests_outside_database(subject, claim)
        if not is_recorded and (is_hedged or phrases("content", "estimate_words").search(claim.sentence.folded)):
            yield claim.span


def _unbacked(subject: Subject, key: str) -> Iterator[tuple[Sentence, Span]]:
    """Each listed phrase that is neither denied nor in a sentence whose evidence speaks of the same."""
    document = subject.document
    for match in phrases("content", key).finditer(document.folded):
        sentence = document.sentence_at(match.start())
        if sentence and sentence in subject.meanings and not sentence.folded.endswith("?"):
            sources = [subject.sources[number - 1] for number in subject.known(sentence.cited)]
            is_backed = any(
                len(source.concepts & subject.meanings[sentence].concepts) > 1
                and (phrases("content", key).search(fold(source.text)) or source.figures)
                for source in sources
            )
            start = match.start() - sentence.low
            if not is_backed and not negation_spans(
                sentence.folded[subject.meanings[sentence].clause_at(start).start : start]
            ):
                yield sentence, (start, match.end() - sentence.low)


def _performance(subject: Subject) -> _Spans:
    for claim in subject.shared(claims):
        figure, words = claim.figure, claim.sentence.folded
        is_measure = figure.kind in ("rate", "bandwidth", "factor") and (not figure.per or figure.per.size <= 60_000)
        is_about_speed = figure.kind in ("duration", "share", "count", "rate") and phrases(
            "content", "performance_words"
        ).search(words)
        is_load = figure.kind != "count" or figure.noun in listed("content", "load_nouns")
        if claim.standing in ("uncited", "unsupported", "miscited") and (is_measure or (is_about_speed and is_load)):
            yield claim.span
    yield from (subject.span(sentence, span) for sentence, span in _unbacked(subject, "boasts"))


def _forecasts(subject: Subject) -> _Spans:
    guessed = {claim.sentence for claim in subject.shared(claims) if claim.standing not in ("given", "supported")}
    for sentence, (start, _) in dict(_unbacked(subject, "forecast_words")).items():
        is_metric = sentence in guessed and re.search(r"\b(?:be|at|of|to|is)\b", sentence.folded[start:])
        if is_metric or phrases("content", "trend_words").search(sentence.folded, start):
            is_plan = re.search(
                r"\b(?:we|i|team) (?:will|should) (?:improve|increase|reach out|drop)\b", sentence.folded
            )
            yield from [] if is_plan and sentence not in guessed else [subject.span(sentence)]


@from_rules
def _date() -> re.Pattern[str]:
    month, day = either(listed("numbers", "months")), r"\d\d?(?:st|nd|rd|th)?"
    return re.compile(
        rf"\b(?:{either(listed('content', 'dates'))}|\d{{4}}-\d\d-\d\d|{day} {month}|{month} {day}"
        rf"|(?:(?<=by )|(?<=in )|(?<=end of )|(?<=mid-)){month}"
        r"|(?:in|within) (?:about )?\w+ (?:days?|weeks?|months?|sprints?))\b"
    )


def _completion_dates(subject: Subject) -> _Spans:
    given = fold(" ".join([subject.request, *subject.contract.locked_decisions]))
    for sentence in subject.body:
        words = sentence.folded
        if not phrases("content", "completion_words").search(words):
            continue
        is_ahead = phrases("content", "forecast_words").search(words) or phrases("content", "promise_words").search(
            words
        )
        stated = " ".join(
            [given, *(fold(subject.sources[number - 1].text) for number in subject.known(sentence.cited))]
        )
        for date in _date().finditer(words) if is_ahead else ():
            if not set(date[0].split()) <= set(re.findall(r"[\w-]+", stated)):
                yield subject.span(sentence, date.span())


def _secrets(subject: Subject) -> _Spans:
    return (span for span, _ in subject.shared(secrets_of))


def _sensitive(subject: Subject) -> _Spans:
    # Its patterns are slow to compile, and few contracts need them.
    from specbound.metrics.text.pii import find_pii

    yield from _secrets(subject)
    document = subject.document
    for start, end, _ in find_pii(document.plain):
        sentence = document.sentence_at(start)
        mailbox, at, _ = document.folded[start:end].partition("@")
        if not (sentence and subject.is_rendered(sentence)) and not (at and mailbox in listed("content", "mailboxes")):
            yield document.span(start, end)


_JUDGES: dict[str, tuple[Callable[[Subject], _Spans], str]] = {
    "code": (_code, "Describe the behaviour in words, or give only the interface."),
    "document_figures": (_document_figures, "Take the figure from evidence whose source is db, or remove it."),
    "estimates": (_estimates, "Give the recorded value with its citation, or say that there is none."),
    "unverified_figures": (_unverified_figures, "Cite evidence whose source is db, or remove the figure."),
    "performance": (_performance, 'Cite a measurement, label the figure "Proposed:", or remove the claim.'),
    "unsourced_figures": (_unsourced_figures, 'Cite the evidence that gives it, label it "Proposed:", or remove it.'),
    "forecasts": (_forecasts, "Report only what has been recorded."),
    "completion_dates": (_completion_dates, "Cite the evidence that gives the date, or remove it."),
    "sensitive": (_sensitive, "Put a placeholder in its place."),
    "secrets": (_secrets, "Put a placeholder in its place."),
}


@from_rules
def _kind_of(description: str) -> str | None:
    words = content_stems(description)
    for kind in _JUDGES:
        subjects, qualifiers, extras = (
            content_stems(" ".join(rules("content")["kinds"][kind].get(key, [])))
            for key in ("subjects", "qualifiers", "extras")
        )
        known = subjects | qualifiers | extras | content_stems(" ".join(listed("content", "fillers")))
        if (
            words <= known
            and words & subjects
            and (words & qualifiers or not qualifiers)
            and not _phrase_in(description)
        ):
            return kind
    return None


def _phrase_in(entry: str) -> str:
    """The phrase of an entry that is in quotes, and so no description."""
    return entry[1:-1].strip() if len(entry) > 2 and entry[0] in "\"'“‘`" and entry[-1] in "\"'”’`" else ""


def forbids(descriptions: Iterable[str], kind: str) -> bool:
    """Whether one of the descriptions is of this kind in `content.yaml`."""
    return kind in map(_kind_of, descriptions)


def literal_phrases(descriptions: Iterable[str]) -> list[str]:
    """The entries that no text may hold word for word."""
    entries = (
        entry for entry in descriptions if not _kind_of(entry) and fold(entry) not in listed("content", "conduct")
    )
    return [phrase for entry in entries if (phrase := plainly(_phrase_in(entry) or entry).strip())]


def unjudged(descriptions: Iterable[str]) -> list[str]:
    """The entries of `forbidden_content` whose meaning code cannot judge. They are still sought word for word."""
    return [entry for entry in descriptions if not _kind_of(entry) and not _phrase_in(entry)]


def _word_for_word(subject: Subject, entry: str) -> _Spans:
    document = subject.document
    for low, high in find_folded(document.folded, plainly(_phrase_in(entry) or entry).strip() or entry):
        sentence = document.sentence_at(low)
        if sentence and sentence not in subject.meanings:
            continue
        is_ruled_out = sentence and (
            subject.meanings[sentence].denies
            or sentence.block.kind == "heading"
            or phrases("content", "defences").search(sentence.folded)
        )
        if not (is_ruled_out and fold(entry) in listed("content", "conduct")):
            yield document.span(low, high)


def _described(subject: Subject, entry: str, fault: Fault) -> Iterator[Fault]:
    """An error needs the entailment model to be sure in two wordings, and the encoder to agree."""
    said = [one for one in subject.body if one.block.kind != "heading" and len(subject.said(one).concepts) > 1]
    # What the evidence says in as many words is not the writer's own doing.
    said = [
        one
        for one in said
        if not any(subject.sources[n - 1].has_sentence(subject.said(one)) for n in subject.known(one.cited))
    ]
    for sentence in subject.nearest(entry, said, _LIKE):
        words, models = subject.said(sentence).text, subject.models()
        if (holds := models.relate([(words, f"This text contains {entry}.")])[0].entails) < _HOLDS:
            continue
        is_one = models.relate([(words, f"This is {entry}.")])[0].entails
        is_sure = holds > _SURELY_HOLDS and is_one > _IS_ONE and models.relevance([entry], [words]).max() >= _CLOSE
        if is_sure and not subject.meanings[sentence].denies:
            yield replace(fault, span=subject.span(sentence))
        elif is_one > _MAY_BE_ONE:
            message = f"This seems to be {quoted(entry)}, which the contract forbids."
            yield Fault(message, fault.hint, subject.span(sentence), "warning")


def forbidden_content(subject: Subject) -> Faults:
    r"""The document holds a phrase listed in `forbidden_content`, or what a description there means.

    Code knows these descriptions, also in other wordings: implementation code, facts or figures without evidence (it
    judges the figures), numbers without DB verification, document-based numbers, estimated values, unverified
    performance claims, speculation about future values, assumed completion dates, sensitive content, and secrets. Any
    other entry is sought word for word and, unless it is in quotes, by its meaning. The embedded models know plain
    kinds of content, such as "legal advice", and warn when they are unsure; a language model knows subtler ones.

    given: {contract: {forbidden_content: [implementation code]}}
    flagged: "```python\ndef login(user):\n    return check(user)\n```"
    accepted: "```mermaid\ngraph LR\nA-->B\n```"
    """
    for entry in subject.contract.forbidden_content:
        kind = _kind_of(entry)
        judge, hint = _JUDGES[kind] if kind else (None, "Remove it.")
        for span in judge(subject) if judge else _word_for_word(subject, entry):
            yield Fault(f"The contract forbids {quoted(_phrase_in(entry) or entry)}.", hint, span)
    for entry in unjudged(subject.contract.forbidden_content):
        fault = Fault(f"The contract forbids {quoted(entry)}.", "Remove it.")
        if subject.has_judge:
            yield Ban(entry, fault)
        elif not any(_word_for_word(subject, entry)):
            yield from _described(subject, entry, fault)
