"""Loads, ahead of a service's first request, what a job would load on first use."""

from specbound.metrics import checking
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.program.runtime.job import Job
from specbound.tracking.recording import open_store_meanwhile

SAMPLE = "Members can borrow and return up to 3 tools. Search must answer within 200 ms. No online payments."
_DOCUMENT = "# Loans\n\n## Limits\n\nA member may hold 3 tools [1].\n\n| Step | Time |\n|---|---|\n| Search | 0.2 s |\n"


def load_models(job: Job) -> None:
    """Load the small models, and the embedded language model if the job names it."""
    encode([SAMPLE])
    relate([(SAMPLE, "Members can borrow tools.")])
    others = [choice for choice in (job.settings.fallback_model, *job.settings.roles.values()) if choice]
    for model in (job.model, *map(job.connect, others)):
        if model.embedded:
            model.lm.engine.address()
    if job.settings.trace:
        open_store_meanwhile()


def load_gates() -> None:
    checking.check(_DOCUMENT, {"required_sections": ["Limits"]}, evidence=[SAMPLE], request=SAMPLE)
