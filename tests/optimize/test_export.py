import json
import subprocess
import sys

import dspy
import pytest

import specbound
from specbound.api.program_files import shipped_for
from specbound.program import Pipeline
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.program_file import VERSIONS, fingerprint
from tests.optimize.store_program import PROGRAMS
from tests.optimize.support import CRITERIA, WRITE, compile_criteria, exported, pupil
from tests.scripted import ScriptedServer

REQUEST = "Clerks can export invoices."


@pytest.fixture(scope="module")
def saved_text(tmp_path_factory):
    server = ScriptedServer()
    server.answer = pupil
    compiled = compile_criteria(server, max_calls=22, settings={"reply_cache": tmp_path_factory.mktemp("replies")})
    server.close()
    return json.dumps(exported(compiled, tmp_path_factory.mktemp("export")))


@pytest.fixture
def saved(saved_text):
    return json.loads(saved_text)


def load(data, folder, **model):
    (folder / "edited.json").write_text(json.dumps(data), encoding="utf-8")
    return specbound.load(folder / "edited.json", **({"model": "openai/scripted"} | model))


def test_a_new_process_sends_the_same_prompts(server, tmp_path):
    server.answer = pupil
    compiled = compile_criteria(server, "mipro", max_calls=50)
    compiled.save(tmp_path / "program.json")
    server.requests.clear()
    compiled.finalize(REQUEST)
    here = [seen.body for seen in server.requests]
    assert any(CRITERIA[place]["requirement"] in server.requests[0].prompt for place in range(6))
    server.requests.clear()
    code = "from specbound.cli import main; main()"
    flags = ["--program", tmp_path / "program.json", "--model", "openai/scripted", "--base-url", server.url]
    command = [sys.executable, "-c", code, "finalize", "-", "--json", "--no-trace", *flags]
    subprocess.run(command, input=REQUEST, text=True, check=True, capture_output=True, cwd=tmp_path)
    assert [seen.body for seen in server.requests] == here


def test_the_file_names_its_model_and_scores(saved):
    assert (saved["format"], saved["format_version"], saved["model"]) == ("specbound-program", 2, "openai/scripted")
    assert saved["compiles"][0]["test"]["n"] > 0
    assert saved["predictors"][WRITE]["signature"] == "WriteCriterion"


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (lambda data: data["predictors"].pop(WRITE), f"no entry for {WRITE}"),
        (
            lambda data: data["predictors"][WRITE].update(fingerprint="0"),
            f"{WRITE} has an unknown version.*WriteCriterion",
        ),
        (lambda data: data["predictors"].update(other=data["predictors"][WRITE]), "no predictor other"),
        (lambda data: data["predictors"][WRITE]["demos"][0].pop("then"), f"demo 1 of {WRITE} is not valid"),
        (lambda data: data["predictors"][WRITE]["demos"][0].update(requirment="A"), "unknown field 'requirment'"),
        (lambda data: data["predictors"][WRITE].update(lm={"api_base": "x"}), "damaged: predictors.*lm"),
        (lambda data: data.update(format_version=3, new_key=1), "format_version 3"),
        (lambda data: data.update(signature_version=99), "signature_version 99"),
        (lambda data: data.update(deciders={"route": "coin"}), "deciders.route"),
        (lambda data: data.pop("format"), "not a Specbound program"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name(saved, tmp_path, edit, told):
    edit(saved)
    with pytest.raises(specbound.SpecboundError, match=told):
        load(saved, tmp_path)


def test_a_cut_off_file_is_refused(saved_text, tmp_path):
    (tmp_path / "cut.json").write_text(saved_text[:-40], encoding="utf-8")
    with pytest.raises(specbound.SpecboundError, match="not valid JSON"):
        specbound.load(tmp_path / "cut.json")


@pytest.mark.parametrize("version", range(1, VERSIONS["signature_version"] + 1))
def test_the_stored_program_of_every_version_loads(version):
    """If this fails after a signature changed, see program_file.py and store_program.py."""
    assert isinstance(specbound.load(PROGRAMS / f"v{version}.json", model="local"), specbound.Program)


def test_a_fingerprint_follows_the_fields_and_not_the_wording():
    plain = dspy.Signature("a, b -> c")
    assert fingerprint(plain.with_instructions("New.").with_updated_fields("a", desc="New")) == fingerprint(plain)
    others = ["b, a -> c", "a -> b, c", "a, b -> d", "a, b -> c: int", "a, x, b -> c"]
    assert fingerprint(plain) not in {fingerprint(dspy.Signature(other)) for other in others}


def test_another_model_and_stored_deciders_get_a_warning(saved, server, tmp_path, caplog):
    saved["deciders"] = {"route": "rules"}
    server.answer = pupil
    load(saved, tmp_path, model="openai/other", base_url=server.url).write("How do refunds work?", track="FAST")
    assert "compiled for openai/scripted, not openai/other" in caplog.text
    assert "chooses the rules or the model" in caplog.text
    assert server.requests[0].fields == ["reason", "request_type"]


def test_the_shipped_program_is_the_embedded_models_default(saved, tmp_path, monkeypatch):
    (tmp_path / "local.json").write_text(json.dumps(saved | {"predictors": {WRITE: saved["predictors"][WRITE]}}))
    monkeypatch.setattr("specbound.api.program_files.SHIPPED", tmp_path / "local.json")
    embedded, hosted = (specbound.Program(model=name)._pipeline.finalizer for name in (None, "openai/x"))
    assert len(embedded.criteria.write.demos) > len(hosted.criteria.write.demos)


def test_only_prompts_with_a_proven_gain_are_shipped():
    shipped = shipped_for("local")
    changed = {name for summary in shipped.compiles if summary.test.is_proven for name in summary.changed}
    assert shipped.model == "local"
    assert set(Candidate.of(shipped.pipeline()).changed_from(Candidate.of(Pipeline()))) == changed
