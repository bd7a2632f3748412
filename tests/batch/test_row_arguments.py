import json
from pathlib import Path

from tests.cli.conftest import cli  # noqa: F401
from tests.plausible import plausible


def test_a_row_gives_run_its_evidence_as_text_and_never_as_a_path(cli, server):  # noqa: F811
    server.answer = plausible
    Path("private.md").write_text("Loans are in the quokka table.")
    evidence = ["Tool loans are kept in PostgreSQL.", "private.md"]
    row = {"id": 1, "text": "Members can borrow up to 3 tools.", "assume": True, "evidence": evidence}
    Path("in.jsonl").write_text(json.dumps(row))
    model = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace"]
    assert cli("batch", "in.jsonl", "--out", "out.jsonl", "--job", "run", *model).status == 0
    prompts = "".join(seen.prompt for seen in server.requests)
    assert "kept in PostgreSQL" in prompts and "quokka" not in prompts
