"""A Mermaid sequence diagram or flowchart laid out for SVG, so that the page needs no script.

Each part has a column and each arrow a row. Arrows are numbered and worded in a list, so no two labels overlap.
"""

import html
import re
import textwrap
from typing import NamedTuple

_NODE = r'(\w+)(?:[\[({]{1,2}(?:"([^"]*)"|([^"\[\](){}]*))[\])}]{1,2})?'
_EDGE = re.compile(rf'{_NODE}(?: *(?:-->|-\.->|==>) *(?:\|(?:"([^"]*)"|([^|"]*))\| *)?{_NODE})?;?')
_PARTICIPANT = re.compile(r"(?:participant|actor) +(\w+)(?: +as +(.+))?")
_MESSAGE = re.compile(r"(\w+) *--?>>? *(\w+) *: *(.*)")
_MOST_LINES = 80
_BOX_WIDTH, _BOX_GAP, _LINE_CHARS, _LINE_HEIGHT, _ROW_HEIGHT, _LOOP = 132, 14, 17, 16, 26, 32


class Flow(NamedTuple):
    """An arrow. `path` is in SVG's notation, and `badge` is where its number stands."""

    source: str
    target: str
    label: str
    path: str
    badge: tuple[int, int]
    tip: tuple[int, int]
    points_left: bool


class Diagram(NamedTuple):
    """A diagram that is laid out. `boxes` holds the lines of each part's name, by the middle of its column."""

    boxes: dict[int, list[str]]
    flows: list[Flow]
    width: int
    height: int
    box_height: int
    box_width: int = _BOX_WIDTH
    line_height: int = _LINE_HEIGHT


def lay_out(mermaid: str) -> Diagram | None:
    """Lay out a diagram, or return None unless every line is a plain node or arrow: a partial picture would mislead."""
    kind, *lines = [line.strip() for line in mermaid.splitlines() if line.strip()] or [""]
    if len(lines) > _MOST_LINES or not kind.startswith(("flowchart", "graph", "sequenceDiagram")):
        return None
    names: dict[str, str] = {}
    arrows = []
    for line in (line for line in lines if line != "autonumber"):
        if found := _PARTICIPANT.fullmatch(line):
            nodes = [(found[1], found[2])]
        elif found := _MESSAGE.fullmatch(line):
            nodes = [(found[1], ""), (found[2], "")]
            arrows.append((found[1], found[2], found[3]))
        elif kind != "sequenceDiagram" and (found := _EDGE.fullmatch(line)):
            nodes = [(found[1], found[2] or found[3]), (found[6], found[7] or found[8])]
            if found[6]:
                arrows.append((found[1], found[6], found[4] or found[5] or ""))
        else:
            return None
        names |= {key: _unescaped(name or "") or names.get(key, key) for key, name in nodes if key}
    return _placed(names, arrows) if arrows else None


def _placed(names: dict[str, str], arrows: list[tuple[str, str, str]]) -> Diagram:
    middles = {key: 1 + _BOX_WIDTH // 2 + place * (_BOX_WIDTH + _BOX_GAP) for place, key in enumerate(names)}
    boxes = {middles[key]: textwrap.wrap(name, _LINE_CHARS) for key, name in names.items()}
    head, flows = max(map(len, boxes.values())) * _LINE_HEIGHT + 18, []
    for place, (source, target, label) in enumerate(arrows, 1):
        start, end, level = middles[source], middles[target], head + place * _ROW_HEIGHT
        if start == end:
            path, badge, tip = f"M{start} {level - 5}h{_LOOP}v10H{end}", (start + _LOOP, level), (end, level + 5)
        else:
            path, badge, tip = f"M{start} {level}H{end}", (start, level), (end, level)
        flows.append(Flow(names[source], names[target], _unescaped(label), path, badge, tip, end <= start))
    return Diagram(boxes, flows, len(boxes) * (_BOX_WIDTH + _BOX_GAP), head + (len(arrows) + 1) * _ROW_HEIGHT, head)


def _unescaped(label: str) -> str:
    return html.unescape(re.sub(r"#(\d+;)|#(\w+;)", lambda code: f"&#{code[1]}" if code[1] else f"&{code[2]}", label))
