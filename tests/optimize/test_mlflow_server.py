"""The whole way on a real tracking server, from corrections or a team's own type to a load by alias elsewhere."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from tests.living.conftest import replace
from tests.optimize.support import POSTMORTEM, SECTIONS, pupil
from tests.optimize.test_own_module import thoughtful

ROOT = Path(__file__).parents[2]
# MLflow's fluent calls change the whole process, so the team and the service each have their own.
TEAM = """
import json, sys, dspy, mlflow, specbound
from specbound.metrics import gate_scorer
from tests.optimize.support import POSTMORTEM, blameless

uri, model = sys.argv[1], json.loads(sys.argv[2])
mlflow.set_tracking_uri(uri)
experiment, client = mlflow.set_experiment("postmortems").experiment_id, mlflow.MlflowClient()
own = {"document_types": {"POSTMORTEM": POSTMORTEM}, "gates": [blameless]}
asked = {"contract": {"request_type": "POSTMORTEM"}}
rows = [
    dspy.Example(request=f"Why did {part} stop?", evidence=[f"The {part} ran out of disk."], split=split, **asked)
    for part, split in [("search", "train"), ("billing", "dev"), ("mail", "test")]
]
with mlflow.start_run() as parent:
    compiled = specbound.compile(stage="write", data=rows, max_calls=30, settings=own, **model)
    scored = specbound.evaluate(compiled, data=rows)
    assert mlflow.active_run().info.run_id == parent.info.run_id
for run in map(client.get_run, (compiled.report.run_id, scored.run_id)):
    assert (run.info.experiment_id, run.data.tags["mlflow.parentRunId"]) == (experiment, parent.info.run_id)
    assert run.info.status == "FINISHED" and run.info.end_time
assert run.data.metrics["score"] == scored.score.mean
version = mlflow.register_model(compiled.report.model_uri, "postmortem").version
client.set_registered_model_alias("postmortem", "live", version)

with mlflow.start_span("handle") as span:
    written = compiled.write("Why?", evidence=["A careless change."], settings={"trace": True}, **asked)
mlflow.flush_trace_async_logging()
trace = client.get_trace(written.provenance.trace_id)
assert trace.search_spans(name="write")[0].parent_id == span.span_id
assert {one.name for one in trace.info.assessments if one.value is False} >= {"gates_passed", "blameless"}

answers = [{"inputs": {"request": "Why?"}, "outputs": text} for text in ("A careless change.", "A full disk.")]
metrics = mlflow.genai.evaluate(answers, scorers=[gate_scorer(gates=[blameless])]).metrics
assert metrics["gates_passed/mean"] == 0.5, metrics
"""
SERVICE = """
import json, sys, mlflow, specbound
from tests.optimize.support import blameless

model, uri = json.loads(sys.argv[2]), "models:/postmortem@live"
rows = [
    {"request": "Why did it stop?", "evidence": [cause], "contract": {"request_type": "POSTMORTEM"}}
    for cause in ("The disk filled up.", "A careless change filled the disk.")
]
for bad, told in ((uri, "needs the gate blameless"), ("models:/postmortem@next", "is no Specbound program")):
    try:
        sys.exit(specbound.load(bad, **model))
    except specbound.SpecboundError as error:
        assert told in str(error), error
program = specbound.load(uri, settings={"gates": [blameless], "max_calls": 4}, **model)
results = [program.write(**row).model_dump(mode="json") for row in rows]
config = model | {"job": "write", "gates": ["tests.optimize.support:blameless"], "max_calls": 4}
served = mlflow.pyfunc.load_model(uri, model_config=config)
results += [answer["result"] for answer in served.predict(rows, params={"max_calls": 99})]
print(json.dumps([*results, served.predict(rows[:1], params={"max_calls": 0})[0]["result"]]))
"""
CORRECTING = """
import json, sys, dspy, mlflow, specbound
from specbound.metrics import requirements_metric

