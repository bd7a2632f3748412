"""Checks arithmetic that is shown: by a sentence, as in "1,200 + 340 = 1,540 seats", or by a reviewer."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from itertools import product
from typing import NamedTuple

from specbound.metrics.text.derivation import as_rounded
from specbound.metrics.text.quantities import Figure

_SIGNS = {"+": "+", "plus": "+", "-": "-", "−": "-", "–": "-", "minus": "-", "less": "-", "/": "/", "÷": "/"}
_SIGNS |= {"divided by": "/", "×": "*", "x": "*", "*": "*", "times": "*", "multiplied by": "*", "of": "*"}
_JOINT = re.compile(
    rf"(?P<closed>\)*) ?(?:(?P<sign>{'|'.join(rf'(?<![a-z]){re.escape(sign)}' for sign in _SIGNS)})"
    r"|(?P<equals>[=≈]|\b(?:equals|is|gives|makes|comes to)) ?(?:about|roughly|around|~)?) ?(?P<opened>\(*)\Z"
)
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# Words that may stand between an operand and its sign, as in "40 loans a member × ...".
_LONGEST_GAP, _MOST_OPERANDS = 48, 6
_ROUNDING = 0.05
_TYPED_SIGNS = str.maketrans("×÷−", "*/-")
_DATE, _CLOCK = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"(\d\d?):(\d\d)")


class Sum(NamedTuple):
    operands: list[Figure]
    result: Figure
    is_right: bool


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    return float(ast.literal_eval(node))


def evaluate_formula(typed: str) -> tuple[float, list[float]] | None:
    """The value of a formula and the numbers in it, if it is one. A date counts in days, and a time in minutes."""
    formula = re.sub(r"(?<=\d),(?=\d{3})", "", typed.partition("=")[0][:500]).translate(_TYPED_SIGNS).strip()
    numbers = [float(one) for one in re.findall(r"\d+(?:\.\d+)?", _CLOCK.sub("", _DATE.sub("", formula)))]
    try:
        formula = _DATE.sub(lambda day: str(date.fromisoformat(day[0]).toordinal()), formula)
        formula = _CLOCK.sub(lambda time: str(60 * int(time[1]) + int(time[2])), formula)
        return float(_value(ast.parse(formula, mode="eval").body)), numbers
    except (SyntaxError, ValueError, TypeError, KeyError, ArithmeticError, RecursionError, MemoryError):
        return None


def _base_value(figure: Figure) -> float:
    """The value as a fraction, in seconds, or else in the first unit of its kind."""
    return figure.amount / {"duration": 1000, "share": 100}.get(figure.kind, 1)


def _is_right(formula: str, operands: list[Figure], result: Figure, is_rough: bool) -> bool:
    figures = [*operands, result]
    slack = (as_rounded(result).high - abs(result.number)) / (abs(result.number) or 1)
    slack = max(slack, _ROUNDING if is_rough else 0) * (1 + 1e-5)
    # Terms are added in one unit, whereas a factor may be in any.
    is_mixed = not {"*", "/"} & {*formula} and len({one.unit for one in figures if one.kind == result.kind}) > 1
    choices = [[_base_value(one)] if is_mixed else [one.number, _base_value(one)] for one in figures]
    for *values, stated in product(*map(set, choices)):
        with suppress(SyntaxError, ValueError, ZeroDivisionError):
            if abs(_value(ast.parse(formula.format(*values), mode="eval").body) - stated) <= slack * (abs(stated) or 1):
                return True
    return False


def sums_in(folded: str, figures: list[Figure]) -> Iterator[Sum]:
    """Each run of these figures that signs join and that ends in a result. A result may open the next run."""
    operands, formula = figures[:1], "{}"
    for figure in figures[1:]:
        last = operands[-1]
        joint = _JOINT.search(folded, last.start + 1, figure.start) if figure.start - last.end < _LONGEST_GAP else None
        is_sign = joint and joint["sign"] and (joint["sign"] != "of" or last.kind == "share")
        if joint and is_sign and len(operands) < _MOST_OPERANDS:
            formula += f"{joint['closed']}{_SIGNS[joint['sign']]}{joint['opened']}{{}}"
            operands.append(figure)
            continue
        if joint and joint["equals"] and len(operands) > 1:
            formula += joint["closed"]
            formula = "(" * (formula.count(")") - formula.count("(")) + formula
            is_right = _is_right(formula, operands, figure, bool(re.search("[≈~]|about|rough|around", joint[0])))
            if is_right or joint["equals"] in "=≈":
                yield Sum(operands, figure, is_right)
        operands, formula = [figure], "{}"
