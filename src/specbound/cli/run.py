"""`specbound run`."""

import sys
from functools import partial
from typing import Annotated

from rich.text import Text

from specbound.cli.delivery import default_folder, deliver, open_folder
from specbound.cli.options import (
    AnswersFile,
    ContextFile,
    ContractFile,
    Council,
    Gates,
    JobOptions,
    Out,
    Policy,
    PreviousFile,
    RequestFile,
    option,
    with_job_options,
)
from specbound.cli.reading import read_argument
from specbound.cli.resuming import read_resumption
from specbound.cli.terminal import console, plain, show_note
from specbound.files.answers import answers_form
from specbound.files.folder import ANSWERS
from specbound.files.inputs import read_contract
from specbound.files.structured import read_structured
from specbound.signatures.requirements import Clarification
from specbound.signatures.written import Run


@with_job_options
def run(
    options: JobOptions,
    file: RequestFile,
    out: Out = None,
    contract: ContractFile = None,
    council: Council = False,
    context: ContextFile = None,
    answers: AnswersFile = None,
    previous: PreviousFile = None,
    assume: Annotated[bool, option("--assume", help="Record blocking questions as assumptions, and go on.")] = False,
    no_input: Annotated[bool, option("--no-input", help="Never ask on the terminal.")] = False,
    policy: Policy = None,
    gate: Gates = None,
) -> int:
    """Turn a request into requirements and a checked design."""
    folder = open_folder(out or default_folder(file), file, contract, context, answers, previous)
    text = read_argument(file)
    given, earlier = read_resumption(text, answers, previous, folder.path)
    terms = read_contract(contract) if contract else None
    known = read_structured(context) if context else None
    settings = options.settings(gates=gate, policy=policy)
    job = partial(
        options.call, "run", text, assume=assume, contract=terms, context=known, council=council, settings=settings
    )
    can_ask = not (no_input or options.as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    result: Run = job(answers=given, previous=earlier)
    while True:
        status = deliver(result, folder, as_json=options.as_json)
        found = result.finalized.requirements
        if not (can_ask and found and result.written is None and (typed := _ask(found.clarifications))):
            return status
        # What was typed goes on file first: if the next round fails, --answers takes it from there.
        folder.save({ANSWERS: answers_form(found.clarifications, typed)})
        folder.keep(folder.path / ANSWERS)
        result = job(answers=typed, previous=result.finalized)


def _ask(questions: list[Clarification]) -> dict[str, str]:
    blocking = [question for question in questions if question.severity == "blocking"]
    if blocking:
        show_note("You can answer here. Press Enter to leave a question open.")
    typed = {}
    for question in blocking:
        console().print(Text("\n").join([Text(), plain(question.question, "bold"), plain(question.context, "dim")]))
        try:
            typed[question.id] = input("> ").strip()
        except EOFError:
            break
    return {id_: answer for id_, answer in typed.items() if answer}
