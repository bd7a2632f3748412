"""Requirements as Markdown and as CSV."""

import csv
import io
import re

from specbound.files.text import one_line, printable
from specbound.signatures.items import Item, by_kind, list_items
from specbound.signatures.requirements import Finalized, Requirements

_MARKUP = re.compile(r"[\\`*\[\]|~]|<(?=[\w/!?])|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>+-]")
# A spreadsheet would run the first kind of cell as a formula, and turn an id such as 1.10 into a number or date.
_NOT_KEPT_AS_TEXT = re.compile(r"[=+\-@＝＋－＠]|\d[\d.,/:eE-]*$")
_COLUMNS = ["ID", "Kind", "Requirement", "Priority", "Target", "Rationale", "Acceptance criteria", "Source"]


def requirements_markdown(finalized: Finalized, found: Requirements) -> str:
    status = " ".join(filter(None, [f"Status: `{finalized.status}`.", _plain(finalized.stopped_reason or "")]))
    issues = found.contradiction.issues if found.contradiction else []
    sections = {
        "Contradictions": [f"- {_plain(f'{issue.explanation} {issue.recommendation}')}" for issue in issues],
        "Questions": [
            f"- **{_plain(ask.id)}** ({ask.severity}) {_plain(ask.question)}" for ask in found.clarifications
        ],
        "Stakeholders": [f"- {_plain(name)}" for name in found.stakeholders],
        **{name: list(map(_entry, group)) for name, group in by_kind(list_items(finalized)).items()},
    }
    blocks = [f"# {_plain(found.title)}", status, _plain(found.summary)]
    blocks += [f"## {name}\n\n" + "\n".join(entries) for name, entries in sections.items() if entries]
    return "\n\n".join(blocks) + "\n"


def _entry(item: Item) -> str:
    notes = [("Target", item.target), ("Why", item.rationale), *(("Accepted when", test) for test in item.criteria)]
    notes += [("Source", said.text) for said in item.statements if one_line(said.text) != one_line(item.text)]
    label = f"**{_plain(item.label)}** ({item.priority}) " if item.priority else ""
    return "\n".join(
        [f"- {label}{_plain(item.text)}", *(f"  - {name}: {_plain(note)}" for name, note in notes if note)]
    )


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(one_line(text)))


def requirements_csv(finalized: Finalized) -> str:
    """It opens with a byte-order mark, without which Excel misreads UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for item in list_items(finalized):
        source = " ".join(said.text for said in item.statements)
        cells = [item.key, item.kind, item.text, item.priority, item.target, item.rationale, " ".join(item.criteria)]
        writer.writerow(map(_text_cell, [*cells, source]))
    return "\ufeff" + table.getvalue()


def _text_cell(text: str) -> str:
    text = printable(one_line(text))
    return f"'{text}" if _NOT_KEPT_AS_TEXT.match(text) else text
