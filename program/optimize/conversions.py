"""Rows of one form as rows of another: a labelled request for any stage, and the rows of stages that are gone."""

import re
from collections.abc import Mapping
from typing import Any

from specbound.metrics.document_types import DESIGN
from specbound.metrics.requirement_lists import RequirementList
from specbound.program.writing.markdown import with_citation
from specbound.signatures.items import citable

_SHARED = ("id", "split", "domain", "notes")
_CRITERION = re.compile(r"given (?P<given>.+?),? when (?P<when>.+?),? then (?P<then>.+?)\.?", re.IGNORECASE | re.DOTALL)
_CITED_IDS = re.compile(r"( ?)\[([A-Z]+-\d+(?:, *[A-Z]+-\d+)*)\](?!\()")


def writing_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """The task of designing for a request's corrected requirements. A writer cites them by number, not by id."""
    items = RequirementList.from_fields(row).items
    numbers = {item.id: str(number) for number, item in enumerate(citable(items), 1)}

    def by_number(marker: re.Match[str]) -> str:
        cited = [numbers[id_] for id_ in re.split(r", *", marker[2]) if id_ in numbers]
        return f"{marker[1]}[{', '.join(cited)}]" if cited else ""

    return _shared(row) | {
        "request": row["text"],
        "evidence": [{"snippet": item.text, "source": "requirement", "ref": item.id} for item in citable(items)],
        "contract": {"request_type": DESIGN, "non_goals": [item.text for item in items if item.kind == "non_goal"]},
        "document": row.get("document") and _CITED_IDS.sub(by_number, row["document"]),
    }


def criterion_rows(row: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A row for each requirement whose first criterion has the form "Given ..., when ..., then ..."."""
    return [
        _shared(row) | {"id": f"{row['id']} {item.id}", "requirement": item.text} | parts.groupdict()
        for item in RequirementList.from_fields(row).testable
        if item.criteria and (parts := _CRITERION.fullmatch(item.criteria[0].strip()))
    ]


def upgraded(record: Any) -> Any:
    """A row of the stage `wording`, `file` or `conflict` as a request, and one of `section` as a writing task."""
    match record:
        case {"sentence": str(sentence), "items": list(items)} if all(isinstance(one, Mapping) for one in items):
            text = f"{record.get('before', '')} {sentence}".strip()
            return _shared(record) | {"text": text, "facts": [{"words": one.get("words")} for one in items]}
        case {"text": text, "kind": "background"}:
            return _shared(record) | {"text": text, "status": "needs_clarification"}
        case {"text": text, "kind": str(kind)}:
            return _shared(record) | {"text": text, "requirements": {kind: [text]}}
        case {"first": str(first), "second": str(second), "conflict": conflict}:
            status = [] if conflict else ["ok", "partially_ok"]
            return _shared(record) | {"text": f"{first} {second}", "conflict": conflict, "status": status}
        case {"goal": goal, "section": section, "words": words}:
            task = {"request": goal, "evidence": record.get("evidence"), "contract": {"required_sections": [section]}}
            return _shared(record) | task | {"facts": words, "document": _section_text(section, record.get("passage"))}
    return record


def _section_text(title: str, passage: Any) -> str | None:
    """The finished document that a `section` row gave as sentences, each with the number of its source."""
    sentences = [
        with_citation(str(one["sentence"]), f"[{one['source']}]")
        for one in (passage if isinstance(passage, list) else [])
        if isinstance(one, Mapping) and {"sentence", "source"} <= one.keys()
    ]
    return f"## {title}\n\n{' '.join(sentences)}" if sentences else None


def _shared(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in _SHARED if name in row}
