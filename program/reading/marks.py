"""The words of a block as they are shown: without emphasis, tags, footnote marks, comments or what is struck."""

import html
import re
from collections.abc import Iterable

from specbound.metrics.text.rules import listed

# Stands in for each character that is not shown, so that offsets hold. No request holds one.
GONE = "\0"
_CODE = r"(?P<code>(?<!`)`++[^`]{1,2000}+`++)"
_STRUCK = re.compile(
    rf"(?si){_CODE}|~~(?=[^\s~])(?:(?!~~).)++~~|<!--(?:(?!-->|<!--).)*+-->"
    r"|<(?P<tag>s|del|strike)>(?:(?!</?(?P=tag)>).)*+</(?P=tag)>"
)
_MARK = re.compile(
    rf"{_CODE}|(?<![A-Za-z\d*/\\])(?P<stars>\*{{2,3}}|\*(?![.*/]))(?=[^\s*])"
    r"(?P<stressed>(?:[^*]|\*\w[^*]*+\*(?!\*[^*])){1,600}?)(?<!\s)(?P=stars)(?!\*)(?:(?<=\*\*)|(?![A-Za-z\d]))"
    r"|(?<![\w\\])(?P<bars>__(?!\w+__(?!:))|_)(?=[^\W_])(?P<lined>[^_]{1,600}+)(?<!\s)(?P=bars)(?!\w)"
    r"|(?P<picture>!?)\[(?P<link>[^\[\]]{0,300})\]\((?P<address>[^()\s]{0,2000}+)(?: \"[^\"]{0,200}\")?\)"
    r"|<sup>(?P<raised>[-+]?\d{1,4})</sup>|</?(?P<tag>[A-Za-z]\w*+)(?:\s[^<>]{0,500}+)?/?>"
    r"|\[\^[\w-]{1,20}\]:?|[\u00ad\u200b\ufeff]|(?<![:\\])\\(?=[-_|#\[\]<>~.!+=&()]|\*(?!\.))"
)
_MAY_BE_MARKED = re.compile(r"[*_\[<\\\u00ad\u200b\ufeff]")
_HYPHEN_WRAP = re.compile(r"(?<=\w-)[ \t]*\r?\n\s*(?=[a-z])(?!and |or )")
_NEXT_STEP = re.compile(
    r"(?<=\S)[ \t\r]*+\n\s*+(?:[-*+•] +|\|[-:| ]*-[-:| ]*\s*|(?<=\n\n)"
    r"|(?=(?:Given|When|Then|And|GIVEN|WHEN|THEN|AND) ))"
)
SUPERSCRIPT = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def struck_spans(text: str) -> list[tuple[int, int]]:
    return (
        [found.span() for found in _STRUCK.finditer(text) if not found["code"]] if "~~" in text or "<" in text else []
    )


def blanked(text: str, spans: Iterable[tuple[int, int]], blank: str = " ") -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        pieces += [text[position:start], blank * (end - start)]
        position = max(start, end)
    return "".join([*pieces, text[position:]])


def unmarked(text: str) -> str:
    """The text, as long as before, with its marks `GONE`."""
    return _MARK.sub(_unmark, text) if _MAY_BE_MARKED.search(text) else text


def _unmark(found: re.Match[str]) -> str:
    if found["code"]:
        return found[0]
    if mark := found["stars"] or found["bars"]:
        return GONE * len(mark) + unmarked(found["stressed"] or found["lined"]) + GONE * len(mark)
    kept = ""
    if found["link"] and not found["picture"]:
        is_named = found["address"].startswith("http") and found["address"] != found["link"]
        kept = GONE + unmarked(found["link"]) + (f" ({found['address']})" if is_named else "")
    elif found["raised"]:
        kept = found["raised"].translate(SUPERSCRIPT)
    elif found["tag"] in listed("structure", "block_tags"):
        kept = " "
    elif found["tag"] and found["tag"] not in listed("structure", "inline_tags"):
        kept = found[0]  # No browser knows it, so the author meant it as text, as in "<name>".
    return kept.ljust(len(found[0]), GONE)


def on_one_line(text: str) -> str:
    """Unmarked text without its wraps. The steps of a scenario, each on a line, are set off by commas."""
    text = text.replace(GONE, "")
    if "\n" in text:
        text = _NEXT_STEP.sub(lambda found: ", " if text[found.start() - 1] not in ",.:;" else " ", text)
        text = _HYPHEN_WRAP.sub("", text)
    return " ".join(re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text).split())


def shown(text: str) -> str:
    return on_one_line(unmarked(blanked(text, struck_spans(text))))


def shown_with_struck(text: str) -> str:
    """The words whether they are struck or not."""
    return on_one_line(unmarked(re.sub(r"~~|<!--|-->", "", text)))
