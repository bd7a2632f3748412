"""An output folder that knows what it held, and so what each new result changes."""

from functools import cached_property

from specbound.files.folder import DESIGN, REPORT, TASKS, OutputFolder
from specbound.files.results import last_result, result_files
from specbound.files.text import read_text
from specbound.program.spec.staleness import changes_since, with_stale_marks
from specbound.report import report_html
from specbound.signatures.changes import Diff
from specbound.signatures.outcome import AnyResult, parts
from specbound.signatures.tasks import Spec


class SpecFolder(OutputFolder):
    @cached_property
    def standing(self) -> Spec | None:
        """The last saved requirements with the design and tasks, as they were before this run's first save."""
        last = last_result(self.path)
        return last and Spec(last[1], self.text_of(DESIGN), self.text_of(TASKS), is_ours=True)

    def text_of(self, name: str) -> str | None:
        return read_text(self.path / name) if (self.path / name).exists() else None

    def changes_in(self, result: AnyResult) -> Diff | None:
        finalized, _ = parts(result)
        if finalized and finalized.requirements and self.standing:
            return changes_since(self.standing, finalized)
        return None

    def marked_tasks(self, result: AnyResult) -> str | None:
        """`tasks.md` with the tasks that the result makes stale marked."""
        changes = self.changes_in(result)
        return with_stale_marks(self.standing, changes) if changes and self.standing else None

    def files_of(self, result: AnyResult, tasks: str | None = None) -> dict[str, str]:
        """The result's files, with its tasks and its report page."""
        tasks = tasks or self.marked_tasks(result) or None
        page = report_html(result, self.changes_in(result), tasks)
        return result_files(result) | ({TASKS: tasks} if tasks else {}) | {REPORT: page}
