"""Checks the formula with which a reviewer says that a figure follows from the sources."""

import math
import re

from specbound.metrics.gates.claims import FOUNDED
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.text.arithmetic import evaluate_formula
from specbound.metrics.text.date_arithmetic import date_from
from specbound.metrics.text.dates import DateOrVersion
from specbound.metrics.text.derivation import as_rounded
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.rules import listed

# Anyone can count rows or days up to this, so such a number needs no source.
_COUNTED = 31


def _known_numbers(context: CheckContext) -> set[float]:
    sources = [*context.sources, *context.given]
    known = {float(one) for source in sources for one in re.findall(r"\d+(?:\.\d+)?", source.text)}
    figures = [figure for source in sources for figure in (*source.figures, *source.readings)]
    figures += [claim.figure for claim in context.shared(claims) if claim.basis in FOUNDED and not claim.is_loose]
    known |= {abs(figure.number) for figure in figures} | {len(source.rows) for source in sources}
    shares = {figure.amount / 100 for figure in figures if figure.kind == "share"}
    known |= {value for share in shares for value in (share, 1 - share, 1 + share)}
    return known | {*map(float, listed("numbers", "conversions")), *range(_COUNTED + 1), 0.5}


def formula_fault(formula: str, figure: Figure | DateOrVersion, context: CheckContext) -> str:
    """What is wrong with the formula, or nothing if it gives the figure from numbers that the sources have."""
    if not (worked := evaluate_formula(formula)):
        return "it is no formula of numbers, dates, brackets and + - * /"
    value, numbers = worked
    known = context.shared(_known_numbers)
    if strange := [number for number in numbers if not any(math.isclose(number, one) for one in known)]:
        return f"no source gives {strange[0]:g}, so that must be worked out in the formula too"
    if isinstance(figure, DateOrVersion):
        return "" if date_from(value, figure.kind).gives(figure) else f"it gives another {figure.kind}"
    shown = as_rounded(figure, is_rough=True)
    # A count of whole things is rounded up or down, and a share may be given as a fraction.
    values = [value, math.floor(value), math.ceil(value)]
    if figure.kind == "share":
        values.append(100 * value)
    return "" if any(map(shown.holds, values)) else f"it comes to {value:,.6g}"
