"""`specbound finalize`."""

from specbound.cli.delivery import default_folder, deliver, open_folder
from specbound.cli.options import AnswersFile, ContextFile, JobOptions, Out, PreviousFile, RequestFile, with_job_options
from specbound.cli.reading import read_argument
from specbound.cli.resuming import read_resumption
from specbound.files.structured import read_structured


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
    folder = open_folder(out, file, context, answers, previous) if out else None
    text = read_argument(file)
    given, earlier = read_resumption(text, answers, previous, out)
    known = read_structured(context) if context else None
    result = options.call("finalize", text, context=known, answers=given, previous=earlier, settings=options.settings())
    return deliver(result, folder, as_json=options.as_json)
