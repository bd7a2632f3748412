"""Replies kept on disk, only when the settings name a folder, so that a long job can resume."""

import hashlib
import json
from pathlib import Path
from typing import Any

from dspy import lm15
from pydantic import BaseModel

from specbound.disk import replacing
from specbound.signatures.usage import Spend


class Reply(BaseModel):
    """A whole reply that followed its schema. No other is stored."""

    text: str
    spend: Spend
    logprobs: tuple[lm15.TokenLogprob, ...] | None = None


def reply_path(folder: Path, *question: Any) -> Path:
    key = json.dumps(question, sort_keys=True, default=str)
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"


def stored_reply(path: Path) -> Reply | None:
    try:
        return Reply.model_validate(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return None


def store_reply(path: Path, reply: Reply) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with replacing(path) as staged:
        staged.write_text(json.dumps(reply.model_dump()), encoding="utf-8")
