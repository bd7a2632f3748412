"""The results of a compile or an evaluation, in words. Scores are shown as points out of 100."""

from specbound.program.compiling.records import Comparison, Compilation, Estimate


def points(estimate: Estimate, sign: str = "") -> str:
    mean = f"{100 * estimate.mean:{sign}.1f}"
    if estimate.low is None or estimate.high is None:
        return mean
    return f"{mean} (95% interval {100 * estimate.low:{sign}.1f} to {100 * estimate.high:{sign}.1f})"


def compared(comparison: Comparison, names: tuple[str, str] = ("baseline", "compiled")) -> str:
    means = f"{names[0]} {100 * comparison.baseline.mean:.1f}, {names[1]} {100 * comparison.compiled.mean:.1f}"
    return f"{means}, gain {points(comparison.gain, '+')}, n={comparison.n}"


def described(report: Compilation) -> list[str]:
    """The verdict first, and then its grounds."""
    tried = max(len(report.trials) - 1, 0)
    lines = [
        _verdict(report),
        f"Stage {report.stage}, {report.optimizer}, {report.model}; candidates: {tried}, calls: {report.calls}",
        f"Dev: {compared(report.dev) if report.dev else 'not scored, n=0'}",
        f"Test: {compared(report.test) if report.test else 'not scored, n=0'}",
    ]
    lines += [
        f"Decider for {name}: {one.chosen} (dev: rules {100 * one.rules:.1f}, model {100 * one.model:.1f}, n={one.n})"
        for name, one in report.deciders.items()
    ]
    lines += [f"New prompt for {name}" for name in report.changed]
    return lines + [f"Note: {note}" for note in report.notes]


def _verdict(report: Compilation) -> str:
    if not report.improved:
        return "No gain on dev, so the baseline stays."
    if report.test is None:
        return "The compiled program won on dev, but it was not tested."
    if report.test.is_proven:
        return "The compiled program is better on the test rows."
    if report.test.gain.mean < 0:
        return "The compiled program won on dev, but scored lower on the test rows. Do not ship it."
    return "The compiled program won on dev, but the test rows do not prove a gain."
