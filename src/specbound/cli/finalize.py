"""`specbound finalize`."""

from contextlib import nullcontext

from specbound.cli.options import AnswersFile, ContextFile, JobOptions, Out, PreviousFile, RequestFile, with_job_options
from specbound.cli.output import default_folder, deliver, open_folder
from specbound.cli.reading import request_argument
from specbound.cli.resuming import read_resumption
from specbound.files.structured import read_structured
from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.rules import using_rules


@with_job_options
def finalize(
    options: JobOptions,
    file: RequestFile,
    out: Out = None,
    context: ContextFile = None,
    answers: AnswersFile = None,
    previous: PreviousFile = None,
) -> int:
    """Turn a request into validated requirements."""
    out = out or (None if options.as_json else default_folder(file))
    request = request_argument(file)
    known = read_structured(context) if context else None
    settings = options.settings()
    opened = open_folder(out, file, context, answers, previous) if out else nullcontext()
    with using_rules(rule_additions(settings)), opened as folder:
        given, earlier = read_resumption(request, answers, previous, folder)
        result = options.program_with(settings).finalize(request, context=known, answers=given, previous=earlier)
        return deliver(result, folder, as_json=options.as_json)
