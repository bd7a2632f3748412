"""Each tool set up for one task, as its own documentation shows, with one check for all and up to two retries.

A tool is a function of the server, the output's type and the check. It returns a function from a prompt to the
output, which gives None or raises where the tool itself reports a failure.
"""

import logging
import os
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import AfterValidator, create_model

import specbound  # noqa: F401  It turns off the calls that DSPy and LiteLLM make to fetch prices.

RETRIES = 2


@dataclass(frozen=True)
class Server:
    """With `constrained`, every tool sends its schema for the server to enforce, which a small model needs."""

    model: str
    url: str
    key: str = "none"
    sampling: dict = field(default_factory=dict)
    constrained: bool = False


def _in_dspy(module, server):
    import dspy

    from specbound.models.chat_server import ChatServer

    lm = dspy.LM(
        f"openai/{server.model}",
        api_base=server.url,
        api_key=server.key,
        model_type="chat",
        cache=False,
        num_retries=RETRIES,
        **server.sampling,
    )

    if server.constrained:
        # DSPy sends a schema only to a model that its own list says will take one, or through an engine that does.
        engine = ChatServer(server.model, server.url, server.key, timeout=3600, use_proxy=False)
        lm = dspy.LM(f"openai/{server.model}", engine=engine, cache=False, num_retries=RETRIES, **server.sampling)

    def ask(prompt):
        with dspy.context(lm=lm, adapter=dspy.JSONAdapter(), disable_history=True):
            return getattr(module(prompt=prompt), "answer", None)

    return ask


def _predict(kind):
    import dspy

    return dspy.Predict(dspy.Signature({"prompt": (str, dspy.InputField()), "answer": (kind, dspy.OutputField())}))


def bare_predict(server, kind, faults_in):
    """No check at all: the floor."""
    return _in_dspy(_predict(kind), server)


def under_contract(server, kind, faults_in):
    from specbound.metrics import UnderContract

    return _in_dspy(UnderContract(_predict(kind), faults_in.contract, max_repairs=RETRIES), server)


def refine(server, kind, faults_in):
    import dspy

    def reward(inputs, prediction):
        return float(not faults_in(prediction.answer))

    return _in_dspy(dspy.Refine(_predict(kind), N=RETRIES + 1, reward_fn=reward, threshold=1.0), server)


def with_instructor(server, kind, faults_in):
    import instructor
    import openai

    def checked(value):
        if faults := faults_in(value):
            raise ValueError(faults)
        return value

    logging.getLogger("instructor").setLevel(logging.CRITICAL)
    reply = create_model("Reply", answer=(Annotated[kind, AfterValidator(checked)], ...))
    client = instructor.from_openai(
        openai.OpenAI(base_url=server.url, api_key=server.key, max_retries=RETRIES),
        mode=instructor.Mode.JSON_SCHEMA if server.constrained else instructor.Mode.JSON,
    )

    def ask(prompt):
        messages = [{"role": "user", "content": prompt}]
        return client.create(
            model=server.model, response_model=reply, messages=messages, max_retries=RETRIES, **server.sampling
        ).answer

    return ask


def with_guardrails(server, kind, faults_in):
    os.environ["OTEL_SDK_DISABLED"] = "true"
    import litellm
    from guardrails import Guard, Validator, register_validator, settings
    from guardrails.classes.rc import RC
    from guardrails.validator_base import FailResult, PassResult

    # Its switch for telemetry is a file in the home folder, which a benchmark should not write.
    RC.load = classmethod(lambda cls, logger=None: cls(enable_metrics=False))
    settings.rc, settings.disable_tracing = RC.load(), True
    litellm.suppress_debug_info = True
    os.environ["GUARDRAILS_RUN_SYNC"] = "true"

    @register_validator(name="check", data_type="all")
    class Check(Validator):
        def _validate(self, value, metadata):
            return FailResult(error_message=faults) if (faults := faults_in(value)) else PassResult()

    reply = create_model("Reply", answer=(kind, ...))
    guard = Guard.for_pydantic(reply).use(Check(on_fail="reask"), on="$.answer")
    call = {"model": f"openai/{server.model}", "api_base": server.url, "api_key": server.key, "max_retries": RETRIES}
    if server.constrained:
        call["response_format"] = guard.response_format_json_schema()

    def ask(prompt):
        # With the schema after the request, a small model copies the schema's descriptions out.
        messages = [{"role": "system", "content": "${gr.complete_json_suffix_v2}"}, {"role": "user", "content": prompt}]
        outcome = guard(messages=messages, num_reasks=RETRIES, **call, **server.sampling)
        return reply.model_validate(outcome.validated_output).answer if outcome.validation_passed else None

    return ask


PEERS = {"dspy.Refine": refine, "Instructor": with_instructor, "Guardrails AI": with_guardrails}
TOOLS = {"bare dspy.Predict": bare_predict, "UnderContract": under_contract, **PEERS}
