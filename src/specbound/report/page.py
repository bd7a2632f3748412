"""Gathers what the templates show."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from specbound.metrics.text.citations import cited
from specbound.report import phrases
from specbound.report.diagram import Diagram
from specbound.report.document import Link, RenderedDocument, render_document
from specbound.signatures.changes import Diff
from specbound.signatures.items import Statement
from specbound.signatures.listing import by_heading, list_items
from specbound.signatures.outcome import AnyResult, outcome, parts
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec, Trace
from specbound.signatures.written import Written

if TYPE_CHECKING:
    from jinja2 import Environment

_TITLE_CHARS = 120
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_MATRIX = re.compile(r'(?s)(?:<section class="card" id="trace">.*?)?</main>')


@dataclass
class _SourcePiece:
    """A statement, or the text between two."""

    text: str
    statement: Statement | None = None


def report_html(result: AnyResult, changes: Diff | None = None, tasks: str | None = None) -> str:
    """One page that loads nothing and runs no script. `changes` are those since the last run; `tasks` is `tasks.md`."""
    from specbound.program.spec.trace import trace

    page = _templates().get_template("page.html").render(_view(result, linked=True), changes=changes)
    finalized, written = parts(result)
    if finalized and written and written.document:
        return with_trace(page, trace(Spec(finalized, written.document, tasks, is_ours=True)))
    return _CONTROL.sub("\ufffd", page)


def with_trace(page: str, trace: Trace) -> str:
    """The page with this matrix in place of any that it had."""
    tasks_by_id = defaultdict(list)
    for task in trace.tasks:
        for id_ in task.requirements:
            tasks_by_id[id_].append(task)
    matrix = _templates().get_template("trace.html").render(trace=trace, tasks_by_id=tasks_by_id).strip()
    return _CONTROL.sub("\ufffd", _MATRIX.sub(lambda _: f"{matrix}\n</main>", page, count=1))


def notebook_html(result: AnyResult | Report) -> str:
    """A fragment with no styles or anchors of its own, so it takes the notebook's theme and can be shown twice."""
    if isinstance(result, Report):
        return _templates().get_template("check.html").render(report=result)
    return _templates().get_template("notebook.html").render(_view(result, linked=False))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("specbound.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(phrases=phrases, outcome=outcome)
    return templates


def _view(result: AnyResult, *, linked: bool) -> dict[str, Any]:
    finalized, written = parts(result)
    requirements = finalized.requirements if finalized else None
    items = list_items(finalized) if finalized else []
    statements = finalized.statements if finalized else []
    # Anchors are numbered here, as ids come from the author and may hold anything.
    item_links = {item.ref: Link(f"item-{number}", item.id) for number, item in enumerate(items, 1)}
    texts = {item.ref: item.text for item in items}
    evidence = dict(enumerate(written.evidence if written else [], 1))
    refs = {name: item.ref for item in items for name in (item.id, item.ref) if name}
    numbers = {refs[source.ref]: number for number, source in evidence.items() if source.ref in refs}
    links = {number: Link(f"evidence-{number}", source.snippet[:200]) for number, source in evidence.items()}
    links |= {n: Link(item_links[key].anchor, f"{item_links[key].label}: {texts[key]}") for key, n in numbers.items()}
    cited_items = set(numbers.values())
    ids = {one.ref: n for n, one in evidence.items() if finalized and one.ref and one.source == "background"}
    ids |= {item.id: numbers[item.ref] for item in items if item.ref in numbers}
    request = written.provenance.request if written else ""
    return {
        "result": result,
        "finalized": finalized,
        "written": written,
        "requirements": requirements,
        "title": requirements.title if requirements else _shortened(request) or "Specbound report",
        "request": request if not finalized and _shortened(request) != request else "",
        "items": items,
        "groups": by_heading(items),
        "item_links": item_links,
        "numbers": numbers,
        "cites_by_number": bool(written and cited(written.draft)),
        "statements": {statement.id: statement for statement in statements},
        "statement_anchors": {statement.id: f"source-{number}" for number, statement in enumerate(statements, 1)},
        "pieces": _pieces(finalized) if finalized else [],
        "document": _document(written, links if linked else {}, ids) if written and written.draft.strip() else None,
        "other_evidence": {number: source for number, source in evidence.items() if number not in cited_items},
    }


def _shortened(request: str) -> str:
    line = request.strip().split("\n")[0]
    return line if len(line) <= _TITLE_CHARS else line[:_TITLE_CHARS].rsplit(" ", 1)[0] + "…"


def _pieces(finalized: Finalized) -> list[_SourcePiece]:
    pieces, at = [], 0
    for statement in sorted(finalized.statements, key=lambda statement: statement.start):
        start = max(at, statement.start)
        pieces += [
            _SourcePiece(finalized.source[at:start]),
            _SourcePiece(finalized.source[start : statement.end], statement),
        ]
        at = max(at, statement.end)
    return [*pieces, _SourcePiece(finalized.source[at:].rstrip())]


def _document(written: Written, links: dict[int, Link], ids: dict[str, int]) -> RenderedDocument:
    text = phrases.without_secrets(written.draft, written.report)
    if written.contract.response_format == "json":
        return RenderedDocument(Markup("<pre><code>{}</code></pre>").format(text))
    return render_document(text, links, ids, written.provenance.rendered, _draw)


def _draw(diagram: Diagram, mermaid: str) -> str:
    return _templates().get_template("diagram.html").render(diagram=diagram, mermaid=mermaid)
