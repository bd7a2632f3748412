"""The whole program: a rough request in, requirements and a checked design out."""

from collections.abc import Callable, Mapping
from typing import Any

import dspy

from specbound.program.context import on_its_model, usage
from specbound.program.public_module import PublicModule
from specbound.program.requirements.finalizer import Finalizer
from specbound.program.writing.design_inputs import background_of, contract_of, requirements_of
from specbound.program.writing.revision import Revision
from specbound.program.writing.writer import Writer
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.outcome import is_done
from specbound.signatures.request import joined
from specbound.signatures.requirements import Finalized
from specbound.signatures.source import Source
from specbound.signatures.written import Run


class Pipeline(PublicModule):
    """Returns `finalized`, `written`, `document` and `run`. The design is written only when no person is needed first.

    `text` may be requirements that are finalized already. Other keywords, such as `assume`, go to the finalizer.
    `before_design` is called with the requirements, whatever their status, and may add evidence to them.
    """

    def __init__(self, *, finalizer: Any = None, writer: Any = None) -> None:
        super().__init__()
        self.finalizer = finalizer or Finalizer()
        self.writer = writer or Writer()

    @on_its_model
    def forward(
        self,
        text: str | Source | Finalized,
        contract: Contract | Mapping[str, Any] | None = None,
        council: bool = False,
        revision: Revision | None = None,
        before_design: Callable[[Finalized], object] | None = None,
        **finalizing: Any,
    ) -> dspy.Prediction:
        finalized = text if isinstance(text, Finalized) else self.finalizer(text=text, **finalizing).finalized
        if before_design:
            before_design(finalized)
        written = None
        if is_done(finalized) and finalized.requirements:
            written = self.writer(
                request=f"Design this system: {finalized.title}",
                contract=joined(as_contract(contract), contract_of(finalized)),
                evidence=[*requirements_of(finalized), *background_of(finalized), *finalized.evidence],
                finalized=finalized,
                council=council,
                revision=revision,
            ).written
        run = Run(finalized=finalized, written=written, usage=usage())
        return dspy.Prediction(finalized=finalized, written=written, document=written and written.document, run=run)
