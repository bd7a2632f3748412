"""A document, parsed once for every gate: its sections, blocks, sentences, citations and figures."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import zip_longest

from specbound.metrics.text.blocks import BOLD_LEVEL, TextBlock, json_blocks, markdown_blocks
from specbound.metrics.text.citations import markers
from specbound.metrics.text.plain_text import PlainText, plainly, plainly_with_origins, without_embedded_files
from specbound.metrics.text.quantities import Figure, read_unwrapped
from specbound.metrics.text.references import References
from specbound.metrics.text.rules import fold, from_rules
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, content_stems, find_folded, split_camel_case
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence

MAX_CHARACTERS = 1_000_000
# Gates compare the parts of a sentence with each other, so a longer one is read in pieces to keep time linear.
_PIECE = re.compile(r"\S.{0,599}(?:(?= )|\Z)|\S{600}")
_NUMBERING = re.compile(r"\A[\W_]*(?:\d{1,2}(?:\.\d{1,2})*+(?:[\s.):\u20e3]|[-–—]\s)|(?:[ivx]{1,4}|[a-z])[.)]\s)")
_LINE = re.compile(r"[^\r\n]*")
_PART = re.compile(r"\A(?:section|part|chapter|appendix|step) (?:\d+ )*(?:\d+|[ivx]+|[a-z]) ")
_REMARK = re.compile(r"(?i) \((?:if|when|where|optional)\b[^()]*\)")
_ORNAMENT = re.compile(r"\{:? *#[^{}]*\}|(?<!\w):[a-z_]+:(?!\w)|\[\d+\]|ℹ")
_FOOTNOTE = re.compile(r"(?<![^\r\n]) {0,3}(\[\^\d+\]):")
_CITATION_LABEL = re.compile(r"(?i)\b(?:validates|requirements?|reqs?|sources?|see|and)\b")
_AFTER_TITLE = re.compile(r": | [-–—] |—| \(")
_RUN_IN = re.compile(
    r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(\*\*|__)(?P<title>[^*_\r\n]{1,80}?)(?:[:.]\1|\1(?:[:.]| [-–—])) +(?=\S)"
)
_BARE_FIGURE = re.compile(r"[<>~≤≥]?=? ?[$€£]?\d[\d.,]*(?: ?[^\W\d]+|%)?(?:[ /][a-z]+){0,2}")


def title_key(title: str) -> str:
    """A title without its case, numbering, emoji and punctuation."""
    words = WORD.findall(_NUMBERING.sub("", _ORNAMENT.sub("", fold(plainly(title))).replace("&", " and ")))
    return " ".join(words) or title.strip()


@dataclass(eq=False, slots=True)
class DocumentSection:
    """A heading and all under it, as offsets into the text. A bold-only line has level 7."""

    title: str
    level: int
    start: int
    body_start: int
    end: int
    parent: "DocumentSection | None" = field(repr=False)
    heading: TextBlock = field(repr=False)
    key: str = field(repr=False)
    blocks: list[TextBlock] = field(default_factory=list, repr=False)

    def lineage(self) -> "Iterator[DocumentSection]":
        """This section and those that contain it."""
        section: DocumentSection | None = self
        while section:
            yield section
            section = section.parent


@dataclass(frozen=True, slots=True)
class Citation:
    low: int
    high: int
    numbers: tuple[int, ...]
    is_link: bool = False
    unknown_ids: tuple[str, ...] = ()


@dataclass(eq=False)
class Sentence:
    """A sentence, heading or table row. Its offsets, and those of its figures, are into `Document.plain`."""

    text: str
    folded: str
    low: int
    high: int
    block: TextBlock
    section: DocumentSection | None
    citations: list[Citation]
    cited: list[int]

    @cached_property
    def uncited(self) -> str:
        """Its words without its citations."""
        text = self.text
        for citation in reversed(self.citations):
            text = f"{text[: citation.low - self.low]}\0{text[citation.high - self.low :]}"
        label = r"(?:(?i:validates|requirements?):? )*"
        return re.sub(rf" ?[(\[]?{label}\0(?:(?:[\s,;\[\]]|and)*\0)*[)\]]?", "", text).strip(" |")

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(self.uncited)


# A job reads one draft several times over: to edit, check, trace and show it.
@partial(from_rules, most=2)
def _parsed(text: str, is_json: bool) -> tuple[list[TextBlock], PlainText]:
    plain_text = PlainText()
    return (json_blocks if is_json else markdown_blocks)(text, plain_text), plain_text


class Document:
    """Parsed Markdown or JSON.

    `plain` is what a reader sees, a block to a line; `prose` masks its code; `span` leads back to `text`.
    With `evidence`, a citation by id is read as the number of the evidence that has it as its `ref`. If none of it
    `is_numbered` for the author, a number in brackets is no citation.
    """

    def __init__(
        self, text: str, *, is_json: bool = False, evidence: Sequence[Evidence] = (), is_numbered: bool = True
    ) -> None:
        if (length := len(without_embedded_files(text))) > MAX_CHARACTERS:
            raise SpecboundError(
                f"The document has {length:,} characters and the limit is {MAX_CHARACTERS:,}; check it in parts."
            )
        self.text, self.is_json, self._evidence, self._is_numbered = text, is_json, evidence, is_numbered
        self._clean, self._origins = plainly_with_origins(text)
        blocks, self._plain_text = _parsed(self._clean, is_json)
        self.blocks = list(blocks)
        self.plain, self.prose = self._plain_text.plain, self._plain_text.prose
        self.folded = fold(self.plain)
        self.sections: list[DocumentSection] = []
        self.section_of: dict[TextBlock, DocumentSection | None] = {}
        self._nest()

    def _nest(self) -> None:
        open_sections: list[DocumentSection] = []
        for block in self.blocks:
            start, end = self.lines_of(block)
            # A value in JSON belongs to no key that lies deeper than itself.
            level = block.level if block.kind == "heading" else block.level + 1 if self.is_json else None
            while level and open_sections and open_sections[-1].level >= level:
                open_sections.pop().end = start
            for section in open_sections:
                section.blocks.append(block)
            if block.kind == "heading":
                title, parent = self.words_of(block), open_sections[-1] if open_sections else None
                section = DocumentSection(
                    title, block.level, start, end, len(self.text), parent, block, title_key(title)
                )
                self.sections.append(section)
                open_sections.append(section)
            self.section_of[block] = open_sections[-1] if open_sections else None

    def sections_at(self, position: int) -> list[DocumentSection]:
        """The sections that hold an offset into `text`, the innermost first."""
        index = bisect_right(self.sections, position, key=lambda section: section.start)
        return [one for one in self.sections[index - 1].lineage() if position < one.end] if index else []

    def words_of(self, block: TextBlock) -> str:
        return self.plain[block.low : block.high].strip()

    def code_of(self, block: TextBlock) -> str:
        """A code block's content as typed, with the invisible characters that `plain` leaves out."""
        if block.high == block.low:
            return ""
        lines, low = [], block.low
        for line in self.plain[block.low : block.high].split("\n"):
            start = self.span(low, low)[0]
            lines.append(typed[0] if line and (typed := _LINE.match(self.text, start)) else "")
            low += len(line) + 1
        return "".join(line + "\n" for line in lines)

    def lines_of(self, block: TextBlock) -> tuple[int, int]:
        """The span in `text` of the block's whole lines."""
        return self._origins[block.start] if block.start else 0, self._origins[block.end]

    def span(self, low: int, high: int) -> tuple[int, int]:
        """The span in `text` of `plain[low:high]`."""
        origin = self._plain_text.origin
        if high <= low:
            return self.typed_span(origin(low), origin(low))
        return self.typed_span(origin(low), self._plain_text.ends.get(high - 1) or origin(high - 1) + 1)

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        """The span in `text` for offsets that count no invisible character, as those into `hidden` do."""
        start, end = min(start, len(self._clean)), min(end, len(self._clean))
        if end <= start:
            return self._origins[start], self._origins[start]
        stop = self._origins[end - 1] + 1
        while "\u0300" <= self.text[stop : stop + 1] <= "\u036f":
            stop += 1
        return self._origins[start], stop

    def find(self, term: str) -> list[tuple[int, int]]:
        """The spans in `text` of a term or its plural: in prose, code, link targets and comments."""
        spans = [self.span(low, high) for low, high in find_folded(self.folded, term)]
        return spans + [self.typed_span(low, high) for low, high in find_folded(fold(self.hidden), term)]

    @cached_property
    def hidden(self) -> str:
        """Only the link targets, comments, attributes and front matter, each in its place among line breaks."""
        letters = ["\n"] * len(self._clean)
        for start, end in self._plain_text.hidden:
            letters[start:end] = self._clean[start:end]
        return "".join(letters)

    def sections_named(self, title: str) -> list[DocumentSection]:
        """The sections with this title. A remark in the title, such as "(if available)", need not be repeated."""
        keys = [title_key(one).replace(" ", "") for one in (title, _REMARK.sub("", title))]
        named = (by_key.get(key) for by_key in self._sections_by_key for key in keys)
        return next(filter(None, named), [])

    @cached_property
    def _sections_by_key(self) -> list[dict[str, list[DocumentSection]]]:
        """The sections under headings, and then those whose text starts on the line of their title."""
        indexes: list[dict[str, list[DocumentSection]]] = [{}, {}]
        for by_key, sections in zip(indexes, (self.sections, () if self.is_json else self._run_ins()), strict=True):
            for section in sections:
                key = title_key(split_camel_case(section.title)) if self.is_json else section.key
                for spelled in {one.replace(" ", "") for one in (section.key, key, _PART.sub("", key))}:
                    by_key.setdefault(spelled, []).append(section)
        return indexes

    def _run_ins(self) -> Iterator[DocumentSection]:
        """Sections such as `## Summary: on track` and `**Summary:** on track`."""
        for section in self.sections:
            if cut := _AFTER_TITLE.search(self.plain, section.heading.low + 1, section.heading.high):
                rest = [] if cut[0] == " (" else [replace(section.heading, kind="paragraph", low=cut.end())]
                title = self.plain[section.heading.low : cut.start()]
                yield replace(section, title=title, key=title_key(title), blocks=[*rest, *section.blocks])
        for place, block in enumerate(self.blocks):
            if block.kind == "paragraph":
                yield from self._bold_run_ins(block, place)

    def _bold_run_ins(self, block: TextBlock, place: int) -> Iterator[DocumentSection]:
        """Each runs to the next in its paragraph. The last takes a list or table that follows."""
        (start, end), titles, position = self.lines_of(block), [], block.low
        for found in _RUN_IN.finditer(self.text, start, end):
            if (low := self.plain.find(title := " ".join(plainly(found["title"]).split()), position, block.high)) >= 0:
                titles.append((title, low, found))
                position = low + len(title)
        following = [one for one in self.blocks[place + 1 : place + 3] if one.lead is block]
        for (title, low, found), after in zip_longest(titles, titles[1:]):
            heading = replace(block, kind="heading", low=low, high=low + len(title), level=BOLD_LEVEL)
            body = [replace(block, low=heading.high + 1, high=after[1] if after else block.high)]
            if not after:
                body += following
            last = after[2].start() if after else end
            parent = self.section_of[block]
            yield DocumentSection(
                title, BOLD_LEVEL, found.start(), found.end(), last, parent, heading, title_key(title), body
            )

    def _citations(self) -> Iterator[Citation]:
        yield from self._citations_by_id()
        if not self._is_numbered:
            return
        footnotes = set(_FOOTNOTE.findall(self.text))
        for marker in markers(self.prose, in_markdown=False):
            # "[1950]" is a year, unless there is that much evidence.
            is_name = len(marker.numbers) == 1 and marker.numbers[0] > max(999, len(self._evidence))
            if not is_name and self.prose[marker.start : marker.end] not in footnotes:
                yield Citation(*marker)
        for start, end in self._plain_text.links.items():
            if end - start <= 3 and self.prose[start:end].isdecimal():
                yield Citation(start, end, (int(self.prose[start:end]),), is_link=True)

    def _citations_by_id(self) -> Iterator[Citation]:
        """Citations by id. Only a requirement's may stand outside brackets, as "S3" is a product too."""
        numbers: dict[str, list[int]] = {}
        for number, one in enumerate(self._evidence, 1):
            numbers.setdefault(one.ref or "", []).append(number)
        if not any(numbers):
            return
        required = {one.ref for one in self._evidence if one.ref and one.source == "requirement"}
        for found in References(filter(None, numbers)).find(self.prose):
            before = self.prose[max(0, found.start - 80) : found.start + 1]
            is_bracketed = before.rfind("[") > before.rfind("]")
            ids = [id_ for id_ in found.ids if is_bracketed or id_ in required]
            is_id = is_bracketed or not all(map(str.isalnum, found.unknown))
            unknown = found.unknown if required and is_id else ()
            if ids or unknown:
                yield Citation(
                    found.start, found.end, tuple(n for id_ in ids for n in numbers[id_]), unknown_ids=unknown
                )

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Every sentence outside code blocks. A heading or a table row is one sentence."""
        citations = sorted(self._citations(), key=lambda citation: citation.low)
        places = [citation.low for citation in citations]

        def within(low: int, high: int) -> list[Citation]:
            return citations[bisect_left(places, low) : bisect_left(places, high)]

        sentences = []
        for block in (block for block in self.blocks if block.kind != "code"):
            prose, section = self.prose[block.low : block.high].rstrip(), self.section_of[block]
            for start, end in [(0, len(prose))] if block.kind in ("heading", "row") else sentence_spans(prose):
                whole = block.low + start, block.low + end
                cited = list(dict.fromkeys(number for citation in within(*whole) for number in citation.numbers))
                for low, high in (piece.span() for piece in _PIECE.finditer(self.prose, *whole)):
                    text, folded = self.plain[low:high], self.folded[low:high]
                    sentences.append(Sentence(text, folded, low, high, block, section, within(low, high), cited))
        self._lend_citations(sentences)
        return sentences

    def _lend_citations(self, sentences: list[Sentence]) -> None:
        """Give the citations of a line such as "Source: [1]" to the paragraph, task or table before it."""
        rows: dict[TextBlock | None, list[Sentence]] = {}
        for place, sentence in enumerate(sentences):
            rows.setdefault(sentence.block.header, []).append(sentence)
            if not (place and sentence.cited):
                continue
            last, words = sentences[place - 1].block, sentence.uncited
            is_under_table = last.header is not None and sentence.block.kind == "paragraph"
            if is_under_table and (_CITATION_LABEL.match(words.lstrip("( ")) or len(WORD.findall(words)) < 4):
                covered = rows[last.header]
            elif not WORD.search(_CITATION_LABEL.sub("", words)):
                parent = sentence.block.lead if sentence.block.lead and sentence.block.lead.item else None
                near = sentences[max(0, place - 20) : place]
                covered = [
                    one for one in near if one.block is last or (parent and parent in (one.block, one.block.lead))
                ]
            else:
                continue
            for before in covered:
                before.cited = list(dict.fromkeys([*before.cited, *sentence.cited]))

    def sentence_at(self, position: int) -> Sentence | None:
        """The sentence at an offset into `plain`."""
        index = bisect_right(self.sentences, position, key=lambda sentence: sentence.low) - 1
        return self.sentences[index] if index >= 0 and position < self.sentences[index].high else None

    @cached_property
    def figures(self) -> dict[Sentence, list[Figure]]:
        """The figures of each sentence that has any."""
        found: dict[Sentence, list[Figure]] = {}
        # Code that is nothing but an amount, such as `30 days`, is prose in another font.
        shown = re.sub(
            "`+",
            lambda code: words if _BARE_FIGURE.fullmatch(words := self.plain[slice(*code.span())]) else code[0],
            self.prose,
        )
        for figure in read_unwrapped(shown):
            sentence = self.sentence_at(figure.start)
            is_code = self.prose[figure.start] == "`" and figure.kind == "count" and not figure.noun
            if sentence and not is_code and not any(one.low <= figure.start < one.high for one in sentence.citations):
                found.setdefault(sentence, []).append(figure)
        return found

    def lead_ins(self, block: TextBlock) -> Iterator[str]:
        """In lower case, what introduces a list item or table row: its parent items, and a line ending in a colon."""
        lead = block.lead
        while lead and lead.kind == "paragraph":
            words = self.folded[lead.low : lead.high].rstrip()
            if lead.item or words.endswith(":"):
                yield words if lead.item else words.rpartition(". ")[2]
            lead = lead.lead

    def column_title(self, block: TextBlock, position: int) -> str:
        """In lower case, the title of the table column at an offset into `plain`, or a JSON value's key."""
        if block.kind == "value":
            return next((fold(key) for key in reversed(block.path) if isinstance(key, str)), "")
        if not block.header:
            return ""
        low, high = block.header.cells[bisect_right(block.cells, position, key=lambda cell: cell[0]) - 1]
        return self.folded[low:high]
