"""The notebooks run from top to bottom in a real kernel, on the scripted server."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import specbound
from tests.plausible import passages, plausible, sections

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
_FACTS = r"(\w+) unavailable: (\d+).*Cause: ([^']+)'.*agreed to ([^']+)'"
SHOWN = {
    "1-brief-to-design": [
        "Status: needs_clarification",
        "Verdict: PASS",
        "text/html",
        "non-goal-violated",
        "such as a ladder",
        "<table",
    ],
    "2-compile-and-export": [
        "Stage write, fewshot",
        "+ Demo: Write the postmortem",
        "was down for 30",
        "image/png",
        "Verdict: PASS",
    ],
    "3-your-own-module": ["PASS after 1 repairs", "System message", "2 demos", "after: 4 of 4 pass, with 0 repairs"],
}


def answer(seen):
    demos = len(seen.body["messages"]) // 2 - 1
    if "sections" in seen.fields and "was down for" in seen.prompt:
        service, minutes, cause, action = re.search(_FACTS, str(passages(seen))).groups()
        happened = f"{service} was down for {minutes} minutes [1]. This was because {cause} [2]."
        return {"sections": sections(seen, what_happened=happened, follow_up=f"We will {action} [3].")}
    if "notice" in seen.fields:
        return {"notice": "We will post an update soon." if demos else "There is an outage."}
    return {"repaired": "We will post an update soon."} if "repaired" in seen.fields else plausible(seen)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs(path, server, tmp_path, monkeypatch):
    server.answer = answer
    monkeypatch.setenv("SPECBOUND_MODEL", server.model["model"])
    monkeypatch.setenv("NOTEBOOK_BASE_URL", server.url)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert [text for text in SHOWN[path.stem] if text not in shown] == []


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_uses_only_public_names(path):
    code = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code")
    assert set(re.findall(r"\bspecbound\.(\w+)", code)) <= {*specbound.__all__, "metrics"}
