"""A figure with its unit and comparator."""

from typing import Literal, TypeAlias

from specbound.signatures.record import Record

Comparator: TypeAlias = Literal["<", "<=", "=", ">=", ">"]


class Quantity(Record):
    """`text` is as typed. `unit` is ms, bytes, percent, per_second, count, a currency code or a unit's name."""

    text: str
    value: float
    unit: str
    comparator: Comparator = "="
