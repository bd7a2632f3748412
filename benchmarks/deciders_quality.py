"""Score the deciders with no language model: python -m benchmarks.deciders_quality [--split dev] [--data FOLDER]

FOLDER holds the public sets `promise_exp.jsonl` and `conflict_documents.jsonl`; see docs/benchmarks/deciders.md.
"""

import argparse
import json
from pathlib import Path

from sklearn.metrics import accuracy_score, f1_score

from benchmarks.deciders_fit import examples, rows
from specbound.models.encoder import load_encoder
from specbound.program.requirements.conflicts.candidates import candidate_pairs
from specbound.program.requirements.conflicts.finder import MOST_JUDGED, claims_of, clashes_by_rules
from specbound.program.requirements.filing import file_by_rules
from specbound.program.writing.router import route_by_rules
from specbound.signatures.requirements import Statement


def public_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def kinds(texts, encoder):
    return [filed.kind for filed in file_by_rules([(text, "") for text in texts], encoder)]


def claims(texts, encoder):
    filed = enumerate(zip(texts, kinds(texts, encoder), strict=True))
    return claims_of([Statement(id=f"S{n}", start=0, end=len(text), text=text, kind=kind) for n, (text, kind) in filed])


def filing(split, encoder):
    texts, wanted = zip(*examples("filing", split), strict=True)
    found = kinds(texts, encoder)
    lost = sum(got == "background" != kind for got, kind in zip(found, wanted, strict=True))
    return (
        f"filing, n={len(texts)}: accuracy {accuracy_score(wanted, found):.3f}, "
        f"macro-F1 {f1_score(wanted, found, average='macro'):.3f}, "
        f"{lost} of {sum(kind != 'background' for kind in wanted)} requirements filed as background"
    )


def routing(split, encoder):
    right = [route_by_rules(request, encoder)[0] == wanted for request, wanted in examples("routing", split)]
    return f"routing: {sum(right)} of {len(right)} right"


def pairs(split, encoder):
    counts = {True: [0, 0, 0], False: [0, 0, 0]}
    for row in rows("pairs", split):
        read = claims([row["first"], row["second"]], encoder)
        found = bool(clashes_by_rules(read)[0])
        for column, holds in enumerate((found, found or bool(candidate_pairs(read)), True)):
            counts[row["conflict"]][column] += holds
    return "; ".join(
        f"{'conflicts' if wanted else 'non-conflicts'}: {flagged} of {total} flagged, {seen} flagged or candidates"
        for wanted, (flagged, seen, total) in counts.items()
    )


def promise(folder, encoder):
    listed = public_rows(folder / "promise_exp.jsonl")
    found = kinds([row["text"] for row in listed], encoder)
    scores = []
    for name, left_out in (("without SE", "SE"), ("all", None)):
        kept = [
            (row["category"] == "F", kind == "functional")
            for row, kind in zip(listed, found, strict=True)
            if row["category"] != left_out
        ]
        scores.append(f"{name}, n={len(kept)}: macro-F1 {f1_score(*zip(*kept, strict=True), average='macro'):.3f}")
    return f"PROMISE: {'; '.join(scores)}; {found.count('background')} filed as background"


def documents(folder, encoder):
    lines = []
    for row in public_rows(folder / "conflict_documents.jsonl"):
        read, labelled = claims(row["requirements"], encoder), {tuple(sorted(pair)) for pair in row["conflicts"]}
        found = clashes_by_rules(read)[0].keys()
        judged = [*found, *(pair for pair in candidate_pairs(read) if pair not in found)][:MOST_JUDGED]
        lines.append(
            f"{row['document']}: {len(found & labelled)} of {len(labelled)} labelled pairs found, "
            f"{len(found - labelled)} false alarms, {len(labelled & {*judged})} among the candidates"
        )
    return "; ".join(lines)


def main(split, folder, encoder):
    for name, used in (("Rules and the encoder", encoder), ("Rules alone", None)):
        lines = [score(split, used) for score in (filing, routing, pairs)]
        lines += [score(folder, used) for score in (promise, documents) if folder]
        print(name, *lines, sep="\n  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["train", "dev", "test"])
    parser.add_argument("--data", type=Path)
    arguments = parser.parse_args()
    main(arguments.split, arguments.data, load_encoder())
