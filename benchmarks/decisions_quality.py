"""Scores kinds and conflicts: python -m benchmarks.decisions_quality [--split dev] [--data FOLDER]

FOLDER holds the public sets `promise_exp.jsonl` and `conflict_documents.jsonl`; see docs/benchmarks/requirements.md.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from sklearn.metrics import accuracy_score, f1_score

import specbound
from benchmarks.classifier_quality import kind_of
from benchmarks.fit_statements import rows
from specbound.models import open_job
from specbound.program.reading.passages import lone_passage
from specbound.program.requirements.conflicts.finder import ConflictFinder


def public_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def kinds(texts):
    return [kind_of(text) for text in texts]


def statements(split):
    texts, wanted = zip(*((row["text"], row["kind"]) for row in rows("statements", split)), strict=True)
    found = kinds(texts)
    lost = sum(got == "background" != kind for got, kind in zip(found, wanted, strict=True))
    return (
        f"statements, n={len(texts)}: accuracy {accuracy_score(wanted, found):.3f}, "
        f"macro-F1 {f1_score(wanted, found, average='macro'):.3f}, "
        f"{lost} of {sum(kind != 'background' for kind in wanted)} requirements filed as background"
    )


def pairs(split):
    verdicts = {True: Counter(), False: Counter()}
    for row in rows("pairs", split):
        texts = [row["first"], row["second"]]
        statements = [
            lone_passage(text).statement.model_copy(update={"id": f"S{number}", "kind": kind})
            for number, (text, kind) in enumerate(zip(texts, kinds(texts), strict=True))
        ]
        found = ConflictFinder()(statements=statements).verdicts
        verdicts[row["conflict"]][found[0].verdict if found else "nothing"] += 1
    return f"conflicting pairs: {dict(verdicts[True])}; harmless pairs: {dict(verdicts[False])}"


def promise(folder):
    listed = public_rows(folder / "promise_exp.jsonl")
    found = kinds([row["text"] for row in listed])
    scores = []
    for name, left_out in (("without SE", "SE"), ("all", None)):
        kept = [
            (row["category"] == "F", kind == "functional")
            for row, kind in zip(listed, found, strict=True)
            if row["category"] != left_out
        ]
        scores.append(f"{name}, n={len(kept)}: macro-F1 {f1_score(*zip(*kept, strict=True), average='macro'):.3f}")
    return f"PROMISE: {'; '.join(scores)}; {found.count('background')} filed as background"


def document(row):
    """Each requirement is a paragraph, so a statement's place in the text tells which one it is."""
    result = specbound.finalize("\n\n".join(" ".join(text.split()) for text in row["requirements"]), model="none")
    places = {one.id: result.source.count("\n\n", 0, one.start) for one in result.statements}
    labelled, found = {frozenset(pair) for pair in row["conflicts"]}, result.requirements
    questions = [one for one in found.clarifications + result.later_questions if len(one.statements) == 2]
    blocked, raised = (
        {frozenset(places[id_] for id_ in one.statements) for one in some}
        for some in (found.contradiction.issues if found.contradiction else [], questions)
    )
    return (
        f"{row['document']}: of {len(labelled)} labelled pairs, {len(blocked & labelled)} block and "
        f"{len((raised - blocked) & labelled)} are asked about; of the others, {len(blocked - labelled)} block and "
        f"{len(raised - blocked - labelled)} are asked about"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["train", "dev", "test"])
    parser.add_argument("--model", default="none", help="the model that confirms or judges the pairs")
    parser.add_argument("--reply-cache", help="a folder of replies to reuse")
    parser.add_argument("--data", type=Path)
    given = parser.parse_args()
    print(statements(given.split))
    with open_job(model=given.model, settings={"reply_cache": given.reply_cache}):
        print(pairs(given.split))
    if given.data:
        print(promise(given.data), *map(document, public_rows(given.data / "conflict_documents.jsonl")), sep="\n")
