import json

import numpy as np
import pytest

from benchmarks.fit_classifiers import LAYERS, fingerprint, fit, layer_path


def shipped(name):
    return json.loads(layer_path(name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", LAYERS)
def test_the_weights_are_not_stale(name):
    assert shipped(name)["fitted_on"] == fingerprint(name), "The train split has changed: run `make refit`."


def test_refitting_gives_the_shipped_weights():
    for label, weights in fit("routing")["weights"].items():
        assert np.allclose(weights, shipped("routing")["weights"][label], atol=0.05)
