"""A section is about the matter in hand, and is language."""

import re
from collections import Counter
from collections.abc import Iterator

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.text.document import DocumentSection, Sentence
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import content_stems
from specbound.signatures.report import Severity

_GARBLED: list[tuple[str, str, Severity]] = [
    ("stray brackets", r"\[\[ ## ", "error"),
    ("words run together", r"\);[a-z]+\(", "error"),
    ("a loop", r"(?<!\S)(?=[^\W\d])(\S++(?: \S++){1,11}?)(?: \1){2,}|(?<!\S)([^\W\d]\w++,?)(?: \2){4,}", "error"),
    # This may be a long name in code. The name of a test is often a whole sentence.
    ("words run together", r"(?<!\S)(?!test_)[A-Za-z]++(?:_[A-Za-z\d]++){6,}(?![./]\w)", "warning"),
]
# Of the brackets that have no partner, a single one may close an interval or a value of several lines.
_UNPAIRED: dict[str, Severity] = {
    r"[\]}](?:[,\" ]*+[\]}\[{])+|[\[{]{2,}": "error",
    r"(?<![\]}])[\]}](?![\]}])": "warning",
}
# An interval such as (0, 1] is a pair too.
_PAIRED = re.compile(r"\[[^\[\]\n]*+\]|\([-\d., ]++\]|\{[^{}\n]*+\}")
# Sections that share no word with the request must be this like it, its heading, the evidence or a usual concern.
_RELATED, _UNRELATED = 0.2, 0.14
_FEWEST_STEMS, _MOST_REPEATS, _MOST_READ, _DEEPEST = 2, 2, 12, 5


def _garbled(context: CheckContext) -> Iterator[GateFault]:
    document, hint = context.document, "Write it again, in plain sentences."
    unpaired = document.prose
    for _ in range(_DEEPEST):
        unpaired = _PAIRED.sub(lambda pair: " " * len(pair[0]), unpaired)
    searches = [(name, re.finditer(pattern, document.prose), severity) for name, pattern, severity in _GARBLED]
    searches += [("stray brackets", re.finditer(one, unpaired), severity) for one, severity in _UNPAIRED.items()]
    for name, matches, severity in searches:
        for found in matches:
            sentence = document.sentence_at(found.start())
            if sentence and not context.is_rendered(sentence) and "|" not in found[0] and "`" not in found[0]:
                yield GateFault(f"The text is garbled: it has {name}.", hint, document.span(*found.span()), severity)


def _by_section(context: CheckContext) -> dict[DocumentSection | None, list[Sentence]]:
    sections: dict[DocumentSection | None, list[Sentence]] = {}
    for sentence in context.body:
        if sentence.block.kind != "heading":
            sections.setdefault(sentence.section, []).append(sentence)
    return sections


def _repeated(context: CheckContext) -> Iterator[GateFault]:
    """One sentence over and over, or one text under heading after heading."""
    bodies: Counter[str] = Counter()
    for section, sentences in context.shared(_by_section).items():
        said = [one for one in sentences if one.block.kind == "paragraph" and len(one.stems) >= _FEWEST_STEMS]
        loose = [one for one in said if not one.block.lead or not one.block.lead.item]
        times = Counter(one.folded for one in loose)
        # A sentence may recur among others, as it does in a comparison.
        if 2 * len(times) <= len(loose) and max(times.values(), default=0) > _MOST_REPEATS:
            last = [one for one in loose if times[one.folded] > _MOST_REPEATS][-1]
            yield GateFault("The text is garbled: it has a loop.", "Say it once.", context.span(last))
        if said and section and section.heading in context.required_headings:
            bodies[body := " ".join(one.folded for one in sentences)] += 1
            if bodies[body] > 1:
                # Two headings may well have one answer, such as "Unchanged from today".
                is_everywhere = bodies[body] == len(context.required_headings) > _MOST_REPEATS
                message, hint = "This section only repeats another.", "Write what its heading asks for."
                yield GateFault(message, hint, context.span(said[0]), "error" if is_everywhere else "warning")


def _sections_with_other_words(context: CheckContext) -> Iterator[tuple[DocumentSection | None, list[Sentence]]]:
    """The sections that have hardly a word in common with the request, their headings or the evidence."""
    terms = [context.request, *context.contract.domain_terms, *context.contract.locked_decisions]
    known = content_stems(" ".join(terms)).union(*(source.stems for source in context.sources))
    for section, sentences in context.shared(_by_section).items():
        said = frozenset().union(*(one.stems for one in sentences))
        if len(said) >= _FEWEST_STEMS and 5 * len(said & known) < len(said):
            yield section, sentences[:_MOST_READ]


def _unrelated(context: CheckContext) -> Iterator[GateFault]:
    if not (suspects := list(_sections_with_other_words(context))):
        return
    stated = [one for source in context.sources[:200] for one in source.sentences[:3]]
    for section, sentences in suspects:
        title, texts = section.title if section else "", [one.uncited for one in sentences]
        anchors = [context.request, f"{context.request} {title}", title, *stated, *rules("structure")["concerns"]]
        likeness = context.models(*texts).relevance([*texts, " ".join(texts)], anchors).max()
        if likeness < _RELATED:
            name = f"The section {quoted(title)}" if title else "The text"
            yield GateFault(
                f"{name} has nothing to do with the request, its heading or the evidence.",
                "Write about what was asked.",
                (context.span(sentences[0])[0], context.span(sentences[-1])[1]),
                "error" if likeness < _UNRELATED else "warning",
            )


def off_topic(context: CheckContext) -> Faults:
    r"""A section has nothing to do with the request, its heading or the evidence, or is garbled.

    Runs with `required_sections` or `completeness`, and when it is selected. Garbled text has stray brackets, a
    loop, or the same words under every required heading, of three or more. One stray bracket, many words joined by
    underscores, and a section that repeats another are warnings, or errors on a reviewer's word. To judge the topic
    needs a request or evidence. What any project may have to say, as of its staff, tests or servers, is accepted.

    given: {contract: {required_sections: [Risks]}, request: Design a booking tool for a dental clinic}
    flagged: "## Risks\nBananas are yellow and grow in bunches."
    accepted: "## Risks\nThe SMS provider may be down."
    """
    contract = context.contract
    if context.document.is_json or not (
        contract.required_sections or contract.completeness or "off-topic" in context.named
    ):
        return
    yield from _garbled(context)
    yield from _repeated(context)
    if context.request or context.evidence:
        yield from _unrelated(context)
