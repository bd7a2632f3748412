"""Times the demo on the embedded model, with and without the tuning of its path: python -m benchmarks.demo_speed

Untuned, prompts have DSPy's own layout, the model lays out its JSON as it likes, and llama.cpp picks its attention.
Both arms run the same stages, demos and schemas, each in a new process, with llama.cpp's reuse of prefixes.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

ARMS = ("tuned", "untuned")
BRIEF = Path(__file__).resolve().parents[1] / "examples" / "tool-library.md"


def run(arm):
    started = time.monotonic()
    import specbound
    from specbound.models import embedded
    from specbound.program.runtime.adapter import WholeReplies

    if arm == "untuned":
        embedded._without_layout = lambda request: request
        embedded._ATTENTION = embedded.xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_AUTO
        del WholeReplies.format
    result = specbound.run(BRIEF, assume=True, model="local")
    usage, peak = result.usage, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{arm}: {result.written.verdict} in {time.monotonic() - started:.0f} s and {peak:.1f} GB; "
        f"{usage.calls} calls, {usage.prompt_tokens} + {usage.completion_tokens} tokens, "
        f"{len(result.written.draft.split())} words"
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        run(sys.argv[1])
    else:
        for name in ARMS:
            subprocess.run([sys.executable, "-m", "benchmarks.demo_speed", name], check=True)
