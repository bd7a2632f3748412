"""A design in JSON is kept and revised as one in Markdown is."""

import json

import pytest

from specbound import update
from tests.living.conftest import REQUEST, replace
from tests.plausible import plausible, requirements

SCHEMA = {"type": "object", "properties": {"parts": {"type": "array", "items": {"type": "string"}}}}


def in_json(seen):
    if "document" not in seen.fields:
        return plausible(seen)
    return {"document": {"parts": [f"{words} [{id_}]" for id_, words in requirements(seen)]}}


@pytest.fixture
def folder(cli, server, tmp_path):
    server.answer = in_json
    (tmp_path / "terms.json").write_text(json.dumps({"response_format": "json", "json_schema": SCHEMA}))
    model = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace"]
    assert cli("run", "-", "--out", "out", "--contract", "terms.json", *model, stdin=REQUEST).status == 0
    server.requests.clear()
    return tmp_path / "out"


def test_with_nothing_changed_no_call_is_made(folder, server):
    assert update(folder, **server.model).files == []
    assert not server.requests


def test_a_hand_edit_outlasts_a_changed_request_and_its_secret_goes_no_further(folder, server):
    replace(folder / "design.json", '"parts": [', '"parts": [\n    "Connect with password=Zq8vTr4mPx2",')

    assert update(folder, REQUEST.replace("24 hours", "48 hours"), **server.model).applied

    parts = json.loads((folder / "design.json").read_text())["parts"]
    assert parts[0] == "Connect with password=Zq8vTr4mPx2" and "48 hours" in parts[2]
    assert "Zq8v" not in (folder / "result.json").read_text() + "".join(seen.prompt for seen in server.requests)


def test_a_contract_that_now_asks_for_markdown_gets_a_new_design(folder, server):
    contract = json.loads((folder / "contract.json").read_text())
    (folder / "contract.json").write_text(json.dumps(contract | {"response_format": "markdown", "json_schema": None}))

    assert update(folder, **server.model).applied

    assert '"parts"' not in (folder / "design.md").read_text() and not (folder / "design.json").exists()
