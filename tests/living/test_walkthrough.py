"""The loop on the manual's page runs, on the scripted model, and prints what the page shows."""

import re
import shlex
from pathlib import Path

from tests.living.conftest import replace
from tests.plausible import plausible

PAGE = Path(__file__).parents[2] / "docs" / "changes.md"


def test_the_loop_runs_as_written(cli, server):
    server.answer = plausible
    model = ["--no-trace", "--model", "openai/scripted", "--base-url", server.url]
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", PAGE.read_text(encoding="utf-8")):
        if kind == "markdown":
            Path("clinic.md").write_text(block, encoding="utf-8")
        elif kind == "diff":
            name, *lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
            replace(Path(name.split()[1]), old, new)
        for command, shown in re.findall(r"(?m)^\$ specbound (.*)\n((?:[^$].*\n)*)", block):
            words = shlex.split(command)
            done = cli(*words, *model * (words[0] in ("run", "plan", "update")))
            assert done.status == 0 and set(shown.splitlines()) <= set(done.out.splitlines()), done
    design, tasks = (Path("clinic", name).read_text(encoding="utf-8") for name in ("design.md", "tasks.md"))
    assert "24 hours" not in design and "export the daily list" in design
    assert "Stale: FR-2" in tasks and "up to 48 hours" in tasks
    assert "**FR-1** (high)" in Path("clinic/requirements.md").read_text(encoding="utf-8")
