"""The contract alone, events, async callbacks, cancelling, warming up, and the example service."""

import asyncio
import json
import runpy
import subprocess
import sys
import threading
from contextlib import aclosing
from pathlib import Path

import pytest

import specbound
from tests.plausible import plausible
from tests.scripted import Reply

BRIEF = "Members can borrow a tool. Search must answer within 200 ms."
QUESTION, FACT = "How do refunds work?", "Refunds are paid within 5 days."


@pytest.fixture
def program(server):
    server.answer = plausible
    return specbound.Program(**server.model)


@pytest.fixture
def second_call(server, program):
    """Answers the first request and holds the rest. The event is set once the second has arrived."""
    arrived, over = threading.Event(), threading.Event()

    def answer(seen):
        if len(server.requests) > 1:
            arrived.set()
            over.wait(60)
        return plausible(seen)

    server.answer = answer
    yield arrived
    over.set()


def all_jobs_end():
    threads = [thread for thread in threading.enumerate() if thread.name.startswith("specbound")]
    for thread in threads:
        thread.join(20)
    return not any(thread.is_alive() for thread in threads)


def test_an_approved_contract_is_the_one_that_is_written_to(program, server):
    contract = specbound.architect(QUESTION, contract={"forbidden_terms": ["voucher"]}, evidence=[FACT], **server.model)
    assert len(server.requests) == 1 and contract.required_sections and contract.forbidden_terms == ["voucher"]
    written = program.write(QUESTION, contract=contract, evidence=[FACT])
    assert (written.verdict, written.contract) == ("PASS", contract)
    assert "architect" not in written.usage.stages


def test_the_architect_masks_secrets_and_refuses_bad_input(program, server):
    program.architect(f"{QUESTION} The database is postgres://app:hunter2hunter2@db/shop.")
    assert "hunter2" not in server.requests[0].prompt
    with pytest.raises(specbound.SpecboundError, match="empty"):
        program.architect(" ")
    assert len(server.requests) == 1


def test_a_template_in_place_of_the_architects_plan_is_not_silent(program, server, caplog):
    server.reply("no plan")
    assert program.architect(QUESTION).required_sections
    assert "no usable plan" in caplog.text


def test_events_arrive_while_the_job_runs_and_closing_them_stops_it(program, server, second_call):
    async def follow():
        async with aclosing(program.events("run", BRIEF, assume=True)) as events:
            seen = []
            while not seen or seen[-1].kind != "requirements":
                seen.append(await anext(events))
            await asyncio.to_thread(second_call.wait, 30)
        return seen, events.usage

    seen, usage = asyncio.run(follow())
    assert "extract" in [event.value for event in seen[:-1]]
    assert (seen[-1].value.status, seen[-1].usage.calls) == ("ok", 1)
    assert all_jobs_end() and usage.calls == len(server.requests) == 2


def test_jobs_side_by_side_get_their_own_events(program):
    async def follow(number):
        return [event async for event in program.events("run", f"Members can borrow {number} tools.", assume=True)]

    async def both():
        return await asyncio.gather(follow(71), follow(72))

    for number, events in zip((71, 72), asyncio.run(both()), strict=True):
        kinds = [one.kind for one in events if one.kind != "stage"]
        assert kinds == ["requirements", "contract", "findings", "result"]
        [requirements] = [event.value for event in events if event.kind == "requirements"]
        assert f"{number} tools" in requirements.source
        assert events[-1].kind == "result" and events[-1].value.written.verdict == "PASS"
        assert events[-1].usage == events[-1].value.usage


def test_an_error_ends_the_events(program):
    async def follow():
        return [event async for event in program.events("finalize", "")]

    with pytest.raises(specbound.SpecboundError, match="empty"):
        asyncio.run(follow())
    with pytest.raises(specbound.SpecboundError, match="job cannot be"):
        program.events("setup")


