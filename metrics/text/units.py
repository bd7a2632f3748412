"""Units and currencies, from `data/units.yaml`.

A table stands in for a units library, whose registry takes longer to load than a whole check may last.
"""

import re
from typing import NamedTuple

from specbound.metrics.text.rules import either, from_rules, listed, rules
from specbound.signatures.errors import SpecboundError


class Unit(NamedTuple):
    name: str
    kind: str
    size: float


COUNT = Unit("count", "count", 1)


@from_rules
def spellings() -> dict[str, Unit]:
    table: dict[str, Unit] = {}
    for kind, units in rules("units")["kinds"].items():
        try:
            for name, (size, *spelled) in units.items():
                table |= dict.fromkeys(spelled, Unit(name, kind, float(size)))
        except (AttributeError, ValueError):
            raise SpecboundError(f"units.yaml: write each unit of {kind!r} as name: [size, spelling, ...].") from None
    for code, spelled in rules("units")["currencies"].items():
        table |= dict.fromkeys(spelled, Unit(code, code, 1))
    return table


def unit_named(spelling: str) -> Unit | None:
    table = spellings()
    return table.get(spelling) or (table.get(spelling.lower()) if len(spelling) > 1 else None)


@from_rules
def _unit_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"[ -]?({either(map(str.lower, spellings()))})(?!(?<=[$€£¥₹])\d)(?:(?<![a-z])|(?![a-z']|-(?:ray|axis)))"
    )


def unit_at(text: str, folded: str, position: int) -> tuple[Unit, int] | None:
    """The unit that follows a number ending at `position`, and where the unit ends."""
    match = _unit_pattern().match(folded, position)
    unit = match and unit_named(text[match.start(1) : match.end()])
    return (unit, match.end()) if match and unit else None


@from_rules
def _currency_pattern() -> re.Pattern[str]:
    signs = [sign for signs in rules("units")["currencies"].values() for sign in signs if len(sign) <= 3]
    return re.compile(rf"(?<![a-z])({either(map(str.lower, signs))}) ?\Z")


def currency_before(text: str, folded: str, position: int) -> tuple[Unit, int] | None:
    """The currency that precedes a number starting at `position`, and where the currency starts."""
    match = _currency_pattern().search(folded, max(0, position - 4), position)
    unit = match and unit_named(text[match.start() : match.end(1)])
    return (unit, match.start()) if match and unit else None


def reported(number: float, unit: Unit) -> tuple[float, str]:
    """The value and unit as a `Quantity` gives them."""
    if unit.kind in listed("units", "converted") and unit.name not in listed("units", "reported_as_typed"):
        return number * unit.size, next(iter(rules("units")["kinds"][unit.kind]))
    return number, unit.name
