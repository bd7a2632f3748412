"""A document holds what its request's domain needs."""

import re

from pydantic import ValidationError

from specbound.metrics.gates.content import forbids, is_implementation
from specbound.metrics.gates.context import CheckContext, Faults, GateFault
from specbound.metrics.gates.files import language_of
from specbound.metrics.gates.sections import has_content
from specbound.metrics.text.blocks import TextBlock
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.rules import either, fold, from_rules, listed, rules
from specbound.metrics.text.words import content_stems, find_folded, is_negated
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.report import Severity

_OPENING_WORDS = 4


class Need(Record):
    """One thing that a domain asks of a document. A section titled `name`, with content, meets it."""

    domain: str
    name: str
    hint: str
    terms: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    fence: str = ""


class _Domain(Record):
    phrases: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    needs: list[Need]

    def is_named_by(self, request: str) -> bool:
        """Whether the request opens with one of the phrases, which then is what it asks for."""
        return any(len(request[: cue.start()].split()) <= _OPENING_WORDS for cue in self._phrases_in(request))

    def is_asked_for(self, request: str) -> bool:
        verbs, objects = (either(map(fold, words)) for words in (self.verbs, self.objects))
        pairs = re.finditer(rf"\b{verbs}(?: [\w.+#'/-]+){{0,3}}? {objects}s?\b(?: (\w+))?", request)
        return bool(self._phrases_in(request)) or any(not content_stems(pair[1] or "") for pair in pairs)

    def _phrases_in(self, request: str) -> list[re.Match[str]]:
        found = re.finditer(rf"\b{either(map(fold, self.phrases))}s?\b", request)
        return [cue for cue in found if not is_negated(request[max(0, cue.start() - 12) : cue.end()])]


@from_rules
def _domains() -> list[_Domain]:
    domains = []
    for domain, entry in rules("domains")["domains"].items():
        try:
            needs = [Need(domain=domain, name=name, **need) for name, need in entry["needs"].items()]
            domains.append(_Domain(**entry | {"needs": needs}))
            if not (domains[-1].phrases or domains[-1].verbs):
                raise KeyError("phrases")
        except (AttributeError, KeyError, TypeError, ValidationError):
            raise SpecboundError(
                f"domains.yaml: give {domain!r} a list of `phrases`, and `needs` that each have a `hint` and a list of"
                " `terms`."
            ) from None
    return domains


def domain_needs(request: str, contract: Contract | None = None) -> list[Need]:
    """What a document for this request needs. A contract that forbids code lifts the need for any."""
    no_code = contract is not None and forbids(contract.forbidden_content, "code")
    found, asked = [], " ".join(fold(request).split())
    for domain in _domains():
        if domain.is_asked_for(asked) and not (no_code and any(need.fence == "code" for need in domain.needs)):
            found += domain.needs
    return found


def _has_its_own_place(context: CheckContext, need: Need) -> bool:
    """Whether a block of code or a section meets the need."""
    document, shells = context.document, listed("structure", "shell_languages")
    for block in context.code:
        if (need.fence and language_of(block) in shells) or (
            need.fence == "code" and is_implementation(document, block)
        ):
            return True
    titles = () if need.fence == "code" else (need.name, *need.titles, *need.terms)
    for section in document.sections:
        # A title such as "Severity framework" meets no need by itself.
        is_title = section.level == 1 and section is document.sections[0] and section.key != fold(need.name)
        is_named = not is_title and any(find_folded(section.key, title) for title in titles)
        if is_named and not context.is_rendered(section.heading) and has_content(context, section):
            return True
    return False


def domain_incomplete(context: CheckContext) -> Faults:
    r"""With `completeness`, something that the request's domain needs is absent.

    The shipped domains are incident management, code deliverable, API design and data migration. You can add your own.
    A section on the need meets it. So does a sentence that names it, unless a reviewer finds otherwise.
    With no reviewer it is a warning, unless the request opens with the domain's name, such as "data migration".

    given: {contract: {completeness: true}, request: Plan the database migration}
    flagged: "Copy the rows and compare checksums."
    accepted: "Copy the rows and compare checksums. If they differ, switch back."
    """
    if not context.contract.completeness:
        return
    parts: list[Sentence | TextBlock] = [*(one for one in context.body if one.block.kind != "heading"), *context.code]
    asked = " ".join(fold(context.request).split())
    sure = [need for domain in _domains() if domain.is_named_by(asked) for need in domain.needs]
    for need in domain_needs(context.request, context.contract):
        if _has_its_own_place(context, need):
            continue
        message, hint = f'A document on {need.domain} needs "{need.name}"', f'Add a section "{need.name}". {need.hint}'
        written = ((part, context.document.folded[part.low : part.high]) for part in parts)
        if named := next((part for part, words in written if any(find_folded(words, one) for one in need.terms)), None):
            yield GateFault(
                f"{message}, and this one may only mention it.", hint, context.span(named), None, section=need.name
            )
        else:
            severity: Severity = "error" if need in sure else "warning"
            yield GateFault(f"{message}, and this one lacks it.", hint, severity=severity, section=need.name)
