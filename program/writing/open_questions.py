"""A gate that only a writer needs: an open question must not be answered with a figure of the writer's own."""

from collections.abc import Iterator, Sequence

from specbound.metrics.checking import check
from specbound.metrics.text.document import Document
from specbound.metrics.text.words import WORD, content_stems
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Finding

_SAME_SUBJECT = 0.6


def open_question_answered(
    document: Document, contract: Contract, evidence: list[Evidence], request: str, rendered: Sequence[tuple[int, int]]
) -> Iterator[Finding]:
    """With evidence, every figure needs a source or a label anyway. Without any, only these are held to that."""
    if evidence or not contract.open_questions:
        return
    text, nothing = document.text, [Evidence(snippet="None.")]
    unlabelled = check(text, contract, evidence=nothing, request=request, select=["uncited-number"], rendered=rendered)
    for figure in unlabelled.errors:
        around = content_stems(_surroundings(document, figure.start))
        for question in contract.open_questions:
            asked = content_stems(question)
            acronyms = content_stems(
                " ".join(word for word in WORD.findall(question) if word.isalpha() and word.isupper())
            )
            if (
                figure.code == "uncited-number"
                and asked
                and (acronyms & around or len(asked & around) >= _SAME_SUBJECT * len(asked))
            ):
                message = f'This figure answers the open question "{question}"'
                hint = 'Leave the question open, or begin the sentence with "Proposed:".'
                yield figure.model_copy(update={"code": "open-question-answered", "message": message, "hint": hint})


def _surroundings(document: Document, position: int) -> str:
    """The figure's line, with the header of its table and the heading above it."""
    text = document.text
    block = text[text.rfind("\n\n", 0, position) + 1 : position].lstrip("\n")
    line = block.rpartition("\n")[2] + text[position:].partition("\n")[0]
    header = block.partition("\n")[0] if block.startswith("|") else ""
    titles = [section.title for section in document.sections if section.start <= position < section.end]
    return " ".join([line, header, *titles[-1:]])
