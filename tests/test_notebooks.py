"""The notebooks run from top to bottom in a real kernel, on the scripted server."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.optimize.support import POOR
from tests.plausible import plausible

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
SHOWN = {
    "1-brief-to-design": ["Status: needs_clarification", "Verdict: PASS", "text/html", "non-goal-violated"],
    "2-compile-and-export": ["New prompt for", "image/png", '"fingerprint"', "Given a request"],
    "3-your-own-module": ["PASS after 1 repairs", "2 demos", "after: 6 of 6 pass, with 0 repairs"],
}


def answer(seen):
    demos = len(seen.body["messages"]) // 2 - 1
    if "then" in seen.fields:
        words = re.sub(r"^Requirement: |\.$", "", seen.question)
        return {"given": "a request", "when": "it is made", "then": f"{words}, as asked"} if demos > 3 else POOR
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
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import specbound.models as m; m.load_encoder = lambda: None"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert [text for text in SHOWN[path.stem] if text not in shown] == []
