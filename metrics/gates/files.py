"""Gate C: the number of files delivered."""

import re

from specbound.metrics.gates.subject import Fault, Faults, Subject
from specbound.metrics.text.blocks import Block
from specbound.metrics.text.rules import fold, from_rules, listed, phrases, rules

_PATH = re.compile(r"(?<![\w./:@-])[\w./-]{1,200}(?![\w(])")


@from_rules
def programming_languages() -> dict[str, str]:
    """The language of each extension and of each name that a fence may give."""
    languages = rules("structure")["programming_languages"]
    return {spelled: name for name, others in languages.items() for spelled in (name, *others)}


def language_of(block: Block) -> str:
    """The language that a fence declares, or the extension of the file that it names."""
    first = re.split(r"[\s:{,]", fold(block.info or "").lstrip("{."), maxsplit=1)[0]
    return first.rpartition(".")[2].strip("\"'")


def _file_names(words: str) -> list[str]:
    extensions = listed("structure", "shell_languages") | listed("structure", "other_languages")
    names = []
    for path in _PATH.findall(words.replace(":", " ") if "://" not in words else words):
        path = path.rstrip(".").removeprefix("./")
        name = path.rpartition("/")[2]
        stem, dot, extension = name.lower().rpartition(".")
        is_dotfile = bool(dot) and not stem and extension.isalpha() and extension != "net"
        is_typed = bool(stem) and (extension in programming_languages() or extension in extensions)
        is_file = is_dotfile or is_typed or name in rules("structure")["file_names"]
        if is_file and not (name[0].isupper() and path.lower() in listed("structure", "not_files")):
            names.append(path)
    return names


def _could_hold(block: Block, name: str) -> bool:
    """A shell session or its output under "app.py" is not that file."""
    language, extension = language_of(block), name.lower().rpartition(".")[2]
    shells = listed("structure", "shell_languages")
    if language in shells:
        return extension in shells or "." not in name.lstrip(".") or ".env" in name
    return extension not in programming_languages() or language not in ("text", "output", "json", "mermaid", "log")


def _name_of(subject: Subject, block: Block, above: Block | None) -> str | None:
    info = block.info or ""
    is_language = info in rules("structure")["file_names"]
    if not is_language and (names := _file_names(info)):
        return names[0]
    document = subject.document
    if above and above.kind == "paragraph":
        line = document.sentence_at(above.high - 1)
        words = line.text if line else ""
        names = [name for name in _file_names(words) if _could_hold(block, name)]
        is_command = phrases("structure", "command_cues").search(fold(re.sub(r"\S+\.\w+", "", words)))
        if names and not (is_command and language_of(block) not in programming_languages() and not _saves(words)):
            return names[0]
    section = document.section_of[block]
    names = [name for name in _file_names(section.title if section else "") if _could_hold(block, name)]
    return names[0] if names else info if is_language else None


def _saves(words: str) -> bool:
    return bool(re.search(r"(?i)\b(?:save|create|put|file)\b", words))


def file_count(subject: Subject) -> Faults:
    r"""The document delivers another number of files than `file_count`.

    A file is a fenced block that is named by its info string, by the line just above it or by its heading. Each name
    counts once, and a command that runs a file is no file.

    given: {contract: {file_count: 2}}
    flagged: "### app.py\n```python\nprint(1)\n```\nThen run:\n```sh\npython app.py\n```"
    accepted: "### app.py\n```python\nprint(1)\n```\n```toml title=\"config.toml\"\ndebug = true\n```"
    """
    wanted = subject.contract.file_count
    if wanted is None:
        return
    blocks = subject.document.blocks
    files: dict[str, Block] = {}
    for above, block in zip([None, *blocks], blocks, strict=False):
        is_written = block.info is not None and block.high > block.low and not subject.is_rendered(block)
        if is_written and (name := _name_of(subject, block, above)):
            files.setdefault(name, block)
    # "src/app.py" in one place and "app.py" in another are one file.
    tails = {name.rpartition("/")[2] for name in files if "/" in name}
    files = {name: block for name, block in files.items() if name not in tails}
    if len(files) != wanted:
        names = f" ({', '.join(list(files)[:20])})" if files else ""
        yield Fault(
            f"The contract asks for {wanted} file{'s' * (wanted != 1)}, and the document has {len(files)}{names}.",
            "Give each file as one fenced block, under a heading that is its name.",
            subject.span(list(files.values())[wanted]) if len(files) > wanted else (0, 0),
        )
