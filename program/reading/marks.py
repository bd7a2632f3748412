"""The words of a block as they are shown: without emphasis, tags, footnote marks, comments or what is struck."""

import re
from collections.abc import Iterable

from specbound.metrics.text.plain_text import PlainText

# Stands in for each character that is not shown, so that offsets hold. No request holds one.
GONE = "\0"
_CODE = r"(?P<code>(?<!`)`++[^`]{1,2000}+`++)"
_STRUCK = re.compile(
    rf"(?si){_CODE}|~~(?=[^\s~])(?:(?!~~).)++~~|<!--(?:(?!-->|<!--).)*+-->"
    r"|<(?P<tag>s|del|strike)>(?:(?!</?(?P=tag)>).)*+</(?P=tag)>"
)
# In a request, a link keeps its address and an exponent its height. A picture or a footnote mark says nothing.
_REWRITTEN = re.compile(
    rf"{_CODE}|\[(?P<name>(?!http)[^\[\]]{{1,300}})\](?P<address>\(http[^()\s]{{0,2000}}+\))"
    r"|<sup>(?P<raised>[-+]?\d{1,4})</sup>|!\[[^\[\]]{0,300}\]\([^()]{0,2000}+\)|\[\^[\w-]{1,20}\]:?|[\u00ad\u200b\ufeff]"
)
# Many requests are not typed as Markdown, so these are text: 3*4*5, src/**, *.csv, __init__, C:\_old and \\server.
_LITERAL = re.compile(
    rf"{_CODE}|(?<=[A-Za-z\d])\*++(?=[A-Za-z\d])|(?<=/)\*++|(?<![^\s(\"'])\*++(?=[./])|\b__\w++(?<=__)(?!:)"
    rf"|(?<=[\w:]\\)\*(?=\.)|(?<=:)\\|\\++(?![-_|#\[\]<>~.!+=&()]|\*(?!\.)|(?<![^\s(/\"']\\)\*)|{GONE}"
)
_MAY_BE_MARKED = re.compile(r"[*_\[<&\\\u00ad\u200b\ufeff]")
_HYPHEN_WRAP = re.compile(r"(?<=\w-)[ \t]*\r?\n\s*(?=[a-z])(?!and |or )")
_NEXT_STEP = re.compile(
    r"(?<=\S)[ \t\r]*+\n\s*+(?:[-*+•] +|\|[-:| ]*-[-:| ]*\s*|(?<=\n\n)"
    r"|(?=(?:Given|When|Then|And|GIVEN|WHEN|THEN|AND) ))"
)
SUPERSCRIPT = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def struck_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _STRUCK.finditer(text) if not found["code"]]


def blanked(text: str, spans: Iterable[tuple[int, int]], blank: str = " ") -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        pieces += [text[position:start], blank * (end - start)]
        position = max(start, end)
    return "".join([*pieces, text[position:]])


def unmarked(text: str) -> str:
    """The text, as long as before, with its marks `GONE`."""
    if not _MAY_BE_MARKED.search(text):
        return text
    text, seen = _REWRITTEN.sub(_rewritten, text), PlainText()
    masked = _LITERAL.sub(lambda found: "." * len(found[0]), text)
    seen.add_markdown(masked, range(len(text)))
    kept = seen.by_origin()
    return "".join(own if own.isspace() or own != masked[at] else kept.get(at, GONE) for at, own in enumerate(text))


def _rewritten(found: re.Match[str]) -> str:
    link = found["name"] and f"{found['name']} {found['address']}"
    return (found["code"] or link or (found["raised"] or "").translate(SUPERSCRIPT)).ljust(len(found[0]), GONE)


def on_one_line(text: str) -> str:
    """Unmarked text without its wraps. The steps of a scenario, each on a line, are set off by commas."""
    text = text.replace(GONE, "")
    text = _NEXT_STEP.sub(lambda found: ", " if text[found.start() - 1] not in ",.:;" else " ", text)
    return " ".join(_HYPHEN_WRAP.sub("", text).split())


def shown(text: str) -> str:
    return on_one_line(unmarked(blanked(text, struck_spans(text))))


def shown_with_struck(text: str) -> str:
    """The words whether they are struck or not."""
    return on_one_line(unmarked(re.sub(r"~~|<!--|-->", "", text)))
