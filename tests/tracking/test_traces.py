import hashlib
import json
import logging
import re
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
import requests

import specbound
from specbound.tracking.audit import audit_store, codes_in
from specbound.tracking.privacy import redactor
from specbound.tracking.store import experiment_id, open_store, shown_uri, tracking_uri, ui_command
from tests.plausible import edit, plausible
from tests.scripted import Reply

BRIEF = "Members can borrow a zither. Search must answer within 731 ms. No online payments."
PERSONAL = "Members can write to ana.lima@example.org about a zither.\n415-555-0134 is the number that staff must show."
KEY = "tulip-harbour-lantern"
TRACED = {"trace": True}


def only_trace(store):
    (trace,) = store.search_traces(locations=[experiment_id(store)])
    return trace


def test_a_run_is_one_trace_that_both_ids_open(store, server):
    server.answer = plausible
    result = specbound.run(BRIEF, assume=True, settings=TRACED, **server.model)
    trace = store.get_trace(result.finalized.requirements.meta.trace_id)
    assert result.written.provenance.trace_id == trace.info.trace_id == only_trace(store).info.trace_id
    assert trace.info.tags.items() >= {
        ("job", "run"),
        ("outcome", "PASS"),
        ("model", "openai/scripted"),
        ("input_sha256", hashlib.sha256(BRIEF.encode()).hexdigest()),
        ("prompt_version", result.finalized.requirements.meta.prompt_version),
        ("schema_version", "1"),
    }
    assert trace.info.token_usage["input_tokens"] == server.tokens["prompt_tokens"]
    assert len(trace.search_spans(span_type="LLM")) == len(server.requests)
    for name, spend in result.usage.stages.items():
        assert sum(span.get_attribute("prompt_tokens") for span in trace.search_spans(name=name)) == spend.prompt_tokens
    (root,) = trace.search_spans(name="run")
    assert root.outputs["written"]["verdict"] == "PASS"
    assert root.outputs["finalized"]["status"] == result.finalized.status
    assert trace.search_spans(name="validate requirements")[0].outputs["repairs"] == 0


def test_every_attempt_has_its_gate_results(store, server):
    edit = {"section": "Steps", "old": "Page", "new": "Call"}
    said = {"sections": [{"title": "Steps", "text": "Page the wizard."}], "edits": [edit]}
    server.answer = lambda seen: said if said.keys() & {*seen.fields} else plausible(seen)
    contract = {"required_sections": ["Steps"], "forbidden_terms": ["wizard"]}
    written = specbound.write("How do we page?", contract=contract, track="FAST", settings=TRACED, **server.model)
    rulings = sorted(only_trace(store).search_spans(span_type="GUARDRAIL"), key=lambda span: span.start_time_ns)
    assert len(written.attempts) > 1
    assert [[found["code"] for found in span.outputs["report"]["findings"]] for span in rulings] == [
        [found.code for found in attempt.report.findings] for attempt in written.attempts
    ]
    assert "wizard" not in only_trace(store).to_json()
    assessed = {one.name: one.value for one in only_trace(store).info.assessments}
    assert assessed.items() >= {("gates_passed", False), (written.report.errors[0].code, False)}


def test_spans_are_in_the_order_of_time(store, server):
    drafts = iter(["not JSON", {"sections": [{"title": "Steps", "text": "Page the wizard."}]}])

    def answer(seen):
        if "sections" in seen.fields:
            return next(drafts)
        return {"edits": [edit("wizard", "owner")]} if "edits" in seen.fields else plausible(seen)

    server.answer = answer
    contract = {"required_sections": ["Steps"], "forbidden_terms": ["wizard"]}
    written = specbound.write("How do we page?", contract=contract, settings=TRACED, **server.model)
    root, *spans = only_trace(store).data.spans
    steps = sorted((span for span in spans if span.parent_id == root.span_id), key=lambda span: span.start_time_ns)
    names = [span.name for span in steps]
    assert all(one.end_time_ns <= following.start_time_ns for one, following in pairwise(steps))
    assert [name for name in names if "gates" in name] == [f"gates: {one.step}" for one in written.attempts]
    assert len(written.attempts) > 1 and not any("gates" in one and "gates" in two for one, two in pairwise(names))


def test_by_default_no_word_or_figure_of_the_input_reaches_the_database(store, server):
    server.answer = plausible
    specbound.run(BRIEF.replace("zither", "theremin"), assume=True, settings=TRACED, **server.model)
    contract = {"glossary": {"theremin": "an instrument"}, "required_sections": ["Theremin care"]}
    evidence = [{"snippet": "A theremin has two aerials.", "ref": "theremin.md", "source": "theremin"}]
    specbound.write("What is a theremin?", contract=contract, evidence=evidence, settings=TRACED, **server.model)
    assert b"theremin" not in Path(tracking_uri().removeprefix("sqlite:///")).read_bytes().lower()
    (run,) = store.search_traces(locations=[experiment_id(store)], filter_string="tags.job = 'run'")
    assert not re.search(r"\b731\.0|731 ms", run.to_json())


