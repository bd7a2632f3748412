"""`specbound audit` and `specbound corrections`, which read what earlier jobs have stored."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

import specbound
from specbound.cli.options import Json, option
from specbound.cli.terminal import Lines, plain, show_note, show_result
from specbound.report.phrases import cost, counted, outcome_counts, spend_counts
from specbound.tracking.audit import Audit, audit_store
from specbound.tracking.store import shown_uri, ui_command


def audit(
    last: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the latest jobs to read.")] = 1000,
    as_json: Json = False,
) -> int:
    """Show which gates fail most, which repairs work and what each role costs, from the traces."""
    found = audit_store(last)
    lines = _audited(found) if found.jobs else [f"There are no traces in {shown_uri()} yet. Run a job first."]
    show_result(found, lines, as_json=as_json)
    if found.jobs and not as_json:
        show_note(f"To open the traces: {ui_command()}")
    return 0


def corrections(
    folders: Annotated[list[Path] | None, typer.Argument(help="Output folders, or folders of them.")] = None,
    traces: Annotated[bool, option("--traces", help="Also read the feedback on stored traces.")] = False,
    dataset: Annotated[
        str | None, option(metavar="NAME", help="Add the rows to this MLflow dataset, and print none.")
    ] = None,
) -> int:
    """Print a row to compile on, as JSONL, for each output folder that a person has edited."""
    rows = specbound.corrections(*folders or [], traces=traces)
    if not rows:
        show_note("Nothing has been corrected yet, so there are no rows.")
    elif dataset:
        specbound.store_rows(rows, dataset)
        show_note(f"Stored {counted(len(rows), 'row')}. To compile on the dataset: --data datasets:/{dataset}")
    else:
        print("\n".join(map(json.dumps, rows)))
    return 0


def _audited(found: Audit) -> Lines:
    gates = [(code, count.jobs, count.to_the_end) for code, count in found.gates.items()]
    repairs = [
        (kind, code, one.tried, one.mended) for kind, counts in found.repairs.items() for code, one in counts.items()
    ]
    stages = sorted(found.usage.stages.items(), key=lambda entry: -entry[1].prompt_tokens - entry[1].completion_tokens)
    spends = [(name, one.calls, one.prompt_tokens, one.completion_tokens, cost(one)) for name, one in stages]
    yield plain(f"{counted(found.jobs, 'job')}: {outcome_counts(found.outcomes)}. {spend_counts(found.usage)}.", "bold")
    yield from _table(["Finding in requirements"], ["Jobs"], found.requirement_findings.items())
    yield from _table(["Gate"], ["Jobs that failed it", "Still failing at the end"], gates)
    yield from _table(["Repair", "Gate"], ["Tried", "Fixed"], repairs)
    yield from _table(["Stage or role"], ["Calls", "Prompt tokens", "Reply tokens", "Cost"], spends)


def _table(names: list[str], figures: list[str], rows: Iterable[tuple[object, ...]]) -> Lines:
    table = Table(*names, *(Column(name, justify="right") for name in figures), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    return ["", table] if table.row_count else []
