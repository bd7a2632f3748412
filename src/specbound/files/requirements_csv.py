"""Requirements as CSV."""

import csv
import io
import re

from specbound.files.text import one_line, printable
from specbound.signatures.listing import list_items
from specbound.signatures.requirements import Finalized

# A spreadsheet would run the first kind of cell as a formula, and turn an id such as 1.10 into a number or date.
_NOT_KEPT_AS_TEXT = re.compile(r"[=+\-@＝＋－＠]|\d[\d.,/:eE-]*$")
_COLUMNS = ["ID", "Kind", "Requirement", "Priority", "Target", "Rationale", "Acceptance criteria", "Source"]


def requirements_csv(finalized: Finalized) -> str:
    """The requirements as CSV, with a byte-order mark, without which Excel misreads UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for item in list_items(finalized):
        source = " ".join(said.text for said in item.statements)
        cells = [item.ref, item.kind, item.text, item.priority, item.target, item.rationale, " ".join(item.criteria)]
        writer.writerow(map(_text_cell, [*cells, source]))
    return "\ufeff" + table.getvalue()


def _text_cell(text: str) -> str:
    text = printable(one_line(text))
    return f"'{text}" if _NOT_KEPT_AS_TEXT.match(text) else text
