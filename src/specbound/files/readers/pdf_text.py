"""Which characters of a PDF page are its text, once the page is turned upright: no watermark and no line number."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pdfplumber.page import Page
from pdfplumber.utils.clustering import cluster_list
from pdfplumber.utils.geometry import get_bbox_overlap, obj_to_bbox
from pdfplumber.utils.text import extract_words

from specbound.files.readers.parts import Unread

Box = dict[str, Any]  # What pdfplumber knows of a character or a rule.

_MOST_SKEW = 10  # Degrees, as a scan may have.
_LONGEST_LABEL = 100  # Characters. Less than this at a right angle is a stamp, or a label of an axis or a column.
_EDGE = 0.07  # The share of a page's height, at the top and at the bottom, that holds no numbered line.


def upright_views(page: Any) -> Iterator[tuple[Any, list[Box]] | Unread]:
    """The page turned each way in which it holds text, with the characters that are then upright."""
    by_turn: defaultdict[int | None, list[Box]] = defaultdict(list)
    for char in page.chars:
        by_turn[_turn(char)].append(char)
    upright, passed_over = by_turn.pop(0, []), by_turn.pop(None, [])
    turns = [turn for turn, chars in by_turn.items() if turn and len(chars) > min(len(upright), _LONGEST_LABEL)]
    passed_over += [char for turn, chars in by_turn.items() if turn not in turns for char in chars]
    for view in [page, *(_turned(page, turn) for turn in turns)]:
        chars = [char for char in view.chars if _turn(char) == 0]
        stamped = _watermark(chars)
        passed_over += stamped
        ids = set(map(id, stamped))
        yield view, [char for char in chars if id(char) not in ids]
        view.close()
    if words := " ".join("".join(char["text"] for char in passed_over).split()):
        message = f"Slanted or stamped text was not read: {words[:_LONGEST_LABEL]!r}."
        yield Unread(message, "If it is more than a watermark or a label, add it as text.")


def _turn(char: Box) -> int | None:
    """How far the page must turn clockwise for the character to stand upright. None if no right angle will do."""
    angle = math.degrees(math.atan2(char["matrix"][1], char["matrix"][0]))
    turn = round(angle / 90) * 90
    return turn % 360 if abs(angle - turn) <= _MOST_SKEW else None


def _turned(page: Any, turn: int) -> Page:
    page.page_obj.rotate = page.page_obj.attrs["Rotate"] = (page.rotation + turn) % 360
    turned = Page(page.pdf, page.page_obj, page.page_number)
    turned.layout  # noqa: B018  It is laid out now, before the page is turned again.
    return turned


def _watermark(chars: list[Box]) -> list[Box]:
    """Very large letters that are pale or lie across the text. A title is neither, and an initial is one letter."""
    usual = Counter(round(char["size"]) for char in chars).most_common(1)[0][0] if chars else 0
    large: defaultdict[int, list[Box]] = defaultdict(list)
    for char in chars:
        if char["size"] > max(2.5 * usual, 28):
            large[round(char["size"])].append(char)
    text = [obj_to_bbox(char) for char in chars if round(char["size"]) == usual] if large else []

    def is_stamp(group: list[Box]) -> bool:
        colour = group[0]["non_stroking_color"] or ()
        is_pale = (
            len(colour) in (1, 3) and all(isinstance(one, int | float) for one in colour) and 0.6 < min(colour) < 1
        )
        across = sum(any(get_bbox_overlap(obj_to_bbox(char), box) for box in text) for char in group[:50])
        return is_pale or across >= 2

    return [char for group in large.values() if len(group) > 2 and is_stamp(group) for char in group]


class LineNumbers:
    """Takes the numbers out of a margin. It remembers that margin, as a last page may have too few lines to show it."""

    def __init__(self) -> None:
        self._gutters: set[int] = set()

    def without(self, chars: list[Box], page: Any) -> list[Box]:
        words = extract_words(chars, return_chars=True)
        inner = [word for word in words if _EDGE < (word["bottom"] - page.bbox[1]) / page.height < 1 - _EDGE]
        if not (text := [word for word in inner if not word["text"].isdecimal()]):
            return chars
        left, right = min(word["x0"] for word in text) - 3, max(word["x1"] for word in text) + 3
        dropped: set[int] = set()
        for start, end in ((-math.inf, left), (right, math.inf)):
            numbers = [word for word in words if word["text"].isdecimal() and start < word["x0"] and word["x1"] < end]
            places = {round(word[side] / 3) for word in numbers for side in ("x0", "x1")}
            if _count_lines([word for word in numbers if word in inner], text):
                self._gutters |= places
            elif self._gutters.isdisjoint(places):
                continue
            dropped |= {id(char) for word in numbers for char in word["chars"]}
        return [char for char in chars if id(char) not in dropped]


def _count_lines(numbers: list[Box], text: list[Box]) -> bool:
    """Whether they rise evenly, and as fast as the lines go by. The numbers of clauses rise more slowly."""
    lines = [group[0] for group in cluster_list([word["bottom"] for word in text], 4)]
    steps = [
        (int(below["text"]) - int(above["text"]), sum(above["bottom"] + 4 < one < below["bottom"] + 4 for one in lines))
        for above, below in pairwise(sorted(numbers, key=lambda word: word["bottom"]))
    ]
    if not steps or (len(steps) == 1 and steps[0][0] not in (5, 10)):
        return False
    usual = Counter(step for step, _ in steps).most_common(1)[0][0]
    return usual > 0 and sum(step == usual and passed <= step for step, passed in steps) >= 0.8 * len(steps)
