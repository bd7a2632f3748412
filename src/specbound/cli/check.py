"""`specbound check`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from specbound import api
from specbound.cli.findings import annotations, diagnostics
from specbound.cli.options import ContractFile, EvidencePath, Gates, Json, option
from specbound.cli.own_gates import load_gates
from specbound.cli.reading import STDIN, read_argument
from specbound.cli.terminal import console, plain, show_error, show_json
from specbound.files.evidence import unread_files
from specbound.files.inputs import read_contract, read_evidence
from specbound.report.phrases import counted, finding_counts
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report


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
    github: Annotated[bool, option("--github", help="Print GitHub Actions annotations.")] = False,
    as_json: Json = False,
) -> int:
    """Check documents against a contract and evidence, with no language model."""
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
    reports: dict[str, Report] = {}
    for path in paths:
        try:
            text = read_argument(path)
        except SpecboundError as error:
            show_error(str(error))
            continue
        name = "<stdin>" if path == STDIN else str(path)
        reports[name] = api.check(
            text,
            terms,
            evidence=sources,
            request=request,
            select=codes,
            gates=gates,
            meaning=not no_meaning,
            against=against,
        )
        reports[name].findings += unread
        if not as_json:
            for lines in (annotations if github else diagnostics)(name, text, reports[name]):
                console().print(lines, soft_wrap=True)
    if reports and as_json:
        dumped = {name: report.model_dump(mode="json") for name, report in reports.items()}
        show_json(dumped if len(paths) > 1 else dumped.popitem()[1])
    elif reports:
        _show_total(
            list(reports.values()), unread=len(paths) - len(reports), bare=not (terms or sources or gates or against)
        )
    return 2 if len(reports) < len(paths) else 0 if all(report.passed for report in reports.values()) else 1


def _show_total(reports: list[Report], *, unread: int, bare: bool) -> None:
    total = Report(
        findings=[finding for report in reports for finding in report.findings],
        skipped=[skipped for report in reports for skipped in report.skipped],
    )
    verdict, colour = ("FAIL", "red") if not total.passed else ("INCOMPLETE", "yellow") if unread else ("PASS", "green")
    counts = f"{finding_counts(total)} in {counted(len(reports), 'file')}" + (f"; {unread} not read" if unread else "")
    console().print(plain(verdict, f"bold {colour}"), counts, soft_wrap=True)
    if bare:
        console().print(plain("Most gates need --contract or --evidence, and did not run.", "dim"), soft_wrap=True)
