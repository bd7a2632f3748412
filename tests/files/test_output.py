import csv
import io
import json

import jsonschema
import pytest
from markdown_it import MarkdownIt

from specbound.files.deliverable import deliverable_files
from specbound.files.folder import OutputFolder
from specbound.files.requirements_csv import requirements_csv
from specbound.files.results import result_files
from specbound.files.saved_folder import SavedResult
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements_object import requirements_schema
from tests.report import samples

DOCUMENTS = {"design.md", "draft.md", "document.md", "document.json"}


@pytest.mark.parametrize(
    ("result", "document"),
    [
        (samples.run(), {"design.md"}),
        (samples.run(passed=False), {"draft.md"}),
        (samples.written(), {"document.md"}),
        (samples.written(text="{}", contract={"response_format": "json"}), {"document.json"}),
        (samples.written(text="", passed=False), set()),
        (samples.finalized(), set()),
    ],
)
def test_only_a_pass_gets_a_document(tmp_path, result, document):
    files = result_files(result)
    assert DOCUMENTS & set(files) == document
    assert {path.name for path in OutputFolder(tmp_path).save(files)} == set(files)


def test_saved_requirements_are_valid_and_the_result_can_be_resumed(tmp_path):
    OutputFolder(tmp_path).save(result_files(samples.run()))
    jsonschema.validate(json.loads((tmp_path / "requirements.json").read_text()), requirements_schema())
    assert SavedResult(tmp_path / "result.json").finalized == samples.finalized()


def test_a_result_of_another_version_is_refused(tmp_path):
    (tmp_path / "result.json").write_text(json.dumps(samples.finalized().model_dump() | {"format_version": 2}))
    with pytest.raises(SpecboundError, match="format_version"):
        SavedResult(tmp_path / "result.json")


def test_markdown_shows_every_item_and_keeps_markup_as_text():
    html = MarkdownIt().render(result_files(samples.finalized(" <b>*x*</b> \x1b[2J"))["requirements.md"])
    assert "Members reserve tools. &lt;b&gt;*x*&lt;/b&gt; \\x1b[2J" in html
    assert "response time at most 2 s" in html
    assert all(words in html for words in ["A free tool can", "The pilot runs", "No payments.", "How long is a loan?"])


@pytest.mark.parametrize("text", ["=1+1", " +1", "-2 days", "@SUM(A1)", "\t=A1", "1.10"])
def test_csv_cells_stay_text(text):
    result = samples.finalized()
    result.items[0].text = text
    rows = list(csv.DictReader(io.StringIO(requirements_csv(result).removeprefix("\ufeff"))))
    assert [row["ID"] for row in rows] == ["FR-1", "NFR-1", "non_goals[0]", "AC-2"]
    assert rows[0]["Requirement"] == f"'{text.strip()}"


def test_a_deliverable_is_unpacked_exactly():
    text = "### src/app.py\n```python\nif a:\n\tb('é *x*')\n```\nThen run:\n```sh\nls\n```\n"
    text += "```toml title=a.toml\nx = 1\n```"
    assert deliverable_files(text) == {
        "deliverable/src/app.py": "if a:\n\tb('é *x*')\n",
        "deliverable/a.toml": "x = 1\n",
    }


@pytest.mark.parametrize(
    "name", ["../up.py", "a/../../up.py", "/abs/up.py", ".git/hooks/x.py", "APP.py", "app.py/b.py"]
)
def test_a_name_that_leaves_the_folder_or_clashes_is_refused(name):
    with pytest.raises(SpecboundError, match="no file was unpacked"):
        deliverable_files(f"```python app.py\na\n```\n```python {name}\nb\n```")
