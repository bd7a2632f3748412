"""What MLflow may hold of a job: no text at all, or on request the text without personal data and secrets."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from specbound.metrics.checking import check
from specbound.metrics.text.document import MAX_CHARACTERS
from specbound.metrics.text.pii import find_pii
from specbound.signatures.settings import Settings

# Gives what may be stored of some plain data.
Filter = Callable[[Any], Any]

# Code fills these fields from its own vocabulary.
_WITHOUT_TEXT = {"status", "verdict", "step", "model", "repairs", "finish_reason", "passed", "reviewed"}
_WITHOUT_TEXT |= {"code", "severity", "start", "end"}
# These hold such fields, or a text whose hash is worth keeping. Any other, including one added later, is left out.
_LOOKED_INTO = {"finalized", "written", "attempts", "report", "findings", "skipped", "text", "stopped_reason"}
_BUDGET_REASON = re.compile(r"max_\w+ of [\d.e+-]+ was reached|the job was cancelled")
_JSON_SPACE = re.compile(r"\\[nrt]")
# A shorter key is a stand-in, such as "none", and replacing it would garble the text.
_SHORTEST_KEY = 6


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def without_text(value: Any) -> Any:
    """Only codes, verdicts and counts. A text gives way to the start of its hash."""
    if isinstance(value, dict):
        kept = {name: part for name, part in value.items() if name in _WITHOUT_TEXT}
        return kept | {name: without_text(part) for name, part in value.items() if name in _LOOKED_INTO}
    if isinstance(value, list):
        return [without_text(part) for part in value]
    return value and (value if _BUDGET_REASON.fullmatch(value) else f"sha256:{sha256(value)[:16]}")


def redacting(data: Any, settings: Settings) -> Filter:
    """A filter that replaces the personal data and secrets that are anywhere in `data`, and the job's own keys."""
    choices = [*settings.roles.values(), *filter(None, [settings.fallback_model])]
    given = [settings.api_key, *settings.api_keys.values(), *(choice.api_key for choice in choices)]
    keys = [key.get_secret_value() for key in given if key]
    keys += [value for name, value in os.environ.items() if name.endswith("_API_KEY")]
    texts: list[str] = []
    _each_value(data, texts.append)
    return partial(_each_value, change=redactor(texts, keys))


def _each_value(value: Any, change: Callable[[str], Any]) -> Any:
    """Change every text and key. A figure that would change is dropped: a phone number may have been read as one."""
    if isinstance(value, dict):
        return {change(str(name)): _each_value(part, change) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_each_value(part, change) for part in value]
    if isinstance(value, float):
        return value if change(f"{value:.15g}") == f"{value:.15g}" else None
    return change(value) if isinstance(value, str) else value


def redactor(texts: Iterable[str], keys: Iterable[str]) -> Callable[[str], str]:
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

    return lambda text: values.sub(label_of, text[:MAX_CHARACTERS])
