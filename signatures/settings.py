"""Everything about a job that is not its input."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveInt, SecretStr, ValidationError, model_validator

from specbound.signatures.contract import Contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.requirements import Finalized

Temperature = Annotated[float, Field(ge=0, le=2)]


class Prices(Record):
    """US dollars for a million tokens. Input that the server had cached costs as other input, unless it is given."""

    model_config = ConfigDict(allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None


class ModelChoice(Record):
    """A model with its own server and key. A bare name or `dspy.LM` stands for `{"model": ...}`."""

    model_config = ConfigDict(hide_input_in_errors=True)

    model: Any
    base_url: str | None = None
    api_key: SecretStr | None = Field(default=None, exclude=True)
    profile: Literal["small", "strong"] | None = None
    temperature: Temperature | None = None
    max_reply_tokens: PositiveInt | None = None
    prices: Prices | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_model(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping | cls) else {"model": given}


class Settings(Record):
    """Budgets, models for roles, policy and tracking. `docs/python.md` explains each field."""

    model_config = ConfigDict(hide_input_in_errors=True)

    profile: Literal["small", "strong"] | None = None
    api_key: SecretStr | None = Field(default=None, exclude=True)
    api_keys: dict[str, SecretStr] = Field(default_factory=dict, exclude=True)
    temperature: Temperature | None = None
    max_reply_tokens: PositiveInt | None = None
    prices: Prices | None = None
    function_calling: bool = False
    timeout: float = Field(default=600, gt=0)
    retries: int = Field(default=2, ge=0)
    reply_cache: Path | None = None

    max_calls: int | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, ge=0)
    max_cost: float | None = Field(default=None, ge=0)
    max_seconds: float | None = Field(default=None, gt=0)
    calls_per_minute: float | None = Field(default=None, gt=0)

    fallback_model: ModelChoice | None = None
    roles: dict[str, ModelChoice] = Field(default_factory=dict)
    specialists: dict[str, str] | None = None
    policy: list[str] = Field(default_factory=list)
    harmless: list[str] = Field(default_factory=list)
    gates: list[Callable[..., Any]] = Field(default_factory=list, exclude=True)
    contract: Contract | None = None
    rules: Path | dict[str, Any] | None = None
    document_types: dict[str, dict[str, Any]] = Field(default_factory=dict)

    run_id: str | None = None
    trace: bool = False
    store_text: bool = False
    on_stage: Callable[[str], object] | None = Field(default=None, exclude=True)
    on_requirements: Callable[[Finalized], object] | None = Field(default=None, exclude=True)


def carried_by(lm: Any) -> Settings:
    """The settings that were given to `specbound.lm`. Any other model has none."""
    carried = getattr(lm, "settings", None)
    return carried if isinstance(carried, Settings) else Settings()


def as_settings(value: Settings | Mapping[str, Any] | None) -> Settings:
    """Read settings from a model, a plain mapping or nothing."""
    try:
        return Settings.model_validate({} if value is None else value)
    except ValidationError as error:
        raise SpecboundError(f"The settings are not valid: {first_fault(error)}.") from None
