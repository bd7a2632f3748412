"""Checks the formula with which a reviewer says that a figure follows from the sources."""

import math
import re

from specbound.metrics.gates.deriving import claims
from specbound.metrics.gates.figures import FOUNDED
from specbound.metrics.gates.subject import Subject
from specbound.metrics.text.arithmetic import worked_out
from specbound.metrics.text.derivation import as_shown
from specbound.metrics.text.marks import Mark
from specbound.metrics.text.periods import mark_of
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.rules import listed

# Anyone can count rows or days up to this, so such a number needs no source.
_COUNTED = 31


def _known_numbers(subject: Subject) -> set[float]:
    sources = [*subject.sources, *subject.given]
    known = {float(one) for source in sources for one in re.findall(r"\d+(?:\.\d+)?", source.text)}
    figures = [figure for source in sources for figure in (*source.figures, *source.readings)]
    figures += [claim.figure for claim in subject.shared(claims) if claim.standing in FOUNDED and not claim.is_loose]
    known |= {abs(figure.number) for figure in figures} | {len(source.rows) for source in sources}
    shares = {figure.amount / 100 for figure in figures if figure.kind == "share"}
    known |= {value for share in shares for value in (share, 1 - share, 1 + share)}
    return known | {*map(float, listed("numbers", "conversions")), *range(_COUNTED + 1), 0.5}


def fault_in(working: str, figure: Figure | Mark, subject: Subject) -> str:
    """What is wrong with the working, or nothing if it gives the figure from numbers that the sources have."""
    if not (worked := worked_out(working)):
        return "it is no formula of numbers, dates, brackets and + - * /"
    value, numbers = worked
    known = subject.shared(_known_numbers)
    if strange := [number for number in numbers if not any(math.isclose(number, one) for one in known)]:
        return f"no source gives {strange[0]:g}, so that must be worked out in the formula too"
    if isinstance(figure, Mark):
        return "" if mark_of(value, figure.kind).gives(figure) else f"it gives another {figure.kind}"
    shown = as_shown(figure, is_rough=True)
    # A count of whole things is rounded up or down, and a share may be given as a fraction.
    values = [value, math.floor(value), math.ceil(value), *([100 * value] if figure.kind == "share" else [])]
    return "" if any(map(shown.holds, values)) else f"it comes to {value:,.6g}"
