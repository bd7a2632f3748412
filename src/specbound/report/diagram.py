"""A Mermaid flowchart or sequence diagram laid out for SVG, so that the page needs no script.

In a flowchart, what only sends stands on the left, what only receives on the right, and the rest between them, so no
arrow crosses a box. Flows are numbered and worded in a list, so no two labels overlap.
"""

import html
import re
import textwrap
from collections import Counter
from dataclasses import dataclass

_NODE = r'(\w+)(?:[\[({]{1,2}(?:"([^"]*)"|([^"\[\](){}]*))[\])}]{1,2})?'
_LINE = re.compile(rf'{_NODE}(?: *(?:-->|-\.->|==>) *(?:\|(?:"([^"]*)"|([^|"]*))\| *)?{_NODE})?;?')
_PARTICIPANT = re.compile(r"(?:participant|actor) +(\w+)(?: +as +(.+))?")
_MESSAGE = re.compile(r"(\w+) *--?>>? *(\w+) *: *(.*)")
_STEP_HEIGHT = 26
_MOST_PARTS = 40
_BOX_WIDTH, _BOX_GAP, _LINE_CHARS, _LINE_HEIGHT = 132, 14, 17, 16
_PORT_GAP, _STUB, _BEND, _LANE_GAP = 19, 32, 44, 10
_Edge = tuple[str, str, str]


@dataclass
class Box:
    lines: list[str]
    height: int
    left: int = 0
    top: int = 0


@dataclass
class Flow:
    """`path` is in SVG's notation, and `badge` is where its number stands."""

    source: str
    target: str
    label: str
    path: str
    badge: tuple[int, int]
    tip: tuple[int, int]
    points_left: bool


@dataclass
class Diagram:
    boxes: list[Box]
    flows: list[Flow]
    width: int
    height: int
    lifelines: bool = False
    box_width: int = _BOX_WIDTH
    line_height: int = _LINE_HEIGHT


def lay_out(mermaid: str) -> Diagram | None:
    """None unless every line is a plain node or arrow: a picture with a part missing would mislead."""
    lines = [line.strip() for line in mermaid.splitlines() if line.strip()]
    if not 1 < len(lines) <= 2 * _MOST_PARTS or not lines[0].startswith(("flowchart", "graph", "sequenceDiagram")):
        return None
    return _sequence(lines[1:]) if lines[0].startswith("sequenceDiagram") else _flowchart(lines[1:])


