"""Puts any DSPy module under a contract."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import dspy
from pydantic import TypeAdapter, ValidationError

from specbound.metrics.checking import CustomGate, check, ensure_satisfiable
from specbound.metrics.repair import RepairHistory, repair_loop
from specbound.metrics.scoring import as_document, feedback, judged_field, sources_in
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import BadReply
from specbound.signatures.prompts.repair import RepairText
from specbound.signatures.report import Finding, Report
from specbound.signatures.request import joined
from specbound.signatures.settings import carried_by


class UnderContract(dspy.Module):
    """Checks a module's output, repairs it from the findings, and marks a failure.

    The prediction has the module's outputs, and `verdict`, `report`, `repairs` and `best_draft`. On FAIL the judged
    output is None. `contract` and `gates` must hold; `soft` and `soft_gates` are repaired too, but only warn.
    Inputs named `evidence` and `request` are shown to the gates. It can be optimised and saved like any module.
    """

    def __init__(
        self,
        module: Any,
        contract: Contract | Mapping[str, Any] | None = None,
        *,
        gates: Iterable[CustomGate] = (),
        soft: Contract | Mapping[str, Any] | None = None,
        soft_gates: Iterable[CustomGate] = (),
        field: str | None = None,
        max_repairs: int = 2,
    ) -> None:
        super().__init__()
        self.module = module
        self.repair = dspy.Predict(RepairText)
        self.contract, self.gates = as_contract(contract), tuple(gates)
        self.soft, self.soft_gates = as_contract(soft), tuple(soft_gates)
        self.field, self.max_repairs = field, max_repairs
        self._has_soft = soft is not None or bool(self.soft_gates)
        ensure_satisfiable(self.contract)

    def forward(self, **inputs: Any) -> dspy.Prediction:
        unmet_wishes: list[Finding] = []
        contract, gates = self._with_the_models_terms()

        def judge(prediction: Any) -> Report:
            text, sources = self._text(prediction), sources_in(inputs)
            if not text.strip():
                raise BadReply("the answer was empty")
            report = check(text, contract, gates=gates, by_model=True, **sources)
            if not self._has_soft:
                return report
            wished = check(text, self.soft, gates=self.soft_gates, by_model=True, **sources)
            unmet = (one for one in wished.errors if one not in report.findings)
            unmet_wishes[:] = [one.model_copy(update={"severity": "warning"}) for one in unmet]
            skipped = [one for one in wished.skipped if one not in report.skipped]
            return Report(findings=report.findings + unmet_wishes, skipped=report.skipped + skipped)

        step = partial(self._attempt, inputs)
        steps = [("draft", step), *[("repair", step)] * self.max_repairs]
        return self._marked(repair_loop(steps, judge, done=lambda report: report.passed and not unmet_wishes))

    def _with_the_models_terms(self) -> tuple[Contract, tuple[CustomGate, ...]]:
        """A model from `specbound.lm` may carry a contract, a policy and gates, which hold for all that it writes."""
        carried = carried_by(next(filter(None, (one.lm for one in self.predictors())), dspy.settings.lm))
        contract = joined(self.contract, carried.contract) if carried.contract else self.contract
        if carried.policy:
            contract = joined(contract, Contract(forbidden_content=carried.policy))
        return contract, (*self.gates, *carried.gates)

    async def aforward(self, **inputs: Any) -> dspy.Prediction:
        """The gates are processor work, so the whole loop runs off the event loop."""
        return await dspy.asyncify(self.forward)(**inputs)

    def _attempt(self, inputs: dict[str, Any], history: RepairHistory[Any]) -> Any:
        best = history.best
        if best is None or best.value is None:
            # With no draft there is nothing to repair, so the module runs again, past any cache of the bad reply.
            lm = dspy.settings.lm
            with dspy.context(lm=lm.copy(cache=False) if history.trials and lm is not None else lm):
                return self.module(**inputs)
        name, text = judged_field(best.value, self.field), self._text(best.value)
        told = feedback(Report(findings=best.report.findings), text)
        asked = {"inputs": as_document(inputs), "draft": text, "findings": told, "attempt": len(history.trials)}
        repaired = self.repair(**asked).repaired
        try:
            kind = type(best.value[name])
            return best.value.copy(**{name: repaired if kind is str else TypeAdapter(kind).validate_json(repaired)})
        except ValidationError:
            raise BadReply("the repair does not have the output's type", repaired) from None

    def _text(self, prediction: Any) -> str:
        return as_document(prediction[judged_field(prediction, self.field)])

    def _marked(self, history: RepairHistory[Any]) -> dspy.Prediction:
        best = history.best
        outputs = dict(best.value.items()) if best and best.value is not None else {}
        name = judged_field(outputs, self.field) if outputs else self.field or self._last_output()
        if trial := best or next(reversed(history.trials), None):
            report = trial.report
        else:
            report = Report(findings=[Finding(code="stopped", message=history.stopped_reason or "")])
        verdict, repairs, draft = (
            "PASS" if history.passed else "FAIL",
            max(len(history.trials) - 1, 0),
            outputs.get(name),
        )
        marks = {"verdict": verdict, "report": report, "repairs": repairs, "best_draft": draft}
        return dspy.Prediction(**outputs | {name: draft if history.passed else None} | marks)

    def _last_output(self) -> str:
        names = [name for predictor in self.module.predictors() for name in predictor.signature.output_fields]
        return str(names[-1]) if names else "output"
