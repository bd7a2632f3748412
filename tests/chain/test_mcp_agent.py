"""The agent as the model, through tool calls alone."""

import re
from pathlib import Path

import anyio
import pytest

from tests.agent import reply_to

mcp = pytest.importorskip("mcp")


def with_client(root, work):
    from specbound.mcp.server import build_server

    async def session():
        async with mcp.Client(build_server(root, ["--model=agent"])) as client:
            return await work(client)

    return anyio.run(session)


def test_a_design_is_made_through_tool_calls_with_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("specbound.mcp.server._PAGE_CHARACTERS", 2000)
    monkeypatch.setattr("specbound.mcp.commands._HEARTBEAT_SECONDS", 0.05)
    (tmp_path / "brief.md").write_text("Members can borrow up to 3 tools.\nSearches must answer within 800 ms.\n")
    (tmp_path / "context.yaml").write_text("existing_systems: [The Django catalogue]")
    progress = []

    async def note(step, total, message):
        progress.append(message)

    async def work(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments, progress_callback=note)
            assert not result.is_error, result.content[0].text
            return result.content[0].text

        for _ in range(6):
            said = await call("run", request="brief.md", out="out", assume=True, context="context.yaml")
            if not (waiting := re.findall(r"Request: (.*)", said)):
                return said
            for request in waiting:
                text, more = "", True
                while more:
                    page, more, _ = (await call("read_request", request=request, skip=len(text))).partition(
                        "\n(There is more."
                    )
                    text += page
                await call("reply", request=request, reply=reply_to(text))

    assert "PASS" in with_client(tmp_path, work) and "Django" in (tmp_path / "out/requirements.md").read_text()
    assert {"starting", "extract", "draft"} <= set(progress)


@pytest.mark.parametrize("request_path", ["notes.md", "../.specbound-waiting-run/a.md", ".specbound-waiting-run/b.md"])
def test_only_a_waiting_request_can_be_read_or_answered(tmp_path, request_path):
    for name in ("project/notes.md", ".specbound-waiting-run/a.md"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("Private.")

    async def work(client):
        read = await client.call_tool("read_request", {"request": request_path})
        return read, await client.call_tool("reply", {"request": request_path, "reply": {}})

    assert all(result.is_error for result in with_client(tmp_path / "project", work))
    assert not list(tmp_path.rglob("*.json"))


def test_the_tools_have_the_names_that_the_skill_and_the_manual_give(tmp_path):
    names = [tool.name for tool in with_client(tmp_path, lambda client: client.list_tools()).tools]
    skill, manual = (Path(__file__).parents[2] / name for name in ("src/specbound/SKILL.md", "docs/coding-agent.md"))
    assert all(f"`{name}`" in manual.read_text() for name in names)
    assert all(name in names and f"`{name}`" in skill.read_text() for name in ("read_request", "reply"))
