"""Designs each brief with Specbound or with one plain prompt, and pairs the designs for a blind comparison.

python -m benchmarks.design_quality write specbound benchmarks/briefs/*.md
python -m benchmarks.design_quality write plain benchmarks/briefs/*.md
python -m benchmarks.design_quality pair specbound plain

Each system's designs go to out/designs/SYSTEM. To compare with an earlier release, write them from its checkout.
A folder stands for the briefs in it. With `--model agent`, the requests that wait are listed, and the exit status is 3:
have a fresh context answer each, and run the same command again.
"""

import argparse
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from dspy import lm15

import specbound

PLAIN_PROMPT = """Write a concise technical design document in Markdown for this request. Cover the components, the \
data model, how each requirement is met, the interfaces, the main flow, the risks and the rollout.

{brief}"""
PLAIN_TOKENS = {"small": 1000, "strong": 8000}
PATIENCE_SECONDS = 3000
QUESTION = "Which design would a tech lead rather take into review? Judge it by what it decides, and by what is wrong."


class Unanswered(Exception):
    """Each request that waits for the agent, with the path of its reply."""


def with_specbound(brief, given):
    """If it stops at a contradiction, that is reported, and it gets the author's answer."""
    settings = {"reply_cache": given.out / "replies" / brief.stem, "timeout": PATIENCE_SECONDS, "trace": False}
    program = specbound.Program(model=given.model, base_url=given.base_url, settings=settings)
    code = brief.with_suffix("")
    run = partial(
        program.run, brief, assume=True, council=given.council, **({"evidence": code} if code.is_dir() else {})
    )
    try:
        result, stops = run(), ""
        if not result.written:
            asked = [one for one in result.finalized.requirements.clarifications if one.severity == "blocking"]
            stops = f"Stopped to ask: {[one.question for one in asked]}. "
            result = run(previous=result.finalized, answers={one.id: given.answer for one in asked})
    except specbound.Waiting as waiting:
        raise Unanswered(*((one.request, one.reply) for one in waiting.requests)) from None
    (given.out / given.system / f"{brief.stem}.run").write_text(result.model_dump_json(), encoding="utf-8")
    if not result.written:
        return f"{stops}{result.finalized.status}: no design", ""
    steps = ", ".join(attempt.step for attempt in result.written.attempts)
    calls = {name: spend.calls for name, spend in result.usage.stages.items()}
    return f"{stops}{result.written.verdict} after {steps}; calls {calls}", result.written.document or ""


def with_one_prompt(brief, given):
    prompt = PLAIN_PROMPT.format(brief=with_its_code(brief))
    if given.model == "agent":
        request, reply = (given.out / given.system / f"{brief.stem}.{part}.txt" for part in ("request", "reply"))
        request.write_text(prompt, encoding="utf-8")
        if not reply.exists():
            raise Unanswered((request, reply))
        return "stop", reply.read_text(encoding="utf-8")
    lm = specbound.lm(given.model, base_url=given.base_url, settings={"timeout": PATIENCE_SECONDS})
    config = lm15.Config(max_tokens=PLAIN_TOKENS[lm.profile.name], temperature=0.0)
    response = lm.engine.complete(lm15.Request(model=lm.model, messages=(lm15.Message.user(prompt),), config=config))
    return response.finish_reason, response.text


def with_its_code(brief):
    """A folder with the brief's name holds the system that it changes."""
    code = brief.with_suffix("")
    files = sorted(path for path in code.rglob("*") if path.is_file())
    shown = (f"File {path.relative_to(code)}:\n\n````\n{path.read_text(encoding='utf-8')}\n````" for path in files)
    return "\n\n".join([brief.read_text(encoding="utf-8"), *shown])


def write(given):
    design = with_one_prompt if given.system == "plain" else with_specbound
    (folder := given.out / given.system).mkdir(parents=True, exist_ok=True)

    def save(brief):
        started = time.monotonic()
        try:
            outcome, text = design(brief, given)
        except Unanswered as unanswered:
            return unanswered.args
        told = f"# The request\n\n{with_its_code(brief)}"
        (folder / f"{brief.stem}.json").write_text(json.dumps({"brief": told, "outcome": outcome, "design": text}))
        (folder / f"{brief.stem}.md").write_text(text, encoding="utf-8")
        print(f"{brief.stem}, {time.monotonic() - started:.0f} s, {len(text.split())} words: {outcome}", flush=True)
        return ()

    briefs = [brief for path in given.briefs for brief in (sorted(path.glob("*.md")) if path.is_dir() else [path])]
    with ThreadPoolExecutor(given.at_once) as pool:
        waiting = [pair for pairs in pool.map(save, briefs) for pair in pairs]
    for request, reply in waiting:
        print(f"Request: {request}\n  Reply: {reply}")
    sys.exit(3 if waiting else 0)


def pair(given):
    """Two folders, one for each judge. Each pair stands in one order in the first, and in the other in the second."""
    key, shuffled = {}, random.Random(" ".join(given.systems))
    for name in sorted(path.name for path in (given.out / given.systems[0]).glob("*.json")):
        order = shuffled.sample(given.systems, 2)
        for judge, systems in enumerate([order, order[::-1]], 1):
            first, second = (json.loads((given.out / system / name).read_text()) for system in systems)
            page = given.out / f"judge-{judge}" / f"{Path(name).stem}-{shuffled.randrange(10_000)}.md"
            page.parent.mkdir(exist_ok=True)
            designs = [f"===== DESIGN {label} =====\n\n{one['design']}" for label, one in (("A", first), ("B", second))]
            page.write_text("\n\n".join([QUESTION, first["brief"], *designs]), encoding="utf-8")
            key[f"{page.parent.name}/{page.name}"] = dict(zip("AB", systems, strict=True))
    print(json.dumps(key, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("out/designs"))
    commands = parser.add_subparsers(required=True)
    writing, pairing = commands.add_parser("write"), commands.add_parser("pair")
    writing.add_argument("system", help="plain, or a name for the Specbound that is installed")
    writing.add_argument("briefs", nargs="+", type=Path)
    writing.add_argument("--model", default="local")
    writing.add_argument("--base-url")
    writing.add_argument("--answer", default="both", help="to a contradiction: 1, 2, or both if the briefs have none")
    writing.add_argument("--council", action="store_true")
    writing.add_argument("--at-once", type=int, default=1)
    writing.set_defaults(command=write)
    pairing.add_argument("systems", nargs=2)
    pairing.set_defaults(command=pair)
    given = parser.parse_args()
    given.command(given)


if __name__ == "__main__":
    main()
