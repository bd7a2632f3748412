"""Each typed form of a section as Markdown, and the names in it that must exist elsewhere in the design."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from specbound.metrics.text.citations import cited
from specbound.metrics.text.sentences import sentence_spans
from specbound.program.writing.draft import Body
from specbound.program.writing.markdown import inert, listed, table, under_heading, with_citation
from specbound.program.writing.outline import Part
from specbound.signatures.sections import Components, File, Message, Table

_OWN_MARKER = re.compile(r"\A(?:[-*]|\d+[.)]|Step \d+:) ")
_UNSAFE_IN_A_DIAGRAM = re.compile(r"\[[\w, -]+\]|[^\w ,.'/&()+%$£€=-]")
_FENCED = re.compile(r"\A\s*```(?:json)?\s*\n(.*)\n\s*```\s*\Z", re.DOTALL)
_LISTED_NAME = re.compile(r"^- \*\*(.+?)\*\*", re.MULTILINE)


class Names(NamedTuple):
    components: list[str]
    users: list[str]
    third_parties: list[str]


def as_markdown(part: Part, body: Any) -> str:
    """A body that is text already, as a user's own drafter may give, is taken as Markdown whatever the form."""
    heading = part.heading
    if heading.form == "lines":
        words = inert(_OWN_MARKER.sub("", _line(body)))
        line = words.join(part.around) if words else part.around[0] + part.around[1].lstrip()
        return line.rstrip() if words or re.search(r"[^\W\d]", line) else ""
    if heading.form == "json":
        is_text = isinstance(body, str) and body.lstrip().startswith(("{", "[", "`"))
        return _FENCED.sub(r"\1", body).strip() if is_text else json.dumps(body, indent=2, ensure_ascii=False)
    return inert(
        under_heading(body if isinstance(body, str) else _written_out(part, body), heading.title, heading.level)
    )


def _written_out(part: Part, body: Any) -> str:
    match part.heading.form:
        case "points" | "steps":
            entries = [_OWN_MARKER.sub("", entry) for entry in _entries(body)]
            return listed(entries, numbered=part.heading.form == "steps")
        case "components":
            own = listed(f"**{_line(one.name)}**: {_line(one.duty)}" for one in body.components)
            around = {"Used by": _each_once(body.users), "Relies on": _each_once(body.third_parties)}
            told = " ".join(f"{label}: {', '.join(names)}." for label, names in around.items() if names)
            return own and f"{own}\n\n{told}"
        case "tables":
            return table(["Table", "Key", "Columns"], map(_table_row, body))
        case "mechanisms":
            return listed(f"**{_line(one.component)}**: {_citing(_line(one.how), one.requirement)}" for one in body)
        case "operations":
            rows = ([_cell(one.component), _code(one.call), _cell(one.result)] for one in body)
            return table(["Component", "Operation", "Result"], rows)
        case "flow":
            return _sequence_diagram(body)
        case "risks":
            return table(["Risk", "Response"], ([_cell(one.risk), _cell(one.response)] for one in body))
        case "choices":
            rows = ([_cell(one.chosen), _cell(one.instead_of), _cell(one.because)] for one in body)
            return table(["Chosen", "Instead of", "Why"], rows)
        case "tasks":
            return listed(one.model_dump_json(exclude_defaults=True) for one in body)
        case "files":
            return "\n\n".join(map(_file, body))
    return "\n\n".join(_entries(body))


def names_in(bodies: Mapping[Part, Body]) -> Names:
    for part, (text, body) in bodies.items():
        if part.heading.form == "components":
            if isinstance(body, Components):
                own = [_name(one.name) for one in body.components]
                return Names(own, [*map(_name, body.users)], [*map(_name, body.third_parties)])
            return Names(_LISTED_NAME.findall(text), [], [])
    return Names([], [], [])


def unknown_names(part: Part, body: Any, names: Names) -> Iterator[tuple[str, list[str]]]:
    """Each component or table that the part names and the design lacks, with those that it has."""
    everyone = list(dict.fromkeys([*names.components, *names.users, *names.third_parties]))
    match None if isinstance(body, str) else part.heading.form:
        case "tables":
            used, known = [name for one in body for name in one.refers_to], [one.name for one in body]
        case "mechanisms" | "operations":
            used, known = [one.component for one in body], everyone
        case "flow" if names.users or names.third_parties:
            used, known = [name for one in body for name in (one.sender, one.receiver)], everyone
        case _:
            return
    folded = {_name(name).casefold() for name in known}
    yield from ((name, known) for name in dict.fromkeys(used) if known and _name(name).casefold() not in folded)


def _entries(body: list[str]) -> list[str]:
    return [entry.strip() for entry in dict.fromkeys(body) if entry.strip()]


def _citing(how: str, number: int) -> str:
    if number in cited(how) or not how:
        return how
    end = sentence_spans(how)[0][1]
    return with_citation(how[:end], f"[{number}]") + how[end:]


def _each_once(names: list[str]) -> list[str]:
    return list(dict.fromkeys(map(_line, names)))


def _line(words: str) -> str:
    return " ".join(words.split())


def _name(words: str) -> str:
    """Without quotation marks too, which strict servers refuse in a list of choices."""
    return _line(re.sub(r'[*`"\\]', "", words))


def _cell(words: str) -> str:
    return re.sub(r"\\*\|", r"\\|", _line(words))


def _code(words: str) -> str:
    return f"`{_cell(words.replace('`', ''))}`" if words.strip() else ""


def _table_row(one: Table) -> list[str]:
    columns = ", ".join(_cell(column) for column in dict.fromkeys(one.columns) if column != one.key)
    refers = f". Refers to {', '.join(map(_code, one.refers_to))}" if one.refers_to else ""
    return [_code(one.name), _cell(one.key), columns + refers]


def _sequence_diagram(messages: list[Message]) -> str:
    def label(words: str) -> str:
        return _line(_UNSAFE_IN_A_DIAGRAM.sub(" ", words))

    names = dict.fromkeys(label(name) for one in messages for name in (one.sender, one.receiver))
    short = {name: f"p{place}" for place, name in enumerate(names, 1)}
    lines = [f"  participant {alias} as {name}" for name, alias in short.items()]
    lines += [f"  {short[label(one.sender)]}->>{short[label(one.receiver)]}: {label(one.says)}" for one in messages]
    return "\n".join(["```mermaid", "sequenceDiagram", *lines, "```"]) if messages else ""


def _file(file: File) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", file.content))])
    return f"**{_name(file.name)}**\n\n{fence}\n{file.content.rstrip()}\n{fence}"
