"""Scores the gates on public data: python benchmarks/gates_quality.py FOLDER

FOLDER holds commonmark.jsonl, ifeval_gpt4.jsonl and ragtruth_qa.jsonl; docs/benchmarks/gates.md names their sources.
"""

import html
import json
import re
import sys
from collections import Counter
from pathlib import Path

from specbound.metrics.checking import check
from specbound.metrics.text.document import Document
from specbound.signatures.report import Report

GROUNDING = ["uncited-number", "unsupported-number", "unsupported-claim", "contradicted-claim"]


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def headings(folder: Path) -> None:
    found = total = extra = 0
    examples = rows(folder / "commonmark.jsonl")
    for example in examples:
        rendered = re.findall(r"<h([1-6])>(.*?)</h\1>", example["html"], re.DOTALL)
        titles = [(int(level), html.unescape(re.sub("<[^>]+>", "", title))) for level, title in rendered]
        wanted = Counter((level, " ".join(title.split())) for level, title in titles)
        read = Counter((one.level, one.title) for one in Document(example["markdown"]).sections if one.level <= 6)
        found, total, extra = found + (wanted & read).total(), total + wanted.total(), extra + (read - wanted).total()
        if wanted != read:
            print(f"  example {example['example']}: read {[*read]}, wanted {[*wanted]}")
    print(f"CommonMark: {found} of {total} headings found and {extra} read otherwise, in {len(examples)} examples")


def explain(reply: str, contract: dict) -> str:
    """The stated rule by which the gate is stricter than IFEval on this reply."""
    if "forbidden_terms" in contract:
        found = [reply[one.start : one.end].lower() for one in check(reply, contract).findings]
        is_plural = found and not {term.lower() for term in contract["forbidden_terms"]} & {*found}
        return "a plural is forbidden too" if is_plural else "UNEXPLAINED"
    inside = re.fullmatch(r"(?is)\s*```(?:json)?(.*)```\s*", reply)
    return "JSON may have no fence around it" if inside and check(inside[1], contract).passed else "UNEXPLAINED"


def instructions(folder: Path) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    for row in rows(folder / "ifeval_gpt4.jsonl"):
        for instruction in row["instructions"]:
            words = instruction["kwargs"].get("forbidden_words")
            code = "forbidden-term" if words else "invalid-json"
            contract = {"forbidden_terms": words} if words else {"response_format": "json"}
            agrees = check(row["response"], contract, select=[code]).passed == instruction["strict"]
            tally[code, "agrees" if agrees else explain(row["response"], contract)] += 1
    for (code, outcome), count in sorted(tally.items()):
        print(f"IFEval, {code}: {outcome}: {count}")


def with_citations(answer: str, passages: int) -> str:
    """The answer with every sentence citing every passage."""
    document = Document(answer)
    for sentence in reversed(document.sentences):
        end = document.span(sentence.low, sentence.high)[1]
        answer = f"{answer[:end]} [1-{passages}]{answer[end:]}"
    return answer


def judged(sources: list[dict]) -> list[tuple[bool, Report]]:
    """For each answer: whether it is labelled as hallucinated, and its report."""
    answers = []
    for source in sources:
        passages = [one.strip() for one in re.split(r"passage \d+:", source["source"]["passages"]) if one.strip()]
        for response in source["responses"]:
            text = with_citations(response["response"], len(passages))
            report = check(text, evidence=passages, request=source["source"]["question"], select=GROUNDING)
            answers.append((response["hallucinated"], report))
    return answers


def show(name: str, answers: list[tuple[bool, Report]]) -> None:
    labelled = sum(label for label, _ in answers)
    for kind, flags in (("errors", lambda report: not report.passed), ("any finding", lambda report: report.findings)):
        flagged = [label for label, report in answers if flags(report)]
        hits = sum(flagged)
        print(
            f"RAGTruth, {name}, {kind}: precision {hits / max(len(flagged), 1):.2f}, recall {hits / labelled:.2f}, "
            f"F1 {2 * hits / (labelled + len(flagged)):.3f}; {hits} of {labelled} hallucinated and "
            f"{len(flagged) - hits} of {len(answers) - labelled} supported answers flagged"
        )


def hallucinations(folder: Path) -> None:
    sources = sorted(rows(folder / "ragtruth_qa.jsonl"), key=lambda source: source["source_id"])
    first, second = judged(sources[0::2]), judged(sources[1::2])
    for name, answers in (("fold A", first), ("fold B", second), ("both", first + second)):
        show(name, answers)


if __name__ == "__main__":
    for benchmark in (headings, instructions, hallucinations):
        benchmark(Path(sys.argv[1]))