def _sequence(lines: list[str]) -> Diagram | None:
    names: dict[str, str] = {}
    steps = []
    for line in lines:
        if found := _PARTICIPANT.fullmatch(line):
            names[found[1]] = _unescaped(found[2] or found[1])
        elif found := _MESSAGE.fullmatch(line):
            names |= {key: key for key in found.groups()[:2] if key not in names}
            steps.append((found[1], found[2], _unescaped(found[3])))
        elif line != "autonumber":
            return None
    if not steps:
        return None
    labels = {key: textwrap.wrap(name, _LINE_CHARS) for key, name in names.items()}
    head, column = max(map(len, labels.values())) * _LINE_HEIGHT + 18, _BOX_WIDTH + _BOX_GAP
    boxes = {key: Box(label, head, 1 + place * column, 1) for place, (key, label) in enumerate(labels.items())}
    flows = []
    for place, (source, target, label) in enumerate(steps, 1):
        start, end = (boxes[key].left + _BOX_WIDTH // 2 for key in (source, target))
        level = head + place * _STEP_HEIGHT
        path = f"M{start} {level}H{end}" if start != end else f"M{start} {level - 5}h{_STUB}v10H{end}"
        badge, tip = (start, level) if start != end else (start + _STUB, level), (end, level + 5 * (start == end))
        flows.append(Flow(names[source], names[target], label, path, badge, tip, points_left=end <= start))
    return Diagram(list(boxes.values()), flows, len(boxes) * column, head + (len(steps) + 1) * _STEP_HEIGHT, True)


def _flowchart(lines: list[str]) -> Diagram | None:
    names: dict[str, str] = {}
    edges = []
    for line in lines:
        if not (found := _LINE.fullmatch(line)):
            return None
        for key, name in ((found[1], found[2] or found[3]), (found[6], found[7] or found[8])):
            if key:
                names[key] = _unescaped(name) if name else names.get(key, key)
        if found[6]:
            edges.append((found[1], found[6], _unescaped(found[4] or found[5] or "")))
    return _placed(names, edges) if max(len(names), len(edges)) <= _MOST_PARTS else None


def _unescaped(label: str) -> str:
    return html.unescape(re.sub(r"#(\d+;)|#(\w+;)", lambda code: f"&#{code[1]}" if code[1] else f"&{code[2]}", label))


def _placed(names: dict[str, str], edges: list[_Edge]) -> Diagram:
    receivers, senders = {target for _, target, _ in edges}, {source for source, _, _ in edges}
    right = [key for key in names if key in receivers - senders]
    feeds_right = {source for source, target, _ in edges if target in right}
    left = [key for key in names if key in senders - receivers - feeds_right]
    middle = [key for key in names if key not in left + right]
    # A port is a box's side: True for its right, where flows within the middle column both start and end.
    ends = [((source, True), (target, source in middle and target in middle)) for source, target, _ in edges]
    ports = Counter(port for pair in ends for port in pair)
    boxes = {}
    for key, name in names.items():
        lines = textwrap.wrap(name, _LINE_CHARS)
        for_ports = max(ports[key, True], ports[key, False]) * _PORT_GAP if key in middle else 0
        boxes[key] = Box(lines, max(len(lines) * _LINE_HEIGHT + 18, for_ports))
    height = max(sum(boxes[key].height + _BOX_GAP for key in column) for column in (left, middle, right))
    middle_left = 1 + bool(left) * (_BOX_WIDTH + _BEND + _STUB)
    middle_right = middle_left + _BOX_WIDTH
    lanes_end = middle_right + _STUB + _LANE_GAP * sum(end[1] for _, end in ends)
    for column, at in ((left, 1), (middle, middle_left), (right, lanes_end + _BEND)):
        _spread([boxes[key] for key in column], at, height)
    used: Counter[tuple[str, bool]] = Counter()

    def level(port: tuple[str, bool]) -> int:
        used[port] += 1
        return boxes[port[0]].top + boxes[port[0]].height * (2 * used[port] - 1) // (2 * ports[port])

    flows, lane = [], middle_right + _STUB
    for (source, target, label), (out, into) in zip(edges, ends, strict=True):
        start, end = level(out), level(into)
        badge = (middle_right + 13, start)
        if source in left:
            path, badge = f"M{1 + _BOX_WIDTH} {start}{_bend(end - start)}H{middle_left}", (middle_left - 21, end)
        elif target in right:
            path = f"M{middle_right} {start}H{lanes_end - 8}{_bend(end - start)}h8"
        else:
            path, lane = f"M{middle_right} {start}H{lane}V{end}H{middle_right}", lane + _LANE_GAP
        tip = (boxes[target].left + into[1] * _BOX_WIDTH, end)
        flows.append(Flow(names[source], names[target], label, path, badge, tip, points_left=into[1]))
    return Diagram(list(boxes.values()), flows, lanes_end + bool(right) * (_BEND + _BOX_WIDTH) + 1, height)


def _spread(column: list[Box], left: int, height: int) -> None:
    gap = (height - sum(box.height for box in column)) // max(1, len(column))
    top = gap // 2
    for box in column:
        box.left, box.top = left, top
        top += box.height + gap


def _bend(drop: int) -> str:
    return f"c{_BEND // 2} 0 {_BEND // 2} {drop} {_BEND} {drop}"
