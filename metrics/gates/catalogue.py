"""Every gate by its code, which is its function's name with hyphens."""

from collections.abc import Callable, Iterator
from typing import Any

from specbound.metrics.gates import (
    chatter,
    completeness,
    content,
    coverage,
    domains,
    existing_files,
    files,
    grounding,
    json_format,
    lexicon,
    numbers,
    scope,
    secrets,
    sections,
    topic,
    unchecked,
)
from specbound.metrics.gates.context import CheckContext

GATES: dict[str, Callable[[CheckContext], Iterator[Any]]] = {
    gate.__name__.replace("_", "-"): gate
    for gate in (
        chatter.greeting,
        lexicon.forbidden_term,
        lexicon.term_not_allowed,
        sections.missing_section,
        sections.empty_section,
        sections.duplicate_section,
        files.file_count,
        json_format.invalid_json,
        completeness.no_structure,
        completeness.no_steps,
        completeness.no_assumptions,
        completeness.no_risks,
        domains.domain_incomplete,
        content.forbidden_content,
        lexicon.domain_terms_unused,
        numbers.unknown_citation,
        existing_files.unknown_file,
        numbers.uncited_number,
        numbers.unsupported_number,
        numbers.proposed_number,
        grounding.contradicted_claim,
        grounding.unsupported_claim,
        topic.off_topic,
        scope.non_goal_violated,
        scope.decision_violated,
        coverage.requirement_uncovered,
        numbers.wrong_source,
        secrets.secret,
        chatter.pipeline_leak,
        unchecked.not_checked,
    )
}
# These gates go by lists of English words, so a reviewer may clear what they find.
BY_WORDING = ("greeting", "pipeline-leak", "no-steps", "no-assumptions", "no-risks", "domain-incomplete", "off-topic")
# Only a reviewer finds these.
BY_REVIEW = {
    "mechanism-unsound": "What a design does would not achieve its requirement, or only restates it.",
    "self-contradiction": "Two places in the document disagree.",
    "unknown-name": "The document relies on a component, table or field that it does not define.",
}
