"""Small results built by hand, with every part filled in."""

from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Run, Written

SENTENCES = ["We run a tool library.", "Members reserve tools.", "Search answers within 2 s.", "No payments."]
BODY = """# Design

## Components

The desk takes reservations [1] and searches an index [2, 3].

```mermaid
flowchart LR
    a["Desk #quot;front#quot;"] -->|"query"| b["Index"]
    b --> a
```

"""
TRACE = "## Trace\n\n| Requirement | Cited |\n|---|---|\n| FR-1 | [1] |\n"


def finalized(extra="", **changes):
    """`extra` is added to every text that a user or a model could have written."""
    texts = [sentence + extra for sentence in SENTENCES]
    source = "\n".join(texts)
    uses = [("background", []), ("functional", ["FR-1"]), ("non_functional", ["NFR-1"]), ("non_goal", ["non_goals[0]"])]
    statements = [
        {"id": f"S{n}", "start": source.index(text), "end": source.index(text) + len(text), "text": text}
        | {"kind": kind, "used_by": used_by}
        for n, (text, (kind, used_by)) in enumerate(zip(texts, uses, strict=True), 1)
    ]
    target = {"metric": "response_time", "target": 2000, "unit": "ms", "comparator": "<=", "verifiable": True}
    requirements = {
        "id": "req-1",
        "title": "Tool library" + extra,
        "summary": "Lending tools." + extra,
        "functional_requirements": [
            {"id": "FR-1", "description": texts[1], "rationale": "Fewer queues" + extra, "statements": ["S2"]}
        ],
        "non_functional_requirements": [{"id": "NFR-1", "description": texts[2], **target}],
        "acceptance_criteria": [
            {"id": "AC-1", "description": "A free tool can be reserved" + extra, "requirement": "FR-1"},
            {"id": "AC-2", "description": "The pilot runs for a week" + extra},
        ],
        "non_goals": [texts[3]],
        "clarifications": [{"id": "Q-00000a", "question": "How long is a loan?" + extra, "statements": ["S2"]}],
        "contradiction": {
            "issues": [{"field": "f", "explanation": "Both cannot hold" + extra, "statements": ["S2", "S4"]}]
        },
        "confidence": 0.8,
        "meta": {"prompt_version": "1", "model": "scripted", "timestamp": "2026-01-01T00:00:00Z"},
    }
    given = {"status": "ok", "source": source, "requirements": requirements, "statements": statements}
    return Finalized.model_validate(given | changes)


def written(extra="", *, text=None, passed=True, contract=None, findings=()):
    draft = BODY + extra + "\n\n" + TRACE if text is None else text
    fault = {"code": "forbidden-term", "message": "Desk is forbidden" + extra, "start": 29, "end": 33, "line": 5}
    refs = ["FR-1", "NFR-1", "handbook.md#2"]
    return Written.model_validate(
        {
            "verdict": "PASS" if passed else "FAIL",
            "document": draft if passed else None,
            "draft": draft,
            "contract": contract or {"required_sections": ["Components" + extra]},
            "evidence": [{"snippet": f"Fact of {ref}{extra}", "ref": ref} for ref in refs],
            "report": {"findings": list(findings) or ([] if passed else [fault])},
            "attempts": [
                {
                    "step": "draft",
                    "model": "scripted",
                    "verdict": "RETRY",
                    "report": {"findings": [fault]},
                    "text": BODY,
                }
            ],
            "provenance": {
                "request": "Design the desk" + extra,
                "rendered": [(draft.index(TRACE), len(draft))] if text is None else [],
                "decisions": [{"stage": "route", "by": "rules", "outcome": "DESIGN_ARCH", "reason": extra}],
                "council": {
                    "proposals": [{"id": "P1", "role": "architect", "text": "Keep one index" + extra}],
                    "objections": [{"id": "O1", "proposal": "P1", "text": "It can go stale" + extra}],
                    "absent": {"researcher": "timed out" + extra},
                },
            },
        }
    )


def run(extra="", **options):
    spend = {"calls": 3, "prompt_tokens": 1200, "completion_tokens": 300}
    return Run(
        finalized=finalized(extra), written=written(extra, **options), usage=spend | {"stages": {"draft": spend}}
    )
