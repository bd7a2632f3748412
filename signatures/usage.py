"""What a job spent."""

from pydantic import Field

from specbound.signatures.record import Record


class Spend(Record):
    """Model calls and their tokens. Failed calls count. `cost` is in US dollars, and null when unknown."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None

    def add(self, other: "Spend") -> None:
        """Add `other` in place. One priced call among unpriced ones would understate, so the sum is then unknown."""
        spent_before = self.prompt_tokens + self.completion_tokens
        if other.cost is not None and (self.cost is not None or not spent_before):
            self.cost = (self.cost or 0.0) + other.cost
        elif other.prompt_tokens + other.completion_tokens:
            self.cost = None
        self.calls += other.calls
        self.prompt_tokens += other.prompt_tokens
        self.completion_tokens += other.completion_tokens


class Usage(Spend):
    """A job's total, and the share of each stage."""

    stages: dict[str, Spend] = Field(default_factory=dict)

    def record(self, stage: str, spend: Spend) -> None:
        self.add(spend)
        self.stages.setdefault(stage, Spend()).add(spend)

    def since(self, earlier: "Usage") -> "Usage":
        """The part of this spend that came after `earlier`, whose stages were over by then."""
        later = Usage()
        for stage, spend in self.stages.items():
            if stage not in earlier.stages:
                later.record(stage, spend)
        return later
