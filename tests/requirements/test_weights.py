import json

import pytest

from benchmarks.fit_classifiers import CLASSIFIERS, fingerprint, weights_path


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_weights_are_not_stale(name):
    shipped = json.loads(weights_path(name).read_text(encoding="utf-8"))
    assert shipped["fitted_on"] == fingerprint(name), "The train split has changed: run `make refit`."
