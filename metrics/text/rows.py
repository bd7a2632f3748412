"""Finds the records in a piece of evidence: delimited tables, JSON, and lines of `key=value`."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, TypeAlias

# Each cell as its column's title and its value.
Row: TypeAlias = tuple[tuple[str, str], ...]

_PAIR = re.compile(r"([A-Za-z_][\w.-]*)=(\"[^\"]*\"|.*?)(?=[,;]? +[A-Za-z_][\w.-]*=|\Z)")
_RULER = re.compile(r"[\s|:+-]+")
_JSON_START = re.compile(r"\{\s*\"|\[\s*\{")
_LONGEST_TITLE_WORDS, _DEEPEST = 5, 8


def split_rows(text: str) -> tuple[list[Row], str]:
    """The rows, and the text that is left without them."""
    rows, text = _json_rows(text)
    lines, rest, place = text.split("\n"), [], 0
    while place < len(lines):
        found, taken = _table_at(lines, place)
        if not found and len(pairs := _PAIR.findall(lines[place][:2000].strip())) > 1:
            found, taken = [tuple((title, value.strip('"')) for title, value in pairs)], 1
            rest.append(lines[place].partition(f"{pairs[0][0]}=")[0])
        rows += found
        rest.append("" if found else lines[place])
        place += taken or 1
    return rows, "\n".join(rest)


def _cells(line: str, separator: str) -> list[str]:
    if separator == "|":
        return [cell.strip() for cell in line.strip().strip("|").split("|")]
    return [cell.strip() for cell in next(csv.reader([line[:100_000].replace("\r", "")], delimiter=separator), [])]


def _table_at(lines: list[str], first: int) -> tuple[list[Row], int]:
    """The rows under the header on this line, if it is one, and how many lines they take with it."""
    header = lines[first]
    separator = next((one for one in "|\t;," if one in header), None)
    if separator is None or header.rstrip().endswith((".", ":", ",")):
        return [], 0
    titles = _cells(header, separator)
    # The first title may follow a caption on the same line.
    is_wordy = any(len(title.split()) > _LONGEST_TITLE_WORDS for title in titles[1:])
    if len(titles) < 2 or is_wordy or any(re.fullmatch(r"\d{1,3}|\d+\.\d+", title) for title in titles):
        return [], 0
    following = (lines[place] for place in range(first + 1, len(lines)))
    body = list(takewhile(lambda line: len(_cells(line, separator)) == len(titles), following))
    rows = [tuple(zip(titles, _cells(line, separator), strict=True)) for line in body if not _RULER.fullmatch(line)]
    # Two wrapped lines of prose may each hold a comma.
    is_prose = f"{separator} " in header and separator in ",;" and len(rows) < 2
    return ([], 0) if is_prose or not rows else (rows, len(body) + 1)


def _json_rows(text: str) -> tuple[list[Row], str]:
    rows, rest, position = list[Row](), [], 0
    while opening := _JSON_START.search(text, position):
        try:
            value, end = json.JSONDecoder(parse_float=str, parse_int=str).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            break
        rows += _flattened(value, (), 0)
        rest.append(text[position : opening.start()])
        position = end
    return rows, "\n".join([*rest, text[position:]])


def _flattened(value: Any, above: Row, depth: int) -> Iterator[Row]:
    """The rows of a JSON value: one for each object, under the name of its place."""
    if isinstance(value, list):
        for part in value:
            yield from _flattened(part, above, depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST:
        cells, inner = list(above), list[tuple[Any, Row]]()
        for key, part in value.items():
            members = part.values() if isinstance(part, dict) else part if isinstance(part, list) else [part]
            if any(isinstance(member, dict | list) for member in members):
                inner.append((part, above))
            elif isinstance(part, dict) and all(isinstance(other, dict) for other in value.values()):
                inner.append((part, (*above, ("name", key))))
            elif isinstance(part, dict):
                cells += [(f"{key} {name}", str(member)) for name, member in part.items()]
            else:
                cells += [(key, str(member)) for member in members]
        if len(cells) > len(above):
            yield tuple(cells)
        for part, named in inner:
            yield from _flattened(part, named, depth + 1)
    else:
        yield (*above, ("value", str(value)))
