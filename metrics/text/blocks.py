"""Cuts Markdown or JSON into blocks: headings, paragraphs, table rows and code."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from specbound.metrics.text.plain_text import PlainText
from specbound.metrics.text.rules import listed
from specbound.signatures.errors import SpecboundError

MAX_NESTING = 100
BOLD_LEVEL = 7
_FRONT_MATTER = re.compile(r"---[ \t]*(?:\r\n?|\n)[\w-]+:(?:[^\r\n]*+(?:\r\n?|\n)){1,200}?---[ \t]*(?![^\r\n])")
_BOLD_LINE = re.compile(
    r"(?:[^\w\s*_<]{1,3} ?|\d[\d.]{0,8} )?"
    r"(?:(\*\*\*?|___?)(?:(?!\1).){1,120}(?<![.,;\s])\1|<(b|strong)>[^<]{1,120}(?<![.,;])</\2>):?"
)
_HTML_PART = re.compile(r"(?i)(?=<(?:h[1-6]|p|li|tr|pre|script|style)[\s>])|(?<=</h[1-6]>)")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}]|[^\s,:"\[\]{}]+')
_JSON_ESCAPE = re.compile(r"(?:\\u[\da-fA-F]{4})+|\\.")


@dataclass(eq=False, slots=True)
class ListItem:
    """A list item. `lead` is the block that introduces it: its parent item's, or the one before the list."""

    is_ordered: bool
    lead: "TextBlock | None"
    blocks: "list[TextBlock]" = field(default_factory=list)


@dataclass(eq=False, slots=True)
class TextBlock:
    """A heading, paragraph, table row, block of code or JSON value.

    `low` and `high` bound it in the plain text, and `start` and `end` its lines in the source.
    A row has `cells`, and below the first a `header`. A fence has `info`. JSON has `path`.
    """

    kind: Literal["heading", "paragraph", "row", "code", "value"]
    start: int
    low: int
    high: int = 0
    end: int = 0
    level: int = 0
    info: str | None = None
    item: ListItem | None = None
    lead: "TextBlock | None" = None
    header: "TextBlock | None" = None
    cells: list[tuple[int, int]] = field(default_factory=list)
    path: tuple[str | int, ...] = ()


def markdown_parser(**options: Any) -> MarkdownIt:
    """CommonMark with tables, the dialect of every document that Specbound reads or writes."""
    return MarkdownIt("commonmark", options).enable("table")


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]


_BLOCK_PARSER = markdown_parser(maxNesting=MAX_NESTING + 2, inline_definitions=True).disable(["inline", "text_join"])


def _too_deep() -> SpecboundError:
    return SpecboundError(f"The document is nested more than {MAX_NESTING} levels deep; flatten it.")


