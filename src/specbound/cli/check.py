"""`specbound check`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from specbound import api
from specbound.cli.findings import annotations, diagnostics
from specbound.cli.options import ContractFile, EvidencePath, Gates, JobOptions, Json, option
from specbound.cli.reading import STDIN, read_argument
from specbound.cli.terminal import console, plain, show_error, show_json
from specbound.cli.user_functions import load_gates
from specbound.files.contracts import read_contract
from specbound.files.evidence import read_evidence, unread_files
from specbound.report.phrases import counted, finding_counts, reviewed
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report
from specbound.signatures.waiting import in_turn


def check(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Documents; - or none for standard input.")
    ] = None,
    contract: ContractFile = None,
    evidence: EvidencePath = None,
    against: Annotated[Path | None, option(metavar="SPEC", help="Requirements that each design must meet.")] = None,
    request: Annotated[str | None, option(metavar="TEXT", help="The request that the documents answer.")] = None,
    select: Annotated[list[str] | None, option(metavar="CODE,...", help="Run only these gates.")] = None,
    gate: Gates = None,
    no_meaning: Annotated[bool, option("--no-meaning", help="Check by code alone, and load no model.")] = False,
    model: Annotated[
        str | None, option(metavar="NAME", help="A strong model to review with: agent or PROVIDER/NAME.")
    ] = None,
    base_url: Annotated[str | None, option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    settings_file: Annotated[
        Path | None, option("--settings", metavar="FILE", help="Settings, such as a budget.")
    ] = None,
    timeout: Annotated[float | None, option(metavar="S", help="How long one call may take. Default: 600.")] = None,
    github: Annotated[bool, option("--github", help="Print GitHub Actions annotations.")] = False,
    as_json: Json = False,
) -> int:
    """Check documents against a contract and evidence. With --model, a strong model reviews them too."""
    if not files and sys.stdin.isatty():
        raise SpecboundError("There is nothing to check. Name a file, or pipe a document in.")
    if github and as_json:
        raise SpecboundError("--github and --json both print to standard output. Choose one.")
    paths = list(dict.fromkeys(files or [STDIN]))
    terms = read_contract(contract) if contract else None
    sources = read_evidence(evidence) if evidence else None
    codes = ",".join(select) if select else None
    unread = unread_files(evidence) if evidence and not select else []
    gates = load_gates(gate)
    options = JobOptions(settings_file=settings_file, timeout=timeout, no_trace=True, quiet=True)
    held_to: dict[str, Any] = {
        "evidence": sources,
        "request": request,
        "select": codes,
        "gates": gates,
        "against": against,
    }
    by: dict[str, Any] = {
        "model": model,
        "base_url": base_url,
        "settings": options.settings() if model or settings_file else None,
    }
    texts = {}
    for path in paths:
        try:
            texts["<stdin>" if path == STDIN else str(path)] = read_argument(path)
        except SpecboundError as error:
            show_error(str(error))
    reports: dict[str, Report] = {}

    def check_one(name: str) -> None:
        reports[name] = api.check(texts[name], terms, meaning=not no_meaning, **held_to, **by)
        reports[name].findings += unread
        for lines in () if as_json else (annotations if github else diagnostics)(name, texts[name], reports[name]):
            console().print(lines, soft_wrap=True)

    in_turn(partial(check_one, name) for name in texts)
    if reports and as_json:
        dumped = {name: report.model_dump(mode="json") for name, report in reports.items()}
        show_json(dumped if len(paths) > 1 else dumped.popitem()[1])
    elif reports:
        _show_total(
            list(reports.values()),
            unread=len(paths) - len(reports),
            bare=not (terms or sources or gates or against or model),
        )
    return 2 if len(reports) < len(paths) else 0 if all(report.passed for report in reports.values()) else 1


def _show_total(reports: list[Report], *, unread: int, bare: bool) -> None:
    total = Report(
        findings=[finding for report in reports for finding in report.findings],
        skipped=[skipped for report in reports for skipped in report.skipped],
        reviewed=all(report.reviewed for report in reports),
    )
    verdict, colour = ("FAIL", "red") if not total.passed else ("INCOMPLETE", "yellow") if unread else ("PASS", "green")
    counts = f"{finding_counts(total)} in {counted(len(reports), 'file')}" + (f"; {unread} not read" if unread else "")
    console().print(plain(verdict, f"bold {colour}"), f"{counts}; {reviewed(total)}", soft_wrap=True)
    if bare:
        console().print(plain("Most gates need --contract or --evidence, and did not run.", "dim"), soft_wrap=True)
