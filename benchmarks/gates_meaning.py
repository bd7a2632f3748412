"""Scores the judge on the project's own sentences: python -m benchmarks.gates_meaning [--tuning]

With --tuning it uses the half that the gates were tuned on, and prints each miss.
"""

import sys
from collections import Counter

from benchmarks.meaning import SETS, Case, arguments, cases
from specbound.metrics.checking import check


def outcome(name: str, case: Case) -> tuple[list[str], bool]:
    """What was noted, and whether the sentence failed."""
    report = check(**arguments(name, case))
    return [finding.message for finding in report.findings], not report.passed


def tally(name: str, *, held_out: bool, show: bool = False) -> Counter[tuple[bool, str]]:
    counts: Counter[tuple[bool, str]] = Counter()
    for case in cases(name, held_out=held_out):
        noted, failed = outcome(name, case)
        counts.update(
            {(case.is_right, "all"): 1, (case.is_right, "noted"): bool(noted), (case.is_right, "failed"): failed}
        )
        if show and (bool(noted) if case.is_right else not failed):
            print(f"  {'right' if case.is_right else 'wrong'}: {case.source} => {case.text} {noted}")
    return counts


if __name__ == "__main__":
    is_tuning = "--tuning" in sys.argv
    for name in SETS:
        counts = tally(name, held_out=not is_tuning, show=is_tuning)
        sides = (
            f"of {counts[right, 'all']} {label}, {counts[right, 'noted']} noted and {counts[right, 'failed']} fail"
            for right, label in ((False, "wrong"), (True, "right"))
        )
        print(f"{name}: {'; '.join(sides)}")
