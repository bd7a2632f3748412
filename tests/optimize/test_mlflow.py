import json
import threading
import zipfile
from pathlib import Path

import dspy
import pytest

import specbound
from specbound.program import Pipeline
from specbound.tracking.datasets import records_in
from specbound.tracking.store import open_store, tracking_uri
from tests.optimize.support import CRITERIA, POOR, WRITE, as_jsonl, compile_criteria, exported, pupil

KEY, PAST_INPUT = "sk-never-stored-0123456789", "Wardens can unlock the bell tower."


def test_a_compile_is_logged_without_secrets_and_its_model_predicts(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server.answer = pupil
    lm = dspy.LM("openai/scripted", api_base=server.url, api_key=KEY, model_type="chat", cache=False)
    server.reply("Noted.")
    lm(PAST_INPUT)
    compiled = compile_criteria(server, max_calls=45, settings={"trace": True, "api_key": KEY}, teacher=lm)
    assert all(KEY in seen.headers["authorization"] for seen in server.requests)
    compiled.finalize(PAST_INPUT, settings={"trace": False})
    report, program = compiled.report, exported(compiled, tmp_path)
    with open_store() as client:
        run = client.get_run(report.run_id)
        trials = client.get_metric_history(report.run_id, "trial_score")
        artifacts = Path(client.download_artifacts(report.run_id, "", tmp_path))
        versions = [one.template for one in client.search_prompt_versions(f"specbound.{WRITE}")]
        logged = client.get_logged_model(run.outputs.model_outputs[0].model_id)
        listed_under = client.get_prompt(f"specbound.{WRITE}").tags["_mlflow_experiment_ids"]
    records = records_in(f"datasets:/{run.inputs.dataset_inputs[0].dataset.name}")
    assert (run.info.status, logged.status, logged.source_run_id) == ("FINISHED", "READY", report.run_id)
    assert WRITE in logged.tags["mlflow.linkedPrompts"] == run.data.tags["mlflow.linkedPrompts"]
    assert run.info.run_name == "compile specbound: criteria by criterion_metric"
    assert len(records) == len(CRITERIA) and f",{run.info.experiment_id}," in listed_under
    for uri in (report.model_uri, logged.model_uri):
        assert specbound.load(uri, **server.model)._file == compiled._file
    with pytest.raises(specbound.SpecboundError, match="logged without its text"):
        compile_criteria(server, data=records)
    (wheel,) = [line for line in (artifacts / "model" / "requirements.txt").read_text().split() if "specbound" in line]
    with zipfile.ZipFile(artifacts / "model" / wheel) as packed:
        assert {"specbound/pyfunc.py", "specbound/metrics/data/units.yaml", "pytest_specbound/__init__.py"} <= {
            *packed.namelist()
        }
    assert (run.data.params["optimizer"], run.data.params["data.test"]) == ("fewshot", report.data["test"])
    assert (run.data.metrics["test.gain"], run.data.metrics["calls"]) == (report.test.gain.mean, report.calls)
    assert [one.value for one in sorted(trials, key=lambda one: one.step)] == [one.score for one in report.trials]
    assert len(json.loads((artifacts / "examples.json").read_text())["data"]) == report.dev.n + report.test.n
    before, after = ((artifacts / "prompts" / when / f"{WRITE}.txt").read_text() for when in ("before", "after"))
    assert before != after and {before, after} <= set(versions)
    assert json.loads((artifacts / "model" / "data" / "program.json").read_text()) == program

    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".whl"]
    everything = repr(run) + repr(records) + "".join(path.read_text(encoding="utf-8") for path in files)
    held_out = [row["requirement"] for row in CRITERIA if row["split"] != "train"]
    assert not [text for text in (KEY, PAST_INPUT, "127.0.0.1", *held_out) if text in everything]
    assert not [path for path in files if path.suffix in {".pkl", ".py", ".db"}]

    import mlflow.pyfunc
    import pandas

    monkeypatch.setenv("MLFLOW_TRACKING_URI", tracking_uri())
    model = mlflow.pyfunc.load_model(report.model_uri, model_config=server.model)
    server.requests.clear()
    rows = pandas.DataFrame([{"text": "Clerks export invoices."}, {"text": 7}, {}, {"text": "Buyers rate sellers."}])
    answers = model.predict(rows)
    assert [bool(answer["error"]) for answer in answers] == [False, True, True, False]
    assert answers[3]["result"]["source"] == "Buyers rate sellers."
    assert program["predictors"][WRITE]["demos"][-1]["requirement"] in server.requests[0].prompt
    assert model.predict({"text": "Clerks export invoices.", "context": {"notes": "Urgent."}})[0]["result"]["status"]
    assert model.predict(["Clerks export invoices."])[0]["result"]["status"] == answers[0]["result"]["status"]
    mixed = [{"text": "Clerks export invoices.", "evidence": ["Invoices are PDFs."]}, {"text": "Buyers rate sellers."}]
    assert [answer["error"] for answer in model.predict(mixed)] == [None, None]


