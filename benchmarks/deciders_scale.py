"""Time the conflict rules on ever more statements: python -m benchmarks.deciders_scale"""

import random
import time

from benchmarks.deciders_fit import rows
from specbound.program.requirements.conflicts.candidates import candidate_pairs
from specbound.program.requirements.conflicts.finder import claims_of, clashes_by_rules
from specbound.signatures.requirements import Statement


def statements(count):
    """Distinct statements that share their words, which is the hard case for an index."""
    chance = random.Random(0)
    listed = rows("statements", "train")
    words = sorted({word for row in listed for word in row["text"].split() if word.isalpha() and len(word) > 5})
    for number in range(count):
        row = chance.choice(listed)
        text = f"{row['text'].rstrip('.')} for {chance.choice(words)}."
        yield Statement(id=f"S{number}", start=0, end=len(text), text=text, kind=row["kind"])


def seconds(count):
    given = list(statements(count))
    start = time.process_time()
    claims = claims_of(given)
    clashes_by_rules(claims)
    candidate_pairs(claims)
    return time.process_time() - start


if __name__ == "__main__":
    seconds(100)
    for count in (1_000, 10_000):
        print(f"{count} statements: {seconds(count):.1f} s of processor time")
