"""A document as passages that are short enough to cite, each under its headings."""

from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from specbound.files.text import one_line
from specbound.metrics.text.blocks import markdown_parser
from specbound.metrics.text.sentences import split_sentences
from specbound.program.reading.marks import blanked, struck_spans

PASSAGE_CHARS = 800


def passages(text: str) -> list[str]:
    """One passage for each paragraph, list, table or code block; a long one is cut between sentences or entries."""
    found: list[str] = []
    headings: dict[str, str] = {}
    lead_in = ""
    text = blanked(text, struck_spans(text), "")
    blocks = SyntaxTreeNode(markdown_parser(html=False).parse(text)).children
    for block in blocks:
        after = block.next_sibling
        if block.type == "heading":
            headings = {tag: title for tag, title in headings.items() if tag < block.tag}
            headings[block.tag] = one_line(block.children[0].content)
            if after is None or (after.type == "heading" and after.tag <= block.tag):
                found.append(" > ".join(headings.values()))
            continue
        pieces = list(_pieces(block))
        is_lead_in = block.type == "paragraph" and len(pieces) == 1 and pieces[0].endswith(":") and not lead_in
        if is_lead_in and after and after.type not in ("heading", "hr"):
            lead_in = f"{pieces[0]} "
            continue
        trail = " > ".join(headings.values()).rstrip(":")
        opening = (f"{trail}: " if trail else "") + lead_in
        found += [opening + part for part in _packed(pieces, " " if block.type == "paragraph" else "\n")]
        lead_in = ""
    return [passage for passage in found if passage.strip()]


def labelled(names: list[str], row: list[str]) -> str:
    """A row on one line, each cell after the name of its column."""
    return one_line(
        "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell)
    )


def _pieces(block: SyntaxTreeNode) -> Iterator[str]:
    if block.type in ("paragraph", "heading"):
        yield from split_sentences(one_line(block.children[0].content))
    elif block.type == "table":
        names, *rows = (
            [cell.children[0].content for cell in row.children] for part in block.children for row in part.children
        )
        for row in rows or [names]:
            yield labelled(names, [cell.replace("<br>", " ") for cell in row])
    elif block.type in ("fence", "code_block"):
        yield from block.content.splitlines()
    else:
        for child in block.children:
            yield " ".join(_pieces(child))


def _packed(pieces: list[str], joint: str) -> list[str]:
    packs: list[str] = []
    for piece in pieces:
        if packs and len(packs[-1]) + len(piece) < PASSAGE_CHARS:
            packs[-1] += joint + piece
        else:
            packs.append(piece)
    return packs
