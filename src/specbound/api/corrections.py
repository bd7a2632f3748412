"""What people have corrected, as rows to compile on: their edits in output folders, and their feedback on traces."""

import logging
import re
from collections.abc import Iterator, Mapping
from operator import methodcaller
from pathlib import Path
from typing import Any

from specbound.files.edited_text import read_resolved, without_marks
from specbound.files.folder import DESIGN, DRAFT, EARLIER, REQUIREMENTS_MD, RESULT
from specbound.files.saved_folder import SavedFolder, SavedResult
from specbound.files.structured import read_structured
from specbound.metrics.text.masking import mask
from specbound.program.spec.design_text import citing_ids
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.tracking.audit import stored_traces
from specbound.tracking.privacy import sha256
from specbound.tracking.store import in_store

Row = dict[str, Any]

_LABELS = ("requirements", "criteria", "questions", "document")
# Words, figures and signs such as "<", without the marks that a Markdown formatter rewrites.
_CONTENT = re.compile(r"[^\W_]+|[^\w\s*+#|:`\\-]")
_log = logging.getLogger("specbound")


def corrections(*folders: str | Path, traces: bool = False) -> list[Row]:
    """A row for each output folder, at or below `folders`, that a person has edited. Secrets are masked.

    With `traces`, also one for each stored trace that has a person's feedback or expectations.
    """
    if not (folders or traces):
        raise SpecboundError("Name an output folder, or a folder of them, or ask for the traces.")
    found = [(folder.resolve().name, _folder_row(folder)) for given in folders for folder in _outputs_in(Path(given))]
    if traces:
        found += [("trace", row) for row in _trace_rows()]
    rows: dict[str, Row] = {}
    for name, row in found:
        if row:  # Of two rows with one input, a folder's goes before a trace's, and a later trace before an earlier.
            key = sha256(repr(mask([row.get(field) for field in ("text", "request", "evidence")])))
            rows.setdefault(key, {"id": f"{name}-{key[:6]}"} | mask(row))
    return list(rows.values())


def _outputs_in(root: Path) -> list[Path]:
    folders = {path.parent for path in root.rglob(RESULT)}
    kept_aside = {folder / EARLIER for folder in folders}
    current = [folder for folder in sorted(folders) if kept_aside.isdisjoint(folder.parents)]
    if not current:
        raise SpecboundError(f"There is no {RESULT} in or below {root}. Name a folder that Specbound wrote.")
    return current


def _folder_row(folder: Path) -> Row:
    """Empty if nobody has changed anything. Another tool's `result.json` is passed over."""
    saved = read_structured(folder / RESULT)
    if not isinstance(saved, dict) or "format_version" not in saved:
        return {}
    if "verdict" in saved:
        pages = [path for name in ("document.md", "document.json", DRAFT) if (path := folder / name).exists()]
        document = read_resolved(pages[0]) if pages else ""
        is_edited = _is_reworded(document, saved["document"] or saved["draft"])
        return _writing_inputs(saved) | {"document": document} if is_edited else {}
    return _requirements_row(SavedFolder(folder))


def _requirements_row(folder: SavedFolder) -> Row:
    saved, finalized = folder.own, folder.own.finalized
    if not (finalized.requirements and finalized.source):
        return {}
    labels: Row = {}
    if folder.last_design(or_draft=True) is saved and _is_corrected(saved):
        if finalized.evidence:
            _log.warning("The design in %s is left out: it rests on files that a row does not hold.", folder.path)
        else:
            numbers = {number: id_ for id_, number in finalized.citations.items()}
            labels["document"] = citing_ids(saved.design or "", numbers)
    if labels or finalized.edits or saved.has_waiting_edits(REQUIREMENTS_MD):
        labels["requirements"] = _requirements(saved.edited.model_dump())
    # Corrected requirements rest on the answers so far, so those are part of the input and no longer worth asking for.
    questions = [] if labels else [one.question for one in finalized.answers]
    questions += [one.question for one in finalized.requirements.clarifications if one.id in saved.waiting_answers]
    text = finalized.source if labels else finalized.request
    if questions:
        labels["questions"] = list(dict.fromkeys(questions))
    return labels and {"text": text} | labels | _if_unclear(finalized.model_dump())


def _if_unclear(finalized: Mapping[str, Any]) -> Row:
    """Labelled requirements with no status would say that the request is clear."""
    if finalized.get("status") != "needs_clarification":
        return {}
    return {"status": finalized["status"], "conflict": bool((finalized["requirements"] or {}).get("contradiction"))}


def _is_corrected(saved: SavedResult) -> bool:
    if saved.written and saved.has_waiting_edits(DESIGN):
        return _is_reworded(saved.design or "", saved.written.document or saved.written.draft)
    return saved.is_edited(DESIGN)


def _is_reworded(typed: str, saved: str) -> bool:
    """A file that was only emptied or reformatted holds no correction."""
    now, before = (_CONTENT.findall(without_marks(mask(text))) for text in (typed, saved))
    return bool(now) and now != before


def _requirements(finalized: Mapping[str, Any]) -> Row:
    return {"items": [{name: one[name] for name in ("id", "kind", "text", "criteria")} for one in finalized["items"]]}


def _writing_inputs(written: Mapping[str, Any]) -> Row:
    return {
        "request": written["provenance"]["request"],
        "evidence": written["evidence"],
        "contract": Contract.model_validate(written["contract"]).model_dump(mode="json", exclude_defaults=True),
    }


def _trace_rows() -> Iterator[Row]:
    without_text = 0
    for trace in stored_traces():
        said = [one for one in trace.info.assessments if one.source.source_type == "HUMAN" and one.valid is not False]
        if not said:
            continue
        spans = in_store(methodcaller("get_trace", trace.info.trace_id, display=False)).data.spans
        jobs = [span for span in spans if span.get_attribute("job") in ("finalize", "write", "run") and span.outputs]
        # Feedback on a host's trace with several jobs does not say which it means.
        if len(jobs) == 1 and jobs[0].inputs["text"].startswith("sha256:"):
            without_text += 1
        elif len(jobs) == 1:
            yield _trace_row(jobs[0].outputs, said)
    if without_text:
        _log.warning("Traces with feedback but no text are left out: %d. Trace with store_text.", without_text)


def _trace_row(result: Mapping[str, Any], said: list[Any]) -> Row:
    """An expectation is the label of its name. The result itself is a label only if every verdict approves it."""
    labels = {one.name: one.value for one in said if one.expectation and one.name in _LABELS}
    verdicts = [one.value for one in said if one.feedback]
    is_approved = bool(verdicts) and all(verdict is True or verdict == "yes" for verdict in verdicts)
    written = result if "verdict" in result else result.get("written")
    finalized = result.get("finalized", result)
    row = _writing_inputs(result) if result is written else {"text": finalized["source"]}
    rests_on_files = result is not written and finalized.get("evidence")
    if is_approved and written and written["document"] and not rests_on_files:
        row["document"] = written["document"]
    if finalized.get("items") and (is_approved or labels.keys() & {"criteria", "document"}):
        row["requirements"] = _requirements(finalized)
    if notes := " ".join(one.rationale for one in said if one.rationale):
        row["notes"] = notes
    row |= labels
    return row | _if_unclear(finalized) if is_approved or labels else row
