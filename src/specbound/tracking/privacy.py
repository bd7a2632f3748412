"""What a trace may hold of a job's text: a hash of it, or on request the text without personal data and secrets."""

import hashlib
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, get_origin

from pydantic import BaseModel

from specbound.metrics.checking import check
from specbound.metrics.text.document import MAX_CHARACTERS
from specbound.metrics.text.pii import find_pii

Mask = Callable[[str], str]

# The fields that code fills from its own vocabulary. Any other, including one added later, counts as the user's text.
_OUR_WORDS = frozenset(
    {"code", "step", "stage", "by", "role", "model", "prompt_version", "timestamp", "trace_id", "pii", "request_type"}
)
_IDS = frozenset({"id", "ref", "used_by", "statements", "requirement", "proposal"})
_OUR_ID = re.compile(r"[A-Z]{1,4}-?\d{1,5}[a-z]?|(?:Q|req)-[\da-f]{6,12}|[a-z_]{1,30}\[\d{1,5}\]")
_OUR_REASON = re.compile(r"max_\w+ of [\d.e+-]+ was reached|the job was cancelled")
_OUR_KEYS = frozenset({"stages", "absent"})
_FIGURES = frozenset({"value", "target"})
_JSON_SPACE = re.compile(r"\\[nrt]")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)", re.DOTALL)
# A shorter key is a stand-in, such as "none", and replacing it would garble the text.
_SHORTEST_KEY = 6


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def hashed(text: str) -> str:
    return text and f"sha256:{sha256(text)[:16]}"


def redactor(texts: Iterable[str], keys: Iterable[str]) -> Mask:
    """A value that is found in any text is masked in all: a model may repeat it without the label that gave it away."""
    labels = {key: "[secret]" for key in keys if len(key) >= _SHORTEST_KEY}
    for given in set(texts):
        # In a prompt or reply that is JSON, an escaped line end would hide the start of a number.
        text = _JSON_SPACE.sub("\n", given)[:MAX_CHARACTERS]
        labels |= {text[start:end]: f"[{kind}]" for start, end, kind in find_pii(text)}
        labels |= {text[found.start : found.end]: "[secret]" for found in check(text, select=["secret"]).findings}
    # A value may wrap differently from one text to the next.
    by_words = {tuple(words): label for value, label in labels.items() if (words := value.split())}
    spellings = [r"(?:\s|\\[nrt])+".join(map(re.escape, words)) for words in by_words]
    values = re.compile("|".join(sorted(spellings, key=len, reverse=True)) or "(?!)")

    def label_of(found: re.Match[str]) -> str:
        return by_words.get(tuple(_JSON_SPACE.sub(" ", found[0]).split()), "[secret]")

    return lambda text: values.sub(label_of, _PRIVATE_KEY.sub("[secret]", text[:MAX_CHARACTERS]))


def masked(value: Any, mask: Mask, field: str = "") -> Any:
    """A record as plain data, with `mask` applied to all that came from the user or the model."""
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        names = [*fields, *type(value).model_computed_fields]
        return {
            name: getattr(value, name)
            if name in fields and get_origin(fields[name].annotation) is Literal
            else masked(getattr(value, name), mask, name)
            for name in names
        }
    if isinstance(value, dict):
        return {key if field in _OUR_KEYS else mask(str(key)): masked(part, mask) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [masked(part, mask, field) for part in value]
    if isinstance(value, str):
        is_ours = field in _OUR_WORDS or (field in _IDS and _OUR_ID.fullmatch(value)) or _OUR_REASON.fullmatch(value)
        return value if is_ours else mask(value)
    if field in _FIGURES and value is not None:
        shown = f"{value:.15g}"
        return value if mask(shown) == shown else None
    return value
