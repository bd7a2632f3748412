import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from filelock import FileLock

from specbound.batch.rows import digest
from specbound.batch.runner import MOST_OUTAGES
from tests.cli.conftest import cli  # noqa: F401
from tests.plausible import plausible
from tests.scripted import Reply

OUT = Path("out.jsonl")


def text(number):
    return f"Members can borrow up to {number + 2} tools."


def save(rows):
    rows = [{"id": number, "text": text(number)} for number in range(rows)] if isinstance(rows, int) else rows
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def results():
    rows = [json.loads(line) for line in OUT.read_text().splitlines()]
    assert len({row["id"] for row in rows}) == len(rows)
    return {row["id"]: row for row in rows}


def command(server, file="in.jsonl"):
    return ["batch", file, "--out", str(OUT), "--model", "openai/scripted", "--base-url", server.url, "--no-trace"]


@pytest.fixture
def batch(cli, server):  # noqa: F811
    server.answer = plausible
    return lambda *more, file="in.jsonl": cli(*command(server, file), *more)


def test_each_id_gets_one_row_and_a_second_run_pays_nothing(batch, server):
    save(12)
    done = batch("--json")
    assert (done.status, done.json["outcomes"]) == (0, {"ok": 12})
    assert {id_: row["result"]["source"] for id_, row in results().items()} == {n: text(n) for n in range(12)}
    assert done.json["usage"].items() >= {"calls": len(server.requests), **server.tokens}.items()
    before = OUT.read_bytes()
    again = batch()
    assert (again.status, OUT.read_bytes(), len(server.requests)) == (0, before, 12)
    assert "12 ok" in again.out and "0 calls" in again.out


def test_rows_run_side_by_side_up_to_the_limit(batch, server):
    together, lock, now, most = threading.Barrier(3, timeout=20), threading.Lock(), 0, 0

    def answer(seen):
        nonlocal now, most
        with lock:
            now += 1
            most = max(most, now)
        together.wait()
        with lock:
            now -= 1
        return plausible(seen)

    server.answer = answer
    save(6)
    assert (batch("--concurrency", 3).status, most) == (0, 3)


def test_a_bad_row_fails_alone_and_can_be_mended(batch, server):
    rows = [{"id": "a", "text": text(1)}, {"id": "b", "text": " "}, {"id": "c", "text": text(2), "answers": "{"}]
    save([*rows, {"id": "d", "text": ["a list"]}])
    assert batch().status == 1
    assert {id_: row["outcome"] for id_, row in results().items()} == {"a": "ok"} | dict.fromkeys("bcd", "error")
    assert "empty" in results()["b"]["error"] and results()["b"]["result"] is None
    save([rows[0], *({"id": id_, "text": text(3)} for id_ in "bcd")])
    assert "--retry-failed" in batch().err
    assert (batch("--retry-failed").status, len(results()), len(server.requests)) == (0, 4, 4)


@pytest.mark.parametrize(
    "fault",
    [Reply("busy", status=429), Reply("oops", status=500), Reply(drop=True), Reply('{"items": [', "length"), "{"],
)
def test_a_lasting_fault_is_never_done_and_is_counted(batch, server, fault):
    server.answer = lambda seen: fault if "up to 3 " in seen.question else plausible(seen)
    save(3)
    first = batch("--json")
    assert first.status == 1 and first.err == ""
    assert {id_: row["done"] for id_, row in results().items()} == {0: True, 1: False, 2: True}
    assert sum(row["usage"]["calls"] for row in results().values()) == len(server.requests)
    server.answer = plausible
    assert batch("--retry-failed", "--json").json["usage"]["calls"] == 1
    assert all(row["done"] for row in results().values())


@pytest.mark.parametrize("status", [401, 404])
def test_a_wrong_key_or_model_stops_at_once_and_marks_no_row(batch, server, status):
    server.answer = lambda seen: Reply("no", status=status)
    save(50)
    done = batch("--concurrency", 4)
    assert (done.status, results(), done.err.count("\n")) == (2, {}, 1)
    assert len(server.requests) <= 2 * 4  # An unknown name is tried with its prefix too.


