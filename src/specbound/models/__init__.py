"""From a model's name to a running job."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import dspy
from pydantic import SecretStr

from specbound.metrics.document_types import additions_for
from specbound.metrics.text.rules import holding
from specbound.models.encoder import load_encoder
from specbound.models.remote import given_model, provider_key, remote_model
from specbound.program.profile import PROFILES
from specbound.program.runtime.adapter import WholeReplies
from specbound.program.runtime.job import Job, Model
from specbound.program.runtime.meter import Meter
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import ModelChoice, Settings, as_settings


def connect(choice: ModelChoice, settings: Settings) -> Model:
    """Make the chosen model ready to call. Only the embedded model does any work here: it is fetched once."""
    name = choice.model
    if isinstance(name, dspy.BaseLM):
        return given_model(name, PROFILES[choice.profile or "strong"])
    if not isinstance(name, str):
        raise SpecboundError(f"A model is a name or a dspy.LM, not {type(name).__name__}.")
    embedded = name == "local" or name.startswith("local:")
    if (embedded or name == "none") and choice.base_url:
        raise SpecboundError(f"The model {name!r} uses no server. Name the server's model, such as openai/NAME.")
    if name == "none":
        return Model(name, None, PROFILES[choice.profile or "small"])
    if embedded:
        try:
            from specbound.models.embedded import embedded_model
        except ImportError:
            raise SpecboundError(
                "The embedded model needs the local extra: pip install 'specbound[local]', or name another model."
            ) from None
        return embedded_model(name, PROFILES[choice.profile or "small"])
    secret = choice.api_key or settings.api_keys.get(name.partition("/")[0])
    key = secret.get_secret_value() if secret else provider_key(name)
    return remote_model(name, choice.base_url, key, settings.timeout, PROFILES[choice.profile or "strong"])


@contextmanager
def open_job(
    *,
    model: Any = None,
    base_url: str | None = None,
    settings: Settings | Mapping[str, Any] | None = None,
    deciders: Mapping[str, bool] | None = None,
    cancelled: threading.Event | None = None,
) -> Iterator[Job]:
    """Run DSPy modules on this model, leaving the host's own DSPy settings as they were."""
    settings = as_settings(settings)
    name = model if model is not None else os.environ.get("SPECBOUND_MODEL") or "local"
    key = settings.api_key or SecretStr(os.environ.get("SPECBOUND_API_KEY", ""))
    chosen = connect(ModelChoice(model=name, base_url=base_url, api_key=key, profile=settings.profile), settings)
    job = Job(
        chosen, settings, Meter(settings, cancelled), partial(connect, settings=settings), load_encoder, deciders or {}
    )
    try:
        with (
            holding(additions_for(settings)),
            dspy.context(
                specbound_job=job,
                lm=job.lm,
                adapter=WholeReplies(),
                disable_history=True,
                trace=[],
                warn_on_type_mismatch=False,
            ),
        ):
            yield job
    except SpecboundError as error:
        error.usage = job.usage
        raise
