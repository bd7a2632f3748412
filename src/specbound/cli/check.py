"""`specbound check`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from specbound import api
from specbound.cli.arguments import STDIN, load_function, read_argument
from specbound.cli.findings import annotations, diagnostics, verdict_line
from specbound.cli.options import ContractFile, EvidencePath, Gates, JobOptions, Json, option
from specbound.cli.terminal import Lines, plain, show, show_error, show_result
from specbound.files.contracts import read_contract
from specbound.files.evidence import read_evidence, unread_files
from specbound.report.phrases import counted, reviewed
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
    unread = unread_files(evidence) if evidence and not select else []
    options = JobOptions(settings_file=settings_file, timeout=timeout, no_trace=True, quiet=True)
    check_text = partial(
        api.check,
        contract=terms,
        evidence=sources,
        request=request,
        select=",".join(select) if select else None,
        gates=[load_function(name, "--gate") for name in gate or ()],
        meaning=not no_meaning,
        against=against,
        model=model,
        base_url=base_url,
        settings=options.settings() if model or settings_file else None,
    )
    texts = {}
    for path in paths:
        try:
            texts["<stdin>" if path == STDIN else str(path)] = read_argument(path)
        except SpecboundError as error:
            show_error(str(error))
    reports: dict[str, Report] = {}

    def check_one(name: str) -> None:
        reports[name] = check_text(texts[name])
        reports[name].findings += unread
        if not as_json:
            show(*(annotations if github else diagnostics)(name, texts[name], reports[name]))

    in_turn(partial(check_one, name) for name in texts)
    if reports:
        dumped = {name: report.model_dump(mode="json") for name, report in reports.items()}
        total = _total(list(reports.values()), len(paths), bare=not (terms or sources or gate or against or model))
        show_result(dumped if len(paths) > 1 else dumped.popitem()[1], total, as_json=as_json)
    return 2 if len(reports) < len(paths) else 0 if all(report.passed for report in reports.values()) else 1


def _total(reports: list[Report], files: int, *, bare: bool) -> Lines:
    total = Report(
        findings=[finding for report in reports for finding in report.findings],
        skipped=[skipped for report in reports for skipped in report.skipped],
        reviewed=all(report.reviewed for report in reports),
    )
    unread = f"; {files - len(reports)} not read" if len(reports) < files else ""
    yield verdict_line(total, f"in {counted(len(reports), 'file')}{unread}; {reviewed(total)}", is_whole=not unread)
    if bare:
        yield plain("Most gates need --contract or --evidence, and did not run.", "dim")
