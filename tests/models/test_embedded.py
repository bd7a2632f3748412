"""The real runtime, on a model of 135M parameters. It proves conversion and loading, and never quality."""

import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import dspy
import gguf
import numpy as np
import pytest
from dspy import lm15

import specbound
from specbound.models import open_job, prefix_cache, q4_k, weights
from specbound.models.embedded import EmbeddedServer
from specbound.signatures.prompts.base import BINDING_RULES

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """A fresh conversion. The download itself stays in the hub's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weights, "private_folder", lambda *names: folder)
        return f"local:{weights.gguf_file(TINY)}"


def test_the_converted_model_makes_sense_and_is_called_past_any_proxy(converted, server, monkeypatch):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, server.url.removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with open_job(model=converted) as job:
        assert "Paris" in job.lm("What is the capital of France?", max_tokens=12)[0]
    assert server.requests == []


def test_the_runtime_takes_the_writers_schema(converted):
    written = specbound.write(
        "When does a loan close?",
        contract={"required_sections": ["Answer"]},
        evidence=["A loan closes when the tool is scanned."],
        track="FAST",
        model=converted,
        settings={"max_calls": 1},
    )
    # So tiny a model may run on to its limit, but the grammar lets it write nothing off the schema.
    assert "## Answer" in written.draft or "length limit" in written.report.errors[0].message
    assert written.usage.completion_tokens > 0


def test_the_reply_is_held_to_the_schema_and_no_one_else_can_call(converted):
    with open_job(model=converted) as job:
        signature = dspy.Signature("country -> city").with_updated_fields("city", type_=Literal["Xyzzy"])
        assert dspy.Predict(signature)(country="France").city == "Xyzzy"
        address, _ = job.lm.engine.address()
    request = urllib.request.Request(f"{address}/chat/completions", b'{"messages": []}')
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def test_calls_that_run_together_read_their_prompt_once_and_get_their_own_replies(converted):
    engine, facts = specbound.lm(converted).engine, "The museum opens at nine and closes at five. " * 10

    def capital(country):
        message = lm15.Message.user(f"{facts}What is the capital of {country}?")
        config = lm15.Config(max_tokens=12, temperature=0.0)
        return engine.complete(lm15.Request(model="local", messages=(message,), config=config))

    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(capital, ["France", "Italy", "Spain"]))
    assert all(city in reply.text for city, reply in zip(["Paris", "Rome", "Madrid"], replies, strict=True))
    assert all(reply.provider_data["timings"]["prompt_n"] < 20 for reply in replies)


def test_a_later_process_starts_from_the_kept_opening_and_mends_a_damaged_one(converted, tmp_path, monkeypatch):
    monkeypatch.setattr(prefix_cache, "private_folder", lambda *_: tmp_path)
    example = lm15.Message.user("What is the capital of Italy?"), lm15.Message.assistant("Rome.")

    def capital(country):
        messages = (*example, lm15.Message.user(f"What is the capital of {country}?"))
        config = lm15.Config(max_tokens=12, temperature=0.0)
        engine = EmbeddedServer(weights.gguf_file(converted))
        return engine.complete(lm15.Request(model="local", system=BINDING_RULES, messages=messages, config=config)).text

    assert "Paris" in capital("France")
    [kept] = tmp_path.iterdir()
    first = kept.stat()
    assert "Madrid" in capital("Spain") and kept.stat().st_ino == first.st_ino
    kept.write_bytes(kept.read_bytes()[:1000])
    assert "Madrid" in capital("Spain") and kept.stat().st_size == first.st_size


def test_four_bit_blocks_read_back_closer_than_the_plain_format():
    rows = np.random.default_rng(0).normal(size=(8, 512)).astype(np.float32)
    rows[0] = 0
    kinds = gguf.GGMLQuantizationType
    ours = gguf.dequantize(q4_k.quantise(rows), kinds.Q4_K) - rows
    plain = gguf.dequantize(gguf.quantize(rows, kinds.Q4_0), kinds.Q4_0) - rows
    assert ours.std() < plain.std()
    assert not ours[0].any()


@pytest.mark.parametrize(("content", "cause"), [(b"text", "not a GGUF"), (b"GGUF cut short", "could not be loaded")])
def test_a_damaged_model_file_is_named(tmp_path, content, cause):
    (tmp_path / "bad.gguf").write_bytes(content)
    with pytest.raises(specbound.SpecboundError, match=cause):
        specbound.write("What is demurrage?", model=f"local:{tmp_path / 'bad.gguf'}")
