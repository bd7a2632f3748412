"""The comment with which a person silences one finding: `<!-- specbound: ignore CODE -->`."""

import re
from bisect import bisect_left
from typing import NamedTuple

from specbound.metrics.gates.context import GateFault
from specbound.metrics.text.document import Document
from specbound.metrics.text.spans import Span

_COMMENT = re.compile(r"<!-- *specbound: *ignore +(?P<code>[\w-]+)(?P<rest>[^\n]{0,300}?)-->")


class IgnoreComment(NamedTuple):
    """A comment that silences `code` in the span `lines`. `rest` names a requirement, a section or a reason."""

    code: str
    lines: Span
    rest: str

    def silences(self, code: str, fault: GateFault) -> bool:
        if fault.span != (0, 0):
            return code == self.code and self.lines[0] <= fault.span[0] < self.lines[1]
        # What is absent has no place, so the comment names it.
        name = fault.requirement or fault.section or ""
        return code == self.code and bool(
            re.match(rf"(?i)\W*{re.escape(name)}(?![\w.-]?\w)" if name else "", self.rest)
        )


def ignore_comments(document: Document) -> list[IgnoreComment]:
    """The comments outside code. Each reaches the paragraph, item or row that it stands in, or else the next."""
    if "specbound:" not in document.text:
        return []
    found, spans = [], [document.lines_of(block) for block in document.blocks if document.words_of(block)]
    for comment in _COMMENT.finditer(document.hidden):
        after = bisect_left(spans, document.hidden_span(*comment.span())[1], key=lambda span: span[1])
        found.append(
            IgnoreComment(comment["code"].lower(), spans[after] if after < len(spans) else (0, 0), comment["rest"])
        )
    return found