def test_a_dead_server_stops_the_batch(batch, server):
    server.answer = lambda seen: Reply("down", status=503)
    save(100)
    done = batch("--concurrency", 1)
    assert (done.status, len(results())) == (2, MOST_OUTAGES)


def test_a_file_cut_at_any_point_is_finished(batch, server):
    save(2)
    batch()
    whole = OUT.read_bytes()
    first = whole.index(b"\n") + 1
    for cut, calls in [
        (0, 2),
        (5, 2),
        (first - 2, 2),
        (first - 1, 1),
        (first, 1),
        (first + 40, 1),
        (len(whole) - 1, 0),
    ]:
        OUT.write_bytes(whole[:cut])
        assert (batch("--json").json["usage"]["calls"], len(results())) == (calls, 2)


def test_a_killed_batch_pays_for_no_finished_row_again(batch, server):
    save(10)
    stuck = threading.Event()
    server.answer = lambda seen: plausible(seen) if len(server.requests) <= 4 or stuck.wait(120) else None
    with subprocess.Popen([sys.executable, "-m", "specbound", *command(server), "--concurrency", "1"]) as process:
        while len(server.requests) < 5 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    stuck.set()
    assert len(results()) == 4
    done = batch("--json")
    assert (done.status, done.json["usage"]["calls"], sorted(results())) == (0, 6, list(range(10)))


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('{"id": 7, "text": "a"}\n\n{"id": "7", "text": "b"}', "line 3: the id '7' is also in line 1"),
        ('{"id": 1, "text": "a"}\n{"id": 2, "text": ', "line 2 is not valid JSON"),
        ('{"text": "a"}', "line 1 has no id"),
        ('[{"id": 1, "text": "a"}]', "one row on each line"),
        ('{"id": 1, "text": "a", "answer": {}}', "Rename it 'answers'"),
        ('{"id": 1, "brief": "a"}', "no row with text"),
        ("", "no row with text"),
    ],
)
def test_a_faulty_file_is_refused_before_any_call(batch, server, lines, said):
    Path("in.jsonl").write_text(lines)
    done = batch()
    assert (done.status, server.requests, OUT.exists()) == (2, [], False)
    assert said in done.err


@pytest.mark.parametrize("held", ["my notes", '{"id": 1}\n', '{"format_version": 2, "id": 1}'])
def test_another_file_is_never_written_over(batch, held):
    save(1)
    OUT.write_text(held)
    assert (batch("--retry-failed").status, OUT.read_text()) == (2, held)


def test_stale_results_and_a_second_writer_are_refused(batch):
    save(1)
    batch()
    assert "holds results of finalize" in batch("--job", "run").err
    with FileLock(".out.jsonl.lock"):
        assert "Another batch" in batch().err
    save([{"id": 0, "text": text(5)}])
    assert "has changed" in batch("--retry-failed").err
    assert "can only finalize" in batch("--job", "run", "--model", "none", "--base-url", "").err


@pytest.mark.parametrize(
    "table",
    [
        'id,text\nA-1,"Members can borrow tools, for free."\n',
        "\ufeffRequests;;\r\n\r\n ID ;Owner;Text\r\nA-1;Desk;Members can borrow tools, for free.\r\n;;\r\n",
    ],
)
def test_a_table_is_read_as_people_save_it(batch, table):
    Path("in.CSV").write_text(table, encoding="utf-8", newline="")
    assert batch(file="in.CSV").status == 0
    assert results()["A-1"]["result"]["source"] == "Members can borrow tools, for free."


def test_an_unquoted_comma_does_not_drop_the_rest_of_a_text(batch):
    Path("in.csv").write_text("id,text\n1,Members can borrow tools, but not saws.\n2,Staff can lend.\n")
    assert "row 1 below the header" in batch(file="in.csv").err


def test_rows_give_write_its_arguments_but_never_a_server(batch):
    terms = {"required_sections": ["Steps"]}
    save([{"id": 1, "request": "How do we page?", "contract": terms, "council": "no", "base_url": "elsewhere"}])
    done = batch("--job", "write")
    assert (done.status, results()[1]["outcome"]) == (0, "PASS")
    assert "Steps" in results()[1]["result"]["document"] and "Not used by write: base_url" in done.err


