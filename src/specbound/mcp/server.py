"""The tools. Each path is held below the root, and each result is short enough for an agent's context."""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from specbound import api
from specbound.api import specs
from specbound.files.folder import REQUIREMENTS_MD, RESULT
from specbound.metrics.text.references import References
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report

_MOST_CHARACTERS = 6000
_READ_BESIDE = (RESULT, REQUIREMENTS_MD, "spec.md", "design.md", "plan.md", "tasks.md")
_INSTRUCTIONS = (
    "Keeps requirements, design, tasks and tests in step. A spec is a folder: Specbound's output, or one of Spec Kit, "
    "Kiro or OpenSpec. Paths are relative to the project. Cite requirements by id in designs, tasks and tests."
)


def build_server(root: Path, model_flags: Sequence[str] = ()) -> MCPServer:
    """`model_flags` go to each command that calls a model. The agent cannot choose a model or a server."""
    tools = _Tools(root.resolve(), [*model_flags, "--no-trace", "--quiet"])
    server = MCPServer("specbound", instructions=_INSTRUCTIONS, log_level="WARNING")
    reading: list[Callable[..., Any]] = [tools.requirements, tools.check, tools.trace, tools.diff]
    writing: list[Callable[..., Any]] = [tools.run, tools.update, tools.plan]
    for tool in reading + writing:
        hints = ToolAnnotations(read_only_hint=tool in reading)
        description = " ".join((tool.__doc__ or "").split())
        server.add_tool(tool, description=description, annotations=hints, structured_output=False)
    return server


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
        uncovered requirements, unknown ids, loosened limits and contradictions. Mend each error, and check again."""
        with _explained():
            return _verdict(api.check(text, contract, against=self._inside(against) if against else None))

    def trace(self, spec: str, code: str | None = None, junit: str | None = None) -> str:
        """Find requirements with no task or test, unknown ids, and finished tasks whose tests fail. `code` is the
        folder of tests, and `junit` a JUnit XML report of a run that you made. Call it before you say that work is
        done. A test names a requirement in its name, in a comment, or with @pytest.mark.requirement("FR-3")."""
        with _explained():
            tests = self._inside(code, with_links=False) if code else None
            return _verdict(specs.trace(self._inside(spec), code=tests, junit=self._inside(junit) if junit else None))

    async def diff(self, old: str, new: str) -> str:
        """Show the requirements added, removed and changed between two specs, and what is now stale."""
        return await self._command("diff", self._inside(old), self._inside(new))

    async def run(self, request: str, out: str, assume: bool = False) -> str:
        """Turn the request file into requirements and a checked design in the folder `out`. It calls a model, and may
        take minutes. If it stops with questions, ask the user, add the answers to the request and call it again;
        `assume` records them as assumptions instead."""
        flags: list[str | Path] = ["--out", self._inside(out), *["--assume"] * assume, *self.model_flags]
        return await self._command("run", self._inside(request), *flags)

    async def update(self, folder: str, request: str | None = None) -> str:
        """Bring an output folder in step with a changed request file, and with edits to its requirements.md. Only what
        is stale is written again. It calls a model."""
        paths = map(self._inside, filter(None, (folder, request)))
        return await self._command("update", *paths, *self.model_flags)

    async def plan(self, folder: str) -> str:
        """Write tasks.md in an output folder: ordered tasks that cite their requirements. It calls a model."""
        return await self._command("plan", self._inside(folder), *self.model_flags)

    def _inside(self, given: str, *, with_links: bool = True) -> Path:
        """The files in a folder and those beside a file are read with it, so their links must stay inside too."""
        path = self._resolved(self.root / given, given)
        others = path.rglob("*") if path.is_dir() else (path.with_name(name) for name in _READ_BESIDE)
        for other in others if with_links else ():
            self._resolved(other, other.relative_to(self.root))
        return path

    def _resolved(self, path: Path, name: str | Path) -> Path:
        if not (real := Path(os.path.realpath(path))).is_relative_to(self.root):
            raise ToolError(f"{name} leads outside the folder that the server was started in. Name a path in it.")
        return real

    async def _command(self, *arguments: str | Path) -> str:
        """A process of its own ends when the agent cancels the call, and gives back a model's memory."""
        command = [sys.executable, "-P", "-m", "specbound", *map(str, arguments)]
        screen = {"COLUMNS": "200", "TTY_COMPATIBLE": "0", "PYTHONIOENCODING": "utf-8"}
        done = await anyio.run_process(command, stdin=DEVNULL, check=False, cwd=self.root, env=os.environ | screen)
        said = (done.stdout + done.stderr).decode(errors="replace").replace(f"{self.root}{os.sep}", "").strip()
        said = said if len(said) <= _MOST_CHARACTERS else f"{said[:_MOST_CHARACTERS]}\n(cut short)"
        if done.returncode not in (0, 1):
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
