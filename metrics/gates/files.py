"""The number of files delivered."""

import re
from itertools import pairwise

from specbound.metrics.gates.context import CheckContext, Faults, GateFault
from specbound.metrics.text.blocks import TextBlock
from specbound.metrics.text.document import Document
from specbound.metrics.text.rules import fold, from_rules, listed, phrases, rules

_PATH = re.compile(r"(?<![\w./:@-])[\w./-]{1,200}(?![\w(])")


@from_rules
def programming_languages() -> dict[str, str]:
    """The language of each extension and of each name that a fence may give."""
    languages = rules("structure")["programming_languages"]
    return {spelled: name for name, others in languages.items() for spelled in (name, *others)}


def language_of(block: TextBlock) -> str:
    """The language that a fence declares, or the extension of the file that it names."""
    first = re.split(r"[\s:{,]", fold(block.info or "").lstrip("{."), maxsplit=1)[0]
    return first.rpartition(".")[2].strip("\"'")


def _file_names(words: str, language: str) -> list[str]:
    """The names of files among some words. An extension must be a known one, or the fence's own language."""
    extensions = {language, *listed("structure", "shell_languages"), *listed("structure", "other_languages")}
    names = []
    for path in _PATH.findall(words.replace(":", " ") if "://" not in words else words):
        path = path.rstrip(".").removeprefix("./")
        name = path.rpartition("/")[2]
        stem, dot, extension = name.lower().rpartition(".")
        is_dotfile = bool(dot) and not stem and extension.isalpha() and extension != "net"
        is_typed = bool(stem) and (extension in programming_languages() or extension in extensions)
        is_product = name[:1].isupper() and path.lower() in listed("structure", "not_files")
        if (is_dotfile or is_typed or name in rules("structure")["file_names"]) and not is_product:
            names.append(path)
    return names


def _could_hold(block: TextBlock, name: str) -> bool:
    """Whether the block could be that file. A shell session or its output under "app.py" is not."""
    language, extension = language_of(block), name.lower().rpartition(".")[2]
    shells = listed("structure", "shell_languages")
    if language in shells:
        return extension in shells or "." not in name.lstrip(".") or ".env" in name
    return extension not in programming_languages() or language not in ("text", "output", "json", "mermaid", "log")


def _name_of(document: Document, block: TextBlock, above: TextBlock | None) -> str | None:
    info, language = block.info or "", language_of(block)
    is_language = info in rules("structure")["file_names"]
    if not is_language and (names := _file_names(info, language)):
        return names[0]
    line = document.sentence_at(above.high - 1) if above and above.kind == "paragraph" else None
    section = document.section_of[block]
    if line and language not in programming_languages() and _introduces_command(line.folded):
        line = None
    for words in (line.text if line else "", section.title if section else ""):
        if names := [name for name in _file_names(words, language) if _could_hold(block, name)]:
            return names[0]
    return info if is_language else None


def _introduces_command(line: str) -> bool:
    words = " ".join(word for word in line.split() if "." not in word[:-1])
    return bool(
        phrases("structure", "command_cues").search(words) and not phrases("structure", "file_cues").search(words)
    )


def _files(document: Document) -> dict[str, TextBlock]:
    files: dict[str, TextBlock] = {}
    for above, block in pairwise([None, *document.blocks]):
        if block and block.info is not None and (name := _name_of(document, block, above)):
            files.setdefault(name, block)
    return files


def delivered_files(text: str) -> list[tuple[str, str]]:
    """The name and content of each file that `file-count` counts. A name is as written, and may hold any path."""
    document = Document(text)
    return [(name, document.code_of(block)) for name, block in _files(document).items()]


def file_count(context: CheckContext) -> Faults:
    r"""The document delivers another number of files than `file_count`.

    A file is a fenced block that is named by its info string, by the line just above it or by its heading. Each name
    counts once, and a command that runs a file is no file.

    given: {contract: {file_count: 2}}
    flagged: "### app.py\n```python\nprint(1)\n```\nThen run:\n```sh\npython app.py\n```"
    accepted: "### app.py\n```python\nprint(1)\n```\n```toml title=\"config.toml\"\ndebug = true\n```"
    """
    wanted = context.contract.file_count
    if wanted is None:
        return
    files = {name: block for name, block in _files(context.document).items() if not context.is_rendered(block)}
    if len(files) != wanted:
        names = f" ({', '.join(list(files)[:20])})" if files else ""
        asked = "1 file" if wanted == 1 else f"{wanted} files"
        yield GateFault(
            f"The contract asks for {asked}, and the document has {len(files)}{names}.",
            "Give each file as one fenced block, under a heading that is its name.",
            context.span(list(files.values())[wanted]) if len(files) > wanted else (0, 0),
        )
