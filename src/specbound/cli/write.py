"""`specbound write`."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from specbound.cli.arguments import STDIN, read_argument
from specbound.cli.options import ContractFile, Council, EvidencePath, JobOptions, Out, Policy, option
from specbound.cli.output import default_folder, deliver, open_folder
from specbound.files.structured import STRUCTURED_SUFFIXES, parse, read_structured
from specbound.files.text import printable
from specbound.signatures.written import OutputMode

# A mistyped file name must not become the subject of a document.
_FILE_NAME = re.compile(r"\S+\.(?:json|ya?ml|toml|md|txt|html?|docx|pdf)", re.IGNORECASE)
_OBJECT = re.compile(r'\s*\{\s*"')


def write(
    request: Annotated[
        str, typer.Argument(metavar="REQUEST", help="Text, a JSON request object, a file, or - for standard input.")
    ],
    out: Out = None,
    contract: ContractFile = None,
    evidence: EvidencePath = None,
    track: Annotated[
        Literal["QUALITY", "FAST"] | None,
        typer.Option(case_sensitive=False, help="QUALITY asks the architect; FAST takes the template and one repair."),
    ] = None,
    council: Council = False,
    output_mode: Annotated[
        OutputMode,
        option(metavar="MODE", help="deliverable-only (default), deliverable-ownership, audit or full-transcript."),
    ] = "deliverable-only",
    transparency: Annotated[bool, option("--transparency", help="Open with the stages and models used.")] = False,
    policy: Policy = None,
    *,
    options: JobOptions,
) -> int:
    """Answer a request from evidence, with a document that passes its contract."""
    # Unlike Path.is_file, this takes a request that is too long to be a name.
    is_file = request == str(STDIN) or os.path.isfile(request) or _FILE_NAME.fullmatch(request)  # noqa: PTH113
    file = Path(request) if is_file else None
    to_stdout = not out and not options.as_json
    out = default_folder(file or Path("write")) if to_stdout else out
    settings = options.settings(policy=policy)
    with open_folder(out, settings, file, contract, evidence) as folder:
        result = options.program_with(settings).write(
            _read_request(request, file),
            contract=contract,
            evidence=evidence,
            track=track,
            council=council,
            output_mode=output_mode,
            transparency_mode=transparency,
        )
        if to_stdout and result.document is not None:
            sys.stdout.buffer.write((printable(result.document).rstrip("\n") + "\n").encode())
            sys.stdout.flush()
        return deliver(result, folder, as_json=options.as_json, stderr=to_stdout)


def _read_request(request: str, file: Path | None) -> Any:
    if file and file.suffix.lower() in STRUCTURED_SUFFIXES:
        return read_structured(file)
    text = read_argument(file) if file else request
    return parse(text, "JSON", "The request object") if _OBJECT.match(text) else text
