"""What `Pipeline`, `Finalizer` and `Writer` share: taking a user's own predictors, and saving and loading."""

from typing import Any

import dspy

from specbound.program.migration import migrated_state
from specbound.program.predictor import REASONING, bind_predictors, is_predictor, whole_copy


class PublicModule(dspy.Module):
    """The base of `Pipeline`, `Finalizer` and `Writer`: any `dspy.Predict` inside them becomes a `BoundPredict`."""

    def __setattr__(self, name: str, value: Any) -> None:
        """A bare predictor that is given as a part goes inside our part, so that the part's checks still apply."""
        if is_predictor(value):
            ours = next(base for base in type(self).__mro__ if PublicModule in base.__bases__)
            value = _part_around(value, getattr(ours(), name, None))
        super().__setattr__(name, value)

    def __call__(self, *args: Any, **inputs: Any) -> Any:
        bind_predictors(self)
        return super().__call__(*args, **inputs)

    async def aforward(self, **inputs: Any) -> dspy.Prediction:
        return await dspy.asyncify(self)(**inputs)

    def dump_state(self, json_mode: bool = True) -> Any:
        """The state of every predictor. DSPy's own leaves out a part that an optimiser has compiled."""
        return dspy.Module.dump_state(whole_copy(self), json_mode)

    def load_state(self, state: Any, **options: Any) -> None:
        bind_predictors(self)
        super().load_state(migrated_state(state, self), **options)


def _part_around(predictor: Any, part: Any) -> Any:
    """`part`, with the predictor wherever it has one with the same fields. If it has none, the predictor itself."""
    slots = vars(part).items() if isinstance(part, dspy.Module) else ()
    names = [name for name, own in slots if is_predictor(own) and _field_names(own) == _field_names(predictor)]
    for name in names:
        setattr(part, name, predictor)
    return part if names else predictor


def _field_names(predictor: Any) -> set[str]:
    return set(predictor.predictors()[0].signature.fields) - {REASONING}
