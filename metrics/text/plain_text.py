"""Plain text: what a reader sees, with the place in the source that each character came from."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain

from markdown_it import MarkdownIt
from markdown_it.token import Token

from specbound.metrics.text.rules import listed
from specbound.metrics.text.spans import replaced_with_origins

# Stands for each character of code in `PlainText.prose`.
CODE = "`"
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_MARKUP = re.compile(r"[*_`<&\\~]|\]\(")
# The bytes of an image in a `data:` address, on one line or wrapped.
_EMBEDDED_FILE = re.compile(
    r"(?<=;base64,)[A-Za-z\d+/=%]{40,}+(?:\s++[A-Za-z\d+/=]{40,}+)*+(?:\s++[A-Za-z\d+/=]++(?=[)\"']))?"
)
_UNUSUAL = re.compile(
    "[A-Za-z\u0370-\u052f][\u0300-\u036f]{1,4}|[\0\u00a0\u00ad\u034f\u061c\u180e\u2000-\u200f\u2011\u2028-\u202f"
    "\u205f-\u206f\u3000\ufb00-\ufb06\ufe00-\ufe0f\ufeff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
    f"\U0001d400-\U0001d7ff\U000e0000-\U000e007f]|{_EMBEDDED_FILE.pattern}"
)
_LOOSE_SPACE = re.compile(r"\s{2,}|[^\S ]")
_LINK_TAIL = re.compile(r"\]\((?:[^()\\]|\\.|\([^()]*+\))*+\)")
_TAG_NAME = re.compile(r"</?(\w+)")
_ATTRIBUTE_VALUE = re.compile(r"=\s*+(\"[^\"]*+\"|'[^']*+')")


def _seen(unusual: str) -> str:
    if unusual.isspace():
        return " "
    if _EMBEDDED_FILE.search(f";base64,{unusual}") or unicodedata.category(unusual[0]) in ("Cf", "Mn", "Cc", "Cn"):
        return ""
    return unicodedata.normalize("NFKC", unusual).replace("‐", "-")


def without_embedded_files(text: str) -> str:
    """The text without the bytes of its base64 images."""
    return _EMBEDDED_FILE.sub("", text)


def plainly(text: str) -> str:
    """The text with the usual form of each space, letter and digit, and no invisible character or embedded file."""
    return _UNUSUAL.sub(lambda match: _seen(match[0]), text)


def plainly_with_origins(text: str) -> tuple[str, Sequence[int]]:
    """`plainly`, and for each of its characters and its end the offset in the text."""
    if text.isascii() and "\0" not in text and ";base64," not in text:
        return text, range(len(text) + 1)
    return replaced_with_origins(text, [(match.span(), _seen(match[0])) for match in _UNUSUAL.finditer(text)])


class PlainText:
    """Collects the visible text of a document, block by block, one to a line."""

    def __init__(self) -> None:
        self.length = 0
        # Where one character stands for several, as for an entity: its index, and the end of its source.
        self.ends: dict[int, int] = {}
        # Link targets, comments and attributes, as spans of the source.
        self.hidden: list[tuple[int, int]] = []
        # The indexes at which each link's text starts and ends.
        self.links: dict[int, int] = {}
        self._starts: list[int] = []
        self._origins: list[Sequence[int]] = []
        self._plain: list[str] = []
        self._prose: list[str] = []

    def origin(self, index: int) -> int:
        """The offset in the source of the character at this index."""
        piece = bisect_right(self._starts, index) - 1
        return self._origins[piece][index - self._starts[piece]]

    def by_origin(self) -> dict[int, str]:
        """Each character, under its offset in the source."""
        return dict(chain.from_iterable(map(zip, self._origins, self._plain)))

    @property
    def plain(self) -> str:
        return "".join(self._plain)

    @property
    def prose(self) -> str:
        """`plain` with all code masked."""
        return "".join(self._prose)

    def add(self, text: str, origins: Sequence[int], *, is_code: bool = False) -> None:
        """Add text just as it is."""
        if text:
            self._plain.append(text)
            self._prose.append(CODE * len(text) if is_code else text)
            self._starts.append(self.length)
            self._origins.append(origins)
            self.length += len(text)

    def add_mark(self, mark: str, origin: int) -> None:
        """Add a separator that the source does not spell."""
        self.add(mark, [origin] * len(mark))

    def add_words(self, text: str, origins: Sequence[int], *, is_code: bool = False) -> None:
        """Add text with each run of white space as one space."""
        if text[:1].isspace() and (not self._plain or self._plain[-1][-1] in " \n"):
            text = text.lstrip()
            origins = origins[len(origins) - len(text) :]
        text, position = text.replace("\n", " "), 0
        for space in _LOOSE_SPACE.finditer(text):
            start = space.start()
            self.add(text[position:start] + " ", origins[position : start + 1], is_code=is_code)
            position = space.end()
        self.add(text[position:], origins[position:], is_code=is_code)

    def add_decoded(self, decoded: str, start: int, end: int) -> None:
        """Add what an entity or an escape stands for."""
        seen, before = plainly(decoded), self.length
        self.add_words(seen, [start] * len(seen))
        if self.length > before:
            self.ends[self.length - 1] = end

    def add_markdown(self, content: str, origins: Sequence[int]) -> None:
        """Add inline Markdown without its markup."""
        if not _MARKUP.search(content):
            self.add_words(content, origins)
            return
        tokens: list[Token] = []
        _INLINE.inline.parse(content, _INLINE, {}, tokens)
        position, in_code = 0, False
        for token in tokens:
            if token.type == "html_inline" and (tag := _TAG_NAME.match(token.content)) and tag[1] in ("code", "kbd"):
                in_code = not token.content.startswith("</")
            position = self._add_token(token, content, origins, position, in_code)

    def _add_token(self, token: Token, content: str, origins: Sequence[int], position: int, in_code: bool) -> int:
        """Add an inline token, and return its end. Tokens carry no offsets, so it is sought from `position` on."""
        if token.type == "link_close":
            self.links[next(reversed(self.links))] = self.length
        if token.type in ("link_close", "image"):
            tail = None if token.markup == "autolink" else _LINK_TAIL.search(content, position)
            if tail and token.type == "image":
                opening = content.find("![", position) + 2
                self.add_words(content[opening : tail.start()], origins[opening : tail.start()], is_code=True)
                self.add_mark(CODE, origins[tail.start()])
            if tail:
                self.hidden.append((origins[tail.start() + 2], origins[tail.end() - 1]))
            return tail.end() if tail else position
        if token.type == "link_open":
            self.links[self.length] = self.length
        is_break = token.type in ("softbreak", "hardbreak")
        typed = "\n" if is_break else token.markup or token.content
        start = content.find(typed, position)
        if start < 0 or not typed or token.type == "link_open":
            return position
        end = start + len(typed)
        if token.type == "code_inline":
            start, end = end, content.find(typed, end + len(token.content))
            self.add_words(content[start:end], origins[start:end], is_code=True)
            return end + len(typed)
        if token.type == "text_special":
            self.add_decoded(token.content, origins[start], origins[end - 1] + 1)
        elif token.type == "html_inline":
            self._add_tag(typed, origins[start:end])
        elif token.type == "text" or is_break:
            self.add_words(typed, origins[start:end], is_code=in_code)
        return end

    def _add_tag(self, tag: str, origins: Sequence[int]) -> None:
        named = _TAG_NAME.match(tag)
        name = named[1].lower() if named else ""
        if not name:
            self.hidden.append((origins[0], origins[-1] + 1))
        elif name in listed("structure", "inline_tags") or name in listed("structure", "block_tags"):
            values = _ATTRIBUTE_VALUE.finditer(tag)
            self.hidden += [(origins[value.start(1)], origins[value.end(1)]) for value in values]
            self.add_words(" " if name in listed("structure", "block_tags") else "", origins[:1])
        else:
            # No browser knows it, so the author meant it as text, as in "<name>".
            self.add_words(tag, origins)
