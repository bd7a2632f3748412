"""Times every job as a command and as a function, on a small input and on a tenfold one.

python -m benchmarks.speed [--items 150 1500] [--only JOB...] [--no-commands]

Times are CPU seconds. The model is a scripted server in a process of its own, whose time is not counted.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import specbound
from benchmarks import dense_design
from tests.plausible import plausible
from tests.scripted import Reply, ScriptedServer

ROLES = ["clerks", "pilots", "nurses", "tenants", "editors", "drivers", "auditors", "guests", "chemists", "referees"]
ACTIONS = ["print", "archive", "approve", "export", "rename", "share", "cancel", "review", "restore", "sign"]
THINGS = ["invoices", "rotas", "permits", "parcels", "letters", "samples", "tickets", "menus", "badges", "leases"]
KINDS = ["overdue", "draft", "signed", "foreign", "urgent", "disputed", "seasonal", "scanned"]
FORMS = [
    "{Role} can {action} {kind} {thing} at the desk.",
    "{Role} must be able to {action} {kind} {thing} from a phone.",
    "{Role} can {action} {kind} {thing} for {number} days.",
    "When {role} {action} {kind} {thing}, the system sends them an email.",
    "The page on which {role} {action} {kind} {thing} loads within {number} ms.",
]
QUESTION = "What may each role do with the office's records?"
SPECIALIST_SECONDS = 0.5


def requirements(count, seed):
    """No two are about the same role, action and thing. Each seed gives other texts, so that no cache helps."""
    chance = random.Random(seed)
    subjects = [
        (role, action, kind, thing) for role in ROLES for action in ACTIONS for kind in KINDS for thing in THINGS
    ]
    return [
        chance.choice(FORMS).format(
            Role=role.title(), role=role, action=action, kind=kind, thing=thing, number=chance.randrange(5, 900)
        )
        for role, action, kind, thing in chance.sample(subjects, count)
    ]


def write_inputs(count, seed):
    """Fill the current folder with what the jobs read."""
    texts = requirements(count, seed)
    request = "# Office records\n\n" + "".join(f"- {text}\n" for text in texts)
    Path("request.md").write_text(request)
    Path("changed.md").write_text(request.replace(texts[0], "Visitors can book a meeting room."))
    Path("evidence.json").write_text(json.dumps(texts))
    cited = [f"{text[:-1]} [{number}]." for number, text in enumerate(texts, 1)]
    sections = (
        f"## Part {start // 10 + 1}\n\n{' '.join(cited[start : start + 10])}\n" for start in range(0, count, 10)
    )
    Path("answer.md").write_text("# Roles and records\n\n" + "\n".join(sections))
    old = [*texts, "Staff can sign in."]
    retold = (f"- The back end has it so that {_retold(text)} (FR-{n}).\n" for n, text in enumerate(old, 1))
    Path("retold.md").write_text("# Design\n\n## Mechanisms\n\n" + "".join(retold))
    Path("rows.jsonl").write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
    Path("small.md").write_text("# Office records\n\n" + "".join(f"- {text}\n" for text in texts[:5]))
    Path("dense.md").write_text(dense_design.document(count * 1000 // 15))
    Path("dense.json").write_text(json.dumps(dense_design.EVIDENCE))
    Path("contract.json").write_text(json.dumps(dense_design.CONTRACT))
    few = [{"id": n, "text": text} for n, text in enumerate(texts[: max(count // 10, 10)])]
    Path("few.jsonl").write_text("".join(json.dumps(row) + "\n" for row in few))
    labelled = [row | {"requirements": {"functional": [row["text"]]}} for row in few]
    Path("labelled.jsonl").write_text("".join(json.dumps(row) + "\n" for row in labelled))
    _write_code(texts)
    _write_spec_kit(Path("old"), old)
    # Every item is reworded, and one wording moves to another id, so that `diff` must pair them by their words.
    _write_spec_kit(Path("new"), ["Staff can sign in.", *(f"{text[:-1]} on weekdays." for text in texts)])


def _retold(text):
    """The requirement in slightly other words, which only the entailment model can compare with it."""
    retold = re.sub(r" can | must be able to ", " may ", text[:-1].lower())
    return retold.replace(" sends them ", " sends each of them ").replace(" loads within ", " opens within ")


def _write_code(texts):
    Path("code/tests").mkdir(parents=True)
    cases = []
    for number, text in enumerate(texts, 1):
        Path(f"code/feature_{number}.py").write_text(f'def feature_{number}(record):\n    """{text}"""\n' * 20)
        with Path(f"code/tests/test_part_{number // 20}.py").open("a") as file:
            file.write(f"def test_fr_{number}():\n    assert feature_{number}(None) is None\n\n\n")
        cases.append(f'<testcase classname="tests.test_part_{number // 20}" name="test_fr_{number}"/>')
    Path("junit.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")


def _write_spec_kit(folder, texts):
    items = [(f"FR-{number}", text) for number, text in enumerate(texts, 1)]
    opening = "# Feature Specification: Office\n\n## Requirements *(mandatory)*\n\n### Functional Requirements\n\n"
    folder.mkdir()
    (folder / "spec.md").write_text(opening + "".join(f"- **{id_}**: {text}\n" for id_, text in items))
    (folder / "plan.md").write_text("## Mechanisms\n\n" + "".join(f"- {text} ({id_})\n" for id_, text in items))
    (folder / "tasks.md").write_text("".join(f"- [ ] T{id_[3:]:0>3} {text} ({id_})\n" for id_, text in items))


class TimedJob(NamedTuple):
    """`call` takes the model's arguments, and returns whether the job succeeded. In `command`, MODEL stands for them.

    `setup` is a command that is run first, untimed. Each timing gets a fresh copy of its `written/` as `spec/`.
    """

    command: str | None
    call: Callable | None
    setup: str | None = None


REQUEST, EVIDENCE = Path("request.md"), Path("evidence.json")
RUN = "run request.md --assume --out written MODEL"
ROWS = {"stage": "finalize", "data": "labelled.jsonl"}
JOBS = {
    "finalize, no model": TimedJob(
        "finalize request.md --out out --model none --no-trace",
        lambda model: specbound.finalize(REQUEST, model="none").requirements,
    ),
    "finalize": TimedJob(
        "finalize request.md --out out MODEL", lambda model: specbound.finalize(REQUEST, **model).requirements
    ),
    "run": TimedJob(
        "run request.md --assume --out out MODEL",
        lambda model: specbound.run(REQUEST, assume=True, **model).written.document,
    ),
    "run --evidence": TimedJob(
        "run small.md --evidence code --assume --out out MODEL",
        lambda model: specbound.run(Path("small.md"), evidence=Path("code"), assume=True, **model).written.document,
    ),
    "update": TimedJob(
        "update spec changed.md MODEL",
        lambda model: specbound.update("spec", Path("changed.md"), **model).applied,
        RUN,
    ),
    "plan": TimedJob("plan spec MODEL", lambda model: specbound.plan("spec", **model).document, RUN),
    "architect": TimedJob(None, lambda model: specbound.architect(QUESTION, evidence=EVIDENCE, **model)),
    "write": TimedJob(
        "write QUESTION --evidence evidence.json --out out MODEL",
        lambda model: specbound.write(QUESTION, evidence=EVIDENCE, **model).document,
    ),
    "check": TimedJob(
        "check answer.md --evidence evidence.json",
        lambda model: specbound.check(Path("answer.md"), evidence=EVIDENCE).passed,
    ),
    "check --contract": TimedJob(
        "check dense.md --contract contract.json --evidence dense.json",
        lambda model: specbound.check(Path("dense.md"), Path("contract.json"), evidence=Path("dense.json")).passed,
    ),
    "check --against": TimedJob(
        "check spec/design.md --against spec",
        lambda model: specbound.check(Path("spec/design.md"), against="spec").passed,
        RUN,
    ),
    "check --against, reworded": TimedJob(
        "check retold.md --against old",
        lambda model: specbound.check(Path("retold.md"), against="old").passed,
    ),
    "diff": TimedJob("diff old new", lambda model: specbound.diff("old", "new").changed),
    "trace": TimedJob(
        "trace old --code code --junit junit.xml",
        lambda model: specbound.trace("old", code="code", junit="junit.xml").passed,
    ),
    "export": TimedJob(
        "export spec --to speckit --out out", lambda model: specbound.export("spec", to="speckit", out="out"), RUN
    ),
    "batch": TimedJob("batch rows.jsonl --out out/rows.jsonl MODEL", None),
    "eval": TimedJob(
        "eval --stage finalize --data labelled.jsonl --split train MODEL",
        lambda model: specbound.evaluate(**ROWS, split="train", **model).score,
    ),
    "compile": TimedJob(
        "compile --stage finalize --data labelled.jsonl --out out/program.json MODEL",
        lambda model: specbound.compile(**ROWS, **model),
    ),
    "corrections": TimedJob("corrections spec", lambda model: specbound.corrections("spec") == [], RUN),
    "audit": TimedJob("audit", None, "batch few.jsonl --out traced.jsonl --model none"),
}


class Timing(NamedTuple):
    seconds: float
    has_passed: bool

    def __str__(self):
        return f"{self.seconds:.2f}" + ("" if self.has_passed else " (did not pass)")


def time_command(command, model):
    flags = ["--model", model["model"], "--base-url", model["base_url"], "--no-trace", "--quiet"]
    words = [word for part in command.split() for word in {"MODEL": flags, "QUESTION": [QUESTION]}.get(part, [part])]
    before = sum(os.times()[2:4])
    here = {"MLFLOW_TRACKING_URI": f"sqlite:///{Path('mlflow.db').absolute()}"}
    command_line = [sys.executable, "-m", "specbound", *words]
    done = subprocess.run(command_line, capture_output=True, text=True, env=os.environ | here)
    assert done.returncode in (0, 1), f"{command}: {done.stderr}"
    return Timing(sum(os.times()[2:4]) - before, done.returncode == 0)


def time_call(call, model):
    before = time.process_time()
    has_passed = bool(call(model))
    return Timing(time.process_time() - before, has_passed)


def time_job(name, count, model, with_command):
    """The seconds of a job's command and of its function. None where there is no such form."""
    job = JOBS[name]
    with TemporaryDirectory() as folder, chdir(folder):
        write_inputs(count, seed=f"{name} {count}")
        if job.setup:
            time_command(job.setup, model)
        forms = [(time_command, with_command and job.command), (time_call, job.call)]
        return [_afresh(timer, form, model) if form else None for timer, form in forms]


