import json
import os
import sys

import anyio
import pytest

from tests.chain.conftest import KIRO, write
from tests.plausible import plausible

mcp = pytest.importorskip("mcp")
BRIEF = "# Village tool library\n\nMembers can borrow up to 3 tools.\nSearches must answer within 800 ms.\n"


def call(root, tool, **arguments):
    from specbound.mcp.server import build_server

    async def ask():
        async with mcp.Client(build_server(root, ["--model=none"])) as client:
            return await client.call_tool(tool, arguments)

    result = anyio.run(ask)
    return result.is_error, result.content[0].text


def test_a_client_lists_the_tools_and_calls_each(tmp_path, server):
    server.answer = plausible
    write(tmp_path, {"brief.md": BRIEF, "next.md": BRIEF.replace("3 tools", "5 tools")})
    flags = ["--model", server.model["model"], "--base-url", server.model["base_url"]]
    command = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "specbound", "mcp", *flags], cwd=tmp_path, env=dict(os.environ)
    )
    calls = {
        "run": {"request": "brief.md", "out": "out", "assume": True},
        "plan": {"folder": "out"},
        "trace": {"spec": "out"},
        "diff": {"old": "out", "new": "next.md"},
        "update": {"folder": "out", "request": "next.md"},
        "requirements": {"spec": "out", "ids": ["FR-1"]},
        "check": {"text": "# Plan\n\nSoon.", "contract": {"required_sections": ["Risks"]}},
    }

    async def session():
        async with mcp.Client(command) as client:
            tools = (await client.list_tools()).tools
            return tools, {name: await client.call_tool(name, arguments) for name, arguments in calls.items()}

    tools, results = anyio.run(session)
    said = {name: result.content[0].text for name, result in results.items()}
    assert {tool.name for tool in tools} == calls.keys()
    assert sum(len(tool.model_dump_json()) for tool in tools) < 8000
    assert [said[name] for name, result in results.items() if result.is_error] == []
    assert "PASS" in said["run"] and (tmp_path / "out/tasks.md").is_file()
    assert json.loads(said["trace"])["passed"]
    assert "5 tools" in said["diff"] and "5 tools" in json.loads(said["requirements"])["requirements"][0]["text"]
    assert json.loads(said["check"])["counts"] == {"missing-section": 1}


def test_a_design_is_checked_against_a_spec(kiro, tmp_path):
    _, said = call(tmp_path, "check", text=KIRO["design.md"].replace("5 MB", "50 MB"), against=".kiro/specs/library")
    assert not json.loads(said)["passed"] and "50 MB" in said


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("requirements", {"spec": "../out"}),
        ("requirements", {"spec": "linked"}),
        ("trace", {"spec": "holding"}),
        ("check", {"text": "A design.", "against": "../out"}),
        ("run", {"request": "brief.md", "out": "../new"}),
        ("diff", {"old": "brief.md", "new": "../out"}),
    ],
)
def test_nothing_outside_the_root_is_reached(ours, tmp_path, tool, arguments):
    root = write(tmp_path / "project", {"brief.md": BRIEF, "holding/requirements.md": KIRO["requirements.md"]})
    (root / "linked").symlink_to(ours)
    (root / "holding/tasks.md").symlink_to(ours / "tasks.md")
    is_error, said = call(root, tool, **arguments)
    assert is_error and "leads outside" in said
    assert not (tmp_path / "new").exists()


def test_a_link_beside_a_named_file_is_not_followed(ours, tmp_path):
    root = write(tmp_path / "project", {"spec/requirements.md": KIRO["requirements.md"]})
    (root / "spec/tasks.md").symlink_to(ours / "tasks.md")
    assert "leads outside" in call(root, "trace", spec="spec/requirements.md")[1]


@pytest.mark.parametrize(
    ("tool", "arguments"), [("trace", {"spec": "absent"}), ("diff", {"old": "absent", "new": "b"})]
)
def test_bad_input_is_explained(tmp_path, tool, arguments):
    is_error, said = call(tmp_path, tool, **arguments)
    assert is_error and "absent" in said


def test_a_long_list_comes_in_pages(tmp_path):
    write(
        tmp_path, {"brief.md": "".join(f"- FR-{n}: Staff must be able to print report {n}.\n" for n in range(1, 101))}
    )
    first = json.loads(said := call(tmp_path, "requirements", spec="brief.md")[1])
    shown = len(first["requirements"])
    assert len(said) < 7000 and first["more"] == 100 - shown > 0
    second = json.loads(call(tmp_path, "requirements", spec="brief.md", skip=shown)[1])
    assert second["requirements"][0]["id"] == f"FR-{shown + 1}"