def test_async_callbacks_and_retrievers_run_on_the_callers_loop(program):
    loops, heard = set(), []

    async def note(what):
        await asyncio.sleep(0)
        loops.add(asyncio.get_running_loop())
        heard.append(what)
        return [FACT]

    async def work():
        await program.arun(BRIEF, assume=True, settings={"on_stage": note, "on_requirements": note})
        return await program.awrite(QUESTION, evidence=note), asyncio.get_running_loop()

    written, loop = asyncio.run(work())
    assert loops == {loop} and "extract" in heard and QUESTION in heard
    assert sum(isinstance(one, specbound.Finalized) for one in heard) == 1
    assert [one.snippet for one in written.evidence] == [FACT]


def test_a_plain_call_awaits_them_too_even_inside_a_running_loop(program):
    async def retrieve(request):
        return [FACT]

    async def broken(request):
        raise ConnectionError

    async def as_in_a_notebook():
        return program.write(QUESTION, evidence=retrieve)

    assert asyncio.run(as_in_a_notebook()).evidence[0].snippet == FACT
    with pytest.raises(specbound.SpecboundError, match="retriever failed with ConnectionError"):
        program.write(QUESTION, evidence=broken)


def test_a_cancelled_task_gives_its_usage(program, server, second_call):
    async def cancel():
        task = asyncio.create_task(program.arun(BRIEF, assume=True))
        await asyncio.to_thread(second_call.wait, 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError) as raised:
            await task
        return raised.value.usage

    usage = asyncio.run(cancel())
    assert usage.calls == 2 and usage.prompt_tokens == server.tokens["prompt_tokens"] > 0


def test_a_timeout_stops_a_retriever_that_hangs(program, server):
    async def hang(request):
        await asyncio.Event().wait()

    async def work():
        with pytest.raises(TimeoutError) as raised:
            await asyncio.wait_for(program.awrite(QUESTION, evidence=hang), 0.2)
        return raised.value.__cause__.usage

    assert asyncio.run(work()).calls == 0
    assert all_jobs_end() and server.requests == []


def test_after_warming_up_a_job_loads_no_model_and_none_of_our_code(server):
    server.answer = plausible
    script = f"""
import sys, specbound
from specbound.metrics.meaning import encoder, entailment, network
program = specbound.Program(**{server.model})
program.warm_up()
before, network.Network.__init__ = set(sys.modules), None
assert program.run({BRIEF!r}, assume=True).written.verdict == "PASS"
encoder.encode(["Tools are lent."]), entailment.relate([("Tools are lent.", "Tools are sold.")])
print([name for name in set(sys.modules) - before if name.startswith("specbound")])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr


def test_warming_up_finds_an_unknown_fallback_model(server):
    with pytest.raises(specbound.SpecboundError, match="Unknown model"):
        specbound.Program(settings={"fallback_model": "nowhere/x"}, **server.model).warm_up()


def test_the_example_service(program, server):
    from fastapi.testclient import TestClient

    create_app = runpy.run_path(str(Path(__file__).parents[2] / "examples/service.py"))["create_app"]
    client, job = TestClient(create_app(program)), {"request": QUESTION, "evidence": [{"snippet": FACT}]}
    contract = client.post("/contracts", json=job).json()
    *earlier, last = map(json.loads, client.post("/documents", json=job | {"contract": contract}).iter_lines())
    assert {one["kind"] for one in earlier} == {"contract", "stage", "findings"}
    assert (last["kind"], last["value"]["verdict"], last["value"]["contract"]) == ("result", "PASS", contract)

    assert client.post("/contracts", json={"request": " "}).status_code == 422
    server.answer = lambda seen: Reply("slow down", status=429)
    assert client.post("/contracts", json=job).status_code == 429
    *_, last = map(json.loads, client.post("/documents", json=job).iter_lines())
    assert (last["kind"], last["value"]["code"]) == ("error", "rate_limit")
