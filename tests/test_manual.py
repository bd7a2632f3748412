"""The manual's examples run, against a scripted server, and print what the page says that they print."""

import re
import shlex
from pathlib import Path

import pytest

from specbound import models
from specbound.cli import main
from specbound.signatures.settings import ModelChoice
from tests.plausible import plausible

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "datasets/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TUTORIALS = sorted(ROOT.glob("docs/tutorials/*.md"))
# gates.md holds documents to be judged, and mlflow.md needs corrected folders and a registry. Each has its own tests.
WITH_EXAMPLES = [
    page
    for page in PAGES
    if page not in TUTORIALS and page.name not in {"gates.md", "mlflow.md"} and "```python" in page.read_text("utf-8")
]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def run_python(server, monkeypatch, capsys, tmp_path):
    """Runs one page's Python blocks in turn, in an empty folder, with the scripted server as every model."""
    connect, names = models.connect, {}

    def scripted(choice, settings, **options):
        return connect(choice if choice.model == "none" else ModelChoice(**server.model), settings, **options)

    def run(code, printed):
        exec(code, names)
        output = capsys.readouterr().out
        assert output.endswith(printed) if printed else output or "print(" not in code

    server.answer = plausible
    monkeypatch.setattr(models, "connect", scripted)
    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name_of)
def test_examples(page, run_python):
    for language, code, printed in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            run_python(code, printed)


@pytest.mark.parametrize("page", TUTORIALS, ids=name_of)
def test_tutorials(page, run_python, monkeypatch):
    monkeypatch.setenv("SPECBOUND_MODEL", "openai/scripted")
    text = page.read_text(encoding="utf-8")
    for language, code, printed in BLOCK.findall(text):
        if language == "jsonl":
            Path(re.search(r"Save these.*? as `(.+?)`", text)[1]).write_text(code, encoding="utf-8")
        elif language == "sh":
            assert main(shlex.split(code.removeprefix("specbound "))) == 0
        else:
            run_python(code, printed)


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    def is_there(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    assert [link for link in links if not is_there(*link)] == []