def test_a_stored_row_of_version_1_is_resumed(batch, server):
    save(1)
    OUT.write_text(
        '{"format_version": 1, "id": 0, "job": "finalize", "fingerprint": "ed56815ba5bcc3a4", "outcome": "error", '
        '"done": false, "error": "No answer.", "usage": {"calls": 3}, "result": null}\n'
    )
    assert (batch("--json").json["outcomes"], server.requests) == ({"error": 1}, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--policy", "prices"], "policy"),
        (["--model", "openai/other"], "model"),
        (["--gate", "gate.py:short"], "gates"),
    ],
)
def test_finished_rows_are_not_passed_off_as_those_of_other_options(batch, server, flags, cause):
    Path("gate.py").write_text("def short(text):\n    return None\n")
    save(2)
    batch()
    before = OUT.read_bytes(), len(server.requests)
    save(3)
    refused = batch(*flags)
    assert (refused.status, (OUT.read_bytes(), len(server.requests))) == (2, before)
    assert f"a different {cause}. " in refused.err and "another --out" in refused.err
    assert batch("--max-calls", 50, "--timeout", 30, "--concurrency", 1).status == 0


def test_finished_rows_are_not_passed_off_as_those_of_another_program(batch):
    save(1)
    batch()
    refused = batch("--program", Path(__file__).parents[1] / "optimize" / "programs" / "v1.json")
    assert (refused.status, "a different program" in refused.err) == (2, True)


def test_rows_that_all_failed_can_be_done_again_by_another_model(batch, server):
    save(2)
    server.answer = lambda seen: "rubbish"
    assert batch().status == 1
    server.answer = plausible
    assert batch("--model", "openai/other", "--retry-failed").status == 0


def test_output_that_records_no_options_resumes_even_if_a_row_holds_a_secret(batch):
    rows = [{"id": 0, "text": f"{text(0)} The password is hunter2xyz."}, {"id": 1, "text": text(1)}]
    save(rows[:1])
    batch()
    assert "hunter2xyz" not in OUT.read_text()
    released = {name: value for name, value in results()[0].items() if name != "setup"}
    unmasked = digest({"text": rows[0]["text"]})
    assert released["fingerprint"] != unmasked
    OUT.write_text(json.dumps(released | {"fingerprint": unmasked}) + "\n")
    save(rows)
    assert (batch("--json").json["finished_earlier"], len(results())) == (1, 2)


def test_a_batch_that_an_earlier_release_began_with_a_program_file_resumes(batch):
    program = str(Path(__file__).parents[1] / "optimize" / "programs" / "v2.json")
    save(1)
    batch("--program", program)
    row = results()[0]
    row["setup"]["program"] = "b8df70743e30c8cd"  # As 0.2.0 hashed that file.
    OUT.write_text(json.dumps(row) + "\n")
    save(2)
    assert (batch("--program", program, "--json").json["finished_earlier"], len(results())) == (1, 2)


@pytest.mark.parametrize("cut", [0, 20])
def test_an_input_that_is_cut_short_while_it_is_read_stops_the_batch(batch, server, cut):
    rows = [{"id": number, "text": text(number), "note": "x" * 200_000} for number in range(4)]
    save(rows)
    whole = Path("in.jsonl").read_text()

    def cutting(seen):
        os.truncate("in.jsonl", 2 * (whole.index("\n") + 1) + cut)
        return plausible(seen)

    server.answer = cutting
    stopped = batch("--concurrency", 1)
    assert (stopped.status, len(results())) == (2, 2)
    assert "changed while" in stopped.err
    server.answer = plausible
    save(rows)
    assert (batch().status, len(results())) == (0, 4)


def test_an_account_with_no_credit_marks_no_row(batch, server):
    save(5)
    server.answer = lambda seen: Reply("Your credit balance is too low to access the Anthropic API.", status=400)
    assert (batch().status, results()) == (2, {})


def test_a_strong_models_batch_loads_no_small_model(batch, server):
    server.answer = lambda seen: plausible(seen) | {"title": "Members borrow tools"}
    save(2)
    code = "import sys; from specbound.cli import main; sys.exit(main() or 'onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, *command(server)], check=False).returncode == 0
