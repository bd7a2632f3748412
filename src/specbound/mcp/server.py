"""The tools. Each path is held below the root, and each result is short enough for an agent's context."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from specbound import api
from specbound.api import specs
from specbound.files.agent_folder import WAITING, write_private
from specbound.files.folder import REQUIREMENTS_MD, RESULT
from specbound.files.text import read_text
from specbound.mcp.commands import run_command
from specbound.metrics.text.references import References
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report
from specbound.signatures.waiting import AGENT

_MOST_CHARACTERS = 6000
_PAGE_CHARACTERS = 24_000
_READ_BESIDE = (RESULT, REQUIREMENTS_MD, "spec.md", "design.md", "plan.md", "tasks.md")
_INSTRUCTIONS = (
    "Keeps requirements, design, tasks and tests in step. A spec is a folder: Specbound's output, or one of Spec Kit, "
    "Kiro or OpenSpec. Paths are relative to the project. Cite requirements by id in designs, tasks and tests."
)


def build_server(root: Path, model_flags: Sequence[str] = ()) -> MCPServer:
    """Build the server. `model_flags` go to each command that calls a model, so the agent cannot choose one."""
    tools = _Tools(root.resolve(), [*model_flags, "--no-trace"])
    server = MCPServer("specbound", instructions=_INSTRUCTIONS, log_level="WARNING")
    reading: list[Callable[..., Any]] = [tools.requirements, tools.check, tools.trace, tools.diff]
    writing: list[Callable[..., Any]] = [tools.run, tools.update, tools.plan]
    if _is_own_model(model_flags):
        reading.append(tools.read_request)
        writing.append(tools.reply)
    for tool in reading + writing:
        hints = ToolAnnotations(read_only_hint=tool in reading)
        description = " ".join((tool.__doc__ or "").split())
        server.add_tool(tool, description=description, annotations=hints, structured_output=False)
    return server


def _is_own_model(flags: Sequence[str]) -> bool:
    named = [flag.removeprefix("--model=") for flag in flags if flag.startswith("--model=")]
    return (named[-1] if named else os.environ.get("SPECBOUND_MODEL")) == AGENT


class _Tools:
    def __init__(self, root: Path, model_flags: list[str]) -> None:
        self.root, self.model_flags = root, model_flags

    def requirements(self, spec: str, ids: list[str] | None = None, skip: int = 0) -> str:
        """List a spec's requirements, constraints and non-goals with their acceptance criteria. Name `ids` for only
        those. If `more` is over 0, call again with `skip` raised by the number that you got."""
        with _explained():
            items = specs.read_spec(self._inside(spec)).finalized.items
        wanted = References(item.id for item in items).ids_in(f"Requirements: {', '.join(ids or ())}")
        if len(wanted) < len(set(ids or ())):
            raise ToolError(f"Of those ids, {spec} has {', '.join(wanted) or 'none'}. Leave `ids` out to list all.")
        shown = {"id", "kind", "text", "priority", "criteria"}
        rows = [item.model_dump(include=shown) for item in items if not ids or item.id in wanted]
        return _shortened({}, "requirements", rows[skip:])

    def check(self, text: str, contract: dict[str, Any] | None = None, against: str | None = None) -> str:
        """Check Markdown `text`, with no language model. `contract` may hold required_sections, forbidden_terms,
        non_goals and locked_decisions, each a list. `against` is a spec that the text is a design for: it then finds
        uncovered requirements, unknown ids, loosened limits and contradictions. Fix each error, and check again."""
        with _explained():
            return _verdict(api.check(text, contract, against=self._inside(against) if against else None))

    def trace(self, spec: str, code: str | None = None, junit: str | None = None) -> str:
        """Find requirements with no task or test, unknown ids, and finished tasks whose tests fail. `code` is the
        folder of tests, and `junit` a JUnit XML report, or a folder of them, of a run that you made. Call it before
        you say that work is done. A test names a requirement in its name, in a comment, or with
        @pytest.mark.requirement("FR-3")."""
        with _explained():
            tests = self._inside(code, with_links=False) if code else None
            return _verdict(specs.trace(self._inside(spec), code=tests, junit=self._inside(junit) if junit else None))

    async def diff(self, call: Context, old: str, new: str) -> str:
        """Show the requirements added, removed and changed between two specs, and what is now stale."""
        return await self._command(call, "diff", self._inside(old), self._inside(new))

    async def run(
        self,
        call: Context,
        request: str,
        out: str,
        assume: bool = False,
        answers: str | None = None,
        context: str | None = None,
        evidence: str | list[str] | None = None,
    ) -> str:
        """Turn the request file into requirements and a checked design in the folder `out`. It calls a model, and may
        take minutes. If it stops with questions, ask the user, fill in its answers.md and name that as `answers`;
        `assume` records them as assumptions instead. `context` is a YAML file whose `notes` bind the design.
        `evidence` names the source folders and documents of the system that is to be changed, such as `.`."""
        flags: list[str | Path] = ["--assume"] if assume else []
        for flag, path in {"--out": out, "--answers": answers, "--context": context}.items():
            if path is not None:
                flags += [flag, self._inside(path)]
        for path in [evidence] if isinstance(evidence, str) else evidence or ():
            # The reader follows no link in a folder, so one that leads outside does no harm.
            flags += ["--evidence", self._inside(path, with_links=False)]
        return await self._command(call, "run", self._inside(request), *flags, *self.model_flags)

    async def update(self, call: Context, folder: str, request: str | None = None) -> str:
        """Bring an output folder in step with a changed request file, and with edits to its requirements.md. Only what
        is stale is written again. It calls a model."""
        paths = map(self._inside, filter(None, (folder, request)))
        return await self._command(call, "update", *paths, *self.model_flags)

    async def plan(self, call: Context, folder: str) -> str:
        """Write tasks.md in an output folder: ordered tasks that cite their requirements. It calls a model."""
        return await self._command(call, "plan", self._inside(folder), *self.model_flags)

    def read_request(self, request: str, skip: int = 0) -> str:
        """Read a request that run, update or plan is waiting on, by its path. You are the model that answers it. A
        long one comes in pages, and each says how to get the next."""
        with _explained():
            text = read_text(self._open_request(request))
        end = max(skip, 0) + _PAGE_CHARACTERS
        more = f"\n(There is more. Call again with skip={end}.)" if end < len(text) else ""
        return text[max(skip, 0) : end] + more

    def reply(self, request: str, reply: dict[str, Any]) -> str:
        """Answer a request, named by its path, with an object that follows the schema at its end. When each request
        has a reply, repeat the call that was waiting, with the same arguments."""
        path = self._open_request(request).with_suffix(".json")
        write_private(self._resolved(path, path.name), json.dumps(reply, ensure_ascii=False))
        return "Saved. It is checked when you repeat the call that was waiting."

    def _open_request(self, given: str) -> Path:
        path = self._resolved(self.root / given, given)
        if not (path.parent.name.startswith(WAITING) and path.suffix == ".md" and path.is_file()):
            raise ToolError(f"{given} is not a request that is waiting. Repeat run, update or plan for the list.")
        return path

    def _inside(self, given: str, *, with_links: bool = True) -> Path:
        """The files in a folder and those beside a file are read with it, so their links must stay inside too."""
        path = self._resolved(self.root / given, given)
        others = path.rglob("*") if path.is_dir() else (path.with_name(name) for name in _READ_BESIDE)
        if with_links:
            for other in others:
                self._resolved(other, other.relative_to(self.root))
        return path

    def _resolved(self, path: Path, name: str | Path) -> Path:
        if not (real := Path(os.path.realpath(path))).is_relative_to(self.root):
            raise ToolError(f"{name} leads outside the folder that the server was started in. Name a path in it.")
        return real

    async def _command(self, call: Context, *arguments: str | Path) -> str:
        status, said = await run_command(
            arguments, self.root, lambda step, stage: call.report_progress(step, message=stage)
        )
        said = said.replace(f"{self.root}{os.sep}", "").strip()
        if status == 3:
            by_tools = "\nUse read_request and reply for each request, and then repeat this call."
            return said + by_tools if _is_own_model(self.model_flags) else said
        said = said if len(said) <= _MOST_CHARACTERS else f"{said[:_MOST_CHARACTERS]}\n(cut short)"
        if status not in (0, 1):
            raise ToolError(said)
        return said


@contextmanager
def _explained() -> Iterator[None]:
    """The agent is shown the message of no other kind of error."""
    try:
        yield
    except SpecboundError as error:
        raise ToolError(str(error)) from None


def _verdict(report: Report) -> str:
    findings = sorted(report.findings, key=lambda finding: finding.severity)
    head = {
        "passed": report.passed,
        "reviewed": report.reviewed,
        "counts": Counter(finding.code for finding in findings),
        "skipped": [skipped.model_dump() for skipped in report.skipped],
    }
    return _shortened(
        head, "findings", [one.model_dump(exclude={"start", "end"}, exclude_none=True) for one in findings]
    )


def _shortened(head: dict[str, Any], name: str, rows: list[dict[str, Any]]) -> str:
    """JSON with the rows that fit, and the count of the others as `more`."""
    sizes = accumulate(len(json.dumps(row, ensure_ascii=False)) for row in rows)
    shown = rows[: max(1, sum(size <= _MOST_CHARACTERS for size in sizes))]
    return json.dumps(head | {name: shown, "more": len(rows) - len(shown)}, ensure_ascii=False)
