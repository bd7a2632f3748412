"""An output folder that knows what it held, and so what each new result changes."""

from functools import cached_property

from specbound.files.edited_text import EditedText, read_resolved
from specbound.files.folder import CONTRACT, DESIGN, REPORT, REQUIREMENTS_MD, TASKS, OutputFolder
from specbound.files.requirements_md import in_own_markup
from specbound.files.results import result_files
from specbound.files.saved_folder import SavedFolder
from specbound.metrics.text.masking import mask
from specbound.program.spec.staleness import changes_since, with_stale_marks
from specbound.report import report_html
from specbound.signatures.changes import Diff
from specbound.signatures.outcome import AnyResult, parts
from specbound.signatures.tasks import Spec


class SpecFolder(OutputFolder):
    @cached_property
    def saved(self) -> SavedFolder:
        return SavedFolder(self.path)

    @cached_property
    def edited(self) -> dict[str, EditedText]:
        """The files that a person may have typed a secret into, as they were before this run's first save."""
        typed = {name: self.text_of(name) or "" for name in (DESIGN, TASKS, CONTRACT, REQUIREMENTS_MD)}
        # The reader of requirements.md must know a secret from that file alone.
        masked = mask(typed) | {REQUIREMENTS_MD: mask(typed[REQUIREMENTS_MD])}
        return {name: EditedText(text, masked[name]) for name, text in typed.items()}

    @cached_property
    def saved_spec(self) -> Spec | None:
        """The last saved requirements with the masked design and tasks, as they were before this run's first save."""
        last = self.saved.last_requirements()
        return (
            Spec(last.finalized, self.edited[DESIGN].masked, self.edited[TASKS].masked, is_ours=True) if last else None
        )

    def text_of(self, name: str) -> str | None:
        return read_resolved(self.path / name) if (self.path / name).exists() else None

    def changes_in(self, result: AnyResult) -> Diff | None:
        finalized, _ = parts(result)
        if finalized and finalized.requirements and self.saved_spec:
            return mask(changes_since(self.saved_spec, finalized))
        return None

    def marked_tasks(self, changes: Diff | None) -> str | None:
        """`tasks.md`, masked, with the tasks that these changes make stale marked."""
        return with_stale_marks(self.saved_spec, changes) if changes and self.saved_spec else None

    def files_of(self, result: AnyResult, changes: Diff | None, tasks: str | None = None) -> dict[str, str]:
        """The result's files, with its tasks and its report page. What a person typed in a file stays in it."""
        tasks = tasks or self.marked_tasks(changes) or None
        page = report_html(result, changes, tasks)
        files = result_files(result) | ({TASKS: tasks} if tasks else {}) | {REPORT: page}
        for name in files.keys() & {TASKS, CONTRACT, REQUIREMENTS_MD}:
            files[name] = self.edited[name].restored(files[name])
        if REQUIREMENTS_MD in files:
            files[REQUIREMENTS_MD] = in_own_markup(files[REQUIREMENTS_MD], self.edited[REQUIREMENTS_MD].typed)
        return files
