"""The language model against the rules and the encoder, on a decision that either can make."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal, cast

from specbound.program.compiling.bench import Bench
from specbound.program.compiling.calls import allowing
from specbound.program.compiling.records import Comparison, DeciderScores
from specbound.program.compiling.rows import Row
from specbound.program.compiling.tuning import Tuning
from specbound.program.profile import Decision
from specbound.program.runtime.job import current_job


def decider_of(tuning: Tuning, decision: str) -> Literal["rules", "model"]:
    return "model" if replace(current_job(), deciders=tuning.deciders).by_model(cast(Decision, decision)) else "rules"


def by_both(tuning: Tuning, decision: str) -> tuple[Tuning, Tuning]:
    """The tuning with the rules deciding, and with the model. One of the two is the tuning itself."""
    if decider_of(tuning, decision) == "model":
        return tuning.with_deciders({decision: False}), tuning
    return tuning, tuning.with_deciders({decision: True})


def measured(bench: Bench, tuning: Tuning, rows: Sequence[Row]) -> tuple[Tuning, DeciderScores | None]:
    """Few rows are spared for this and no test of its own follows, so only a clear lead changes the decider."""
    pair = by_both(tuning, bench.stage.name)
    with allowing(math.inf):
        bench.run(f"deciders of {bench.stage.name}", pair, rows)
    rows = bench.done(pair, rows)
    other = next(one for one in pair if one is not tuning)
    lead = Comparison.of(bench.scores(tuning, rows), bench.scores(other, rows))
    chosen = other if lead and lead.is_proven else tuning
    return chosen, decider_scores(bench, chosen, pair, rows)


def decider_scores(bench: Bench, chosen: Tuning, tried: Sequence[Tuning], rows: Sequence[Row]) -> DeciderScores | None:
    """Each decider at its best among the tunings tried. None unless both were scored."""
    best: dict[str, float] = {}
    for tuning in tried if rows else []:
        decider = decider_of(tuning, bench.stage.name)
        best[decider] = max(best.get(decider, 0), round(fmean(bench.scores(tuning, rows)), 4))
    if len(best) < 2:
        return None
    return DeciderScores(
        n=len(rows), rules=best["rules"], model=best["model"], chosen=decider_of(chosen, bench.stage.name)
    )
