"""The form on which a person answers questions, and reading it back.

It is plain Markdown, as a typed colon, `#` or "no" would break or change a YAML answer.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from specbound.files.edited_text import fits_mask, read_resolved
from specbound.files.structured import STRUCTURED_SUFFIXES, read_structured
from specbound.files.text import one_line, printable, read_text
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import REPLY, Finalized
from specbound.signatures.requirements_object import Clarification

_VERSION = "1"
_MARK = re.compile(r"<!--\s*specbound answers (\S+)\s*-->", re.IGNORECASE)
_QUESTION = re.compile(r"\s*##\s+(\S+)\s+\((?:blocking|optional)\)", re.IGNORECASE)
_ANSWER = re.compile(r"\s*(?:answer|reply)\s*:", re.IGNORECASE)


def answers_form(questions: Sequence[Clarification], answers: Mapping[str, str] | None = None) -> str:
    parts = [
        f"<!-- specbound answers {_VERSION} -->\n# Questions",
        "Type after each `Answer:`, on as many lines as you need, or leave it empty. Then run the same command\n"
        "with `--answers` and this file.",
    ]
    for question in questions:
        notes = [question.question, question.context, question.default and f"With --assume: {question.default}"]
        quoted = "\n>\n".join(f"> {printable(one_line(note))}".replace("<", r"\<") for note in notes if note)
        answer = (answers or {}).get(question.id, "")
        parts.append(f"## {question.id} ({question.severity})\n\n{quoted}\n\nAnswer: {answer}")
    invitation = "> Or answer in your own words here. It is read as more of the request."
    parts.append(f"## {REPLY} (optional)\n\n{invitation}\n\nReply: {(answers or {}).get(REPLY, '')}")
    return "\n\n".join(parts) + "\n"


def read_answers(path: Path) -> dict[str, str]:
    """Answers by question id, from the form or a JSON, YAML or TOML mapping. A `.txt` file is one reply."""
    if not (answers := typed_answers(path)):
        raise SpecboundError(f"{path} holds no answer. Fill it in and save it, or go on with --assume.")
    return answers


def typed_answers(path: Path) -> dict[str, str]:
    """As `read_answers`, and a form that is still blank is no fault."""
    given = _from_mapping(path) if path.suffix.lower() in STRUCTURED_SUFFIXES else _from_form(path)
    return {id_: one_line(answer) for id_, answer in given.items() if answer.strip()}


def waiting_answers(form: Path, saved: Finalized) -> dict[str, str]:
    """The answers in a folder's form that its result has not taken in."""
    taken = {one.id: one.answer for one in saved.answers}
    typed = typed_answers(form) if form.exists() and read_text(form).strip() else {}
    if any(id_.startswith(REPLY) and fits_mask(said, typed.get(REPLY, "")) for id_, said in taken.items()):
        del typed[REPLY]
    return {id_: answer for id_, answer in typed.items() if not fits_mask(taken.get(id_, ""), answer)}


def _from_mapping(path: Path) -> dict[str, str]:
    data = read_structured(path)
    if not isinstance(data, dict) or any(isinstance(answer, dict | list) for answer in data.values()):
        raise SpecboundError(f'{path} must map each question\'s id to its answer, as in {{"Q-1a2b3c": "30 days"}}.')
    return {
        str(id_): ("yes" if answer else "no") if isinstance(answer, bool) else str(answer)
        for id_, answer in data.items()
        if answer is not None
    }


def _from_form(path: Path) -> dict[str, str]:
    text = read_resolved(path)
    if (mark := _MARK.search(text)) and mark[1] != _VERSION:
        raise SpecboundError(f"{path} is a version {mark[1]} form, and this is version {_VERSION}. Upgrade Specbound.")
    typed: dict[str, list[str]] = {}
    lines: list[str] = []
    answering = False
    for line in text.splitlines():
        if question := _QUESTION.match(line):
            if question[1] in typed:
                raise SpecboundError(f"{path} holds {question[1]} twice. Keep one.")
            lines = typed[question[1]] = [line[question.end() :]]
            answering = False
        elif not answering and (label := _ANSWER.match(line)):
            lines.append(line[label.end() :])
            answering = True
        elif answering or not line.lstrip().startswith(">"):
            lines.append(line)
    if not typed and path.suffix.lower() == ".txt":
        return {REPLY: text}
    if not typed:
        raise SpecboundError(f"{path} is not an answers form. Use the answers.md that the run wrote, .json or .txt.")
    return {id_: " ".join(lines) for id_, lines in typed.items()}
