"""One program inside someone else's process."""

import asyncio
import gc
import logging
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import dspy
import pytest

import specbound
from specbound.program.runtime import job_budget, sending
from tests.plausible import plausible
from tests.scripted import Reply

BRIEF = "Members can borrow a tool. Search must answer within 200 ms."


@pytest.fixture
def program(server):
    server.answer = plausible
    return specbound.Program(**server.model)


@pytest.fixture
def pauses(monkeypatch):
    """The waits that the meter asks for, without waiting."""
    asked = []

    def pause(self, seconds):
        self.stop_if_due(seconds)
        asked.append(seconds)

    monkeypatch.setattr(job_budget.JobBudget, "pause", pause)
    return asked


@pytest.fixture
def stalled(server):
    """Holds every reply until the test is over. The event is set once a request has arrived."""
    arrived, over = threading.Event(), threading.Event()
    server.answer = lambda seen: (arrived.set(), over.wait(60), plausible(seen))[-1]
    yield arrived
    over.set()


def test_threads_share_a_program_and_keep_their_own_results(program, server):
    def run(number):
        stages = []
        result = program.run(f"Members can borrow {number} tools.", assume=True, settings={"on_stage": stages.append})
        return result, stages

    with ThreadPoolExecutor(8) as pool:
        done = dict(zip(range(71, 79), pool.map(run, range(71, 79)), strict=True))
    for number, (result, stages) in done.items():
        assert [other for other in done if f"{other} tools" in result.written.document] == [number]
        assert stages == done[71][1] and "extract" in stages
    assert sum(result.usage.calls for result, _ in done.values()) == len(server.requests)


def test_warming_up_makes_no_call_and_finds_an_unknown_model(server):
    stages = []
    assert specbound.Program(settings={"on_stage": stages.append}, **server.model).warm_up("run") == 8
    assert (server.requests, stages) == ([], [])
    with pytest.raises(specbound.SpecboundError, match="Unknown model"):
        specbound.Program(model="nowhere/x").warm_up()


def test_async_jobs_all_wait_at_once(program, server):
    together = threading.Barrier(40, timeout=60)
    server.answer = lambda seen: (together.wait(), plausible(seen))[-1]

    async def many():
        return await asyncio.gather(*(program.afinalize(BRIEF) for _ in range(40)))

    assert {result.status for result in asyncio.run(many())} == {"ok"}


def test_async_write_and_run_return_and_raise_as_their_plain_forms(program):
    assert asyncio.run(program.awrite("How do we page?", track="FAST")).verdict == "PASS"
    assert asyncio.run(program.arun(BRIEF, assume=True)).written.verdict == "PASS"
    with pytest.raises(specbound.SpecboundError, match="empty"):
        asyncio.run(program.afinalize(""))


