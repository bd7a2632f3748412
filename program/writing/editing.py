"""Applies a model's edits to a draft. A line that no edit names stays as it is, byte for byte."""

import re
from collections.abc import Callable, Iterable

from specbound.program.writing.draft import Draft, Line, split_lines
from specbound.program.writing.markdown import inert, under_heading
from specbound.program.writing.outline import Outline
from specbound.signatures.sections import TextEdit

_BARE = re.compile(r"\s*(?:[-*+]|\d+[.)])?\s*")


class Refused(Exception):
    """Why an edit cannot be made."""


def edited(
    draft: Draft, edits: Iterable[TextEdit], outline: Outline, is_open: Callable[[Line], bool]
) -> tuple[Draft, list[tuple[TextEdit, str]]]:
    """The draft with every edit that could be made, and the others with the reason. Only open lines may change."""
    after, refused = draft, []
    for edit in edits:
        try:
            after = _replaced(after, edit, is_open) if edit.old.strip() else _added(after, edit, outline)
        except Refused as why:
            refused.append((edit, str(why)))
    return (after if outline.is_json or after is draft else _made_inert(after, draft)), refused


def _added(draft: Draft, edit: TextEdit, outline: Outline) -> Draft:
    title = " ".join(edit.section.strip("# ").split())
    if outline.is_json or not (title and edit.new.strip()):
        raise Refused("It names no words to replace.")
    section = draft.find(title)
    level = len(re.findall("^#*", draft.lines[section.start].text)[0]) if section else 2
    lines = draft.made(under_heading(edit.new, title, level))
    return draft.extended(section, lines) if section else outline.placed(draft, {title: lines})


def _replaced(draft: Draft, edit: TextEdit, is_open: Callable[[Line], bool]) -> Draft:
    start, end, new = _place(draft, edit)
    first, last = draft.index_at(start), draft.index_at(end - 1)
    head, tail = draft.text[draft.starts[first] : start], draft.text[end : draft.starts[last + 1]]
    text = head + re.sub(r"\r?\n", draft.line_end, new) + tail
    if not text.endswith("\n") and text and last + 1 < len(draft.lines):
        last += 1
        text += draft.lines[last].text
    if not new.strip() and _BARE.fullmatch(text):
        text = ""
        around = [*draft.lines[first - 1 : first], *draft.lines[last + 1 : last + 2]]
        if first and not any(line.text.strip() for line in around):
            first -= 1
    gone = list(draft.lines[first : last + 1])
    lines = [_taken(gone, line) or Line(line) for line in split_lines(text)]
    if closed := [line for line in gone if line.text.strip() and not is_open(line)]:
        raise Refused(f"That line is written by {'code' if closed[0].by == 'code' else 'a person'}, and must stay.")
    return draft.spliced(first, last + 1, lines)


def _taken(lines: list[Line], text: str) -> Line | None:
    same = next((line for line in lines if line.text == text), None)
    if same:
        lines.remove(same)
    return same


def _place(draft: Draft, edit: TextEdit) -> tuple[int, int, str]:
    """Where the old words stand, and the new ones. Failing an exact match, their spacing may differ."""
    section = draft.find(edit.section) if edit.section.strip() else None
    loosely = r"\s+".join(map(re.escape, edit.old.split()))
    for pattern, new in ((re.escape(edit.old), edit.new), (loosely, edit.new.strip())):
        spans = [found.span() for found in re.finditer(pattern, draft.text)]
        # "5 days" does not stand in "15 days".
        spans = [span for span in spans if not any(_splits_a_word(draft.text, place) for place in span)] or spans
        spans = [span for span in spans if draft.author_at(span[0]) != "code"] or spans
        spans = [span for span in spans if section and draft.index_at(span[0]) in section] or spans
        if len(spans) > 1:
            raise Refused("Its old words stand in several places.")
        if spans:
            return *spans[0], new
    raise Refused("Its old words are not in the document.")


def _splits_a_word(text: str, place: int) -> bool:
    return 0 < place < len(text) and text[place - 1 : place + 1].isalnum()


def _made_inert(draft: Draft, before: Draft) -> Draft:
    """An edit may bring in a tag, or take away the fence around one. What was live before is a person's own."""
    live = {line.text.rstrip() for line, safe in _with_safe_texts(before) if safe != line.text}
    return Draft(
        tuple(
            line if safe == line.text or line.text.rstrip() in live else Line(safe, line.by)
            for line, safe in _with_safe_texts(draft)
        )
    )


def _with_safe_texts(draft: Draft) -> Iterable[tuple[Line, str]]:
    for line, safe in zip(draft.lines, inert(draft.text).split("\n"), strict=False):
        yield line, safe + re.findall(r"(?:\r?\n)?\Z", line.text)[0]
