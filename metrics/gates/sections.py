"""The required sections are there, once each, and say something."""

import re
from bisect import bisect_right

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.text.blocks import BOLD_LEVEL, TextBlock
from specbound.metrics.text.document import Document, DocumentSection
from specbound.metrics.text.rules import listed, phrases
from specbound.metrics.text.words import WORD, content_stem, content_stems

# The words of a link such as [the plan][plan] are no slot.
_SLOT = re.compile(
    r"\[[^\[\]]*+\](?!\[[^\W\d])|<[^<>]*+>|\{\{[^{}]*+\}\}|\((?:add|insert|describe|list|fill|write)\b[^()]*+\)"
)


def _is_placeholder(words: str, title: str) -> bool:
    words = _SLOT.sub(" ", words).strip(" |([")
    opener = phrases("structure", "placeholder_openers").match(words)
    if opener and (opener[0] == "lorem ipsum" or (words[opener.end() :][:2] in (": ", " -") and words.count(" ") < 9)):
        return True
    rest, count = phrases("structure", "placeholders").subn(" ", words)
    if not count:
        return not WORD.search(words)
    harmless = content_stems(" ".join([title, *listed("structure", "placeholder_fillers")]))
    return all(not content_stem(word) or content_stem(word) in harmless for word in WORD.findall(rest))


def says_something(document: Document, block: TextBlock, title: str = "") -> bool:
    """Whether a block is content: no heading, table header or placeholder."""
    words = document.folded[block.low : block.high]
    if block.kind == "heading" and (block.level != BOLD_LEVEL or document.is_json):
        return False
    if block.kind == "row" and not block.header:
        return False
    if block.kind == "code":
        return bool(words.strip()) and not phrases("structure", "placeholders").fullmatch(words.strip("#/ \n."))
    is_image = words.endswith("`")
    return is_image or (not (block.kind == "value" and words == "null") and not _is_placeholder(words, title))


def has_content(context: CheckContext, section: DocumentSection) -> bool:
    document = context.document
    titles = context.required_headings
    blocks = section.blocks
    if section.level == BOLD_LEVEL and not blocks:
        # Bold lines have no levels, so the next one may be a subheading of this one.
        index = bisect_right(document.sections, section.start, key=lambda other: other.start)
        blocks = [after.heading for after in document.sections[index : index + 1]]
    return any(block not in titles and says_something(document, block, section.title) for block in blocks)


def missing_section(context: CheckContext) -> Faults:
    r"""A required section has no heading.

    A heading of any level counts, and so does a bold-only line or, in format `json`, a key. Case, numbering, emoji and
    punctuation are set aside. A heading inside a code block does not count, nor one with a longer name.

    given: {contract: {required_sections: [Risks]}}
    flagged: "## Risks we ignore\nThe disk may fill."
    accepted: "### 2. Risks:\nThe disk may fill."
    """
    for title in context.contract.required_sections:
        if not context.document.sections_named(title):
            place = "key" if context.document.is_json else "heading"
            yield GateFault(
                f'The required section "{title}" is missing.',
                f'Add the {place} "{title}" and its content.',
                section=title,
            )


def empty_section(context: CheckContext) -> Faults:
    r"""A required section has no content, or only a placeholder.

    Text under a subheading is content, and so is "None." A comment, a table with no rows, "TBD" and "N/A" are not.

    given: {contract: {required_sections: [Risks]}}
    flagged: "## Risks\nTo be determined."
    accepted: "## Risks\n### Disk\nIt may fill."
    """
    for title in context.contract.required_sections:
        sections = context.document.sections_named(title)
        if sections and not any(has_content(context, section) for section in sections):
            message = f'The section "{title}" has no content.'
            yield GateFault(
                message,
                "Write the section, or say why it does not apply.",
                context.span(sections[0].heading),
                section=title,
            )


def duplicate_section(context: CheckContext) -> Faults:
    r"""The same heading appears twice under one parent.

    Runs with `required_sections` or `completeness`. A bold-only line, such as "Pros" under each option, may repeat
    unless it is required or follows itself.

    given: {contract: {required_sections: [API]}}
    flagged: "## API\nIt lists orders.\n\n## API\nIt adds orders."
    accepted: "## API\n### Errors\nNone.\n\n## CLI\n### Errors\nNone."
    """
    asked = context.contract.required_sections or context.contract.completeness or "duplicate-section" in context.named
    if not asked or context.document.is_json:
        return
    seen: set[tuple[DocumentSection | None, str]] = set()
    previous = None
    for section in context.document.sections:
        if context.is_rendered(section.heading) and section.heading not in context.required_headings:
            continue
        place = (section.parent, section.key)
        counts = section.level != BOLD_LEVEL or place == previous or section.heading in context.required_headings
        if place in seen and counts and section.key:
            message = f"The section {quoted(section.title)} appears twice."
            yield GateFault(message, "Merge the two, or give each its own title.", context.span(section.heading))
        seen.add(place)
        previous = place
