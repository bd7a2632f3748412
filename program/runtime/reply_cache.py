"""Replies kept on disk, only when the user names a folder, so that a long job can resume."""

import hashlib
import json
import threading
from typing import Any

from dspy._vendor.lm15.serde import request_to_dict, response_from_dict, response_to_dict

from specbound.program.runtime.job import Job


class ReplyCache:
    """The stored reply to one request, keyed by server as well as model. Only a readable reply is stored."""

    def __init__(self, job: Job, request: Any, rollout: object = None) -> None:
        self._path = None
        if folder := job.settings.reply_cache:
            key = json.dumps([job.model.server, job.model.name, request_to_dict(request), rollout], sort_keys=True)
            self._path = folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def get(self) -> Any:
        if self._path and self._path.exists():
            return response_from_dict(json.loads(self._path.read_bytes()))
        return None

    def put(self, response: Any) -> None:
        if self._path and not self._path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            partial = self._path.with_suffix(f".{threading.get_native_id()}.partial")
            partial.write_text(json.dumps(response_to_dict(response)), encoding="utf-8")
            partial.replace(self._path)
