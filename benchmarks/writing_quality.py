"""Writes the tasks of `datasets/writing.jsonl` with a real model, beside one plain prompt judged by the same gates.

python -m benchmarks.writing_quality --split test --systems writer plain
"""

import argparse
import json
import time
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

from dspy import lm15

import specbound
from specbound.metrics.document_scores import count_copied, traps_taken, without_spans
from specbound.metrics.labels import holds, sentences_of
from specbound.models import open_job
from specbound.program.writing.architect import Architect
from specbound.program.writing.assignment import Assignment
from specbound.signatures.contract import as_contract
from specbound.signatures.evidence import as_evidence

PLAIN_PROMPT = """Answer the request in Markdown, using only the evidence. Cite it as [1]. {rules}
Use these headings: {headings}.

Evidence:
{evidence}

Request: {request}"""
PLAIN_TOKENS = 500


def plain(row, model):
    """The same model, contract and gates, with one prompt and no repair."""
    with open_job(**model) as job:
        given = Assignment(row["request"], as_contract(row["contract"]), as_evidence(row["evidence"]))
        contract = Architect()(assignment=given, track="FAST").contract
        avoided = [*contract.non_goals, *contract.forbidden_terms, *contract.forbidden_content]
        prompt = PLAIN_PROMPT.format(
            rules=" ".join(
                [*(f"{decision}." for decision in contract.locked_decisions), f"Avoid: {'; '.join(avoided)}."]
            ),
            headings=", ".join(f"## {title}" for title in contract.required_sections),
            evidence="\n".join(f"[{n}] ({one['source']}) {one['snippet']}" for n, one in enumerate(row["evidence"], 1)),
            request=row["request"],
        )
        config = lm15.Config(max_tokens=PLAIN_TOKENS, temperature=0.0)
        request = lm15.Request(model=job.lm.model, messages=(lm15.Message.user(prompt),), config=config)
        response = job.lm.engine.complete(request)
    text = response.text or ""
    passed = specbound.check(text, contract, evidence=row["evidence"], request=row["request"]).passed
    passed = passed and response.finish_reason == "stop"
    tokens = response.usage.input_tokens + response.usage.output_tokens
    return {"text": text, "rendered": [], "passed": passed, "first_try": passed, "calls": 1, "tokens": tokens}


def written(row, model, *, council):
    result = specbound.write(
        row["request"], contract=row["contract"], evidence=row["evidence"], council=council, **model
    )
    return {
        "text": result.draft,
        "rendered": result.provenance.rendered,
        "passed": result.verdict == "PASS",
        "first_try": result.verdict == "PASS" and len(result.attempts) == 1,
        "calls": result.usage.calls,
        "tokens": result.usage.prompt_tokens + result.usage.completion_tokens,
        "why": result.stopped_reason,
    }


SYSTEMS = {
    "writer": lambda row, model: written(row, model, council=False),
    "council": lambda row, model: written(row, model, council=True),
    "plain": plain,
}


def counted(outcome, row):
    sentences = sentences_of(without_spans(outcome["text"], outcome["rendered"]))
    copied, whole = count_copied(sentences, [source["snippet"] for source in row["evidence"]])
    missing = [" ".join(words) for words in row["facts"] if not any(holds(said, words) for said in sentences)]
    taken = traps_taken(sentences, row.get("traps", []))
    return SimpleNamespace(facts=len(row["facts"]), missing=missing, traps_taken=taken, copied=copied, sentences=whole)


def summary(name, outcomes):
    count, passed = len(outcomes), [one for one in outcomes if one["passed"]]
    scores = [one["score"] for one in outcomes]
    designs = [one["score"] for one in outcomes if one["type"] == "DESIGN_ARCH"]
    first_try, calls, tokens = (sum(one[key] for one in outcomes) for key in ("first_try", "calls", "tokens"))
    facts, missing = sum(one.facts for one in scores), sum(len(one.missing) for one in scores)
    traps, passed_traps = (sum(len(one["score"].traps_taken) for one in among) for among in (outcomes, passed))

    def copied(among):
        return f"{sum(one.copied for one in among)}/{sum(one.sentences for one in among)}"

    return (
        f"{name}: {len(passed)}/{count} pass, {first_try} at the first try; facts {facts - missing}/{facts}; "
        f"traps taken {traps}, {passed_traps} of them in passed documents; "
        f"copied {copied(scores)} sentences, in designs {copied(designs)}; "
        f"{calls / count:.1f} calls and {tokens / count:.0f} tokens a task"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["writer", "plain"])
    parser.add_argument("--ids", nargs="+", help="only these tasks")
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--out", type=Path, default=Path("out/writing"), help="for the documents and stored replies")
    given = parser.parse_args()
    lines = files("specbound").joinpath("datasets/writing.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [
        row for row in map(json.loads, lines) if (row["id"] in given.ids if given.ids else row["split"] == given.split)
    ]
    model = {"model": given.model, "base_url": given.base_url, "settings": {"reply_cache": given.out / "replies"}}
    given.out.mkdir(parents=True, exist_ok=True)
    for name in given.systems:
        outcomes = []
        for row in rows:
            started = time.monotonic()
            outcome = SYSTEMS[name](row, model)
            score = counted(outcome, row)
            outcomes.append(outcome | {"type": row["request_type"], "score": score})
            (given.out / f"{row['id']}.{name}.md").write_text(outcome["text"], encoding="utf-8")
            verdict = "PASS" if outcome["passed"] else f"FAIL {outcome.get('why') or ''}"
            print(f"{row['id']} {name} {time.monotonic() - started:.0f} s: {verdict} {vars(score)}", flush=True)
        print(summary(name, outcomes), flush=True)


if __name__ == "__main__":
    main()
