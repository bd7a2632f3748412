"""The base of every record that users receive or store."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_jsonable_python


class Record(BaseModel):
    """A model that refuses unknown keys, so that a typo never passes in silence."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Result(Record):
    """A record that a notebook shows as a page. The edge that draws pages hands in its renderer."""

    _renderers: ClassVar[list[Callable[[Any], str]]] = []

    @classmethod
    def render_with(cls, renderer: Callable[[Any], str]) -> None:
        cls._renderers[:] = [renderer]

    def _repr_html_(self) -> str | None:
        return next((render(self) for render in self._renderers), None)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(to_jsonable_python(value, fallback=str)).encode()).hexdigest()[:16]
