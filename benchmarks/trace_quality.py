"""How well matching by meaning finds the links of the WARC set: python -m benchmarks.trace_quality DATA_FOLDER"""

import json
import re
import sys
from pathlib import Path

import numpy as np

from specbound.metrics.meaning.matching import links


def main(folder: Path) -> None:
    data = json.loads((folder / "trace_warc.json").read_bytes())
    # Each text opens with its own id, which says nothing of its meaning.
    high, low = ([re.sub(r"^\w+ ?\d+ - ", "", text) for text in data[side].values()] for side in ("high", "low"))
    found = links(high, low)
    true = np.array([[[above, below] in data["links"] for below in data["low"]] for above in data["high"]])
    # The threshold was chosen on every other high-level requirement, from the first.
    for name, rows in (("tuned on", slice(0, None, 2)), ("held out", slice(1, None, 2)), ("all", slice(None))):
        right, said, wanted = (int(part[rows].sum()) for part in (found & true, found, true))
        scores = f"precision {right / said:.2f}, recall {right / wanted:.2f}, F1 {2 * right / (said + wanted):.2f}"
        print(f"{name}: {len(high[rows])} by {len(low)} texts, {wanted} links: {scores}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
