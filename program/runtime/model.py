"""A model that is ready to call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from specbound.program.profile import Profile


@dataclass(frozen=True)
class Model:
    """A language model, with its profile, its price and the wording of its errors. `lm` is None for "none"."""

    name: str
    lm: Any
    profile: Profile
    embedded: bool = False
    server: str = ""
    # Turns an error of the model's client into one line with cause and remedy, free of keys.
    explain: Callable[[Exception], str] = str
    # The cost of a response in US dollars, where its price is known.
    price: Callable[[Any], float | None] = lambda response: None
    # The options of `lm` that the user's settings gave. They are sent, or the call fails.
    chosen: frozenset[str] = frozenset()
    # Anthropic caches a prompt only up to a mark in it. Other servers find a shared opening themselves.
    needs_cache_mark: bool = False
