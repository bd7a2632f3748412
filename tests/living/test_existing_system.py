"""`run --evidence`. The model is scripted, so this shows what is sent, checked and kept, never quality."""

import json

import anyio
import jsonschema
import pytest

import specbound
from tests.living.conftest import REQUEST, replace
from tests.plausible import plausible

CODE = "class Appointment:\n    def cancel(self):\n        self.state = 'withdrawn_by_patient'\n"
KEY = "Xk29vLq8zzTr"
RULE = "No new services."


@pytest.fixture
def repo(tmp_path, server):
    server.answer = plausible
    (tmp_path / "clinic").mkdir()
    (tmp_path / "clinic/models.py").write_text(CODE)
    (tmp_path / "clinic/settings.py").write_text(f'DEBUG = False\nSMS_PASSWORD = "{KEY}"\n')
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0")
    (tmp_path / "brief.md").write_text(REQUEST)
    (tmp_path / "context.yaml").write_text(f"notes: |\n  - {RULE}\n  - The API stays\n    as it is.\n")
    return tmp_path


@pytest.fixture
def command(cli, server, repo):
    def invoke(*arguments):
        server.requests.clear()
        return cli(*arguments, "--no-trace", "--model", "openai/scripted", "--base-url", server.url)

    return invoke


def saved(repo):
    return specbound.Run.model_validate_json((repo / "out/result.json").read_text())


def refs(written):
    return {one.ref for one in written.evidence}


def was_sent(server, words):
    return any(words in seen.prompt for seen in server.requests)


@pytest.mark.parametrize("profile", ["strong", "small"])
def test_the_writer_sees_the_code_and_the_rules_but_no_secret(command, cli, server, repo, profile):
    done = command(
        "run", "brief.md", "--out", "out", "--evidence", ".", "--context", "context.yaml", "--profile", profile
    )

    assert done.status == 0, done
    assert was_sent(server, "[file: clinic/models.py]") and was_sent(
        server, "        self.state = 'withdrawn_by_patient'"
    )
    assert {RULE, "The API stays as it is."} <= set(saved(repo).written.contract.locked_decisions)
    assert not was_sent(server, KEY) and not any(KEY in file.read_text() for file in (repo / "out").iterdir())
    said = [one.message for one in saved(repo).written.report.findings if one.code in ("masked", "evidence-unread")]
    assert said == [
        "A password or key in line 2 of clinic/settings.py was masked.",
        "Not read as evidence. Binary: logo.png.",
    ]
    assert "clinic/settings.py was masked" in done.out
    jsonschema.validate(json.loads((repo / "out/result.json").read_text()), cli("schema", "run").json)


def test_update_plan_and_a_rerun_keep_the_evidence_after_the_code_is_gone(command, server, repo):
    command("run", "brief.md", "--out", "out", "--evidence", ".", "--context", "context.yaml")
    (repo / "clinic/models.py").unlink()
    replace(repo / "brief.md", "24 hours", "48 hours")

    assert command("update", "out", "brief.md").status == 0
    assert "file: clinic/models.py" in refs(saved(repo).written)
    assert saved(repo).written.contract.locked_decisions.count(RULE) == 1
    assert command("plan", "out").status == 0
    assert was_sent(server, "withdrawn_by_patient") and was_sent(server, RULE)
    assert command("run", "brief.md", "--out", "out").status == 0
    assert was_sent(server, "withdrawn_by_patient")
    assert command("run", "brief.md", "--out", "out", "--evidence", ".").status == 0
    assert not was_sent(server, "withdrawn_by_patient")


def test_a_run_that_stops_for_a_person_keeps_the_evidence(command, server, repo):
    (repo / "brief.md").write_text(f"{REQUEST}- Patients must not cancel an appointment.\n")
    done = command("run", "brief.md", "--out", "out", "--evidence", "clinic", "--profile", "small")
    assert (done.status, saved(repo).written) == (1, None)
    assert "settings.py was masked" in done.out

    (repo / "brief.md").write_text(REQUEST)
    assert command("update", "out", "brief.md").status == 0
    assert was_sent(server, "withdrawn_by_patient")


def test_a_design_that_cites_a_missing_file_fails(command, repo):
    command("run", "brief.md", "--out", "out", "--evidence", ".")
    design = (repo / "out/design.md").read_text()
    for path, codes in [("clinic/models.py", []), ("logo.png", []), ("clinic/booking.py", ["unknown-file"])]:
        report = specbound.check(f"{design}\n## Files\n\nSee [file: {path}].\n", against=repo / "out", meaning=False)
        assert [one.code for one in report.errors] == codes


def test_a_wrong_path_costs_no_call(command, server):
    done = command("run", "brief.md", "--out", "out", "--evidence", "clnic")
    assert (done.status, server.requests) == (2, [])
    assert "clnic does not exist" in done.err


@pytest.mark.parametrize("settings", [None, {"harmless": ["another"]}])
def test_a_value_that_the_model_carries_as_harmless_is_not_masked(server, repo, settings):
    model = specbound.lm("openai/scripted", base_url=server.url, settings={"harmless": [KEY]})
    request = f"{REQUEST}- The demo account has the password {KEY}.\n"
    run = specbound.run(request, evidence=repo / "clinic", model=model, settings=settings)
    assert KEY in run.finalized.source
    assert any(KEY in one.snippet for one in run.finalized.evidence)
    assert KEY in specbound.Program(model=model).finalize(request, settings=settings).source


def test_over_mcp_the_evidence_must_lie_in_the_project(server, repo, tmp_path_factory):
    mcp = pytest.importorskip("mcp")
    from specbound.mcp.server import build_server

    outside = tmp_path_factory.mktemp("outside")
    (outside / "notes.md").write_text("Appointments are kept_elsewhere.")
    (repo / "clinic/linked").symlink_to(outside)

    async def call(evidence):
        async with mcp.Client(build_server(repo, ["--model=openai/scripted", f"--base-url={server.url}"])) as client:
            return await client.call_tool("run", {"request": "brief.md", "out": "out", "evidence": evidence})

    for evidence in (str(outside), ["clinic", "clinic/linked"]):
        assert "leads outside" in anyio.run(call, evidence).content[0].text
    assert not anyio.run(call, ".").is_error
    assert was_sent(server, "withdrawn_by_patient") and not was_sent(server, "kept_elsewhere")


@pytest.mark.parametrize("context", [RULE, {"notes": [RULE]}])
def test_a_rule_binds_the_design_of_saved_requirements(server, repo, context):
    finalized = specbound.finalize(REQUEST, **server.model)
    run = specbound.run(finalized, context=context, evidence=repo / "clinic", **server.model)
    assert RULE in run.written.contract.locked_decisions
    assert "file: models.py" in refs(run.written)
    assert (finalized.context.notes, finalized.evidence) == ("", [])
