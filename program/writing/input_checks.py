"""Refuses, before any call, a request that could not be written or judged."""

from collections.abc import Sequence

from specbound.metrics.text.document import MAX_CHARACTERS
from specbound.metrics.text.language import is_readable
from specbound.program.context import decides, has_model
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import EXISTING, Evidence

_MOST_EVIDENCE = 5 * MAX_CHARACTERS


def refuse_unwritable(request: str, evidence: Sequence[Evidence]) -> None:
    if not isinstance(request, str) or not request.strip():
        raise SpecboundError("The request is empty, or is not text. Say what should be written.")
    if not has_model():
        raise SpecboundError("Writing needs a model. Set one, as in dspy.configure(lm=specbound.lm('local')).")
    snippets = [source.snippet for source in evidence if source.source != EXISTING]
    if not decides("policy") and not (is_readable(request) and is_readable(" ".join(snippets))):
        raise SpecboundError("The small models read only English, and this text is not. Name a stronger model.")
    if sum(map(len, snippets)) > _MOST_EVIDENCE:
        raise SpecboundError(f"The evidence is over {_MOST_EVIDENCE:,} characters. Give only what is needed.")
