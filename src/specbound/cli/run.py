"""`specbound run`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from rich.text import Text

from specbound.api.saved_design import last_contract, last_design, record_edit
from specbound.cli.options import (
    AnswersFile,
    ContextFile,
    ContractFile,
    Council,
    JobOptions,
    Out,
    Policy,
    PreviousFile,
    RequestFile,
    option,
    with_job_options,
)
from specbound.cli.output import default_folder, deliver, open_folder, save_requirements
from specbound.cli.reading import request_argument
from specbound.cli.resuming import contract_for, read_resumption, refuse_needless_design
from specbound.cli.summary import show_questions
from specbound.cli.terminal import console, plain, show_note
from specbound.cli.waiting import may_wait
from specbound.files.answers import answers_form
from specbound.files.folder import ANSWERS, CONTRACT
from specbound.files.structured import read_structured
from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.masking import mask
from specbound.metrics.text.rules import using_rules
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Clarification


@with_job_options
def run(
    options: JobOptions,
    file: RequestFile,
    out: Out = None,
    contract: ContractFile = None,
    council: Council = False,
    context: ContextFile = None,
    evidence: Annotated[
        list[Path] | None,
        option(
            "--evidence", metavar="PATH", help="What exists already: a source folder or a document; may be repeated."
        ),
    ] = None,
    answers: AnswersFile = None,
    previous: PreviousFile = None,
    assume: Annotated[bool, option("--assume", help="Record blocking questions as assumptions, and go on.")] = False,
    no_input: Annotated[bool, option("--no-input", help="Never ask on the terminal.")] = False,
    policy: Policy = None,
) -> int:
    """Turn a request into requirements and a checked design."""
    request = request_argument(file)
    known = read_structured(context) if context else None
    can_ask = not (no_input or options.as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    settings = options.settings(policy=policy)
    inputs = file, contract, context, answers, previous, *(evidence or ())
    with using_rules(rule_additions(settings)), open_folder(out or default_folder(file), *inputs) as folder:
        given, earlier = read_resumption(request, answers, previous, folder)
        saved_contract, design = last_contract(folder.path), last_design(folder.path)
        terms = contract_for(contract, folder.path, saved_contract)
        waits = may_wait(options.model, settings)

        def on_requirements(finalized: Finalized) -> None:
            if design and design.path.parent == folder.path:
                refuse_needless_design(design, finalized, names_model=bool(options.model))
            if not waits:
                save_requirements(folder, finalized)
                if not options.as_json:
                    show_questions(finalized)

        settings.on_requirements, can_ask = on_requirements, can_ask and not waits
        arguments: dict[str, Any] = {
            "assume": assume,
            "contract": terms,
            "context": known,
            "council": council,
            "evidence": evidence or None,
        }
        while True:
            result = options.program_with(settings).run(request, answers=given, previous=earlier, **arguments)
            if saved_contract and terms is saved_contract.contract:
                record_edit(result.written, CONTRACT)
            status = deliver(result, folder, as_json=options.as_json)
            found, earlier = result.finalized.requirements, result.finalized
            if not (can_ask and found and result.written is None and (given := _ask(found.clarifications))):
                return status
            # What was typed goes on file first: if the next round fails, --answers takes it from there.
            folder.add({ANSWERS: answers_form(found.clarifications, mask(given))})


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