def test_stored_text_has_no_personal_data_or_keys(store, server):
    server.answer = plausible
    text = f"{PERSONAL} Staff can sign in with {KEY}. The admin password is Tr0ub4dor-made-up."
    result = specbound.finalize(text, settings=TRACED | {"store_text": True, "api_key": KEY}, **server.model)
    stored = only_trace(store).to_json()
    assert "zither" in stored and "[email]" in stored and "[phone]" in stored
    assert not [value for value in ("ana.lima", "555-0134", KEY, "Tr0ub4dor") if value in stored]
    assert "zither" in only_trace(store).search_spans(span_type="LLM")[0].outputs["reply"]
    assert result.source.startswith(PERSONAL)


@pytest.mark.parametrize(
    ("found_in", "text", "shown"),
    [
        ("She was born on 4 May 1980.", "Since 4 May\n1980.", "Since [date_of_birth]."),
        ("", json.dumps("Staff:\n415-555-0134"), '"Staff:\\n[phone]"'),
        ("", "-----BEGIN PRIVATE KEY-----\nMIIabc\n-----END PRIVATE KEY----- next", "[secret] next"),
        ("", "Nothing to hide.", "Nothing to hide."),
    ],
)
def test_redaction(found_in, text, shown):
    assert redactor([found_in, text], ["none"])(text) == shown


def test_a_job_that_raises_is_traced(store, server):
    server.answer = lambda seen: Reply("cannot handle zither", status=500)
    with pytest.raises(specbound.SpecboundError, match="zither"):
        specbound.finalize(BRIEF, settings=TRACED, **server.model)
    trace = only_trace(store)
    assert (trace.info.state, trace.info.tags["outcome"]) == ("ERROR", "error")
    assert [span.status.description for span in trace.search_spans(span_type="LLM")] == ["LMServerError"] * 3
    assert "zither" not in trace.to_json()


def test_each_roles_spend_survives_the_wire_to_a_tracking_server(store, server):
    server.answer = plausible
    result = specbound.run(BRIEF, assume=True, council=True, settings=TRACED, **server.model)
    sent = only_trace(store).info.to_proto()
    assert codes_in(sent.trace_metadata).usage == result.usage and "critic" in result.usage.stages
    assert "zither" not in only_trace(store).to_json()


def test_a_changed_prompt_shows_in_the_trace(store, server):
    server.answer = plausible
    programs = [specbound.Program(settings=TRACED, **server.model) for _ in range(3)]
    predictor = programs[2]._pipeline.predictors()[0]
    predictor.signature = predictor.signature.with_instructions("Be brief.")
    ids = [program.finalize(BRIEF).requirements.meta.trace_id for program in programs]
    first, same, changed = (store.get_trace(id_).info.tags["prompts_sha256"] for id_ in ids)
    assert first == same != changed


def test_the_library_traces_only_when_asked(store, server):
    server.answer = plausible
    assert specbound.finalize(BRIEF, **server.model).requirements.meta.trace_id is None
    assert not store.search_traces(locations=[experiment_id(store)])


@pytest.mark.parametrize("fault", ["under a file", "not a database", "a folder", "server down"])
def test_a_broken_store_warns_once_and_keeps_the_result(store, server, fault, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").write_text("This is not a database. " * 20)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        uris = {
            "under a file": f"sqlite:///{tmp_path}/file/mlflow.db",
            "not a database": f"sqlite:///{tmp_path}/file",
            "a folder": f"sqlite:///{tmp_path}",
            "server down": f"http://ana:{KEY}@127.0.0.1:{unheard.getsockname()[1]}",
        }
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uris[fault])
        server.answer = plausible
        results = [specbound.finalize(BRIEF, settings=TRACED, **server.model) for _ in range(2)]
    assert [(one.status, one.requirements.meta.trace_id) for one in results] == [("ok", None)] * 2
    (warning,) = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
    assert "not traced" in warning and shown_uri() in warning and "\n" not in warning
    assert KEY not in warning + ui_command()


def test_a_command_ends_without_loading_mlflow_and_its_trace_arrives(store, tmp_path):
    code = "import sys; from specbound.cli import main; main(); assert 'mlflow' not in sys.modules"
    command = [sys.executable, "-c", code, "finalize", "-", "--model", "none", "--json"]
    done = subprocess.run(command, input=BRIEF, text=True, capture_output=True, check=True, cwd=tmp_path)
    assert audit_store(5).jobs == 1
    assert only_trace(store).info.trace_id == json.loads(done.stdout)["requirements"]["meta"]["trace_id"]


def test_a_certificate_that_only_mlflow_knows_is_no_outage(monkeypatch):
    def refuse(url, **options):
        raise requests.exceptions.SSLError

    monkeypatch.setattr(requests, "get", refuse)
    with open_store("https://127.0.0.1:1") as client:
        assert client.tracking_uri == "https://127.0.0.1:1"