def test_cancelling_a_task_ends_its_job(program, server, stalled):
    async def cancel():
        task = asyncio.create_task(program.arun(BRIEF))
        await asyncio.to_thread(stalled.wait, 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    for thread in threading.enumerate():
        if thread.name.startswith("specbound"):
            thread.join(20)
            assert not thread.is_alive()
    assert len(server.requests) == 1


def test_a_cancelled_job_returns_what_it_has(program, stalled):
    result = program.finalize(BRIEF, cancelled=stalled)
    assert (result.status, result.usage.calls) == ("needs_human_review", 1)
    assert "cancelled" in result.stopped_reason and len(result.statements) == 2


def test_a_deadline_does_not_wait_for_the_server(program, stalled):
    result = program.run(BRIEF, settings={"max_seconds": 0.3})
    assert result.written is None and "max_seconds" in result.finalized.stopped_reason


@pytest.mark.parametrize("budget", [{"max_calls": 1}, {"max_tokens": 10}, {"max_cost": 5}])
def test_a_spent_budget_keeps_the_requirements_and_passes_no_document(program, server, budget):
    result = program.run(BRIEF, assume=True, settings=budget)
    assert (result.finalized.status, result.written.verdict, result.written.document) == ("ok", "FAIL", None)
    assert next(iter(budget)) in result.written.stopped_reason
    assert result.usage.calls == len(server.requests) == 1


def test_retries_obey_retry_after_and_are_counted(program, server, pauses):
    server.reply(Reply("busy", status=429, headers={"Retry-After": 7}), Reply("oops", status=500))
    result = program.finalize(BRIEF)
    assert (result.status, result.usage.calls, pauses[0]) == ("ok", 3, 7)


def test_backoff_grows_with_jitter(program, server, pauses, monkeypatch):
    monkeypatch.setattr(sending._BACKOFF, "multiplier", 1)
    server.answer = lambda seen: Reply("oops", status=500)
    with pytest.raises(specbound.SpecboundError) as raised:
        program.finalize(BRIEF, settings={"retries": 4})
    shares = [pause / 2**number for number, pause in enumerate(pauses)]
    assert raised.value.usage.calls == 5 and len(set(shares)) == 4 and all(0.5 <= one <= 1.5 for one in shares)


def test_a_retry_after_past_the_deadline_is_not_waited_for(program, server, pauses):
    server.reply(Reply("busy", status=429, headers={"Retry-After": 900}))
    result = program.finalize(BRIEF, settings={"max_seconds": 600})
    assert (result.status, len(server.requests), pauses) == ("needs_human_review", 1, [])


def test_programs_share_a_servers_rate_limit_and_late_jobs_take_no_turn(program, server, pauses, monkeypatch):
    monkeypatch.setattr(sending, "_queues", {})
    hourly = {"calls_per_minute": 1 / 60}
    program.finalize(BRIEF, settings=hourly)
    assert "max_seconds" in program.finalize(BRIEF, settings=hourly | {"max_seconds": 600}).stopped_reason
    for _ in range(2):
        specbound.finalize(BRIEF, settings=hourly, **server.model)
    assert [round(pause / 3600, 1) for pause in pauses] == [0, 1, 2]


def test_the_timeout_bounds_a_reply_that_trickles():
    over = threading.Event()

    def trickle(listener):
        with listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            for _ in range(1000):
                if not over.wait(0.02):
                    connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, args=(listener,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        with pytest.raises(specbound.SpecboundError, match="no whole reply within"):
            specbound.finalize(BRIEF, model="openai/x", base_url=url, settings={"timeout": 1, "retries": 0})
        over.set()


def test_only_the_hosts_own_cut_off_replies_are_logged(program, server, monkeypatch):
    records, handler = [], logging.Handler()
    handler.emit = records.append
    monkeypatch.setattr(logging.getLogger("dspy"), "handlers", [handler])
    server.answer = lambda seen: Reply('{"items": [', finish="length")
    assert (program.finalize(BRIEF).status, records) == ("needs_human_review", [])
    dspy.LM("openai/x", api_base=server.url, api_key="none", model_type="chat", cache=False)("Hello")
    assert len(records) == 1


def test_no_input_outlives_its_job(server):
    server.answer = plausible
    lm = dspy.LM("openai/x", api_base=server.url, api_key="none", model_type="chat")
    program = specbound.Program(model=lm, settings={"run_id": "short-lived"})
    histories = [lm.history, dspy.clients.base_lm.GLOBAL_HISTORY, dspy.settings.trace]
    before = [len(history) for history in histories]
    assert program.run(BRIEF, assume=True).written.verdict == "PASS"
    assert [len(history) for history in histories] == before
    assert not any(module.history for _, module in program._pipeline.named_sub_modules())
    time.sleep(0.1)
    gc.collect()
    assert not [
        one for one in gc.get_objects() if type(one) is job_budget.JobBudget and one._settings.run_id == "short-lived"
    ]


HOST = """
import logging, os, sys, dspy
database = logging.getLogger("sqlalchemy.engine")
database.setLevel(logging.ERROR)
database.addHandler(logging.NullHandler())
dspy.configure(lm=dspy.LM("openai/host"), adapter=dspy.ChatAdapter())

def state():
    loggers = [(one.level, one.propagate, list(one.handlers)) for one in (database, logging.root)]
    return loggers, dict(dspy.settings.config), os.environ.get("MLFLOW_TRACKING_URI")

before = state()
import specbound
job = dict(model="openai/x", base_url=sys.argv[1], settings={"trace": True})
assert specbound.finalize("Members can borrow a tool.", **job).requirements.meta.trace_id
assert state() == before
import mlflow
assert not mlflow.is_tracking_uri_set() and mlflow.get_last_active_trace_id() is None
"""


def test_the_hosts_settings_terminal_and_folder_are_untouched(server, tmp_path):
    server.answer = plausible
    done = subprocess.run([sys.executable, "-c", HOST, server.url], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (0, "", "", [])
