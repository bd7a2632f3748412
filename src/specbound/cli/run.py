"""`specbound run` and `specbound finalize`."""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from specbound.cli.arguments import request_argument
from specbound.cli.options import AnswersFile, Assume, ContractFile, Council, JobOptions, Out, Policy, option
from specbound.cli.output import default_folder, deliver, open_folder, save_requirements
from specbound.cli.resuming import contract_for, read_resumption, refuse_needless_design
from specbound.cli.summary import show_questions
from specbound.cli.terminal import plain, show, show_note
from specbound.cli.waiting import may_wait
from specbound.files.answers import answers_form
from specbound.files.folder import ANSWERS, CONTRACT
from specbound.files.saved_folder import edit_of
from specbound.files.structured import read_structured
from specbound.metrics.text.masking import mask
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Clarification


@dataclass(frozen=True)
class RequestFiles:
    """The files that both commands read and write."""

    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="Text, Markdown, HTML, Word, PDF, CSV or Excel; - for standard input."),
    ]
    out: Out = None
    context: Annotated[
        Path | None, option(metavar="FILE", help="existing_systems, user_persona and binding notes; JSON or YAML.")
    ] = None
    answers: AnswersFile = None
    previous: Annotated[
        Path | None,
        option(metavar="FILE", help="The result.json whose ids and answers are kept. Default: the folder's."),
    ] = None

    @property
    def inputs(self) -> list[Path | None]:
        return [self.file, self.context, self.answers, self.previous]

    def read(self) -> tuple[str | Path, Any]:
        """The request and its context."""
        return request_argument(self.file), read_structured(self.context) if self.context else None


def finalize(files: RequestFiles, *, options: JobOptions) -> int:
    """Turn a request into validated requirements."""
    out = files.out or (None if options.as_json else default_folder(files.file))
    request, context = files.read()
    settings = options.settings()
    with open_folder(out, settings, *files.inputs) as folder:
        answers, previous = read_resumption(request, files.answers, files.previous, folder)
        result = options.program_with(settings).finalize(request, context=context, answers=answers, previous=previous)
        return deliver(result, folder, as_json=options.as_json)


def run(
    files: RequestFiles,
    contract: ContractFile = None,
    council: Council = False,
    evidence: Annotated[
        list[Path] | None,
        option(metavar="PATH", help="What exists already: a source folder or a document; may be repeated."),
    ] = None,
    assume: Assume = False,
    no_input: Annotated[bool, option("--no-input", help="Never ask on the terminal.")] = False,
    policy: Policy = None,
    *,
    options: JobOptions,
) -> int:
    """Turn a request into requirements and a checked design."""
    out = files.out or default_folder(files.file)
    request, context = files.read()
    settings = options.settings(policy=policy)
    with open_folder(out, settings, *files.inputs, contract, *(evidence or ())) as folder:
        assert folder
        answers, previous = read_resumption(request, files.answers, files.previous, folder)
        with_contract, design = folder.saved.last_contract(), folder.saved.last_design()
        chosen, waits = contract_for(contract, out, with_contract), may_wait(options.model, settings)
        can_ask = not (no_input or options.as_json or waits) and sys.stdin.isatty() and sys.stdout.isatty()

        def on_requirements(finalized: Finalized) -> None:
            if design and design.path.parent == out:
                refuse_needless_design(design, finalized, names_model=bool(options.model))
            if not waits:
                save_requirements(folder, finalized)
                if not options.as_json:
                    show_questions(finalized)

        settings.on_requirements = on_requirements
        program = options.program_with(settings)
        job = partial(program.run, contract=chosen, context=context, council=council, evidence=evidence or None)
        while True:
            result = job(request, answers=answers, previous=previous, assume=assume)
            if result.written and chosen and not contract:
                result.written.provenance.decisions.append(edit_of(CONTRACT))
            status = deliver(result, folder, as_json=options.as_json)
            found, previous = result.finalized.requirements, result.finalized
            if not (can_ask and found and result.written is None and (answers := _ask(found.clarifications))):
                return status
            # What was typed goes on file first: if the next round fails, --answers takes it from there.
            folder.add({ANSWERS: answers_form(found.clarifications, mask(answers))})


def _ask(questions: list[Clarification]) -> dict[str, str]:
    blocking = [question for question in questions if question.severity == "blocking"]
    if blocking:
        show_note("You can answer here. Press Enter to leave a question open.")
    typed = {}
    for question in blocking:
        show("", plain(question.question, "bold"), plain(question.context, "dim"))
        try:
            typed[question.id] = input("> ").strip()
        except EOFError:
            break
    return {id_: answer for id_, answer in typed.items() if answer}
