"""`specbound audit`."""

from collections.abc import Iterable
from typing import Annotated

import typer
from rich.table import Column, Table

from specbound.cli.options import Json
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.report.phrases import counted, spend_counts
from specbound.tracking.audit import Audit, audit_store
from specbound.tracking.store import shown_uri, ui_command


def audit(
    last: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the latest jobs to read.")] = 1000,
    as_json: Json = False,
) -> int:
    """Show which gates fail most, which repairs work and what each role costs, from the traces."""
    found = audit_store(last)
    if as_json:
        show_json(found.model_dump(mode="json"))
    elif found.jobs:
        _show(found)
        show_note(f"To open the traces: {ui_command()}")
    else:
        console().print(plain(f"There are no traces in {shown_uri()} yet. Run a job first."), soft_wrap=True)
    return 0


def _show(found: Audit) -> None:
    outcomes = ", ".join(f"{number:,} {outcome}" for outcome, number in found.outcomes.items())
    console().print(plain(f"{counted(found.jobs, 'job')}: {outcomes}. {spend_counts(found.usage)}.", "bold"))
    _table(["Finding in requirements"], ["Jobs"], found.requirement_findings.items())
    _table(
        ["Gate"],
        ["Jobs that failed it", "Still failing at the end"],
        ((code, count.jobs, count.to_the_end) for code, count in found.gates.items()),
    )
    _table(
        ["Repair", "Gate"],
        ["Tried", "Mended"],
        ((kind, code, one.tried, one.mended) for kind, counts in found.repairs.items() for code, one in counts.items()),
    )
    stages = sorted(found.usage.stages.items(), key=lambda entry: -entry[1].prompt_tokens - entry[1].completion_tokens)
    _table(
        ["Stage or role"],
        ["Calls", "Prompt tokens", "Reply tokens", "Cost"],
        (
            (
                name,
                one.calls,
                one.prompt_tokens,
                one.completion_tokens,
                "unknown" if one.cost is None else f"${one.cost:.4f}",
            )
            for name, one in stages
        ),
    )


def _table(names: list[str], figures: list[str], rows: Iterable[tuple[object, ...]]) -> None:
    table = Table(*names, *(Column(name, justify="right") for name in figures), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    if table.row_count:
        console().print("", table)