model, folders = json.loads(sys.argv[2]), sys.argv[3]
mlflow.set_tracking_uri(sys.argv[1])
mlflow.set_experiment("requests")
traced = specbound.finalize("Pilots log each flight.", settings={"trace": True, "store_text": True}, **model)
reader = mlflow.entities.AssessmentSource("HUMAN", "reader")
mlflow.log_feedback(trace_id=traced.requirements.meta.trace_id, name="good", value=True, source=reader)
dataset = specbound.store_rows(specbound.corrections(folders, traces=True), "corrections")

module = specbound.Program(**model).module.finalizer
module.extractor.extract = dspy.ChainOfThought(module.extractor.extract.signature)
rows = [dspy.Example(one.inputs | one.expectations).with_inputs("text") for one in dataset.to_df().itertuples()]
def likeness(gold, pred, trace=None):
    return True if trace else requirements_metric(gold, pred, judge="none").score
optimizer = dspy.BootstrapFewShot(likeness, max_bootstrapped_demos=2)
with dspy.context(lm=specbound.lm(**model)):
    learnt = specbound.Program(module=optimizer.compile(module, trainset=rows), **model)
compiled = specbound.compile(program=module, data=dataset, optimizer=optimizer, **model)
assert mlflow.get_run(compiled.report.run_id).inputs.dataset_inputs[0].dataset.name == "corrections"
assert len(compiled.report.trials) > 1
for alias, uri in (("compiled", compiled.report.model_uri), ("live", learnt.log())):
    version = mlflow.register_model(uri, "requests").version
    mlflow.MlflowClient().set_registered_model_alias("requests", alias, version)
learnt.finalize("Guests can book a room.")
print(len(rows))
"""
LOADING = """
import json, sys, specbound

model = json.loads(sys.argv[2])
compiled = specbound.load("models:/requests@compiled", **model)
assert "reasoning" in compiled.module.finalizer.extractor.extract.signature.fields
specbound.load("models:/requests@live", **model).finalize("Guests can book a room.")
"""


@pytest.fixture(scope="module")
def tracking_server(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("mlflow")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "mlflow", "server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_DISABLE_TELEMETRY": "true"}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"http://127.0.0.1:{port}/health", timeout=120)
                    break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture
def run(server, tracking_server):
    """Runs a script in a new process, and gives what it printed."""

    def in_a_process(script, *arguments, **variables):
        command = [sys.executable, "-c", script, tracking_server, json.dumps(server.model), *arguments]
        done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return in_a_process


def test_from_edited_folders_to_an_alias_in_a_new_process(server, tracking_server, run, cli, tmp_path):
    server.answer = thoughtful
    things = ["invoice", "payslip", "roster", "ledger", "receipt", "permit", "survey", "refund", "manifest", "quote"]
    for thing in things:
        brief = f"Clerks can export each {thing}. Auditors can read each {thing}."
        cli("finalize", "-", "--model", "none", "--no-trace", "--out", f"out/{thing}", stdin=brief)
        if thing != "quote":
            replace(tmp_path / "out" / thing / "requirements.md", "Clerks can export", "Clerks can download")
    assert run(CORRECTING, tmp_path / "out").split()[-1] == "10"
    before_saving = server.requests[-1]
    assert before_saving.fields[0] == "reasoning" and "Auditors can read" in before_saving.prompt
    server.requests.clear()
    run(LOADING, MLFLOW_TRACKING_URI=tracking_server)
    assert [seen.body for seen in server.requests] == [before_saving.body]


def test_from_a_teams_own_type_to_an_alias_in_a_service(server, tracking_server, run):
    server.answer = pupil
    run(TEAM)
    assert any(POSTMORTEM["guidance"]["Why"] in seen.prompt for seen in server.requests)
    results = json.loads(run(SERVICE, MLFLOW_TRACKING_URI=tracking_server).splitlines()[-1])
    assert [result["verdict"] for result in results] == ["PASS", "FAIL", "PASS", "FAIL", "FAIL"]
    assert all(result["contract"]["required_sections"] == SECTIONS for result in results)
    assert all("blameless" in str(result["report"]) for result in results[1::2])
    assert max(result["usage"]["calls"] for result in results) <= 4 and results[-1]["usage"]["calls"] == 0