@pytest.mark.parametrize("chosen_by", ["store_text", "a dataset"])
def test_each_rows_output_before_and_after_is_logged_redacted_where_text_was_chosen(server, tmp_path, chosen_by):
    private = " Mail <b>ana.lima@example.org</b>; the password is Tr0ub4dor-made-up."
    rows = [row | {"requirement": row["requirement"] + private} for row in CRITERIA]
    data = specbound.store_rows(rows, tmp_path.name) if chosen_by == "a dataset" else rows
    server.answer, settings = pupil, {"trace": True, "store_text": chosen_by == "store_text"}
    compiled = compile_criteria(server, data=data, max_calls=45, settings=settings, out=tmp_path / "rules.v2.json")
    with open_store() as client:
        run = client.get_run(compiled.report.run_id)
        table, page = (
            Path(client.download_artifacts(run.info.run_id, f"examples.{kind}", tmp_path)).read_text()
            for kind in ("json", "html")
        )
    name = run.inputs.dataset_inputs[0].dataset.name
    assert run.info.run_name.startswith("compile rules.v2:") and (name == tmp_path.name) == (chosen_by == "a dataset")
    shown = dict(zip(json.loads(table)["columns"], json.loads(table)["data"][0], strict=True))
    assert "quokka" in shown["baseline_output"] and shown["output"] == compiled.report.rows[0].output
    for logged in (table, page, repr(records_in(f"datasets:/{name}"))):
        assert "[email]" in logged and "ana.lima" not in logged and "Tr0ub4dor" not in logged
    assert "<b>" not in page


def test_the_shipped_rows_are_logged_with_their_text(server, tmp_path):
    server.answer = pupil
    scored = specbound.evaluate(stage="criteria", judge="none", limit=2, settings={"trace": True}, **server.model)
    with open_store() as client:
        table = json.loads(Path(client.download_artifacts(scored.run_id, "examples.json", tmp_path)).read_text())
    assert {"input", "output"} <= set(table["columns"])


@pytest.mark.parametrize("variable", ["MLFLOW_TRACKING_URI", "XDG_DATA_HOME"])
def test_a_store_that_cannot_be_written_costs_only_a_warning(server, tmp_path, monkeypatch, caplog, variable):
    (tmp_path / "file").touch()
    place = tmp_path / "file" / "below"
    monkeypatch.setenv(variable, f"sqlite:///{place}/mlflow.db" if variable.startswith("MLFLOW") else str(place))
    server.answer = pupil
    compiled = compile_criteria(server, max_calls=22, settings={"trace": True})
    assert "the compile is not logged" in caplog.text
    assert compiled.report.run_id is None and exported(compiled, tmp_path)["compiles"][0]["improved"]


@pytest.mark.parametrize("ending", ["hangs", "interrupted"])
def test_the_program_is_saved_before_logging_and_the_replies_go_last(
    cli, server, tmp_path, monkeypatch, caplog, ending
):
    def log(*arguments):
        kept.extend([(tmp_path / "p.json").exists(), any((tmp_path / "data").rglob("*.json"))])
        if ending == "interrupted":
            raise KeyboardInterrupt
        threading.Event().wait()

    kept, server.answer = [], pupil
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url)
    monkeypatch.setattr("specbound.tracking.store._LONGEST_WAIT_SECONDS", 2)
    monkeypatch.setattr("specbound.tracking.runs." + ("experiment_id" if ending == "hangs" else "in_store"), log)
    flags = ["--model", "openai/scripted", "--base-url", server.url, "--data", as_jsonl(tmp_path / "c.jsonl", CRITERIA)]
    done = cli("compile", "--stage", "criteria", "--max-calls", 22, "--out", "p.json", *flags)
    assert kept == [True, True] and done.status == (0 if ending == "hangs" else 130)
    assert ("took over 2 s" in caplog.text) == (ending == "hangs") != any((tmp_path / "data").rglob("*.json"))


def test_a_modules_own_demos_and_the_ids_of_rows_are_logged_redacted(server, tmp_path, caplog):
    module, server.answer = Pipeline(), pupil
    private = "Mail ana.lima@example.org. The password is Tr0ub4dor-made-up."
    module.finalizer.criteria.write.demos = [dspy.Example(POOR, requirement=private)]
    rows = [row | {"id": f"{row['id']} ana.lima@example.org"} for row in CRITERIA]
    compiled = compile_criteria(server, program=module, data=rows, max_calls=30, settings={"trace": True})
    logged = specbound.Program(module=module, **server.model).log()
    for run in (compiled.report.run_id, logged.split("/")[1]):
        (tmp_path / run).mkdir()
        with open_store() as client:
            paths = Path(client.download_artifacts(run, "", tmp_path / run)).rglob("*")
        texts = "".join(path.read_text() for path in paths if path.suffix in (".json", ".txt", ".html"))
        assert "[email]" in texts and "ana.lima" not in texts and "Tr0ub4dor" not in texts
    assert f"replaced in the logged prompts of {WRITE}" in caplog.text
