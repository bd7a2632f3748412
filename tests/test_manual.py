"""The Python examples in the manual run, against a scripted server, and print what the page says that they print."""

import re
from pathlib import Path

import pytest

from specbound import models
from specbound.signatures.settings import ModelChoice
from tests.plausible import plausible

ROOT = Path(__file__).parents[1]
# gates.md holds documents to be judged, some of them with code, and has a test of its own.
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if page.name != "gates.md"]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
OWN_TESTS = {"compiling.md", "mlflow.md", "production.md", "tracing.md"}


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name not in OWN_TESTS and "```python" in page.read_text()],
    ids=lambda page: page.name,
)
def test_examples(page, server, monkeypatch, capsys, tmp_path):
    connect = models.connect

    def scripted(choice, settings, **options):
        return connect(choice if choice.model == "none" else ModelChoice(**server.model), settings, **options)

    server.answer = plausible
    monkeypatch.setattr(models, "connect", scripted)
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, printed in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        exec(code, names)
        output = capsys.readouterr().out
        assert output.endswith(printed) if printed else output or "print(" not in code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
