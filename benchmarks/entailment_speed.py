"""The embedded entailment model against the same weights on transformers and torch: make entailment-speed

Each side runs in a process of its own on one core, and is timed by that process's CPU time.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable

REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
Pairs = list[tuple[str, str]]


def embedded() -> Callable[[Pairs], list]:
    from specbound.metrics.meaning.entailment import relate

    return relate


def on_torch(batch_size: int) -> Callable[[Pairs], list]:
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    classify = pipeline("text-classification", REPOSITORY, dtype=torch.float32, top_k=None)

    def relate(pairs: Pairs) -> list:
        results = classify([{"text": first, "text_pair": second} for first, second in pairs], batch_size=batch_size)
        scores = [{one["label"]: one["score"] for one in result} for result in results]
        return [(one["entailment"], one["contradiction"]) for one in scores]

    return relate


def measure(side: str) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    pairs = list(map(tuple, json.load(sys.stdin)))
    relate = embedded() if side == "embedded" else on_torch(int(side))
    relate([("A first call loads the model.", "It is loaded.")])
    loaded = time.process_time()
    relations = relate(pairs)
    rate, peak = len(pairs) / (time.process_time() - loaded), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"relations": relations, "rate": rate, "load": loaded, "megabytes": peak / 1024}))


def main(torch_python: str) -> None:
    from benchmarks.meaning import cases

    pairs = [(case.source, case.text) for name in ("claims", "designs") for case in cases(name, held_out=True)]
    results = {}
    for name, python, side in (
        ("embedded", sys.executable, "embedded"),
        ("torch, a pair at a time", torch_python, "1"),
        ("torch, in batches of 16", torch_python, "16"),
    ):
        command = [python, "-P", __file__, "--side", side]
        done = subprocess.run(command, input=json.dumps(pairs), capture_output=True, text=True, check=True)
        results[name] = result = json.loads(done.stdout)
        print(
            f"{name}: {result['rate']:.1f} pairs a second, {result['load']:.1f} s to load, {result['megabytes']:.0f} MB"
        )
    ours, theirs, _ = ([(*one, 1 - sum(one)) for one in result["relations"]] for result in results.values())
    gaps = [max(abs(a - b) for a, b in zip(*both, strict=True)) for both in zip(ours, theirs, strict=True)]
    same = sum(a.index(max(a)) == b.index(max(b)) for a, b in zip(ours, theirs, strict=True))
    print(f"{same} of {len(pairs)} labels agree")
    print(f"probabilities differ by {sum(gaps) / len(gaps):.3f} on average, and at most {max(gaps):.2f}")


if __name__ == "__main__":
    measure(sys.argv[2]) if sys.argv[1] == "--side" else main(sys.argv[1])
