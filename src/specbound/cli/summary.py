"""The few lines that end a job."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from specbound.cli.terminal import Lines, console, plain, show_note
from specbound.files.folder import ANSWERS
from specbound.files.requirement_lines import POSSIBLE
from specbound.report.phrases import caught, counted, finding_counts, is_sketch, item_counts, reviewed, spend_counts
from specbound.signatures.listing import list_items
from specbound.signatures.outcome import AnyResult, is_done, outcome, parts
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Run, Written

_MOST_LISTED = 5
_INDENT = 15
# Warnings that the model was not given all that the user gave.
_ABOUT_THE_INPUT = {"masked", "evidence-unread"}
_Rows = Iterator[tuple[str, Sequence[Text]]]


def summary(result: AnyResult, saved: Sequence[Path] = (), *, stderr: bool = False) -> Lines:
    finalized, written = parts(result)
    colour = "green" if is_done(result) else "red" if written else "yellow"
    title = finalized.requirements.title if finalized and finalized.requirements else ""
    if not title and written and written.draft.startswith("# "):
        title = written.draft.partition("\n")[0].removeprefix("# ").strip()
    rows = [*(_requirements(finalized) if finalized else ()), *(_document(written) if written else ())]
    findings = [*(finalized.findings if finalized else ()), *(written.report.findings if written else ())]
    rows.append(("Input", _first([plain(one.message, "yellow") for one in findings if one.code in _ABOUT_THE_INPUT])))
    if saved:
        names = ", ".join(path.name for path in saved[1:])
        rows.append(("Files", [plain(saved[0], "bold"), plain(f"beside it: {names}", "dim")]))
    rows += [
        ("Usage", [plain(spend_counts(result.usage))]),
        ("Next", [plain(advice) for advice in _next(result, saved)]),
    ]
    yield from ("", Text.assemble((f" {outcome(result)} ", f"bold reverse {colour}"), " ", plain(title, "bold")), "")
    width = max(30, console(stderr=stderr).width - _INDENT)
    for name, lines in rows:
        for line in lines:
            # A path is never broken, so that it can be copied.
            for part in textwrap.wrap(line.plain, width, break_long_words=False, break_on_hyphens=False):
                yield Text.assemble((f" {name}".ljust(_INDENT), "dim"), (part, line.style))
                name = ""


def _requirements(finalized: Finalized) -> _Rows:
    yield "Requirements", [plain(f"{finalized.status}: {item_counts(list_items(finalized))}")]
    yield "Stopped", [plain(finalized.stopped_reason, "yellow")] if finalized.stopped_reason else []
    yield "Errors", _listed([finding for finding in finalized.findings if finding.severity == "error"])
    if found := finalized.requirements:
        issues = found.contradiction.issues if found.contradiction else []
        yield "Conflicts", _first([plain(issue.explanation, "red") for issue in issues])
        yield "Questions", _questions(finalized)
    if finalized.doubted:
        possible = counted(len(finalized.doubted), "statement")
        yield "Not sure", [plain(f"{possible} under '{POSSIBLE}' in requirements.md. Move in any that are wanted.")]
    yield "Not checked", _first([plain(f"{skipped.code}: {skipped.reason}") for skipped in finalized.skipped])


def _questions(finalized: Finalized) -> list[Text]:
    return [
        plain(f"{ask.id} ({ask.severity}) {ask.in_full}", "yellow" if ask.severity == "blocking" else "")
        for ask in (finalized.requirements.clarifications if finalized.requirements else [])
    ]


def show_questions(finalized: Finalized) -> None:
    """Print the open questions before a design is paid for, so that the author can stop and answer first."""
    if is_done(finalized) and (questions := _questions(finalized)):
        show_note(f"The design assumes answers to these. To give your own, stop it and fill in {ANSWERS}.")
        show_note(*(question.plain for question in questions))


def _document(written: Written) -> _Rows:
    attempts, report = counted(len(written.attempts), "attempt"), written.report
    yield "Document", [plain(f"{written.verdict} after {attempts}: {finding_counts(report)}; {reviewed(report)}")]
    fixed = [plain(f"{finding.code}, now fixed: {finding.message}") for finding, _ in caught(written)]
    yield "Review caught", _first(fixed)
    yield "Stopped", [plain(written.stopped_reason, "yellow")] if written.stopped_reason else []
    yield "Errors", _listed(report.errors)
    warnings = [one for one in report.findings if one.severity == "warning"]
    yield "Warnings", _listed([one for one in warnings if one.code not in _ABOUT_THE_INPUT], "yellow")
    if council := written.provenance.council:
        still_open = sum(objection.status == "open" for objection in council.objections)
        counts = f"{counted(len(council.proposals), 'proposal')}, {counted(len(council.objections), 'objection')}"
        absent = [plain(f"{role} was absent: {cause}", "yellow") for role, cause in council.absent.items()]
        yield "Council", [plain(f"{counts} ({still_open} open)"), *absent]


def _listed(findings: list[Finding], colour: str = "red") -> list[Text]:
    return _first([plain(f"{finding.code}: {finding.message}", colour) for finding in findings])


def _first(lines: list[Text]) -> list[Text]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + ([Text(f"and {more} more in the report", "dim")] if more > 0 else [])


def _next(result: AnyResult, saved: Sequence[Path]) -> list[str]:
    finalized, written = parts(result)
    if written and written.document and is_sketch(written):
        return ["This is a sketch. For a reviewed design, run again with --model agent, or with a provider's model."]
    if is_done(result) or not saved:
        return []
    if finalized and written and written.draft:
        remedy = "Reword the request or correct draft.md, then run update: it goes on from this draft."
        return [f"Read the findings in report.html. {remedy}"]
    if written:
        return ["Read the findings in report.html. Then change the contract or evidence, or the model."]
    form = next((path for path in saved if path.name == ANSWERS), None)
    contradicts = finalized and finalized.requirements and finalized.requirements.contradiction
    if form and (contradicts or outcome(result) == "needs_clarification"):
        assume = ["Or go on with --assume."] if isinstance(result, Run) and not contradicts else []
        return [f"Fill in {ANSWERS}, then run again with --answers {shlex.quote(str(form))}", *assume]
    return ["Read report.html, then correct the request or try another model."]
