"""A command's side of `--model agent`: where its requests wait, and exit status 3."""

import functools
import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rich.text import Text

from specbound.cli.terminal import show, show_json
from specbound.files.agent_folder import WAITING, exchanging_in
from specbound.files.text import printable
from specbound.signatures.settings import Settings
from specbound.signatures.waiting import OpenRequest, Waiting

_INPUTS = ("file", "files", "request", "data")


def exit_when_waiting(command: Callable[..., int]) -> Callable[..., int]:
    @functools.wraps(command)
    def run(**given: Any) -> int:
        try:
            with exchanging_in(_folder_for(command.__name__, given)):
                return command(**given)
        except Waiting as waiting:
            _show(waiting.requests, as_json=given.get("as_json", False))
            return 3

    return run


def may_wait(model: str | None, settings: Settings) -> bool:
    """Whether the command may stop to wait for the agent. It then asks nothing, and saves only a whole result."""
    from specbound.api.program_files import model_name
    from specbound.models.agent import can_wait

    return can_wait(model_name(model), settings)


def _folder_for(command: str, given: Mapping[str, Any]) -> Path:
    """Inside the folder that the command names, or else in the current one: an agent may write nowhere else."""
    out = given.get("out") or given.get("folder")
    if out and command not in ("batch", "compile"):
        return Path(out, f"{WAITING}-{command}")
    subject = hashlib.sha256(ascii([out, *map(given.get, _INPUTS)]).encode()).hexdigest()[:8]
    return Path(f"{WAITING}-{command}-{subject}")


def _show(requests: list[OpenRequest], *, as_json: bool) -> None:
    lines = ["Waiting for the agent. Read each request, write its reply, and run the same command again."]
    for one in requests:
        lines += [f"Request: {one.request}", f"  Reply: {one.reply}"]
        if one.fault:
            lines.append(f"  Fault: {one.fault}. Write it again; that costs no repair.")
        if one.needs_fresh_context:
            lines.append("  This is a review. A fresh context, such as a subagent, should answer it.")
    show(*(Text(printable(line)) for line in lines), stderr=as_json)
    if as_json:
        show_json({"waiting": [{"request": str(one.request), "reply": str(one.reply)} for one in requests]})