class _MarkdownReader:
    def __init__(self, text: str, plain_text: PlainText) -> None:
        self.text, self.plain_text = text, plain_text
        self.lines = [*line_starts(text), len(text)]
        self.blocks: list[TextBlock] = []
        self.items: list[ListItem] = []

    def read(self) -> list[TextBlock]:
        body = self.text
        if front := _FRONT_MATTER.match(body):
            self.plain_text.hidden.append(front.span())
            body = re.sub(r"[^\r\n]", "", front[0]) + body[front.end() :]
        tokens = _BLOCK_PARSER.parse(body)
        leads: list[TextBlock | None] = []
        for index, token in enumerate(tokens):
            if token.level > MAX_NESTING:
                raise _too_deep()
            first, last = token.map or (0, 0)
            if token.type.endswith("list_open"):
                leads.append(next(iter(self.items[-1].blocks), None) if self.items else self._previous())
            elif token.type.endswith("list_close"):
                leads.pop()
            elif token.type == "list_item_open":
                self.items.append(ListItem(token.markup in ".)", leads[-1]))
            elif token.type == "list_item_close":
                self.items.pop()
            elif token.type == "heading_open":
                self._add_text(tokens[index + 1].content, first, last, int(token.tag[1]))
            elif token.type == "paragraph_open":
                self._add_paragraph(tokens[index + 1].content, first)
            elif token.type == "tr_open":
                self._add_row(tokens, index, first)
            elif token.type in ("fence", "code_block"):
                self._add_code(token, first, last)
            elif token.type == "html_block":
                self._add_html(token.content, first, last)
            elif token.type == "definition":
                self.plain_text.hidden.append((self.lines[first], self.lines[last]))
        return self.blocks

    def _previous(self) -> TextBlock | None:
        return self.blocks[-1] if self.blocks else None

    def _origins(self, content: str, first: int) -> Sequence[int]:
        """The offset in the source of each character of a block, past the marks of quotes and lists."""
        start, end = self._line(first)
        start = self.text.rfind(content.partition("\n")[0], start, end)
        if start >= 0 and self.text.startswith(content, start):
            return range(start, start + len(content))
        origins: list[int] = []
        for number, line in enumerate(content.split("\n"), first):
            start, end = self._line(number)
            # A tab that the parser widened to spaces is not found again.
            kept = line if self.text.find(line, start, end) >= 0 else line.lstrip()
            start = max(start, self.text.rfind(kept or "\n", start, end))
            origins += [start] * (len(line) - len(kept))
            origins += range(start, start + len(kept) + 1)
        return origins[:-1]

    def _line(self, number: int) -> tuple[int, int]:
        number = min(number, len(self.lines) - 2)
        return self.lines[number], self.lines[number + 1]

    def _close(self, block: TextBlock, last: int) -> None:
        block.high, block.end = self.plain_text.length, self.lines[min(last, len(self.lines) - 1)]
        self.plain_text.add_mark("\n", max(block.start, block.end - 1))
        if self.items:
            block.item, block.lead = self.items[-1], self.items[-1].lead
            block.item.blocks.append(block)
        self.blocks.append(block)

    def _add_text(self, content: str, first: int, last: int, level: int = 0) -> None:
        block = TextBlock("heading" if level else "paragraph", self.lines[first], self.plain_text.length, level=level)
        self.plain_text.add_markdown(content, self._origins(content, first))
        self._close(block, last)

    def _add_paragraph(self, content: str, first: int) -> None:
        lines, done = content.split("\n"), 0
        # In a list, only a numbered title heads a section, or a line that is not indented under its item.
        can_head = not self.items or (len(self.items) == 1 and self.items[0].is_ordered)
        for number, line in enumerate(lines):
            if not _BOLD_LINE.fullmatch(line.strip()):
                continue
            is_outdented = bool(self.items) and number > 0 and self.text.startswith(line, self.lines[first + number])
            follows_stop = number == done or lines[number - 1].rstrip(" *_").endswith(tuple(".!?]。"))
            if (can_head or is_outdented) and _stands_alone(
                line, "".join(lines[number + 1 : number + 2]), follows_stop or is_outdented
            ):
                if number > done:
                    self._add_text("\n".join(lines[done:number]), first + done, first + number)
                self._add_text(line.strip(), first + number, first + number + 1, BOLD_LEVEL)
                done = number + 1
        if done < len(lines):
            self._add_text("\n".join(lines[done:]), first + done, first + len(lines))

    def _add_row(self, tokens: list[Token], index: int, line: int) -> None:
        position, end = self._line(line)
        block = TextBlock("row", position, self.plain_text.length, lead=self._previous())
        if tokens[index - 1].type != "thead_open":
            block.header = self.blocks[-1].header or self.blocks[-1]
            block.lead = block.header.lead
        while tokens[index + 1].type != "tr_close":
            content = tokens[index + 2].content.replace("|", "\\|")
            position = max(position, self.text.find(content, position, end))
            if block.cells:
                self.plain_text.add_mark(" | ", position - 1)
            low = self.plain_text.length
            self.plain_text.add_markdown(content, range(position, position + len(content)))
            block.cells.append((low, self.plain_text.length))
            position += len(content)
            index += 3
        self._close(block, line + 1)

    def _add_code(self, token: Token, first: int, last: int) -> None:
        is_fence = token.type == "fence"
        block = TextBlock(
            "code", self.lines[first], self.plain_text.length, info=token.info.strip() if is_fence else None
        )
        if block.info:
            self.plain_text.hidden.append(self._line(first))
        content = token.content.rstrip("\n")
        self.plain_text.add(content, self._origins(content, first + 1 if is_fence else first), is_code=True)
        self._close(block, last)

    def _add_html(self, content: str, first: int, last: int) -> None:
        origins, position = self._origins(content, first), 0
        for part in [content] if content.lstrip().startswith("<!--") else _HTML_PART.split(content):
            own, position = origins[position : position + len(part)], position + len(part)
            if not part.strip():
                continue
            block = TextBlock("paragraph", own[0], self.plain_text.length)
            if re.match(r"(?i)<(?:pre|script|style)\b", part):
                block.kind = "code"
                self.plain_text.add(part, own, is_code=True)
            else:
                self.plain_text.add_markdown(part, own)
            if heading := re.match(r"(?i)<h([1-6])", part):
                block.kind, block.level = "heading", int(heading[1])
            self._close(block, last)
            block.end = min(own[-1] + 1, len(self.text))


def _stands_alone(line: str, following: str, follows_stop: bool) -> bool:
    """Whether a bold line is a title, and no part of a sentence that wrapping left on its own."""
    word = following.lstrip().partition(" ")[0]
    if word in listed("words", "function_words") and word not in ("a", "an", "the", "we", "it"):
        return False
    return follows_stop or (line.strip("*_ ")[:1].isupper() and word[:1].isupper() and line.rstrip("*_ ").endswith(":"))


def markdown_blocks(text: str, plain_text: PlainText) -> list[TextBlock]:
    return _MarkdownReader(text, plain_text).read()


def _add_json_text(text: str, start: int, end: int, plain_text: PlainText) -> None:
    if text[start] == '"':
        start, end = start + 1, end - 1
    for escape in _JSON_ESCAPE.finditer(text, start, end):
        plain_text.add_words(text[start : escape.start()], range(start, escape.start()))
        plain_text.add_decoded(json.loads(f'"{escape[0]}"'), *escape.span())
        start = escape.end()
    plain_text.add_words(text[start:end], range(start, end))


def json_blocks(text: str, plain_text: PlainText) -> list[TextBlock]:
    """Read valid JSON: each key is a heading, and each string, number or constant a value."""
    blocks: list[TextBlock] = []
    path: list[str | int] = []
    expects_key = False
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in "]}":
            path.pop()
        elif expects_key:
            path[-1] = json.loads(token[0])
        elif path and isinstance(path[-1], int):
            path[-1] += 1
        if token[0] not in "[]{}":
            kind: Literal["heading", "value"] = "heading" if expects_key else "value"
            block = TextBlock(
                kind, token.start(), plain_text.length, end=token.end(), level=len(path), path=tuple(path)
            )
            _add_json_text(text, *token.span(), plain_text)
            block.high = plain_text.length
            plain_text.add_mark("\n", token.end() - 1)
            blocks.append(block)
        if token[0] in "[{":
            path.append(-1 if token[0] == "[" else "")
            if len(path) > MAX_NESTING:
                raise _too_deep()
        was_key = expects_key and token[0] != "}"
        expects_key = not was_key and bool(path) and isinstance(path[-1], str)
    return blocks
