"""The word lists by which layout is read, by name."""

from specbound.program.reading.structure import DANGLING


def grammar(name: str) -> frozenset[str]:
    return {"dangling": DANGLING}[name]
