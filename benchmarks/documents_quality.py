"""Scores `check` on whole documents: python -m benchmarks.documents_quality [FILE] [--model NAME --round K]

Each line of FILE is a sound document, with edits that each bring in one fault. With no model, every version is checked.
A reviewer sees one version of each document in a round, since two side by side give the fault away: every other one is
sound, and the next round swaps them. With --ragtruth FOLDER, 100 answers of that public set are reviewed instead.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import specbound
from benchmarks.gates_quality import GROUNDING, rows, with_citations
from specbound.signatures.waiting import in_turn

HELD_OUT = Path(__file__).parent / "documents" / "test.jsonl"


def checked(case: dict, fault: dict | None, **model: object) -> tuple[str, specbound.Report]:
    text = case["text"]
    for old, new in fault["edits"] if fault else ():
        text = text.replace(old, new)
    if case["kind"] == "answer":
        given = {key: case[key] for key in ("contract", "evidence", "request")}
        return text, specbound.check(text, **given, **model)
    with tempfile.TemporaryDirectory() as folder:
        (brief := Path(folder, "brief.md")).write_text(case["brief"], encoding="utf-8")
        return text, specbound.check(text, against=brief, **model)


def _found(text: str, report: specbound.Report) -> set[tuple[str, str, str]]:
    return {(one.severity, one.code, text[one.start : one.end] or one.message) for one in report.findings}


def without_a_reviewer(cases: list[dict]) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    for case in cases:
        text, report = checked(case, None)
        tally.update(
            {("sound", "all"): 1, ("sound", "fail"): not report.passed, ("sound", "noted"): bool(report.findings)}
        )
        tally["sound", "warnings"] += len(report.findings) - len(report.errors)
        for code in {one.code for one in report.errors}:
            print(f"false error in {case['id']}: {code}")
        for fault in case["faults"]:
            new = _found(*checked(case, fault)) - _found(text, report)
            has_error = any(severity == "error" for severity, *_ in new)
            for kind in (fault["kind"], "faulty"):
                tally.update({(kind, "all"): 1, (kind, "fail"): has_error, (kind, "noted"): bool(new)})
    for kind in sorted({kind for kind, _ in tally}):
        print(
            f"{kind:<14}{tally[kind, 'all']:>4}: {tally[kind, 'fail']} get an error, {tally[kind, 'noted']} a finding"
        )
    print(f"{tally['sound', 'warnings'] / len(cases):.1f} warnings for each sound document")


def with_a_reviewer(cases: list[dict], turn: int, **model: object) -> None:
    faults = [
        case["faults"][(place + turn) // 2 % len(case["faults"])] if (place + turn) % 2 else None
        for place, case in enumerate(cases)
    ]
    results = in_turn(partial(checked, case, fault, **model) for case, fault in zip(cases, faults, strict=True))
    tally: Counter[tuple[bool, bool]] = Counter()
    for case, fault, (text, report) in zip(cases, faults, results, strict=True):
        tally[bool(fault), report.passed] += 1
        if fault and report.passed:
            print(f"missed in {case['id']}: {fault['why']}")
        for one in () if fault else report.errors:
            print(f"false error in {case['id']}: {one.code} at {text[one.start : one.end]!r}: {one.message} {one.hint}")
    for is_faulty, name in ((True, "faulty"), (False, "sound")):
        print(f"{tally[is_faulty, False]} of {tally[is_faulty, False] + tally[is_faulty, True]} {name} documents fail")


def ragtruth(folder: Path, turn: int, **model: object) -> None:
    answers = [(source["source"], one) for source in rows(folder / "ragtruth_qa.jsonl") for one in source["responses"]]
    sample = random.Random(0).sample(answers, len(answers))[100 * turn :][:100]

    def errors(source: dict, answer: dict) -> set[str]:
        passages = [one.strip() for one in re.split(r"passage \d+:", source["passages"]) if one.strip()]
        text = with_citations(answer["response"], len(passages))
        report = specbound.check(text, evidence=passages, request=source["question"], **model)
        return {one.code for one in report.errors}

    found = in_turn(partial(errors, *pair) for pair in sample)
    labels = [answer["hallucinated"] for _, answer in sample]
    on_facts = [bool(codes & {*GROUNDING}) for codes in found]
    for name, flagged in (("any error", list(map(bool, found))), ("an error on a claim or figure", on_facts)):
        hits = sum(label and flag for label, flag in zip(labels, flagged, strict=True))
        print(
            f"{sum(labels)} of 100 are hallucinated, and {sum(flagged)} get {name}: "
            f"precision {hits / max(sum(flagged), 1):.2f}, recall {hits / sum(labels):.2f}, "
            f"F1 {2 * hits / (sum(labels) + sum(flagged)):.3f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=HELD_OUT)
    parser.add_argument("--ragtruth", type=Path, metavar="FOLDER")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--replies", type=Path, help="A folder that keeps the replies, and an agent's requests.")
    parser.add_argument("--round", type=int, default=0)
    given = parser.parse_args()
    reviewer = {"model": given.model, "base_url": given.base_url, "settings": {"reply_cache": given.replies}}
    try:
        if given.ragtruth:
            ragtruth(given.ragtruth, given.round, **reviewer)
        elif given.model:
            with_a_reviewer(rows(given.file), given.round, **reviewer)
        else:
            without_a_reviewer(rows(given.file))
    except specbound.Waiting as waiting:
        print(json.dumps([str(one.request) for one in waiting.requests], indent=0))
