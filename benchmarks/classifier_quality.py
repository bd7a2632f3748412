"""Scores `finalize` with no model on the long briefs: python -m benchmarks.classifier_quality [SPLIT...]

An item is wrong if its statements touch no labelled passage. An ask is kept if an item or a criterion uses it.
"""

import sys
from collections import Counter

import specbound
from benchmarks.fit_statements import label_at, rows
from specbound.program.reading.passages import lone_passage
from specbound.program.requirements.classifier import scores_of


def counts(row):
    result = specbound.finalize(row["text"], model="none")
    said, asks = {one.id: one for one in result.statements}, [ask for ask in row["asks"] if ask["kind"] != "either"]
    used, doubted = [one for one in said.values() if one.used_by], [said[id_] for id_ in result.doubted]

    def touched(statements):
        return sum(any(label_at(one, [ask]) != "background" for one in statements) for ask in asks)

    is_wrong = [all(label_at(said[id_], row["asks"]) == "background" for id_ in one.statements) for one in result.items]
    questions = [*result.requirements.clarifications, *result.later_questions]
    return Counter(
        {
            "briefs": 1,
            "items": len(result.items),
            "wrong": sum(is_wrong),
            "asks": len(asks),
            "kept": touched(used),
            "kept or doubted": touched(used + doubted),
            "doubted statements": len(doubted),
            "blocked by a contradiction": bool(result.requirements.contradiction),
            "questions on conflicts": sum(len(one.statements) == 2 for one in questions),
        }
    )


def takes_back(row):
    [scores] = scores_of([lone_passage(row["text"])])
    return bool(scores.takes_back > 0)


def kind_of(text):
    """The kind of one sentence that stands in no document."""
    [scores] = scores_of([lone_passage(text)])
    return scores.kind if scores.asks > 0 else "background"


if __name__ == "__main__":
    splits = sys.argv[1:] or ["test"]
    total = Counter()
    for row in (row for split in splits for row in rows("briefs", split)):
        total.update(counts(row))
    print(dict(total))
    seen = Counter((row["takes_back"], takes_back(row)) for split in splits for row in rows("revisions", split))
    print("changes of mind, as (labelled, found):", dict(seen))
