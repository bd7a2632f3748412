import json

from specbound.cli import main
from specbound.signatures.usage import Spend, Usage
from specbound.tracking.audit import AttemptCodes, JobCodes, audit_store, summed
from tests.plausible import edit, plausible, sections


def digest(outcome, *attempts, **stages):
    usage = Usage()
    for name, spend in stages.items():
        usage.record(name, spend)
    steps = [AttemptCodes(step=step, errors=errors) for step, *errors in attempts]
    return JobCodes(outcome=outcome, findings=[], attempts=steps, usage=usage)


def test_gates_repairs_and_roles_are_summed():
    spend = Spend(calls=1, prompt_tokens=10, completion_tokens=5, cost=0.25)
    found = summed(
        [
            digest("PASS", ["draft", "greeting", "secret"], ["fix by code", "secret"], ["rewrite 1"], critic=spend),
            digest("FAIL", ["draft", "secret"], ["rewrite 1", "secret"], ["rewrite 2", "bad-reply"], critic=spend),
        ]
    ).model_dump()
    assert next(iter(found["gates"].items())) == ("secret", {"jobs": 2, "to_the_end": 1})
    assert found["repairs"] == {
        "fix by code": {"greeting": {"tried": 1, "mended": 1}, "secret": {"tried": 1, "mended": 0}},
        "rewrite": {"secret": {"tried": 3, "mended": 1}},
    }
    assert found["usage"]["stages"]["critic"] == {"calls": 2, "prompt_tokens": 20, "completion_tokens": 10, "cost": 0.5}


def test_the_command_reads_what_other_commands_traced(store, server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("specbound.tracking.audit._PAGE", 2)
    drafts = iter(["1. Page the wizard.", *["1. Page the owner."] * 2])

    def answer(seen):
        if "sections" in seen.fields:
            return {"sections": sections(seen, next(drafts))}
        return {"edits": [edit("wizard", "owner")]} if "edits" in seen.fields else plausible(seen)

    server.answer = answer
    (tmp_path / "terms.yaml").write_text("required_sections: [Steps]\nforbidden_terms: [wizard]")
    model = ["--model", "openai/scripted", "--base-url", server.url, "--json"]
    for _ in range(3):
        assert main(["write", "How do we page?", "--contract", "terms.yaml", "--track", "FAST", *model]) == 0
    capsys.readouterr()
    assert main(["audit", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["outcomes"] == {"PASS": 3}
    assert found["gates"] == {"forbidden-term": {"jobs": 1, "to_the_end": 0}}
    assert found["usage"]["calls"] == len(server.requests)
    assert (audit_store(2).jobs, audit_store(2).gates) == (2, {})
    assert main(["audit"]) == 0
    shown = capsys.readouterr()
    assert "forbidden-term" in shown.out and "mlflow ui --backend-store-uri" in shown.err
    assert [path.name for path in tmp_path.iterdir()] == ["terms.yaml"]


def test_an_audit_of_nothing_makes_no_store(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/none.db")
    assert main(["audit"]) == 0
    assert "no traces" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())
