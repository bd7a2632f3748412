"""A plan has headings, steps, assumptions and risks."""

import re

from specbound.metrics.gates.context import CheckContext, Faults, GateFault
from specbound.metrics.gates.sections import has_content, says_something
from specbound.metrics.text.document import DocumentSection, Sentence
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.rules import phrases
from specbound.signatures.report import Severity

_STEP = re.compile(r"\W*(?:(?:step|phase|stage|week|day) (?:\d|one|two)|\[[ x]\] )")
_SEQUENCE = re.compile(r"(?:^|[,;] (?:and )?)(first|second|third|then|next|finally|after that|lastly)\b")
# The entailment model finds this in a request for steps, and not in a question about a rule.
_HOW_TO, _SURELY = "How is it done?", 0.65


def _sections(context: CheckContext, topic: str) -> list[DocumentSection]:
    titles = phrases("structure", f"{topic}_titles")
    sections = (section for section in context.document.sections if titles.search(section.key.replace("_", " ")))
    return [
        section for section in sections if not context.is_rendered(section.heading) and has_content(context, section)
    ]


def _is_labelled(context: CheckContext, sentence: Sentence, topic: str) -> bool:
    """Whether a sentence has content, and the topic is in its table's header or in the few words before its colon."""
    document, header = context.document, sentence.block.header
    label, colon, _ = sentence.folded.partition(":")
    label = document.folded[header.low : header.high] if header else label if colon and label.count(" ") < 4 else ""
    is_named = phrases("structure", f"{topic}_titles").search(label)
    return bool(is_named) and says_something(document, sentence.block, label)


def _lacks(context: CheckContext, topic: str) -> bool:
    if not context.contract.completeness or _sections(context, topic):
        return False
    said = phrases("structure", f"{topic}_phrases").search
    return not any(said(one.folded) or _is_labelled(context, one, topic) for one in context.statements)


def _severity(context: CheckContext) -> Severity:
    """The titles and phrases that are sought are English."""
    return "error" if is_readable(context.document.prose) else "warning"


def no_structure(context: CheckContext) -> Faults:
    r"""With `completeness`, the document has no heading.

    given: {contract: {completeness: true}}
    flagged: "Build the importer and deploy it."
    accepted: "## Plan\nBuild the importer and deploy it."
    """
    if context.contract.completeness and all(context.is_rendered(one.heading) for one in context.document.sections):
        yield GateFault("The document has no headings.", "Divide it into sections, each under a heading.")


def _has_steps(context: CheckContext) -> bool:
    planned = set(_sections(context, "step"))
    other = {*_sections(context, "assumption"), *_sections(context, "risk")} - planned
    commands, turns = 0, set()
    for sentence in (one for one in context.body if one.section not in other):
        block, plans = sentence.block, planned.intersection(sentence.section.lineage() if sentence.section else ())
        is_command = phrases("structure", "step_verbs").match(sentence.folded)
        # A title such as "# Plan" does not make every list below it a list of steps.
        is_near = any(plan is sentence.section or plan.level > 1 for plan in plans)
        is_listed = (block.item and block.item.is_ordered) or (
            is_near and (block.item or block.kind in ("row", "value"))
        )
        is_step = is_listed or (plans and is_command) or (block.header and _is_labelled(context, sentence, "step"))
        if (is_step and says_something(context.document, block)) or _STEP.match(sentence.folded):
            return True
        if is_command and block.item:
            commands += 1
        turns.update(_SEQUENCE.findall(sentence.folded))
    return commands >= 2 or len(turns) >= 2


def _asks_how(context: CheckContext) -> bool:
    """The same type also serves a question about what the rules allow, which needs no steps."""
    (relation,) = context.models(context.request).relate([(context.request[:2000], _HOW_TO)])
    return relation.entails >= _SURELY


def no_steps(context: CheckContext) -> Faults:
    r"""With `completeness`, or for a `HOWTO_POLICY` request that asks how to do something, there are no steps.

    Steps are a numbered list, a checklist, a list of commands, labelled steps, a sequence such as "first, then", or a
    list or table in a section such as "Plan". A numbered list of risks or assumptions is none. With no reviewer, your
    own text gets only a warning without `completeness`, or where its headings are numbered. This gate and the next two
    also only warn of a document that is not in English.

    given: {contract: {completeness: true}}
    flagged: "## Steps\nThe importer matters a great deal."
    accepted: "## Rollout\n1. Build the importer.\n2. Deploy it."
    """
    titles = [*context.contract.required_sections, *context.contract.optional_sections]
    has_a_place = not titles or any(phrases("structure", "step_titles").search(title.lower()) for title in titles)
    is_how_to = context.contract.request_type == "HOWTO_POLICY" and bool(context.request) and has_a_place
    if not (context.contract.completeness or is_how_to) or _has_steps(context):
        return
    if context.contract.completeness or context.has_reviewer or _asks_how(context):
        # Plain prose may tell how, and numbered headings may be the steps. A model was asked for a list.
        is_numbered = any(one.title[:1].isdigit() for one in context.document.sections)
        is_sure = context.by_model or (context.contract.completeness and not is_numbered)
        severity = _severity(context) if is_sure else "warning"
        hint = 'Add a section "Steps" with a numbered list of actions.'
        yield GateFault("The document gives no concrete steps.", hint, severity=severity)


def no_assumptions(context: CheckContext) -> Faults:
    r"""With `completeness`, the document states no assumptions.

    A section, label or table column with content counts, and so does a sentence such as "We assume that ...".

    given: {contract: {completeness: true}}
    flagged: "## Assumptions\nTBD"
    accepted: "We assume that every row has an id."
    """
    if _lacks(context, "assumption"):
        hint = 'Add a section "Assumptions" with what it takes for granted.'
        yield GateFault("The document states no assumptions.", hint, severity=_severity(context))


def no_risks(context: CheckContext) -> Faults:
    r"""With `completeness`, the document states no risks.

    A section, label or table column with content counts, and so does a sentence such as "The main risk is ...".

    given: {contract: {completeness: true}}
    flagged: "The move is risk-free."
    accepted: "- Risk: the disk may fill during the import."
    """
    if _lacks(context, "risk"):
        hint = 'Add a section "Risks" with what could go wrong, and the remedy.'
        yield GateFault("The document states no risks.", hint, severity=_severity(context))
