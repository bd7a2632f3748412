"""Designs each brief with Specbound or with one plain prompt, and pairs the designs for a blind comparison.

python -m benchmarks.design_quality write specbound benchmarks/briefs/*.md
python -m benchmarks.design_quality write plain benchmarks/briefs/*.md
python -m benchmarks.design_quality pair specbound plain

Each system's designs go to out/designs/SYSTEM. To compare with an earlier release, write them from its checkout.
"""

import argparse
import json
import random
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


def with_specbound(brief, model, replies, answer):
    """If it stops at a contradiction, that is reported, and it gets the author's `answer`."""
    program = specbound.Program(settings={"reply_cache": replies, "timeout": PATIENCE_SECONDS}, **model)
    run, stops = program.run(brief, assume=True), ""
    if not run.written:
        asked = [one for one in run.finalized.requirements.clarifications if one.severity == "blocking"]
        stops = f"Stopped to ask: {[one.question for one in asked]}. "
        run = program.run(brief, assume=True, previous=run.finalized, answers={one.id: answer for one in asked})
    (replies.parent / f"{brief.stem}.run.json").write_text(run.model_dump_json(), encoding="utf-8")
    if not run.written:
        return f"{stops}{run.finalized.status}: no design", ""
    steps = ", ".join(attempt.step for attempt in run.written.attempts)
    calls = {name: spend.calls for name, spend in run.usage.stages.items()}
    return f"{stops}{run.written.verdict} after {steps}; calls {calls}", run.written.document or ""


def with_one_prompt(brief, model, replies):
    lm = specbound.lm(**model, settings={"timeout": PATIENCE_SECONDS})
    message = lm15.Message.user(PLAIN_PROMPT.format(brief=brief.read_text(encoding="utf-8")))
    config = lm15.Config(max_tokens=PLAIN_TOKENS[lm.profile.name], temperature=0.0)
    response = lm.engine.complete(lm15.Request(model=lm.model, messages=(message,), config=config))
    return response.finish_reason, response.text


def write(given):
    design = with_one_prompt if given.system == "plain" else partial(with_specbound, answer=given.answer)
    (folder := given.out / given.system).mkdir(parents=True, exist_ok=True)

    def save(brief):
        started = time.monotonic()
        outcome, text = design(brief, {"model": given.model, "base_url": given.base_url}, given.out / "replies")
        told = f"# The request\n\n{brief.read_text(encoding='utf-8')}"
        (folder / f"{brief.stem}.json").write_text(json.dumps({"brief": told, "outcome": outcome, "design": text}))
        print(f"{brief.stem}, {time.monotonic() - started:.0f} s: {outcome}", flush=True)

    with ThreadPoolExecutor(given.at_once) as pool:
        list(pool.map(save, given.briefs))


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
    writing.add_argument("--at-once", type=int, default=1)
    writing.set_defaults(command=write)
    pairing.add_argument("systems", nargs=2)
    pairing.set_defaults(command=pair)
    given = parser.parse_args()
    given.command(given)


if __name__ == "__main__":
    main()
