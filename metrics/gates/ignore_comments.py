"""The comment with which a person silences one finding: `<!-- specbound: ignore CODE -->`."""

import re
from bisect import bisect_left

from specbound.metrics.gates.context import NOWHERE, CheckContext, GateFault
from specbound.metrics.text.spans import Span

_COMMENT = re.compile(r"<!-- *specbound: *ignore +(?P<code>[\w-]+)(?P<rest>[^\n]{0,300}?)-->")


def _comments(context: CheckContext) -> list[tuple[re.Match[str], Span]]:
    """The comments outside code. Each reaches the paragraph, item or row that it stands in, or else the next."""
    document = context.document
    comments = list(_COMMENT.finditer(document.hidden))
    spans = [document.lines_of(block) for block in document.blocks if comments and document.words_of(block)]
    places = (bisect_left(spans, document.typed_span(*one.span())[1], key=lambda span: span[1]) for one in comments)
    return [(one, spans[at] if at < len(spans) else NOWHERE) for one, at in zip(comments, places, strict=True)]


def is_silenced(context: CheckContext, fault: GateFault) -> bool:
    """Whether a comment reaches the fault. What is absent has no place, so the comment names it."""
    own = [(comment, lines) for comment, lines in context.shared(_comments) if comment["code"].lower() == fault.code]
    if fault.span != NOWHERE:
        return any(start <= fault.span[0] < end for _, (start, end) in own)
    name = fault.requirement or fault.section
    return any(not name or re.match(rf"(?i)\W*{re.escape(name)}(?![\w.-]?\w)", one["rest"]) for one, _ in own)
