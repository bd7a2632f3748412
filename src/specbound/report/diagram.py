"""A Mermaid flowchart laid out for SVG, so that the page needs no script.

Boxes stand in one column and each flow has a lane of its own beside them, so no two labels can overlap.
"""

import html
import re
import textwrap
from collections import Counter
from dataclasses import dataclass

_NODE = r'(\w+)(?:[\[({]{1,2}(?:"([^"]*)"|([^"\[\](){}]*))[\])}]{1,2})?'
_LINE = re.compile(rf'{_NODE}(?: *(?:-->|-\.->|==>) *(?:\|(?:"([^"]*)"|([^|"]*))\| *)?{_NODE})?;?')
_MOST_PARTS = 40
_BOX_WIDTH, _BOX_GAP, _LINE_HEIGHT, _PORT_GAP, _LANE_GAP = 200, 14, 16, 13, 24


@dataclass
class Box:
    lines: list[str]
    top: int
    height: int


@dataclass
class Flow:
    source: str
    target: str
    label: str
    lane: int
    start: int
    end: int


@dataclass
class Diagram:
    boxes: list[Box]
    flows: list[Flow]
    width: int
    height: int
    box_width: int = _BOX_WIDTH
    line_height: int = _LINE_HEIGHT


def lay_out(mermaid: str) -> Diagram | None:
    """None unless every line is a plain node or arrow: a picture with a part missing would mislead."""
    lines = [line.strip() for line in mermaid.splitlines() if line.strip()]
    if not 1 < len(lines) <= 2 * _MOST_PARTS or not lines[0].startswith(("flowchart", "graph")):
        return None
    names: dict[str, str] = {}
    edges = []
    for line in lines[1:]:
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


def _placed(names: dict[str, str], edges: list[tuple[str, str, str]]) -> Diagram:
    ports = Counter(key for source, target, _ in edges for key in (source, target))
    boxes, top = {}, 1
    for key, name in names.items():
        lines = textwrap.wrap(name, 26)
        boxes[key] = Box(lines, top, max(len(lines) * _LINE_HEIGHT + 18, (ports[key] + 1) * _PORT_GAP))
        top += boxes[key].height + _BOX_GAP
    used: Counter[str] = Counter()

    def port(key: str) -> int:
        used[key] += 1
        return boxes[key].top + boxes[key].height * used[key] // (ports[key] + 1)

    flows = [
        Flow(names[source], names[target], label, 0, port(source), port(target)) for source, target, label in edges
    ]
    lanes: list[list[range]] = [[] for _ in flows]
    for flow in sorted(flows, key=lambda flow: abs(flow.end - flow.start)):
        reach = range(min(flow.start, flow.end), max(flow.start, flow.end))
        free = (n for n, lane in enumerate(lanes) if all(r.stop < reach.start or reach.stop < r.start for r in lane))
        lanes[number := next(free)].append(reach)
        flow.lane = _BOX_WIDTH + 30 + number * _LANE_GAP
    width = max((flow.lane for flow in flows), default=_BOX_WIDTH) + 12
    return Diagram(list(boxes.values()), flows, width, top - _BOX_GAP + 1)
