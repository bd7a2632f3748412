"""The threats, trade-offs and outages that follow, by rule, from a small model's components."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from specbound.metrics.text.words import find_term
from specbound.program.writing.markdown import is_allowed
from specbound.program.writing.templates import design_words

if TYPE_CHECKING:
    from specbound.program.writing.blueprint import Blueprint

_ROWS_PER_RULE = 2
_ALL = "All"


def ruled_rows(blueprint: "Blueprint", topic: str) -> list[list[str]]:
    """Each row is a component's name and the rule's cells."""
    rows: list[list[str]] = []
    for rule in design_words()[topic].values():
        for component, blanks in list(_occasions(blueprint, rule))[:_ROWS_PER_RULE]:
            cells = [cell.format_map(blanks) for cell in rule["cells"]]
            if is_allowed(". ".join(cells) + ".", blueprint.brief.contract) and all(row[1:] != cells for row in rows):
                rows.append([component, *cells])
    return rows


def _occasions(blueprint: "Blueprint", rule: dict[str, Any]) -> Iterator[tuple[str, dict[str, str]]]:
    when = rule.get("when")
    if when == "always" and blueprint.duties:
        yield _ALL, {}
    if when == "store" and blueprint.store and blueprint.details:
        yield _ALL, {"tables": blueprint.records(*blueprint.details)}
    for name, duties in blueprint.duties.items():
        if when == "outside":
            yield from ((name, {"system": system}) for system in blueprint.outside(name))
        elif any(find_term(f"{duty.how} {duty.wanted}", cue) for duty in duties for cue in rule.get("cues", [])):
            yield name, {}
        elif (detail := blueprint.details.get(name)) and not blueprint.starts_itself(name):
            operation = "reads" if blueprint.only_reads(name) else "writes"
            if when == operation:
                yield name, detail | {"caller": detail["caller"].lower(), "table": blueprint.records(name)}
