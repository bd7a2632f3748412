"""Scores a program on one split, alone or against another."""

import math
from collections.abc import Sequence

from specbound.program.compiling.bench import Bench
from specbound.program.compiling.calls import allowing
from specbound.program.compiling.records import Comparison, Estimate, Evaluation, Scored
from specbound.program.compiling.rows import Row
from specbound.program.compiling.tuning import Tuning
from specbound.program.runtime.job import current_job


def evaluated(bench: Bench, tuning: Tuning, against: Tuning | None, rows: Sequence[Row]) -> Evaluation:
    tunings, split = [tuning, against] if against else [tuning], rows[0]["split"]
    with allowing(math.inf) as allowance:
        bench.run(split, tunings, rows)
    done = bench.done(tunings, rows)
    scores = bench.scores(tuning, done)
    return Evaluation(
        stage=bench.stage.name,
        split=split,
        model=current_job().model_name,
        n=len(done),
        score=Estimate.of(scores) if scores else None,
        comparison=Comparison.of(bench.scores(against, done), scores) if against else None,
        rows=sorted(scored_rows(bench, tuning, against, done), key=lambda row: row.score),
        stopped_reason=allowance.spent and f"{allowance.spent} after {len(done)} of {len(rows)} rows",
        usage=current_job().usage,
    )


def scored_rows(bench: Bench, tuning: Tuning, baseline: Tuning | None, rows: Sequence[Row]) -> list[Scored]:
    return [
        Scored(
            id=attempt.row["id"],
            split=attempt.row["split"],
            score=round(attempt.score.value, 4),
            baseline=round(bench.scores(baseline, [attempt.row])[0], 4) if baseline else None,
            feedback=attempt.score.feedback,
        )
        for attempt in bench.results(tuning, rows)
    ]
