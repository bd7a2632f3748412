"""Gate E: a document holds what its request's domain needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from specbound.metrics.gates.content import forbids_code, is_implementation
from specbound.metrics.gates.sections import has_content, says_something
from specbound.metrics.gates.subject import Fault, Faults, Subject
from specbound.metrics.text.rules import either, fold, from_rules, rules
from specbound.metrics.text.words import find_folded, negation_spans
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError

# Up to four words may part a verb from its object, unless one of these starts another phrase.
_BETWEEN = r"(?: (?!(?:that|which|who|with|using|on|in|and|to|by|about|app|tool|plan|policy|doc)\b)[\w.+#'/-]+){0,4}?"
# "Code review" and "API client" are no code and no API.
_NOT_HEAD = r"(?! (?:review|of conduct|style|client|key|gateway|schedule|booking|owner|freeze|cent(?:er|re)|team|for (?:the )?(?:video|podcast)))"


@dataclass(frozen=True)
class Need:
    """One thing that a domain asks of a document. A section titled `name`, with content, meets it."""

    domain: str
    name: str
    hint: str
    terms: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    is_code: bool = False


def _words(entry: dict[str, Any], key: str) -> list[str]:
    words = entry.get(key, [])
    if not isinstance(words, list):
        raise TypeError(key)
    return [fold(word) for word in words]


@from_rules
def _domains() -> list[tuple[re.Pattern[str], list[Need]]]:
    domains = []
    for domain, entry in rules("domains")["domains"].items():
        try:
            cues, verbs, objects = (either(_words(entry, key)) for key in ("phrases", "verbs", "objects"))
            needs = [
                Need(
                    domain,
                    name,
                    need["hint"],
                    (*_words(need, "terms"),),
                    (*_words(need, "titles"),),
                    need.get("code") == "true",
                )
                for name, need in entry["needs"].items()
            ]
            is_valid = entry.keys() <= {"phrases", "verbs", "objects", "needs"} and len(entry) > 1
        except (AttributeError, KeyError, TypeError):
            is_valid = False
        if not is_valid:
            raise SpecboundError(
                f"domains.yaml: give {domain!r} a list of phrases, and needs that each have a hint and a list of terms."
            )
        domains.append((re.compile(rf"\b(?:{cues}s?\b|{verbs}{_BETWEEN} {objects}s?\b{_NOT_HEAD})"), needs))
    return domains


def domain_needs(request: str, contract: Contract | None = None) -> list[Need]:
    """What gate E asks of a document for this request. A contract that forbids code lifts the need for any."""
    asked = " ".join(fold(request).split())
    no_code = contract is not None and forbids_code(contract.forbidden_content)
    found = []
    for pattern, needs in _domains():
        is_asked = any(
            not negation_spans(asked[max(0, cue.start() - 12) : cue.end()]) for cue in pattern.finditer(asked)
        )
        if is_asked and not (no_code and any(need.is_code for need in needs)):
            found += needs
    return found


def _uses(subject: Subject, need: Need) -> Iterator[bool]:
    """For each use of one of the need's terms, whether it has substance."""
    document = subject.document
    for term in need.terms:
        for low, _ in find_folded(document.folded, term):
            sentence = document.sentence_at(low)
            if sentence is None:
                yield any(block.low <= low < block.high for block in subject.code)
            elif sentence in subject.meanings and sentence.block.kind != "heading":
                clause = subject.meanings[sentence].clause_at(low - sentence.low)
                words = sentence.folded[clause.start : clause.end]
                is_denied = negation_spans(words[: low - sentence.low - clause.start][-24:])
                is_put_off = re.search(
                    r"\b(?:tbd|todo|out of scope|not covered|not defined|to be (?:defined|decided))\b", sentence.folded
                )
                yield (
                    not is_denied
                    and not is_put_off
                    and (sentence.block.kind == "row" or says_something(document, sentence.block))
                )


def _is_met(subject: Subject, need: Need) -> bool:
    if need.is_code:
        return any(is_implementation(subject.document, block, scripts=True) for block in subject.code)
    titles = (need.name, *need.titles, *need.terms)
    return any(_uses(subject, need)) or any(
        any(find_folded(section.key, title) for title in titles) and has_content(subject, section)
        for section in subject.document.sections
        if not subject.is_rendered(section.heading)
        and (section.level > 1 or section is not subject.document.sections[0] or section.key in map(fold, titles))
    )


def domain_incomplete(subject: Subject) -> Faults:
    r"""With `completeness`, something that the request's domain needs is absent.

    The shipped domains are incident management, code deliverable, API design and data migration. You can add your own.

    given: {contract: {completeness: true}, request: Plan the database migration}
    flagged: "Copy the rows and compare checksums. There is no rollback."
    accepted: "Copy the rows and compare checksums. If they differ, switch back."
    """
    for need in domain_needs(subject.request, subject.contract) if subject.contract.completeness else ():
        if not _is_met(subject, need):
            message = f'A document on {need.domain} needs "{need.name}", and this one lacks it.'
            yield Fault(message, f'Add a section "{need.name}". {need.hint}')
