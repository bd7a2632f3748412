"""A secret that comes in reaches no prompt, file, cache or trace."""

import json
import re
from pathlib import Path

import dspy
import pytest

import specbound
from tests.plausible import plausible

PASSWORD, CARD = "Tr0ub4dor-made-up", "4111 1111 1111 1111"
BRIEF = (
    "Members must be able to reserve a tool online.\n"
    f"Orders must be stored in postgres://app:{PASSWORD}@db.example/shop.\n"
    f"Staff must be able to refund the card {CARD}.\n"
)


def leaks(server, *folders, secrets=(PASSWORD, CARD)):
    places = {f"request {number}": seen.prompt.encode() for number, seen in enumerate(server.requests)}
    places |= {str(path): path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
    assert server.requests and all(any(folder.iterdir()) for folder in folders)
    return [place for place, data in places.items() if any(secret.encode() in data for secret in secrets)]


def masked(findings):
    return [finding for finding in findings if finding["code"] == "masked"]


def test_a_request_and_its_context_are_masked_and_findings_say_where(job, server):
    Path("brief.md").write_text(BRIEF)
    Path("context.yaml").write_text(f"notes: Staging also takes {PASSWORD}\n")
    Path("settings.yaml").write_text("reply_cache: replies\n")
    done = job("run", "brief.md", "--assume", "--context", "context.yaml", "--settings", "settings.yaml", "--json")

    assert (done.status, leaks(server, Path("out"), Path("replies"))) == (0, [])
    assert PASSWORD not in done.out + done.err
    in_context, *findings = masked(done.json["finalized"]["findings"])
    assert "in the context was masked" in in_context["message"]
    assert [(BRIEF[one["start"] : one["end"]], one["line"]) for one in findings] == [(PASSWORD, 2), (CARD, 3)]


def test_the_terminal_says_that_something_was_masked(job):
    Path("brief.md").write_text(BRIEF)
    assert "A password or key in line 2 was masked" in job("finalize", "brief.md").out


def test_evidence_that_no_one_cites_is_masked_too(job, server):
    Path("docs").mkdir()
    Path("docs/loans.md").write_text("A loan closes when the tool is scanned.")
    Path("docs/servers.md").write_text(f"The backup password is {PASSWORD}.")
    done = job("write", "How do I close a loan?", "--evidence", "docs", "--out", "out", "--json")

    assert leaks(server, Path("out")) == []
    assert "[2]" in masked(done.json["report"]["findings"])[0]["message"]


def test_an_answer_typed_on_the_terminal_is_masked(job, server):
    Path("brief.md").write_text("Logs must be kept for at least 90 days.\nLogs must be kept for at most 30 days.\n")
    job("run", "brief.md", stdin=f"Keep logs for 90 days, with the password {PASSWORD}\n", terminal=True)
    assert leaks(server, Path("out")) == []
    assert "with the password" in json.loads(Path("out/brief/result.json").read_text())["finalized"]["source"]


def test_a_retriever_a_contract_and_a_policy_pass_on_no_secret(server):
    server.answer, asked = plausible, []
    result = specbound.write(
        f"How do I change the password {PASSWORD}?",
        contract={"locked_decisions": [f"Refunds go to {CARD}"]},
        evidence=lambda request: asked.append(request) or [f"Type {PASSWORD} at the prompt."],
        settings={"policy": [f"the card {CARD}"]},
        **server.model,
    )
    assert leaks(server) == []
    assert not any(secret in result.model_dump_json() + asked[0] for secret in (PASSWORD, CARD))


def test_a_trace_that_stores_text_holds_no_secret(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    server.answer = plausible
    result = specbound.finalize(BRIEF, settings={"trace": True, "store_text": True}, **server.model)
    assert (bool(result.requirements.meta.trace_id), leaks(server, tmp_path)) == (True, [])
    assert (tmp_path / "specbound").stat().st_mode & 0o777 == 0o700


def test_a_secret_in_a_result_that_was_stored_unmasked_goes_no_further(server):
    server.answer = plausible
    stored = specbound.finalize(BRIEF, **server.model).model_dump_json().replace("▮" * len(PASSWORD), PASSWORD)
    again = specbound.run(BRIEF, previous=json.loads(stored), assume=True, **server.model)
    assert (PASSWORD in stored, PASSWORD in again.model_dump_json(), leaks(server)) == (True, False, [])


@pytest.mark.parametrize(("module", "argument"), [("Finalizer", "text"), ("Writer", "request"), ("Pipeline", "text")])
def test_the_modules_mask_under_a_plain_dspy_configure(server, module, argument):
    from specbound import program

    server.answer = plausible
    with dspy.context(lm=specbound.lm(**server.model)):
        prediction = getattr(program, module)()(**{argument: BRIEF})
    assert (leaks(server), PASSWORD in repr(prediction)) == ([], False)


def test_the_commands_on_a_written_spec_pass_on_no_secret(job, cli, server):
    job("run", "brief.md")
    page = Path("out/brief/requirements.md")
    page.write_text(page.read_text().replace("a tool online", f"a tool with the password {PASSWORD}"))
    Path("new.md").write_text(BRIEF)
    shown = [
        cli("diff", "brief.md", "new.md", "--json"),
        cli("trace", "out/brief", "--json"),
        cli("export", "new.md", "--to", "kiro", "--out", "out/kiro"),
        job("update", "out/brief", "--json"),
        cli("export", "out/brief", "--to", "speckit", "--out", "out/speckit"),
    ]
    assert [done.err for done in shown if done.status == 2] == []
    assert [number for number, done in enumerate(shown) if PASSWORD in done.out or CARD in done.out] == []
    # The user's own edit stays as they wrote it, in the file and in its earlier copy.
    assert [Path(place).name for place in leaks(server, Path("out"))] == ["requirements.md"] * 2


def test_a_batch_passes_on_no_secret(job, server):
    rows = [{"id": 1, "text": BRIEF}, {"id": 2, "text": BRIEF, "answers": {f"password={PASSWORD}": "1"}}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert job("batch", "rows.jsonl", "--out", "out/rows.jsonl", "--json").json["outcomes"]["error"] == 1
    assert leaks(server, Path("out")) == []


def test_no_message_or_page_sends_users_to_an_index_for_specbound():
    root = Path(__file__).parents[2]
    paths = [root / "README.md", *root.glob("docs/**/*.md")]
    paths += [path for folder in ("src", "program", "metrics") for path in (root / folder).rglob("*.py")]
    assert [path for path in paths if re.search(r"pip install [\"']?specbound(?![-_/])", path.read_text())] == []