def _afresh(timer, form, model):
    for folder in ("out", "spec"):
        shutil.rmtree(folder, ignore_errors=True)
    if Path("written").exists():
        shutil.copytree("written", "spec")
    return timer(form, model)


def council_ratio(runs=7):
    """The wall time of four specialists over that of one, on a server that takes a fixed time to answer."""
    server = ScriptedServer()
    server.answer = lambda seen: Reply(plausible(seen), delay=SPECIALIST_SECONDS if "proposals" in seen.fields else 0)

    def seconds(letters):
        started = {}
        settings = {
            "specialists": {f"specialist {letter}": "the plan" for letter in letters},
            "on_stage": lambda name: started.setdefault(name.partition(":")[0], time.perf_counter()),
        }
        specbound.write("How do I order a laptop?", council=True, settings=settings, **server.model)
        return started["critic"] - started["specialist"]

    return min(seconds("abcd") for _ in range(runs)) / min(seconds("a") for _ in range(runs))


def serve(pipe):
    server = ScriptedServer()
    server.answer, server.requests = plausible, deque(maxlen=0)
    pipe.send(server.model)
    pipe.recv()


def _cells(small, large):
    return ["", "", ""] if small is None else [str(small), str(large), f"{large.seconds / small.seconds:.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, nargs=2, default=[150, 1500], metavar="N")
    parser.add_argument("--only", nargs="+", choices=[*JOBS, "council"], default=[*JOBS, "council"], metavar="JOB")
    parser.add_argument("--no-commands", action="store_true", help="time the functions alone")
    given = parser.parse_args()
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    model, names = ours.recv(), [name for name in given.only if name in JOBS]
    small, large = given.items
    print(f"| Job | Command, {small:,} | {large:,} | Ratio | Function, {small:,} | {large:,} | Ratio |")
    print("|---" + "|--:" * 6 + "|")
    for name in names:
        time_job(name, 20, model, with_command=False)  # A function is timed in a warm process.
        few, many = (time_job(name, count, model, not given.no_commands) for count in given.items)
        print(f"| `{name}` | {' | '.join([*_cells(few[0], many[0]), *_cells(few[1], many[1])])} |", flush=True)
    if "council" in given.only:
        print(f"Four specialists take {council_ratio():.2f} times as long as one.")


if __name__ == "__main__":
    main()
