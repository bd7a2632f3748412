"""The real runtime, on the embedded model's 135M sibling. It proves conversion and loading, and never quality."""

import shutil
import urllib.error
import urllib.request
from types import SimpleNamespace

import dspy
import gguf
import jsonschema
import numpy as np
import pytest

import specbound
from specbound.models import conversion, four_bits, open_job, weights
from specbound.signatures.requirements import requirements_schema

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """A fresh conversion. The download itself stays in the hub's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weights, "user_cache_path", lambda name: folder)
        return f"local:{weights.gguf_file(TINY)}"


def test_the_converted_model_makes_sense(converted):
    with open_job(model=converted) as job:
        assert "Paris" in job.lm("What is the capital of France?", max_tokens=12)[0]


def test_the_whole_path_runs(converted):
    run = specbound.run("Visitors can search the plant catalogue.", assume=True, model=converted)
    jsonschema.validate(run.finalized.requirements.model_dump(mode="json"), requirements_schema())
    assert "### " in run.written.draft
    assert run.written.usage.completion_tokens > 0
    assert (run.written.document is not None) == run.written.report.passed


def test_the_reply_is_held_to_the_schema_and_no_one_else_can_call(converted):
    with open_job(model=converted) as job:
        limit = {"narrow": {"city": {"enum": ["Xyzzy"]}}}
        assert dspy.Predict("country -> city")(country="France", config=limit).city == "Xyzzy"
        address = job.lm.engine._server.listening_address
    request = urllib.request.Request(f"{address}/v1/chat/completions", b'{"messages": []}')
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def test_four_bit_blocks_read_back_closer_than_the_plain_format():
    rows = np.random.default_rng(0).normal(size=(8, 512)).astype(np.float32)
    rows[0] = 0
    kinds = gguf.GGMLQuantizationType
    ours = gguf.dequantize(four_bits.quantise(rows), kinds.Q4_K) - rows
    plain = gguf.dequantize(gguf.quantize(rows, kinds.Q4_0), kinds.Q4_0) - rows
    assert ours.std() < plain.std()
    assert not ours[0].any()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "user_cache_path", lambda name: tmp_path)
    return tmp_path


def test_an_interrupted_conversion_leaves_no_model(empty_cache, monkeypatch):
    def interrupted(config, tokenizer, template, files, target, progress):
        target.write_bytes(b"GGUF half")
        raise KeyboardInterrupt

    monkeypatch.setattr(conversion, "convert", interrupted)
    with pytest.raises(KeyboardInterrupt):
        weights.gguf_file(TINY)
    assert {path.suffix for path in (empty_cache / "models").iterdir()} <= {".lock"}


def test_no_room_for_the_model_is_one_line_with_the_remedy(empty_cache, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(specbound.SpecboundError, match=r"free space.*XDG_CACHE_HOME"):
        weights.gguf_file(TINY)


@pytest.mark.parametrize(("content", "cause"), [(b"text", "not a GGUF"), (b"GGUF cut short", "could not be loaded")])
def test_a_damaged_model_file_is_named(tmp_path, content, cause):
    (tmp_path / "bad.gguf").write_bytes(content)
    with pytest.raises(specbound.SpecboundError, match=cause):
        specbound.write("What is demurrage?", model=f"local:{tmp_path / 'bad.gguf'}")
